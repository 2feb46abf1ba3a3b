// Which moment of the take each frame of the clip shows.
#pragma once

#include "charpipe/motion/motion.hpp"
#include "charpipe/motion/signal.hpp"

namespace charpipe::motion {

struct Timing {
  Window core;       ///< The part that plays at full weight.
  Window available;  ///< The blends may run on into the rest of this, slowing to a stop.
  double intro = 0, outro = 0;
  double speed = 1, hold = 0, hold_width = 0;
  std::vector<double> hits;  ///< In order, inside the core.
  Contract contract;
};

struct Timeline {
  std::vector<double> source_seconds;
  /// How far each frame is into a blend: from -1 at the start, through 0 all over the core, to 1 at the end.
  std::vector<double> blending;
  std::vector<Run> holds;  ///< For each hit, from its frame until the limb moves on.
};

Timeline make_timeline(const Timing& timing);

}  // namespace charpipe::motion
