// The names that charpipe 0.1 gave to project/recipe.hpp.
#pragma once

#include "charpipe/base/files.hpp"
#include "charpipe/fit/character.hpp"
#include "charpipe/fit/reduce.hpp"
#include "charpipe/project/recipe.hpp"

namespace charpipe::mod {

using project::all_moves;
using project::BuiltPart;
using project::character_settings;
using project::check_recipe;
using project::parse_recipe;
using project::read_moves;
using project::read_recipe;
using project::Recipe;
using project::recipe_name;
using project::remove_move;
using project::require_folder_name;
using project::require_move_name;
using project::set_move;
using project::write_recipe;

}  // namespace charpipe::mod
