// Moves are made at 60 samples a second, and a mod holds them at the game's 20. The game blends into a move over two
// samples, so that gives the blend six ticks instead of two.
#pragma once

#include "charpipe/moves/move.hpp"

namespace charpipe::moves {

inline constexpr int frames_per_sample = 3;

/// Sample i is frame 3i, and is reached on tick 3i. The last sample is the last frame.
rig::Clip thinned(const rig::Clip& clip);
/// Each bound goes to the nearest sample.
MoveScript thinned(MoveScript script);
/// Its report too. A move that is at the game's rate already is left as it is.
MadeMove at_game_rate(MadeMove move);

}  // namespace charpipe::moves
