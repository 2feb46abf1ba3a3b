// Small tools for values that change from frame to frame.
#pragma once

#include <vector>

#include "charpipe/base/geometry.hpp"

namespace charpipe::motion {

/// Frames from `first` to `last`, inclusive.
struct Run {
  int first = 0, last = 0;
  int size() const { return last - first + 1; }
};

template <class Holds>
std::vector<Run> runs_where(int count, const Holds& holds) {
  std::vector<Run> runs;
  for (int i = 0; i < count; ++i) {
    if (!holds(i)) continue;
    !runs.empty() && runs.back().last == i - 1 ? void(runs.back().last = i) : runs.push_back({i, i});
  }
  return runs;
}

/// A triangular filter that narrows toward the ends, which stay as they are.
template <class Value>
std::vector<Value> smoothed(const std::vector<Value>& values, int radius) {
  std::vector<Value> result(values.size());
  for (int i = 0; i < size_of(values); ++i) {
    const int reach = std::min({radius, i, size_of(values) - 1 - i});
    for (int k = -reach; k <= reach; ++k)
      result[i] = result[i] + values[i + k] * ((reach + 1 - std::abs(k)) / square(reach + 1));
  }
  return result;
}

/// Corrections that arrive and leave gently, without losing their peaks. They fade to the first and last.
inline std::vector<Vec3> eased(const std::vector<Vec3>& corrections, int radius) {
  std::vector<Vec3> widened = corrections;
  for (int i = 1; i + 1 < size_of(corrections); ++i) {
    const int reach = std::min({radius, i, size_of(corrections) - 1 - i});
    for (int k = i - reach; k <= i + reach; ++k) {
      if (dot(corrections[k], corrections[k]) > dot(widened[i], widened[i])) widened[i] = corrections[k];
    }
  }
  return smoothed(widened, radius);
}

inline double percentile(std::vector<double> values, double share) {
  const auto at = values.begin() + static_cast<int>(share * (size_of(values) - 1));
  std::nth_element(values.begin(), at, values.end());
  return *at;
}

/// `angle` with whole turns added, to lie within half a turn of `near`.
inline double unwrapped(double angle, double near) { return near + std::remainder(angle - near, 2 * pi); }

inline Vec3 level(Vec3 v) { return {v.x, 0, v.z}; }
/// The turn about Y that carries +X toward a direction: positive to the fighter's left.
inline double heading_of(Vec3 direction) { return std::atan2(-direction.z, direction.x); }
/// Of axes that are up, forward and left. It comes from the left axis too, so that a deep bow does not upset it.
inline double heading_of(const Mat3& trunk) { return heading_of(level(trunk.b) * trunk.a.y + cross(trunk.c, y_axis)); }

}  // namespace charpipe::motion
