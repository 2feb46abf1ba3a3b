// The settings of a recipe's gear, its boss and the mod itself. Each table serves the command line and the recipe.
#pragma once

#include "charpipe/moves/move_settings.hpp"

namespace charpipe::project {

using SettingTable = std::span<const moves::MoveSetting>;

/// At the top of the recipe.
SettingTable about_settings();
SettingTable boss_settings();
SettingTable gear_settings();
/// The first of those, which have no help of their own: the command line has their flags for other things too.
inline constexpr std::size_t shared_gear_settings = 6;

/// A name for a file or mesh that the recipe accepts; `fallback` if it has no letters of a to z.
std::string name_from(const std::string& source, const std::string& fallback);
std::string title_from(const std::string& source);

inline constexpr std::string_view style_names = "karate boxer brawler sword staff";
/// The text of a built-in move list. Refuses an unknown name, with the nearest spelling.
std::string_view style_text(std::string_view name);
/// As a recipe names it: a built-in style, or else a file.
std::string move_list_named(const std::string& name);

}  // namespace charpipe::project
