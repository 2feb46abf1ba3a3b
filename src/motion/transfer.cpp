// From a performer to the standard skeleton. Only directions and how far each limb is extended carry over, so the
// performer's proportions and rest pose do not matter.
#include "charpipe/base/parallel.hpp"
#include "charpipe/base/text.hpp"
#include "charpipe/motion/foot.hpp"
#include "charpipe/motion/signal.hpp"
#include "observation.hpp"

namespace charpipe::motion {
namespace {

double limb_length(const SeenLimb& limb) { return distance(limb.root, limb.middle) + distance(limb.middle, limb.end); }

/// `share` is how far through the take it is.
void require_a_body(const Seen& seen, const Take& take, double share) {
  bool sound = is_finite(seen.stomach + seen.chest + seen.neck + seen.chest_left + seen.head.a + seen.head.b);
  for (const SeenLimb& limb : {seen.arms[0], seen.arms[1], seen.legs[0], seen.legs[1]})
    sound = sound && limb_length(limb) > 1e-9 && is_finite(limb.usual_bend * limb_length(limb) + limb.axes.c);
  if (sound) return;
  refuse("body.degenerate"_code, {},
         fmt::format("at {:.2f} s a limb or the trunk has no length",
                     std::lerp(take.start_seconds, take.end_seconds, share)));
}

Vec3 find_up(const Observation& observation) {
  constexpr double upright_cosine = 0.7, snap_to_axis_radians = radians(30);
  Vec3 sum;
  int upright_at_rest = 0;
  for (const Seen& seen : observation.frames) {
    const Vec3 body = unit(seen.neck - midpoint(seen.legs[0].end, seen.legs[1].end));
    sum += body;
    upright_at_rest += dot(body, observation.rest_up.value_or(Vec3{})) > upright_cosine ? 1 : 0;
  }
  const Vec3 rest = observation.rest_up.value_or(Vec3{});
  const bool keeps_rest = observation.is_up_certain || upright_at_rest * 20 > size_of(observation.frames);
  Vec3 up = unit(keeps_rest && largest_magnitude(rest) == 1 ? rest : sum, y_axis);
  for (const Vec3 axis : {x_axis, y_axis, z_axis}) {
    if (std::abs(dot(axis, up)) > std::cos(snap_to_axis_radians)) up = axis * std::copysign(1.0, dot(axis, up));
  }
  return up;
}

void convert(Seen& seen, const Mat3& turn, double scale) {
  for (Vec3* point : {&seen.stomach, &seen.chest, &seen.neck}) *point = turn * *point * scale;
  seen.chest_left = turn * seen.chest_left;
  seen.head = turn * seen.head;
  for (SeenLimb* limb : {&seen.arms[0], &seen.arms[1], &seen.legs[0], &seen.legs[1]}) {
    for (Vec3* point : {&limb->root, &limb->middle, &limb->end}) *point = turn * *point * scale;
    limb->usual_bend = turn * limb->usual_bend;
    limb->axes = turn * limb->axes;
  }
}

/// A foot is flat when its ankle is lowest under an upright shin; that shows how the sole really lies on the bone.
Mat3 sole_correction(const std::vector<Seen>& frames, int side) {
  constexpr double upright_shin_cosine = 0.75;
  constexpr int level_feet_units = 8;
  std::vector<const SeenLimb*> standing;
  std::vector<double> heights;
  for (const Seen& seen : frames) {
    const SeenLimb& leg = seen.legs[side];
    if (unit(leg.middle - leg.end).y < upright_shin_cosine || leg.end.y > seen.legs[1 - side].end.y + level_feet_units)
      continue;
    standing.push_back(&leg);
    heights.push_back(leg.end.y);
  }
  if (standing.empty()) return {};
  const double low = percentile(heights, 0.1) + 2;
  Vec3 up;
  for (const SeenLimb* leg : standing) up += leg->end.y <= low ? in_axes(leg->axes, y_axis) : Vec3{};
  return angle_between(up, y_axis) > radians(50) ? Mat3{} : swing(y_axis, unit(up, y_axis));
}

LimbPosture transfer_limb(const SeenLimb& limb, Vec3 root, double bone_length) {
  constexpr double least_reach = 22;
  const Vec3 along = unit(limb.end - limb.root, -y_axis), usual = basis(along, limb.usual_bend).b;
  const double flexion = angle_between(limb.middle - limb.root, limb.end - limb.middle);
  const double off_usual = signed_angle(usual, reject(limb.middle - limb.root, along), along);
  // A joint bent a little the wrong way is straight; it has not turned round.
  const double trust =
      smoothstep(radians(6), radians(28), flexion - radians(20) * smoothstep(1.2, 2.4, std::abs(off_usual)));
  const double reach = 2 * bone_length * distance(limb.root, limb.end) / limb_length(limb);
  return {root + along * std::max(least_reach, reach), rotation(along, trust * off_usual) * usual, limb.axes,
          limb.curl_radians};
}

/// Captured wrists are noisy, and often bent further than any can be.
void ease_wrist(LimbPosture& arm, Vec3 shoulder) {
  constexpr double most_bend = radians(50);
  const TwoBones bones = solve_limb(shoulder, arm, arm_bone_length);
  const Vec3 forearm = unit(bones.end - bones.middle);
  const double bend = angle_between(arm.axes.a, forearm), kept = most_bend * std::tanh(bend / most_bend);
  arm.axes = rotation(unit(cross(arm.axes.a, forearm), arm.axes.b), bend - kept) * arm.axes;
}

Posture transfer_frame(const Seen& seen) {
  const Vec3 hips_left = unit(seen.legs[0].root - seen.legs[1].root, seen.chest_left);
  const auto part = [](Vec3 up, Vec3 left) { return basis(up, cross(left, up)); };
  Posture posture{seen.hips()};
  const Mat3 across_hips = basis(hips_left, seen.stomach - seen.hips());
  posture.pelvis = part(across_hips.b, hips_left);
  posture.stomach = part(seen.chest - seen.stomach, hips_left + seen.chest_left);
  posture.chest = part(seen.neck - seen.chest, seen.chest_left);
  posture.head = seen.head;
  posture.neck = unit(posture.chest.a + posture.head.a, posture.chest.a);
  for (const int s : rig::sides) {
    // The native shoulders lie a little below the neck.
    posture.clavicles[s] = unit(unit(seen.arms[s].root - seen.neck) - posture.chest.a * 0.1);
    posture.arms[s] = transfer_limb(seen.arms[s], shoulder_of(posture, s), arm_bone_length);
    ease_wrist(posture.arms[s], shoulder_of(posture, s));
    posture.legs[s] = transfer_limb(seen.legs[s], hip_of(posture, s), leg_bone_length);
    posture.legs[s].axes = seen.legs[s].axes * flat_foot(s);
    posture.legs[s].curl_radians = guard_posture().legs[s].curl_radians;
  }
  return posture;
}

/// Where the lower ball spends most of its low moments.
double find_floor(const std::vector<Posture>& postures) {
  std::vector<double> heights;
  heights.reserve(postures.size());
  for (const Posture& posture : postures) {
    heights.push_back(
        std::min(ball_of(posture.legs[0], 0).y - planted_height(0), ball_of(posture.legs[1], 1).y - planted_height(1)));
  }
  const double highest_standing = percentile(heights, 0.1) + 6;
  std::erase_if(heights, [&](double height) { return height > highest_standing; });
  return percentile(heights, 0.35);
}

}  // namespace

void transfer(Observation observation, Take& take) {
  std::vector<Seen>& frames = observation.frames;
  for (int i = 0; i < size_of(frames); ++i) require_a_body(frames[i], take, i / (size_of(frames) - 1.0));
  std::vector<double> legs;
  legs.reserve(frames.size());
  for (const Seen& seen : frames) legs.push_back((limb_length(seen.legs[0]) + limb_length(seen.legs[1])) / 2);
  take.units_per_source_unit = 2 * leg_bone_length / percentile(legs, 0.5);
  const Mat3 upright = swing(find_up(observation), y_axis);
  for (Seen& seen : frames) convert(seen, upright, take.units_per_source_unit);
  const std::array soles{sole_correction(frames, rig::left), sole_correction(frames, rig::right)};

  const int count = observation.see ? observation.count : size_of(frames);
  if (observation.see) frames = std::vector<Seen>();
  take.postures.resize(count);
  take.source_ankles.resize(count);
  parallel_batches(count, [&](int i) {
    Seen seen = observation.see ? observation.see(i) : frames[i];
    if (observation.see) {
      require_a_body(seen, take, i / (count - 1.0));
      convert(seen, upright, take.units_per_source_unit);
    }
    for (const int s : rig::sides) seen.legs[s].axes = seen.legs[s].axes * soles[s];
    take.postures[i] = transfer_frame(seen);
    take.source_ankles[i] = {seen.legs[0].end, seen.legs[1].end};
  });
  const Vec3 floor{take.postures[0].pivot.x, find_floor(take.postures), take.postures[0].pivot.z};
  take.source_floor = floor.y / take.units_per_source_unit;
  for (int i = 0; i < take.count(); ++i) {
    move_by(take.postures[i], -floor);
    for (const int s : rig::sides) bend_toes(take.postures[i].legs[s], s);
    for (Vec3& ankle : take.source_ankles[i]) ankle -= floor;
  }
}

}  // namespace charpipe::motion
