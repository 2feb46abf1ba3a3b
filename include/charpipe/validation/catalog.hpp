// The game's own ids, as far as a copy of the game shows them.
#pragma once

#include <map>
#include <optional>
#include <set>

#include "charpipe/base/diagnostics.hpp"
#include "charpipe/base/text.hpp"

namespace charpipe::validation {

struct Catalog {
  /// In lower case, by what comes before them in an id: "gamedata/models/", "items/", "moves/". A kind that the copy
  /// does not show is absent.
  std::map<std::string, std::set<std::string>> names;
  std::string mods_folder;  ///< Empty if there is none.
};

/// `game` is a folder, the game's program, or its MODELS.tar.lz4. Fails if nothing is to be learnt there.
Catalog read_catalog(const std::string& game);
/// The folder or archive that `game` stands for.
std::string game_root(const std::string& game);

}  // namespace charpipe::validation
