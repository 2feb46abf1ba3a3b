// The names that charpipe 0.1 gave to project/build.hpp.
#pragma once

#include "charpipe/mod/move.hpp"
#include "charpipe/mod/recipe.hpp"
#include "charpipe/project/build.hpp"

namespace charpipe::mod {

using project::add_move;
using project::BuildOptions;
using project::Built;
using project::import_character;
using project::rebuild;
using project::warn_if_outdated;

}  // namespace charpipe::mod
