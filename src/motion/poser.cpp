// From the values of a keyed move's channels to a posture.
#include "channels.hpp"
#include "charpipe/motion/foot.hpp"
#include "charpipe/motion/signal.hpp"
#include "charpipe/motion/weapon_hold.hpp"
#include "limbs.hpp"

namespace charpipe::motion {
namespace {

class Poser {
 public:
  Poser(const Posture& base, const Channels& channels, double seconds)
      : base_(base), channels_(channels), seconds_(seconds), posture_(base) {}

  Posture pose(const std::array<Channel, 4>& swivels) {
    const Vec3 pelvis = angles(Part::pelvis), chest = pelvis + angles(Part::chest);
    // The head keeps its eyes on the opponent however the trunk turns.
    const Mat3 head = to_turn(angles(Part::head) + level(chest));
    pelvis_ = to_turn(pelvis);
    chest_ = to_turn(chest);
    posture_.pivot += vector(Part::pelvis, Field::offset);
    posture_.pelvis = pelvis_ * base_.pelvis;
    posture_.stomach = to_turn(midpoint(pelvis, chest)) * base_.stomach;
    posture_.chest = chest_ * base_.chest;
    posture_.head = head * base_.head;
    posture_.neck = slerp(chest_, head, 0.5) * base_.neck;
    for (const int s : rig::sides) {
      posture_.clavicles[s] = chest_ * base_.clavicles[s];
      pose_arm(s, swivels[s](seconds_).x);
      pose_leg(s, swivels[2 + s](seconds_).x);
    }
    move_by(posture_, vector(Part::root, Field::offset));
    return posture_;
  }

 private:
  Vec3 vector(Part part, Field field) const { return channels_.of(part, field)(seconds_); }
  double number(Part part, Field field) const { return vector(part, field).x; }
  double share(Part part, Field field) const { return std::clamp(number(part, field), 0.0, 1.0); }
  /// About X, Y and Z.
  Vec3 angles(Part part) const {
    return {-number(part, Field::lean), number(part, Field::turn), -number(part, Field::bow)};
  }
  static Mat3 to_turn(Vec3 angles) {
    return rotation(x_axis, angles.x) * rotation(z_axis, angles.z) * rotation(y_axis, angles.y);
  }
  /// The trunk's axes are up, forward and left; a key's are forward, up and right.
  static Vec3 in_trunk(const Mat3& trunk, Vec3 key) { return trunk * Vec3{key.y, key.x, -key.z}; }

  /// Mixes the limb's three kinds of place, and returns how much of it is not the offset.
  double place(Part part, Vec3 root, const Mat3& trunk, Vec3& end) const {
    const Vec3 modes = channels_.modes[static_cast<int>(part)](seconds_);
    const double total = std::max(1.0, modes.x + modes.y);
    end += ((vector(part, Field::at) - end) * modes.x +
            (root + in_trunk(trunk, vector(part, Field::body)) - end) * modes.y) /
           total;
    return (modes.x + modes.y) / total;
  }

  static Vec3 natural_bend(const LimbPosture& base, Vec3 base_root, const Mat3& carried, Vec3 along, double swivel) {
    return rotation(along, swivel) * (swing(carried * unit(base.end - base_root), along) * (carried * base.bend));
  }

  void pose_arm(int s, double swivel) {
    const Part part = part_of({false, s});
    const LimbPosture& base = base_.arms[s];
    LimbPosture& arm = posture_.arms[s];
    const Vec3 base_root = shoulder_of(base_, s), root = shoulder_of(posture_, s);
    arm.end = root + chest_ * (base.end - base_root) + in_trunk(posture_.chest, vector(part, Field::offset));
    place(part, root, posture_.chest, arm.end);
    arm.bend = natural_bend(base, base_root, chest_, unit(arm.end - root, y_axis), swivel);
    arm.end = solve_limb(root, arm, arm_bone_length).end;
    const Mat3 forearm = lower_bone_axes(root, arm, arm_bone_length);
    const double inward = s == rig::left ? 1 : -1;
    arm.axes = rotation(forearm.a, inward * number(part, Field::twist)) * forearm *
               transpose(lower_bone_axes(base_root, base, arm_bone_length)) * base.axes;
    const Mat3 on_floor =
        rotation(y_axis, heading_of(base_.pelvis) + number(Part::pelvis, Field::turn) + inward * radians(30)) *
        basis(x_axis, z_axis * inward);
    arm.axes = slerp(arm.axes, on_floor, share(part, Field::flat));
    if (const Channel& aiming = channels_.aiming[static_cast<int>(part)]; !aiming.is_empty()) {
      // The edge leads a downward cut, until `twist` rolls it.
      const Mat3 aimed = rotation(y_axis, number(part, Field::turn)) * rotation(z_axis, number(part, Field::aim)) *
                         rotation(x_axis, pi + number(part, Field::twist));
      arm.axes = slerp(arm.axes, hand_axes_for(aimed, s), std::clamp(aiming(seconds_).x, 0.0, 1.0));
    }
    arm.curl_radians = std::lerp(base.curl_radians, fist_radians, share(part, Field::fist)) *
                       (1 - std::max(share(part, Field::open), share(part, Field::flat)));
  }

  void pose_leg(int s, double swivel) {
    const Part part = part_of({true, s});
    const LimbPosture& base = base_.legs[s];
    LimbPosture& leg = posture_.legs[s];
    const Vec3 root = hip_of(posture_, s), offset = vector(part, Field::offset);
    const Mat3 turn = rotation(y_axis, number(part, Field::turn)), heel = rotation(z_axis, -number(part, Field::heel));
    leg.axes = turn * base.axes * transpose(flat_foot(s)) * heel * flat_foot(s);
    leg.end += ball_of(base, s) + offset - ball_of(leg, s);
    const double freed = std::max(place(part, root, posture_.pelvis, leg.end), smoothstep(12, 45, offset.y));
    // A standing knee follows its foot more than the hips.
    const Mat3 carried = slerp(pelvis_, turn, 0.7 * (1 - freed));
    leg.bend = natural_bend(base, hip_of(base_, s), carried, unit(leg.end - root, y_axis), swivel);
    const Mat3 shin = lower_bone_axes(root, leg, leg_bone_length);
    leg.axes = slerp(leg.axes, basis(shin.b, -shin.a) * heel * flat_foot(s), freed);
    leg.end = lerp(leg.end, solve_limb(root, leg, leg_bone_length).end, freed);
    if (leg.axes.a != base.axes.a) bend_toes(leg, s);
  }

  const Posture& base_;
  const Channels& channels_;
  double seconds_;
  Posture posture_;
  Mat3 pelvis_, chest_;  ///< How each has turned from the base.
};

}  // namespace

Posture pose_over(const Posture& base, const Channels& channels, const std::array<Channel, 4>& swivels,
                  double seconds) {
  return Poser(base, channels, seconds).pose(swivels);
}

}  // namespace charpipe::motion
