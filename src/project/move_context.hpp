// What one move takes from the rest of its fighter: its chains, its weapon and who may use it.
#pragma once

#include "charpipe/moves/move.hpp"
#include "charpipe/project/recipe.hpp"

namespace charpipe::project {

/// The result of all_moves, with each entry laid over its keyed move's own settings. The entry itself is under "given".
Json resolved_moves(const Json& moves);
/// A new move takes the fighter's stance and weapon, unless its settings say otherwise.
moves::MoveSettings in_keeping_with(moves::MoveSettings settings, const Json& moves, bool is_armed);

/// Null if the move needs nothing of the others. `moves` are resolved, and `gear` is that of FighterFacts.
Json context_of(const std::string& name, const Json& moves, const Recipe& recipe, const Json& gear);
void apply_context(const Json& context, moves::MadeMove& move);
/// The paths are those of the mod's own fighter, but in the script a fighter of the ladder has its name before each id.
FileSet files_of(const moves::MadeMove& move, const rig::Rig& body, const std::string& rung);

}  // namespace charpipe::project
