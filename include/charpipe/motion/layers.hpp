// One move from two sources: the legs of one with the upper body of another, or one added on top of another.
// docs/layers.md explains both.
#pragma once

#include "charpipe/motion/motion.hpp"

namespace charpipe::motion {

struct Layer {
  const Take& take;
  std::string file;       ///< What its faults are blamed on.
  MotionOptions options;  ///< Only its cut, its hits, `mirror` and `loop` count.
  /// The second of the main take at which the layer starts, or at which an upper body's first blow lands.
  std::optional<double> at_seconds;
  double weight = 1;  ///< Of an added layer.
};

/// As make_motion, with the kicks of `legs` and the other blows of `upper`. The source seconds are those of `legs`,
/// and run on past its end for as long as the upper body needs.
Motion make_joined_motion(const Take& legs, const MotionOptions& options, const Layer& upper, Diagnostics& diagnostics);

/// Adds how the layer departs from its own first pose to the upper body of a motion that was made with `options`.
/// The timing and the legs stay as they are, and so do the first and last poses of a move that ends in a stance.
void add_layer(Motion& motion, const MotionOptions& options, const Layer& layer, Diagnostics& diagnostics);

}  // namespace charpipe::motion
