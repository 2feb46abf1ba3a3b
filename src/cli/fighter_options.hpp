// The options that make a whole fighter: a style, a weapon and the boss. `import` and `build` share them.
#pragma once

#include "charpipe/project/recipe.hpp"
#include "command.hpp"

namespace charpipe::cli {

/// --style, and those of the mod and the boss.
std::vector<Option> boss_options();
/// Those that shape a prop.
std::vector<Option> gear_options();
bool has_any(const Arguments& arguments, const std::vector<Option>& options);
void forbid(const Arguments& arguments, const std::vector<Option>& options, std::string_view when);

void apply_about_options(const Arguments& arguments, project::Recipe& recipe);
/// The style and the boss. Any of them makes the fighter a boss.
void apply_boss_options(const Arguments& arguments, project::Recipe& recipe);
/// An entry of a recipe's gear, from gear_options() alone.
Json gear_of(const Arguments& arguments, const std::string& kind, const std::string& source);
void describe_gear(const Json& row, const std::string& folder, Report& report);

}  // namespace charpipe::cli
