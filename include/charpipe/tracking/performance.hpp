// From landmarks, which jitter, swap sides and guess at depth, to a body that a take can be made of.
#pragma once

#include "charpipe/motion/take.hpp"
#include "charpipe/tracking/landmarks.hpp"

namespace charpipe::tracking {

using Joints = std::array<Vec3, joint::count>;

/// Each list has one entry for each frame of `landmarks`.
struct Performance {
  Landmarks landmarks;  ///< Cut to the stretch in which the person is seen, with left and right put right.
  /// The fitted body as the camera sees it: X and Y in the landmarks' pixels.
  std::vector<Joints> in_picture;
  /// The same body with the limbs of a fighter, in native units, without the camera's motion. X is to the picture's
  /// right, Y is up from the floor and Z is toward the camera. The take has these axes too.
  std::vector<Joints> in_world;
  std::vector<std::array<bool, 2>> planted;  ///< For each foot.
};

/// Refuses footage that cannot work.
Performance fit_performance(Landmarks landmarks, Diagnostics& diagnostics);
motion::Take make_take(const Performance& performance);
/// Warns of what was guessed between two source seconds, such as a blow that the camera could not see.
void warn_of_doubts(const Performance& performance, double from_seconds, double to_seconds, Diagnostics& diagnostics);

}  // namespace charpipe::tracking
