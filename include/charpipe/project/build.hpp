// From a recipe to a validated mod on disk.
#pragma once

#include "charpipe/moves/move.hpp"
#include "charpipe/project/recipe.hpp"

namespace charpipe::project {

struct Built {
  Json report;                         ///< The content of import.json.
  Strings remade;                      ///< The parts that had to be made: "character", "moves/<name>".
  Strings changed;                     ///< The files that were written or removed.
  std::vector<moves::MadeMove> moves;  ///< Those that were made.
  Strings sources;                     ///< The files that the remade parts were made from.
  Json ladder;                         ///< The import.json of each fighter of the ladder, by name.
};

/// Writes a new mod, whole or not at all. An empty title is taken from the source.
Built import_character(Recipe recipe, const std::string& folder, const source::LoadOptions& load,
                       Diagnostics& diagnostics);

struct BuildOptions {
  bool force = false;  ///< Puts back generated files that were edited; with `remove`, only those in its way.
  bool check = false;  ///< Writes nothing, and reports an error if anything would change.
  Strings remove;      ///< Moves, gear or fighters of the ladder to take out of the recipe first.
  std::function<void(Recipe&)> edit;  ///< A further change to it.
  std::string warrior;                ///< The fighter of the ladder whom `remove` is about.
};

/// A fighter of the ladder, or the mod's own for an empty name. Refuses an unknown one.
Recipe& fighter_named(Recipe& recipe, const std::string& warrior, const std::string& folder);

/// Makes again the parts of a mod whose sources or settings have changed. Files that the user added stay, and so do
/// generated files that the user edited, unless they would have to change: that is refused without `force`.
Built rebuild(const std::string& folder, const BuildOptions& options, const source::LoadOptions& load,
              Diagnostics& diagnostics);

/// Warns if a source or setting has changed since the last build. It compares fingerprints, and makes nothing.
void warn_if_outdated(const std::string& folder, const source::LoadOptions& load, Diagnostics& diagnostics);

/// Adds a move to a mod and its recipe, or replaces the one of that name. No other source is read. The new move is
/// the first of the result's. `force` overwrites only the edited files that have to change. A `warrior` of the ladder
/// is made again whole.
Built add_move(const std::string& folder, const std::string& name, const moves::MoveSettings& settings, bool force,
               const source::LoadOptions& load, Diagnostics& diagnostics, const std::string& warrior = {});

}  // namespace charpipe::project
