// A performer as a skeleton, markers or a camera show them, in the source's own axes and units.
#pragma once

#include <functional>

#include "charpipe/motion/take.hpp"

namespace charpipe::motion {

struct SeenLimb {
  Vec3 root, middle, end;
  Vec3 usual_bend;  ///< Where the elbow or knee would point, for when the limb is too straight to show it.
  Mat3 axes;        ///< A hand's, as in LimbPosture. A foot's: forward, then up from the sole.
  double curl_radians = fist_radians;
};

struct Seen {
  Vec3 stomach, chest, neck;  ///< Where the native points of those names would be; the neck is between the shoulders.
  Vec3 chest_left;
  Mat3 head;  ///< Up, forward, left.
  std::array<SeenLimb, 2> arms, legs;

  Vec3 hips() const { return midpoint(legs[0].root, legs[1].root); }
};

/// The limbs that a capture does not show.
struct Unseen {
  std::array<bool, 2> arms{};
  bool legs = false;
};

struct Observation {
  std::vector<Seen> frames;
  /// The up of the skeleton at rest. It is certain where a mesh shows it; otherwise the motion may overrule it.
  std::optional<Vec3> rest_up;
  bool is_up_certain = false;
  Unseen unseen;  ///< These are made up.
  /// A long take has only an even sample in `frames`, and gives each of its `count` frames by this, on any thread.
  std::function<Seen(int frame)> see;
  int count = 0;
};

/// The shares of the way from the hips to the neck at which the native stomach and chest lie.
inline constexpr double stomach_share = 23.0 / 75, chest_share = 48.0 / 75;

/// How many postures a take of these times gets. Refuses one that is too long.
int sample_count(const Take& take, double source_rate);
/// Fills in the take's postures.
void transfer(Observation observation, Take& take);

}  // namespace charpipe::motion
