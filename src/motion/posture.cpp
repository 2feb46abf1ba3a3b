#include "charpipe/motion/posture.hpp"

#include "charpipe/rig/skeleton.hpp"

namespace charpipe::motion {
namespace {

using namespace rig;

/// Moves points of the guard rigidly into a new pose.
void carry(Pose& pose, std::initializer_list<int> points, int anchor, const Mat3& guard_axes, const Mat3& axes) {
  const Pose& guard = guard_pose();
  for (const int each : points) pose[each] = pose[anchor] + axes * in_axes(guard_axes, guard[each] - guard[anchor]);
}

void hinge(Pose& pose, std::initializer_list<int> points, int anchor, Vec3 axis, double angle) {
  const Mat3 turn = rotation(axis, angle);
  for (const int each : points) pose[each] = pose[anchor] + turn * (pose[each] - pose[anchor]);
}

/// The line across a hand, directed so that a positive turn closes the fingers.
Vec3 closing_axis(const Pose& pose, Pair inner, Pair outer, int side) {
  return unit(pose[outer[side]] - pose[inner[side]]) * (side == left ? -1 : 1);
}

/// The line across the ball of a foot, directed so that a positive turn lifts the toes.
Vec3 toe_axis(const Pose& pose, int side) {
  return unit(pose[point::toe_side[side]] - pose[point::toe[side]]) * (side == left ? -1 : 1);
}

LimbPosture limb_between(Vec3 root, Vec3 middle, Vec3 end, Vec3 usual_bend) {
  return {end, unit(reject(middle - root, unit(end - root)) + usual_bend * 0.01, usual_bend)};
}

void place_arm(const Posture& posture, int s, Pose& pose) {
  using namespace point;
  const LimbPosture &arm = posture.arms[s], &guard = guard_posture().arms[s];
  const TwoBones bones = solve_limb(pose[shoulder[s]] = shoulder_of(posture, s), arm, arm_bone_length);
  pose[elbow[s]] = bones.middle;
  pose[wrist[s]] = bones.end;
  carry(pose,
        {knuckles[s], knuckles_side[s], fingertips[s], fingertips_side[s], finger_end[s], weapon[s], weapon[s] + 1,
         weapon[s] + 2, weapon[s] + 3},
        wrist[s], guard.axes, arm.axes);
  const double closing = arm.curl_radians - guard.curl_radians;
  // The last joint opens in proportion, and is already as closed in the guard as it gets.
  const Vec3 outer_axis = closing_axis(pose, fingertips, fingertips_side, s);
  const double outer_curl =
      signed_angle(pose[fingertips[s]] - pose[knuckles[s]], pose[finger_end[s]] - pose[fingertips[s]], outer_axis);
  hinge(pose, {finger_end[s]}, fingertips[s], outer_axis,
        std::clamp(closing / guard.curl_radians, -1.0, 0.0) * outer_curl);
  hinge(pose, {fingertips[s], fingertips_side[s], finger_end[s]}, knuckles[s],
        closing_axis(pose, knuckles, knuckles_side, s), closing);
}

void place_leg(const Posture& posture, int s, Pose& pose) {
  using namespace point;
  const LimbPosture &leg = posture.legs[s], &guard = guard_posture().legs[s];
  const TwoBones bones = solve_limb(pose[hip[s]], leg, leg_bone_length);
  pose[knee[s]] = bones.middle;
  pose[ankle[s]] = bones.end;
  carry(pose, {heel[s], toe[s], toe_tip[s], toe_side[s]}, ankle[s], guard.axes, leg.axes);
  hinge(pose, {toe_tip[s]}, toe[s], toe_axis(pose, s), leg.curl_radians - guard.curl_radians);
}

Vec3 neck_of(const Posture& posture) {
  return posture.pivot + posture.pelvis.a * native_length(segment::pelvis) +
         posture.stomach.a * native_length(segment::stomach) + posture.chest.a * native_length(segment::chest);
}

}  // namespace

Posture to_posture(const Pose& standard_pose) {
  using namespace point;
  const Pose& p = standard_pose;
  const auto axes = [&](int start, int end, int toward) { return basis(p[end] - p[start], p[toward] - p[start]); };
  Posture posture{p[pivot],
                  axes(pivot, stomach, pelvis_front),
                  axes(stomach, chest, stomach_front),
                  axes(chest, neck, chest_front),
                  axes(head, top, head_front),
                  unit(p[head] - p[neck])};
  for (const int s : sides) {
    posture.clavicles[s] = unit(p[shoulder[s]] - p[neck]);
    LimbPosture& arm = posture.arms[s] = limb_between(p[shoulder[s]], p[elbow[s]], p[wrist[s]], -posture.chest.b);
    arm.axes = axes(wrist[s], knuckles[s], knuckles_side[s]);
    arm.curl_radians =
        signed_angle(arm.axes.a, p[fingertips[s]] - p[knuckles[s]], closing_axis(p, knuckles, knuckles_side, s));
    LimbPosture& leg = posture.legs[s] = limb_between(p[hip[s]], p[knee[s]], p[ankle[s]], posture.pelvis.b);
    leg.axes = axes(heel[s], toe[s], ankle[s]);
    leg.curl_radians = signed_angle(leg.axes.a, p[toe_tip[s]] - p[toe[s]], toe_axis(p, s));
  }
  return posture;
}

const Posture& guard_posture() {
  static const Posture guard = to_posture(guard_pose());
  return guard;
}

Vec3 shoulder_of(const Posture& posture, int side) {
  return neck_of(posture) + posture.clavicles[side] * native_length(segment::clavicle[side]);
}

Vec3 hip_of(const Posture& posture, int side) {
  return posture.pivot +
         posture.pelvis * in_axes(guard_posture().pelvis, guard_pose()[point::hip[side]] - guard_pose()[point::pivot]);
}

TwoBones solve_limb(Vec3 root, const LimbPosture& limb, double bone_length) {
  const Mat3 plane = basis(limb.end - root, limb.bend);
  const double half_reach = std::min(distance(limb.end, root) / 2, 0.9995 * bone_length);
  return {root + plane.a * half_reach + plane.b * std::sqrt(square(bone_length) - square(half_reach)),
          root + plane.a * (2 * half_reach)};
}

Pose to_points(const Posture& posture) {
  using namespace point;
  const Posture& guard = guard_posture();
  Pose pose(count);
  pose[pivot] = posture.pivot;
  pose[stomach] = pose[pivot] + posture.pelvis.a * native_length(segment::pelvis);
  pose[chest] = pose[stomach] + posture.stomach.a * native_length(segment::stomach);
  pose[neck] = neck_of(posture);
  pose[head] = pose[neck] + posture.neck * native_length(segment::neck);
  carry(pose, {pelvis_front, hip[left], hip[right]}, pivot, guard.pelvis, posture.pelvis);
  carry(pose, {stomach_front, stomach_side[left], stomach_side[right]}, stomach, guard.stomach, posture.stomach);
  carry(pose, {chest_front, chest_side[left], chest_side[right]}, chest, guard.chest, posture.chest);
  carry(pose, {top, head_front, head_side[left], head_side[right]}, head, guard.head, posture.head);
  for (const int s : sides) {
    place_arm(posture, s, pose);
    place_leg(posture, s, pose);
  }
  recompute_derived(standard_skeleton(), pose);
  return pose;
}

}  // namespace charpipe::motion
