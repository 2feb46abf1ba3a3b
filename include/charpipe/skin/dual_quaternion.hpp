// Kavan, Collins, Zara and O'Sullivan, "Skinning with dual quaternions" (2007).
#pragma once

#include "charpipe/base/geometry.hpp"

namespace charpipe::skin {

struct DualQuat {
  Quat real, dual{0, {}};
};

inline DualQuat to_dual_quat(Quat turn, Vec3 translation) { return {turn, Quat{0, translation * 0.5} * turn}; }
inline DualQuat to_dual_quat(const Affine& rigid) { return to_dual_quat(to_quat(rigid.axes), rigid.origin); }

inline constexpr double vanishing_size_squared = 1e-18;
/// By a map that need not be normalised. `size_squared` is that of its real part.
inline Vec3 carried(const DualQuat& map, double size_squared, Vec3 point) {
  const Quat &real = map.real, &dual = map.dual;
  const Vec3 moved = cross(real.v, cross(real.v, point) + point * real.w + dual.v) + dual.v * real.w - real.v * dual.w;
  return point + moved * (2 / size_squared);
}

/// A weighted sum of rigid maps. Signs follow the first one added, as in the game.
class Blend {
 public:
  Blend(const DualQuat& first, double weight) : first_(first.real), sum_{first.real * weight, first.dual * weight} {}

  void add(const DualQuat& next, double weight) {
    const double signed_weight = std::copysign(weight, dot(next.real, first_) + 0.0);
    sum_ = {sum_.real + next.real * signed_weight, sum_.dual + next.dual * signed_weight};
  }

  /// The origin if the sum has vanished.
  Vec3 apply(Vec3 point) const {
    const double size_squared = dot(sum_.real, sum_.real);
    return size_squared < vanishing_size_squared ? Vec3{} : carried(sum_, size_squared, point);
  }

 private:
  Quat first_;
  DualQuat sum_;
};

}  // namespace charpipe::skin
