#include "charpipe/motion/weapon_hold.hpp"

#include "charpipe/rig/skeleton.hpp"
#include "limbs.hpp"
#include "torso.hpp"

namespace charpipe::motion {
namespace {

/// The weapon's axes in those of the hand.
Mat3 grip_of(int side) {
  const rig::Pose& guard = rig::guard_pose();
  const int tip = rig::point::weapon[side];
  return transpose(guard_posture().arms[side].axes) *
         basis(guard[tip] - guard[tip + 1], guard[tip + 2] - guard[tip + 1]);
}

/// Tilts the hand until neither end of the weapon is under the floor.
void lift_ends(LimbPosture& arm, int side, const rig::Weapon& weapon) {
  for (const double end_u : {weapon.butt_u, weapon.tip_u}) {
    const Vec3 way = weapon_axes(arm.axes, side).a * std::copysign(1.0, end_u);
    const double lowest_sine = std::clamp((1 - arm.end.y) / std::abs(end_u), -1.0, 0.0);
    if (way.y >= lowest_sine) continue;
    arm.axes = rotation(unit(cross(way, y_axis), z_axis), std::asin(lowest_sine) - std::asin(std::max(way.y, -1.0))) *
               arm.axes;
  }
}

Vec3 grip_place(const LimbPosture& lead, int side, const rig::Weapon& weapon) {
  return lead.end + weapon_axes(lead.axes, rig::left).a * (side == rig::left ? 0 : weapon.second_hand_u);
}

/// Draws the weapon toward the body until both arms reach it, and keeps it out of the floor.
void bring_within_reach(Posture& posture, const rig::Weapon& weapon, int rounds) {
  constexpr double reach = 2 * 0.985 * arm_bone_length;
  LimbPosture& lead = posture.arms[rig::left];
  for (int round = 0; round < rounds; ++round) {
    lift_ends(lead, rig::left, weapon);
    for (const int side : {rig::right, rig::left}) {
      const Vec3 toward = shoulder_of(posture, side) - grip_place(lead, side, weapon);
      aim(lead, shoulder_of(posture, rig::left), lead.end + unit(toward) * std::max(0.0, length(toward) - reach));
    }
  }
  aim(posture.arms[rig::right], shoulder_of(posture, rig::right), grip_place(lead, rig::right, weapon));
}

/// Eases the elbows round and the weapon away, until neither arm is in the torso. Small steps keep the result
/// continuous from one frame to the next.
void clear_the_torso(Posture& posture, const rig::Pose& pose, const rig::Weapon& weapon) {
  constexpr int most_rounds = 120;
  constexpr double step = 0.25;
  const auto torso =
      torso_of(pose[rig::point::pivot], pose[rig::point::stomach], pose[rig::point::chest], pose[rig::point::neck]);
  for (int round = 0; round < most_rounds; ++round) {
    Vec3 shift;
    for (const int side : rig::sides) {
      LimbPosture& arm = posture.arms[side];
      const Vec3 shoulder = shoulder_of(posture, side);
      const TwoBones bones = solve_limb(shoulder, arm, arm_bone_length);
      Vec3 deepest;
      for (const double station : arm_stations) {
        const Vec3 place = along_arm(shoulder, bones.middle, bones.end, station);
        for (const Capsule& part : torso) {
          // The way out is in front of the chest: the shortest one may lead behind the back.
          const double depth = length(part.push(place, arm_radius, posture.chest.b));
          if (depth > length(deepest))
            deepest = unit(unit(part.push(place, arm_radius, x_axis)) + posture.chest.b) * depth;
        }
      }
      arm.bend = unit(reject(arm.bend + deepest * (step / 10), unit(arm.end - shoulder, y_axis)), arm.bend);
      shift += deepest * step;
    }
    if (length(shift) < 0.01) return;
    LimbPosture& lead = posture.arms[rig::left];
    aim(lead, shoulder_of(posture, rig::left), lead.end + shift);
    // Where reach alone cannot free the second hand, the weapon turns in the first.
    if (round >= most_rounds / 2) {
      const Vec3 handle = weapon_axes(lead.axes, rig::left).a * weapon.second_hand_u;
      lead.axes = swing(unit(handle), unit(handle + shift)) * lead.axes;
    }
    bring_within_reach(posture, weapon, 2);
  }
}

}  // namespace

Mat3 weapon_axes(const Mat3& hand_axes, int side) { return hand_axes * grip_of(side); }
Mat3 hand_axes_for(const Mat3& weapon_axes, int side) { return weapon_axes * transpose(grip_of(side)); }

double aim_weapon(Motion& motion, const rig::Weapon& weapon) {
  constexpr double allowed_radians = radians(25), easing_frames = 14, least_striking_butt = 60;
  double largest = 0;
  for (const Blow& blow : motion.blows) {
    const Limb limb = blow.strike.limb;
    if (limb.is_foot || limb.part != Limb::Part::end || (limb.side == rig::right && weapon.hold == rig::Hold::one))
      continue;
    const int side = weapon.hold == rig::Hold::paired ? limb.side : rig::left;
    const Mat3 hand = to_posture(motion.poses[blow.frame]).arms[side].axes;
    Vec3 point = weapon_axes(hand, side).a;
    if (point.x < 0 && -weapon.butt_u > std::max(least_striking_butt, 0.7 * weapon.tip_u)) point = -point;
    const double turn = std::acos(std::clamp(point.x, -1.0, 1.0)) - allowed_radians;
    if (turn <= 0) continue;
    largest = std::max(largest, turn);
    const Vec3 axis_in_hand = transpose(hand) * unit(cross(point, x_axis), z_axis);
    const int last = motion.last_frame();
    for (int frame = 1; frame < last; ++frame) {
      const double rise = 1 - (blow.first_active - frame) / std::clamp<double>(blow.first_active, 1, easing_frames),
                   fall =
                       1 - (frame - blow.last_active) / std::clamp<double>(last - blow.last_active, 1, easing_frames),
                   share = std::min({rise, fall, 1.0});
      if (share <= 0) continue;
      Posture posture = to_posture(motion.poses[frame]);
      Mat3& axes = posture.arms[side].axes;
      axes = axes * rotation(axis_in_hand, turn * share * share * (3 - 2 * share));
      motion.poses[frame] = to_points(posture);
    }
  }
  return largest;
}

rig::Pose holding(const rig::Pose& pose, const rig::Weapon& weapon) {
  Posture posture = to_posture(pose);
  LimbPosture &lead = posture.arms[rig::left], &rear = posture.arms[rig::right];
  lift_ends(lead, rig::left, weapon);
  if (weapon.hold == rig::Hold::paired) lift_ends(rear, rig::right, weapon);
  if (weapon.hold == rig::Hold::two) {
    constexpr int reaching_rounds = 24;
    bring_within_reach(posture, weapon, reaching_rounds);
    // The elbow hangs down and out, so that it does not depend on where the free hand would have been.
    rear.bend = swing(posture.chest.b, unit(rear.end - shoulder_of(posture, rig::right))) *
                unit(-posture.chest.a - posture.chest.c * 0.6);
    clear_the_torso(posture, pose, weapon);
    bring_within_reach(posture, weapon, reaching_rounds);
    rear.axes = hand_axes_for(weapon_axes(lead.axes, rig::left), rig::right);
  }
  lead.curl_radians = fist_radians;
  if (weapon.hold != rig::Hold::one) rear.curl_radians = fist_radians;
  rig::Pose held = to_points(posture);
  if (weapon.hold != rig::Hold::paired)
    std::copy_n(held.begin() + rig::point::weapon[rig::left], 4, held.begin() + rig::point::weapon[rig::right]);
  rig::recompute_derived(rig::standard_skeleton(), held);
  return held;
}

double grip_error(std::span<const rig::Pose> poses, const rig::Weapon& weapon) {
  double worst = 0;
  for (const rig::Pose& pose : poses) {
    for (const int side : rig::sides) {
      if (side == rig::right && weapon.hold == rig::Hold::one) break;
      const int tip = rig::point::weapon[weapon.hold == rig::Hold::paired ? side : rig::left];
      const double along = side == rig::right && weapon.hold == rig::Hold::two ? weapon.second_hand_u : 0;
      worst = std::max(
          worst, distance(pose[rig::point::wrist[side]], pose[tip + 1] + unit(pose[tip] - pose[tip + 1]) * along));
    }
  }
  return worst;
}

}  // namespace charpipe::motion
