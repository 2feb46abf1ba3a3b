// Bringing a captured attack to the pace of the game's own. People take two or three times as long over a blow.
#pragma once

#include "charpipe/fight/core_moves.hpp"
#include "charpipe/motion/motion.hpp"

namespace charpipe::moves {

/// The game's attack of the same kind.
const fight::CoreMove& like_of(const motion::Strike& strike);

struct Pace {
  motion::Contract timing;
  int opening_frame = 0;  ///< The attack is active from here, while the limb is still on its way.
  double step_in = 0;     ///< Units.
  bool falls_short = false;
};

/// `natural` is the move at the performer's own pace, and has a blow. Nothing is ever slowed down.
/// The blow opens `extra_frames` later than the game's would, or as much of that as still keeps up with it.
Pace game_pace_for(const motion::Motion& natural, int extra_frames = 0);

}  // namespace charpipe::moves
