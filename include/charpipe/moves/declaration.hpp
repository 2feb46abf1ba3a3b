// How a move is declared, so that it works beside the game's own. docs/moves.md gives the reasons.
#pragma once

#include "charpipe/fight/move.hpp"
#include "charpipe/moves/move_script.hpp"

namespace charpipe::moves {

enum class Role {
  on_keys,
  while_held,  ///< A loop on a key. On Forward or Back it is a walk.
  idle,        ///< A loop with no key.
  reaction,
};
Role role_of(const MoveScript& script);
int default_priority(const MoveScript& script);

/// The table for sf2.moves.register. The mod's id in it is empty, so a run-time name begins with ":moves/".
Json declaration_of(const MoveScript& script);
/// That table as the engine would hold it, for a warrior with an empty id.
fight::Move definition_of(const MoveScript& script, const rig::Clip& clip);

/// The first sample that the game reaches on this tick of the move, or later.
int sample_reached_by(const MoveScript& script, int tick);

}  // namespace charpipe::moves
