// When an attack opens and closes, and where it then connects, found by playing it.
#pragma once

#include "charpipe/moves/move_script.hpp"
#include "charpipe/rig/clip.hpp"

namespace charpipe::moves {

/// All of these take a script at 60 samples a second, on the standard skeleton.

/// Puts each attack on whole samples of the game's rate, and lengthens the first if that lets it connect with a
/// nearer opponent. With `opening_frame`, the first opens there.
void fit_attack_windows(MoveScript& script, const rig::Clip& clip, std::optional<int> opening_frame);

/// The farthest that a point moves in a tick as the game blends from the idle into the clip.
double entry_step_of(const rig::Clip& clip);
/// Sets the reach. Where the keys would give the move at a distance too near for it, they are left to the game's own.
void measure_reach(MoveScript& script, const rig::Clip& clip);

}  // namespace charpipe::moves
