// An import that the game's own Import button has asked for. docs/import-button.md says how it differs.
#pragma once

#include "charpipe/project/build.hpp"

namespace charpipe::project {

/// A stored sample of a clip, to show the fighter in. One past the clip's end means its last.
struct ShownSample {
  std::string clip_file;
  int sample = 0;
};

/// As import_character. The recipe's rig may be deleted afterwards, and the mod names no folder of the player's.
Built import_for_game(Recipe recipe, const std::string& folder, const std::vector<ShownSample>& shown,
                      const source::LoadOptions& load, Diagnostics& diagnostics);

}  // namespace charpipe::project
