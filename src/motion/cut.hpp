// Which part of a take becomes the move, and which way it faces.
#pragma once

#include "charpipe/motion/motion.hpp"

namespace charpipe::motion {

struct Cut {
  Window window;
  /// What the blends may use. Around a strike, that is more than the window.
  Window available;
  std::vector<Strike> strikes;
  double heading = 0;  ///< The direction in the take that becomes +X.
};

Cut choose_cut(const Take& take, const MotionOptions& options, Diagnostics& diagnostics);
/// The way that the body mostly faces, or where it turns about, the way it starts.
double facing_of(const Take& take, Window window);

}  // namespace charpipe::motion
