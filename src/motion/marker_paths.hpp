// Marker paths with no holes in them.
#pragma once

#include "charpipe/anatomy/markers.hpp"

namespace charpipe::motion {

struct MarkerPaths {
  int first_frame = 0, count = 0;            ///< The stretch in which the performer is in view.
  std::vector<std::vector<Vec3>> by_marker;  ///< Empty for a marker that is not used.
};

/// Fills gaps, naming the long ones, and takes the cameras' jitter out. Markers that are seldom seen are dropped from
/// the set where it can do without them.
MarkerPaths complete_paths(const source::Scene& scene, anatomy::MarkerSet& set, double rate, Diagnostics& diagnostics);

}  // namespace charpipe::motion
