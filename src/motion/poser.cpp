#include "charpipe/motion/poser.hpp"

#include "limbs.hpp"

namespace charpipe::motion {
namespace {

Mat3 to_matrix(const Turn& turn) {
  return rotation(x_axis, radians(turn.roll)) * rotation(z_axis, radians(-turn.pitch)) *
         rotation(y_axis, radians(turn.yaw));
}

struct LimbRoots {
  Vec3 in_guard, now;
};

/// `limb` arrives as in the guard; `carried` is how the part that it hangs from has turned.
void apply(const LimbKey& key, LimbRoots roots, const Mat3& carried, double bone_length, bool planted,
           LimbPosture& limb) {
  const LimbPosture guard = limb;
  const Vec3 guard_reach = carried * (guard.end - roots.in_guard);
  limb.end = key.target.value_or(planted ? guard.end : roots.now + guard_reach);
  limb.bend = key.bend.value_or(
      planted ? guard.bend : swing(unit(guard_reach), unit(limb.end - roots.now)) * (carried * guard.bend));
  if (key.turn) {
    limb.axes = to_matrix(*key.turn) * guard.axes;
  } else if (!planted) {
    limb.axes = lower_bone_axes(roots.now, limb, bone_length) *
                transpose(lower_bone_axes(roots.in_guard, guard, bone_length)) * guard.axes;
  }
  if (key.closed) limb.curl_radians = *key.closed * fist_radians;
}

}  // namespace

Posture pose_over_guard(const PoseKey& key) {
  const Posture& guard = guard_posture();
  const Mat3 pelvis = to_matrix(key.pelvis);
  const auto trunk = [&](double share) {
    return to_matrix({key.pelvis.yaw + share * key.chest.yaw, key.pelvis.pitch + share * key.chest.pitch,
                      key.pelvis.roll + share * key.chest.roll});
  };
  const Mat3 chest = trunk(1),
             head = to_matrix({key.head.yaw, key.pelvis.pitch + key.head.pitch, key.pelvis.roll + key.head.roll});
  Posture posture = guard;
  posture.pivot += key.offset;
  posture.pelvis = pelvis * guard.pelvis;
  posture.stomach = trunk(0.5) * guard.stomach;
  posture.chest = chest * guard.chest;
  posture.head = head * guard.head;
  posture.neck = slerp(chest, head, 0.5) * guard.neck;
  for (const int s : rig::sides) {
    posture.clavicles[s] = chest * guard.clavicles[s];
    apply(key.hands[s], {shoulder_of(guard, s), shoulder_of(posture, s)}, chest, arm_bone_length, false,
          posture.arms[s]);
    apply(key.feet[s], {hip_of(guard, s), hip_of(posture, s)}, pelvis, leg_bone_length, !key.feet[s].target,
          posture.legs[s]);
  }
  return posture;
}

}  // namespace charpipe::motion
