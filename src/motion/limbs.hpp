// Small operations on one limb.
#pragma once

#include "charpipe/motion/posture.hpp"

namespace charpipe::motion {

/// Axes along the lower bone of a limb, with the second in the plane of its bend.
inline Mat3 lower_bone_axes(Vec3 root, const LimbPosture& limb, double bone_length) {
  const TwoBones bones = solve_limb(root, limb, bone_length);
  return basis(bones.end - bones.middle, cross(cross(bones.end - root, limb.bend), bones.end - bones.middle));
}

/// Moves the end of a limb, whose elbow or knee swings along with it.
inline void aim(LimbPosture& limb, Vec3 root, Vec3 end) {
  limb.bend = swing(unit(limb.end - root, y_axis), unit(end - root, y_axis)) * limb.bend;
  limb.end = end;
}

/// How far a rotation turns, about whatever axis.
inline double turn_radians_of(const Mat3& turn) {
  return std::acos(std::clamp((turn.a.x + turn.b.y + turn.c.z - 1) / 2, -1.0, 1.0));
}

/// Goes the way round that is nearest to a turn of `turn_radians` about Y.
inline Mat3 slerp_turning(const Mat3& from, const Mat3& to, double share, double turn_radians) {
  return rotation(y_axis, turn_radians * share) * slerp(from, rotation(y_axis, -turn_radians) * to, share);
}

}  // namespace charpipe::motion
