#include "charpipe/motion/pose_mixing.hpp"

#include "charpipe/motion/foot.hpp"
#include "charpipe/rig/skeleton.hpp"
#include "limbs.hpp"

namespace charpipe::motion {
namespace {

/// The axes that a point's departure from its posture turns with.
Mat3 carrier_of(const Posture& posture, int point) {
  for (const int s : rig::sides) {
    if (point >= rig::point::weapon[s] && point < rig::point::weapon[s] + 4) return posture.arms[s].axes;
  }
  return {};
}

/// What the points have that their posture does not.
rig::Pose departures_of(rig::Pose pose, const Posture& posture) {
  const rig::Pose plain = to_points(posture);
  for (int point = 0; point < rig::point::count; ++point)
    pose[point] = in_axes(carrier_of(posture, point), pose[point] - plain[point]);
  return pose;
}

rig::Pose with_departures(const Posture& posture, const rig::Pose& departures) {
  rig::Pose pose = to_points(posture);
  for (int point = 0; point < rig::point::count; ++point) pose[point] += carrier_of(posture, point) * departures[point];
  rig::recompute_derived(rig::standard_skeleton(), pose);
  return pose;
}

}  // namespace

void put_sides_right(rig::Pose& pose, skin::SideMemory& memory) {
  using namespace rig::point;
  skin::StandardPose points{};
  std::copy_n(pose.begin(), count, points.begin());
  skin::correct_sides(points, memory);
  std::copy(points.begin(), points.end(), pose.begin());
  for (const rig::Pair pair : {toe, toe_side}) {
    if (memory.legs_exchanged) std::swap(pose[pair[0]], pose[pair[1]]);
  }
}

rig::Pose pose_between(const rig::Pose& from, const rig::Pose& to, double share) {
  constexpr double standing_height = 5, free_height = 25;
  if (share <= 0 || share >= 1) return share <= 0 ? from : to;
  const Posture first = to_posture(from), second = to_posture(to), straight = interpolate(first, second, share);
  Posture mixed = blend(first, second, share, 0);
  for (const int s : rig::sides) {
    const double height = std::max(lowest_of_sole(first.legs[s], s), lowest_of_sole(second.legs[s], s));
    const double standing = 1 - smoothstep(standing_height, free_height, height);
    LimbPosture& leg = mixed.legs[s];
    aim(leg, hip_of(mixed, s), lerp(leg.end, straight.legs[s].end, standing));
    leg.axes = slerp(leg.axes, straight.legs[s].axes, standing);
    const double lowest = std::min({0.0, lowest_of_sole(first.legs[s], s), lowest_of_sole(second.legs[s], s)});
    leg.end.y += std::max(0.0, lowest - lowest_of_sole(leg, s));
  }
  rig::Pose departures = departures_of(from, first);
  const rig::Pose later = departures_of(to, second);
  for (int point = 0; point < rig::point::count; ++point)
    departures[point] = lerp(departures[point], later[point], share);
  return with_departures(mixed, departures);
}

Posture with_upper_change(Posture posture, const Posture& reference, const Posture& layer, double weight) {
  // The legs hold the pelvis, so the spine takes over a little of its turn, and the rest is left out.
  constexpr double most_taken_over_radians = radians(15);
  const Mat3 of_pelvis = layer.pelvis * transpose(reference.pelvis);
  const double pelvis_radians = turn_radians_of(of_pelvis);
  const double taken_over = most_taken_over_radians * std::tanh(pelvis_radians / most_taken_over_radians);
  const Mat3 left_out = slerp(Mat3{}, transpose(of_pelvis), 1 - taken_over / std::max(pelvis_radians, epsilon));
  // In the arena's axes, so that a flinch goes away from the opponent however the body is turned.
  const auto change_of = [&](Mat3 Posture::*part) {
    return slerp(Mat3{}, left_out * layer.*part * transpose(reference.*part), weight);
  };
  const Posture before = posture;
  for (const auto part : {&Posture::stomach, &Posture::chest, &Posture::head})
    posture.*part = change_of(part) * posture.*part;
  const auto on_chest = [&](Vec3 own, Vec3 from, Vec3 to) {
    const Mat3 turn = swing(in_axes(reference.chest, from), in_axes(layer.chest, to));
    return posture.chest * (slerp(Mat3{}, turn, weight) * in_axes(before.chest, own));
  };
  posture.neck = on_chest(before.neck, reference.neck, layer.neck);
  for (const int s : rig::sides) {
    posture.clavicles[s] = on_chest(before.clavicles[s], reference.clavicles[s], layer.clavicles[s]);
    const auto reach = [&](const Posture& of) { return in_axes(of.chest, of.arms[s].end - shoulder_of(of, s)); };
    const Vec3 shoulder = shoulder_of(posture, s);
    LimbPosture& arm = posture.arms[s];
    const Mat3 in_forearm = transpose(lower_bone_axes(shoulder_of(before, s), arm, arm_bone_length)) * arm.axes;
    arm.end = shoulder + posture.chest * reach(before);
    arm.bend = change_of(&Posture::chest) * arm.bend;
    aim(arm, shoulder, arm.end + posture.chest * (reach(layer) - reach(reference)) * weight);
    arm.axes = lower_bone_axes(shoulder, arm, arm_bone_length) * in_forearm;
    const double curled = arm.curl_radians + (layer.arms[s].curl_radians - reference.arms[s].curl_radians) * weight;
    arm.curl_radians = std::clamp(curled, std::min(0.0, arm.curl_radians), std::max(fist_radians, arm.curl_radians));
  }
  return posture;
}

rig::Pose with_upper_change(const rig::Pose& pose, const Posture& reference, const Posture& layer, double weight) {
  const Posture posture = to_posture(pose);
  return with_departures(with_upper_change(posture, reference, layer, weight), departures_of(pose, posture));
}

}  // namespace charpipe::motion
