#pragma once

#include "charpipe/project/recipe.hpp"
#include "command.hpp"

namespace charpipe::cli {

/// What the options of `import` ask for. `out_folder` is where the mod is to go.
project::Recipe recipe_of(const Arguments& arguments, std::string& out_folder);
/// Adds the moves that --clip asks for, which use the recipe's armature and mapping.
void add_clips(const Arguments& arguments, project::Recipe& recipe);

/// weapon, helm or armor; empty for a character.
std::string gear_kind_of(const Arguments& arguments);
void import_gear(const Arguments& arguments, Report& report);

}  // namespace charpipe::cli
