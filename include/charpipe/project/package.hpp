// Mods for sharing and for trying loose files in the game.
#pragma once

#include "charpipe/validation/validate.hpp"

namespace charpipe::project {

struct Package {
  std::string id;
  std::string zip;
  Strings files;
};

/// Validates a mod's folder, packs it with credits and without its recipe or stray system files, then checks the
/// ZIP as the game's installer would. Faults end the work.
Package package_mod(const std::string& folder, const validation::Game& game, Diagnostics& diagnostics);

/// The same for a folder or a ZIP.
Package package_tree(modfile::Tree tree, const validation::Game& game, Diagnostics& diagnostics);

struct LooseClip {
  std::string name, control, file;
  int mid_frames = 0;
};

struct LooseMod {
  std::string id, title;
  std::string rig;
  Strings skins;
  std::string animation;  ///< The move authored_move, on Punch.
  int mid_frames = 0;
  std::vector<LooseClip> clips;
  bool playable = false;
  bool modelz = false;
};

/// The files of a validated mod in which an opponent shows the given clips; it is to become `folder`.
FileSet package_loose_files(const LooseMod& loose, const std::string& folder, Diagnostics& diagnostics);

}  // namespace charpipe::project
