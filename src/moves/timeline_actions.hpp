// The sounds, effects and camera shakes of a move's timeline.
#pragma once

#include "charpipe/moves/move_script.hpp"

namespace charpipe::moves {

/// For a script at 60 samples a second that has its attacks. Refuses a time outside the cut, and more actions than the
/// game allows.
void add_timeline(const MoveSettings& settings, const motion::Motion& motion, bool is_mirrored, MoveScript& script);
/// The table for sf2.moves.register; null if nothing happens.
Json timeline_of(const MoveScript& script);

std::string foot_name(int side);

}  // namespace charpipe::moves
