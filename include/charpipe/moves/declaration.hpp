// How a move is declared, so that it works beside the game's own. docs/moves.md gives the reasons.
#pragma once

#include "charpipe/fight/move.hpp"
#include "charpipe/moves/move_script.hpp"

namespace charpipe::moves {

Role role_of(const MoveScript& script);
int default_priority(const MoveScript& script);

/// The table for sf2.moves.register. The mod's id in it is empty, so a run-time name begins with ":moves/".
Json declaration_of(const MoveScript& script);
/// That table as the engine would hold it, for a warrior with an empty id.
fight::Move definition_of(const MoveScript& script, const rig::Clip& clip);

/// Names a stretch of a move at the game's rate in which `follower` can start. Without `seconds`, it runs from the end
/// of the last blow until the move gives control back.
void open_window(MoveScript& script, const std::string& follower, std::optional<std::array<double, 2>> seconds);

/// The first sample that the game reaches on this tick of the move, or later.
int sample_reached_by(const MoveScript& script, int tick);

}  // namespace charpipe::moves
