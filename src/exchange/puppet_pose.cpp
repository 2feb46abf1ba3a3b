#include "puppet_pose.hpp"

#include <numeric>

#include "charpipe/motion/foot.hpp"
#include "charpipe/motion/strikes.hpp"

namespace charpipe::exchange {
namespace {

using Drive = Puppet::Drive;

/// The turn that carries one set of axes to another.
Mat3 turn_between(const Mat3& from, const Mat3& to) { return to * transpose(from); }

Mat3 turn_trunk(const motion::Posture& posture, double place) {
  const std::array parts{posture.pelvis, posture.stomach, posture.chest, posture.head};
  const int part = std::min(static_cast<int>(place), 2);
  return turn_between(basis(y_axis, x_axis), slerp(parts[part], parts[part + 1], place - part));
}

Mat3 turn_clavicle(const motion::Posture& posture, int side) {
  const Mat3 chest = turn_trunk(posture, 2);
  const Vec3 at_ease = unit({0, -0.14, side == rig::left ? -1.0 : 1.0});
  return swing(chest * at_ease, posture.clavicles[side]) * chest;
}

}  // namespace

PuppetPoser::PuppetPoser(const Puppet& puppet)
    : puppet_(puppet),
      order_(puppet.bones.size()),
      hips_(midpoint(joint(2, 0), joint(3, 0))),
      travel_scale_((reach_of(2) + reach_of(3)) / (4 * motion::leg_bone_length)) {
  std::vector<int> depths(order_.size());
  for (int bone = 0; bone < size_of(depths); ++bone) {
    for (int above = bone; above >= 0 && depths[bone] <= size_of(depths); above = puppet.bones[above].carrier)
      ++depths[bone];
  }
  std::iota(order_.begin(), order_.end(), 0);
  std::stable_sort(order_.begin(), order_.end(), [&](int a, int b) { return depths[a] < depths[b]; });
}

double PuppetPoser::reach_of(int limb) const {
  return distance(joint(limb, 0), joint(limb, 1)) + distance(joint(limb, 1), joint(limb, 2));
}

PuppetPoser::LimbTurns PuppetPoser::turn_limb(int limb, const motion::Posture& posture,
                                              std::optional<Vec3> wanted_span) const {
  const motion::Limb which = motion::all_limbs[limb];
  const motion::LimbPosture& native = which.in(posture);
  const Vec3 root = which.root_in(posture);
  const motion::TwoBones bones = motion::solve_limb(root, native, which.length() / 2);
  const Vec3 rest_upper = joint(limb, 1) - joint(limb, 0), rest_lower = joint(limb, 2) - joint(limb, 1);
  const double a = length(rest_upper), b = length(rest_lower);
  Vec3 upper = unit(bones.middle - root), lower = unit(bones.end - bones.middle);
  Vec3 hinge = basis(bones.end - root, native.bend).c;
  if (wanted_span) {
    const Mat3 natural = basis(upper * a + lower * b, hinge);
    const Mat3 plane = swing(natural.a, unit(*wanted_span, natural.a)) * natural;
    const double span = std::clamp(length(*wanted_span), std::abs(a - b) + 1e-3, a + b);
    const double along = (a * a - b * b + span * span) / (2 * span);
    const Vec3 middle = plane.a * along - plane.c * std::sqrt(std::max(0.0, a * a - along * along));
    upper = unit(middle);
    lower = unit(plane.a * span - middle);
    hinge = plane.b;
  }
  // A limb that is straight at rest bends the usual way: knees forward, elbows back.
  const Vec3 rest_span = rest_upper + rest_lower;
  const Vec3 rest_hinge =
      basis(rest_span, reject(rest_upper, unit(rest_span)) + x_axis * (which.is_foot ? 0.3 * a : -0.15 * a)).c;
  const Mat3 end_axes = which.is_foot ? native.axes * transpose(motion::flat_foot(which.side)) : native.axes;
  LimbTurns turns{turn_between(basis(rest_upper, rest_hinge), basis(upper, hinge)),
                  turn_between(basis(rest_lower, rest_hinge), basis(lower, hinge)),
                  turn_between(puppet_.limbs[limb].end_axes, end_axes)};
  if (!puppet_.limbs[limb].bends)
    turns.upper = turns.lower =
        turn_between(basis(rest_span, rest_hinge), basis(wanted_span.value_or(bones.end - root), hinge));
  if (which.is_foot) return turns;
  // The forearm takes part of the hand's roll, so that the wrist does not pinch. A sine has no jump at half a turn.
  const Vec3 thumb = puppet_.limbs[limb].end_axes.b;
  const double roll = signed_angle(turns.lower * thumb, swing(end_axes.a, lower) * end_axes.b, lower);
  turns.lower = rotation(lower, 0.8 * std::sin(roll)) * turns.lower;
  return turns;
}

Mat3 PuppetPoser::turn_digit(const Puppet::Bone& bone, const motion::Posture& posture, const Mat3& end) const {
  const int side = bone.limb % 2;
  const Mat3& axes = puppet_.limbs[bone.limb].end_axes;
  if (bone.drive == Drive::toes)
    return end * rotation(axes.c, posture.legs[side].curl_radians - motion::guard_posture().legs[side].curl_radians);
  constexpr std::array closed_degrees{0.0, 80.0, 170.0, 230.0};
  const double closed = std::clamp(posture.arms[side].curl_radians / radians(70), 0.0, 1.0);
  const Vec3 closing_axis = axes.b * (side == rig::left ? -1 : 1);
  return end * rotation(closing_axis, closed * radians(closed_degrees[static_cast<int>(bone.place)])) *
         bone.straightening;
}

std::vector<Affine> PuppetPoser::pose(const motion::Posture& posture, const Footing& footing) const {
  constexpr double native_ankle_height = 13.5;
  const double ankle_height = (joint(2, 2).y + joint(3, 2).y) / 2;
  const Vec3 hips =
      (posture.pivot - y_axis * native_ankle_height) * travel_scale_ + y_axis * ankle_height + footing.pelvis_shift;
  const Affine pelvis{turn_trunk(posture, 0), hips - turn_trunk(posture, 0) * hips_};
  std::vector<Affine> maps(order_.size());
  std::array<LimbTurns, 4> limbs;
  for (const int index : order_) {
    const Puppet::Bone& bone = puppet_.bones[index];
    const Affine& carrier = bone.carrier < 0 ? pelvis : maps[bone.carrier];
    const Vec3 at = carrier * bone.position;
    Mat3 turn = carrier.axes;
    switch (bone.drive) {
      case Drive::floor:
        maps[index].origin = reject(hips - hips_, y_axis);
        continue;
      case Drive::still:
        continue;
      case Drive::carried:
        break;
      case Drive::trunk:
        turn = turn_trunk(posture, bone.place);
        break;
      case Drive::clavicle:
        turn = turn_clavicle(posture, bone.limb);
        break;
      case Drive::upper: {
        const std::optional<Vec3> end = bone.limb >= 2 ? footing.ankles[bone.limb - 2] : footing.wrists[bone.limb];
        turn = (limbs[bone.limb] = turn_limb(bone.limb, posture, end ? std::optional(*end - at) : std::nullopt)).upper;
        break;
      }
      case Drive::lower:
        turn = limbs[bone.limb].lower;
        break;
      case Drive::end:
        turn = limbs[bone.limb].end;
        break;
      case Drive::finger:
      case Drive::toes:
        turn = turn_digit(bone, posture, maps[puppet_.limbs[bone.limb].bones[2]].axes);
    }
    maps[index] = {turn, at - turn * bone.position};
  }
  return maps;
}

}  // namespace charpipe::exchange
