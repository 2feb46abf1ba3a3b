// Putting a mod in the game's Mods folder.
#pragma once

#include "charpipe/project/package.hpp"

namespace charpipe::project {

inline constexpr const char* game_variable = "CHARPIPE_GAME";

/// `game` is the game's folder, its program or its Mods folder. If it is empty, `game_variable` is read, and then the
/// usual places are searched. Refuses to choose among several.
std::string find_mods_folder(std::string game, Diagnostics& diagnostics);

struct Installed {
  std::string folder;
  Strings changed;        ///< The files that were written or removed.
  Strings extra;          ///< Files that someone added to the installed copy, which stay.
  std::string set_aside;  ///< Where what was in the way is now, if anything was.
};

/// Replaces only an earlier copy that charpipe installed, and leaves files that were added to it. With `force`, a
/// folder that holds anything else is moved out of the game's sight, and not deleted.
Installed install_package(const Package& package, const std::string& mods_folder, bool force);

}  // namespace charpipe::project
