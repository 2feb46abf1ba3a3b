// How far an arm is inside the body: one measure for the clean-up and the check.
#pragma once

#include "charpipe/rig/points.hpp"

namespace charpipe::motion {

struct Capsule {
  Vec3 from, to;
  double radius;

  /// The move that takes a point to `margin` outside the capsule; zero if it is clear.
  Vec3 push(Vec3 point, double margin, Vec3 fallback_direction) const {
    const Vec3 away = point - nearest_on_segment(point, from, to);
    const double needed = radius + margin;
    return dot(away, away) < square(needed) ? unit(away, fallback_direction) * (needed - length(away)) : Vec3{};
  }
};

/// The game's hit capsules of the chest and stomach, and one for the pelvis.
inline std::array<Capsule, 3> torso_of(Vec3 pivot, Vec3 stomach, Vec3 chest, Vec3 neck) {
  return {{{pivot, stomach, 14}, {stomach, chest, 16}, {chest, lerp(chest, neck, 0.65), 16}}};
}

/// Half the thickness of a forearm, by its edge's radius.
inline constexpr double arm_radius = 3;

/// Places along an arm, in bones from the shoulder. The last is the fist.
inline constexpr std::array arm_stations{0.7, 1.0, 1.2, 1.4, 1.6, 1.8, 2.0, 2.2};
inline Vec3 along_arm(Vec3 shoulder, Vec3 elbow, Vec3 wrist, double station) {
  return station < 1 ? lerp(shoulder, elbow, station) : lerp(elbow, wrist, station - 1);
}

}  // namespace charpipe::motion
