// The angles and heights by which a performance is read from the side.
#pragma once

#include <span>

#include "charpipe/rig/points.hpp"
#include "charpipe/tracking/performance.hpp"

namespace charpipe::review {

struct Quantity {
  enum class Kind {
    hanging,  ///< Degrees from straight down to the bone from `a` to `b`, as the camera sees it. Forward is positive.
    lean,     ///< The same from straight up, for the trunk.
    flexion,  ///< Degrees by which the joint `b` is bent between `a` and `c`, in depth too.
    height    ///< Metres above the floor, midway between `a` and `b`.
  };
  std::string name;  ///< "left_thigh".
  Kind kind;
  int a = -1, b = -1, c = -1;

  bool is_height() const { return kind == Kind::height; }
  /// With its unit: "left_thigh_deg".
  std::string column() const { return name + (is_height() ? "_m" : "_deg"); }
};
const std::vector<Quantity>& quantities();

/// One value for each body, which has the axes of Performance::in_world. `forward` is 1 for a performer who faces the
/// picture's right, else -1. An angle runs on through whole turns.
std::vector<double> curve_of(const Quantity& quantity, std::span<const tracking::Joints> bodies, int forward);
/// The root of the mean square difference. It leaves out the bodies in which a bone points so nearly at the camera
/// that it has no angle, and is not finite if that is all of them.
double rms_difference(const Quantity& quantity, std::span<const tracking::Joints> first,
                      std::span<const tracking::Joints> second);
/// The way that the face and the toes mostly point.
int forward_of(std::span<const tracking::Joints> bodies);
/// The limbs' joints of a standard pose. The nose and ears are points of its head.
tracking::Joints joints_of(const rig::Pose& pose);

}  // namespace charpipe::review
