// From a recipe to a validated mod on disk.
#pragma once

#include "charpipe/mod/recipe.hpp"
#include "charpipe/source/load.hpp"

namespace charpipe::mod {

struct Built {
  Json report;      ///< The content of import.json.
  Strings changed;  ///< The files that were written or removed.
};

/// Writes a new mod, whole or not at all. An empty title is taken from the source.
Built import_character(Recipe recipe, const std::string& folder, const source::LoadOptions& load,
                       Diagnostics& diagnostics);

/// Makes a mod again from its recipe. Files that the user added stay, and so do generated files that the user edited,
/// unless they would have to change: that is refused without `force`.
Built rebuild(const std::string& folder, bool force, const source::LoadOptions& load, Diagnostics& diagnostics);

}  // namespace charpipe::mod
