// The steps from landmarks to a performance. Space is the first picture's: X to its right, Y up, Z toward the
// camera, which stands at the origin. Lengths are native units, since the performer's leg is taken to be the game's.
#pragma once

#include "charpipe/motion/signal.hpp"
#include "charpipe/rig/points.hpp"
#include "charpipe/tracking/performance.hpp"

namespace charpipe::tracking {

/// Below this, a landmark is the tracker's guess.
inline constexpr double least_sure_confidence = 0.25;

/// Cuts the landmarks to the longest stretch that shows a body. Refuses footage in which none does, or no feet.
void keep_usable_stretch(Landmarks& landmarks, Diagnostics& diagnostics);
/// Returns how many frames it changed.
int undo_swaps(Landmarks& landmarks);
/// Roughly, for the whole clip.
double leg_pixels(const Landmarks& landmarks);

/// A pinhole camera that turns and zooms.
struct Lens {
  Mat3 axes;
  double focal_pixels = 1, centre_x = 0, centre_y = 0;

  Lens(const Landmarks& landmarks, int frame);
  /// To the point that is one unit in front of the camera.
  Vec3 ray_through(const Landmark& point) const {
    return axes * Vec3{(point.x - centre_x) / focal_pixels, (centre_y - point.y) / focal_pixels, -1};
  }
  Vec3 to_pixels(Vec3 point) const {
    const Vec3 own = in_axes(axes, point);
    return {centre_x - focal_pixels * own.x / own.z, centre_y + focal_pixels * own.y / own.z, 0};
  }
};

/// Of the performer's parts. `trunk` runs from between the hips to between the shoulders.
struct Build {
  double hips = 28, shoulders = 48, trunk = 72, upper_arm = 38, forearm = 35, thigh = 60, shank = 60;
  double foot = 26, ankle_to_toe = 21, ankle_to_heel = 9;
};

/// The landmarks in space. A place is as good across its ray as the picture is, and along it as the depth.
struct Sightings {
  std::vector<double> seconds;
  std::vector<Joints> places;  ///< Gaps are filled, with no confidence.
  std::vector<std::array<double, joint::count>> confidence;
  std::array<bool, joint::count> is_ever_seen{};
  Build build;
  double picture_error = 1, depth_error = 1;  ///< Typical sizes, in units.

  int count() const { return size_of(seconds); }
  double rate() const { return (count() - 1) / (seconds.back() - seconds.front()); }
  int frames_in(double span_seconds) const { return std::max(1, static_cast<int>(std::lround(span_seconds * rate()))); }
};

Sightings place_in_space(const Landmarks& landmarks);
/// Smooth paths for all the joints, with limbs of fixed lengths.
std::vector<Joints> fit_body(const Sightings& sightings);
/// Gives the limbs these lengths. Their directions stay.
void set_lengths(Joints& at, const Build& build);
/// Stands a body with legs of the usual build upright on Y = 0, with its planted feet at rest. Returns which those are.
std::vector<std::array<bool, 2>> put_on_ground(std::vector<Joints>& body, const Sightings& sightings);

inline Vec3 middle_of(const Joints& joints, joint::Pair pair) { return midpoint(joints[pair[0]], joints[pair[1]]); }
/// Up, forward and left.
inline Mat3 trunk_axes(const Joints& at) {
  const Vec3 up = middle_of(at, joint::shoulder) - middle_of(at, joint::hip);
  const Vec3 left = at[joint::shoulder[0]] - at[joint::shoulder[1]] + at[joint::hip[0]] - at[joint::hip[1]];
  return basis(up, cross(left, up));
}

/// Each value that is not known becomes a blend of the known ones on either side, or a copy of the nearest.
template <class Value, class IsKnown>
void bridge_gaps(std::vector<Value>& values, const IsKnown& is_known) {
  const int count = size_of(values);
  for (const motion::Run gap : motion::runs_where(count, [&](int i) { return !is_known(i); })) {
    if (gap.size() == count) return;
    const Value from = values[gap.first > 0 ? gap.first - 1 : gap.last + 1];
    const Value to = gap.last + 1 < count ? values[gap.last + 1] : from;
    for (int i = gap.first; i <= gap.last; ++i)
      values[i] = from + (to - from) * ((i - gap.first + 1.0) / (gap.size() + 1));
  }
}

/// The value that this share of those within `radius` lie below.
inline std::vector<double> running_percentile(const std::vector<double>& values, int radius, double share) {
  std::vector<double> result(values.size());
  for (int i = 0; i < size_of(values); ++i) {
    result[i] = motion::percentile(
        {values.begin() + std::max(0, i - radius), values.begin() + std::min(size_of(values), i + radius + 1)}, share);
  }
  return result;
}

}  // namespace charpipe::tracking
