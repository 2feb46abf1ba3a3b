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

/// Goes the way round that is nearest to a turn of `turn_radians` about Y.
inline Mat3 slerp_turning(const Mat3& from, const Mat3& to, double share, double turn_radians) {
  return rotation(y_axis, turn_radians * share) * slerp(from, rotation(y_axis, -turn_radians) * to, share);
}

}  // namespace charpipe::motion
