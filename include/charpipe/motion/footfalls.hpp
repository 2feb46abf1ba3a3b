// When feet come down on the floor, from a clip's points alone.
#pragma once

#include <span>

#include "charpipe/rig/points.hpp"

namespace charpipe::motion {

struct Footfall {
  int frame = 0;  ///< The first in which the sole touches.
  int side = 0;
  double strength = 0;  ///< From 0 to 1, by how fast the foot was falling.
};

/// In time order. The poses have the standard points, 60 a second. A pivot, a shuffle of a few units and the feet of a
/// body that lies on the floor make none.
std::vector<Footfall> find_footfalls(std::span<const rig::Pose> poses);

}  // namespace charpipe::motion
