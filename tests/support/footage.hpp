// Landmarks that tests generate: the sample's punch and kick, as a camera would see them.
#pragma once

#include "charpipe/tracking/performance.hpp"
#include "takes.hpp"

namespace charpipe::test {

struct Filming {
  double off_degrees = 0;  ///< From the fighter's right side toward their front.
  double rate = 30, pan_pixels_a_second = 0, seconds = 2;
  double jitter_pixels = 0;  ///< In depth, four times as much.
  bool has_depth = true;
};

/// Where the sample's joints are, facing +X.
tracking::Joints true_joints(double seconds);
tracking::Landmarks filmed(const Filming& filming = {});
/// As a file holds them.
Json landmarks_json(const tracking::Landmarks& landmarks);

}  // namespace charpipe::test
