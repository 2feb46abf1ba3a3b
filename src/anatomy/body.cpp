#include "charpipe/anatomy/body.hpp"

namespace charpipe::anatomy {
namespace {

using rig::left;
using rig::right;

/// The middle of the mesh on and below a bone; with no mesh, of the bones below it.
Vec3 mass_center(const Armature& armature, int bone) {
  Vec3 sum;
  double total = 0;
  for (const int member : armature.subtree(bone)) {
    const double weight = armature.bones[bone].subtree_weight > 0 ? armature.bones[member].weight : 1;
    sum += armature.bones[member].centroid * weight;
    total += weight;
  }
  return sum / total;
}

/// A limb's last joint, or where it has none an estimate from its mesh.
Vec3 limb_end(const Armature& armature, const Roles& roles, int root) {
  if (roles[root + 2] >= 0) return armature.bones[roles[root + 2]].position;
  const int last = roles[roles[root + 1] >= 0 ? root + 1 : root];
  return lerp(armature.bones[last].position, mass_center(armature, last), 1.5);
}

struct Outline {
  Vec3 hips, shoulders, ankles, head, leftward;

  Outline(const Armature& armature, const Roles& roles) : head(armature.bones[roles[role::head]].position) {
    for (const int s : rig::sides) {
      const Vec3 hip = armature.bones[roles[role::thigh[s]]].position,
                 shoulder = armature.bones[roles[role::upper_arm[s]]].position;
      hips += hip / 2;
      shoulders += shoulder / 2;
      ankles += limb_end(armature, roles, role::thigh[s]) / 2;
      leftward += (hip + shoulder) * (s == left ? 1 : -1);
    }
  }
};

/// Midway between the far ends of a pair of limbs.
Vec3 limb_tips(const Armature& armature, const Roles& roles, rig::Pair roots) {
  Vec3 sum;
  for (const int root : roots) {
    const Vec3 start = armature.bones[roles[root]].position;
    Vec3 tip = limb_end(armature, roles, root);
    for (const int bone : roles[root + 2] < 0 ? std::vector<int>{} : armature.subtree(roles[root + 2])) {
      const Vec3 position = armature.bones[bone].position;
      if (armature.deforms(bone) && distance(position, start) > distance(tip, start)) tip = position;
    }
    sum += tip;
  }
  return sum / 2;
}

double limb_length(const Armature& armature, const Roles& roles, int root) {
  const Vec3 start = armature.bones[roles[root]].position, end = limb_end(armature, roles, root);
  const Vec3 middle = roles[root + 1] >= 0 ? armature.bones[roles[root + 1]].position : start;
  return distance(start, middle) + distance(middle, end);
}

std::string why_not_upright(const Armature& armature, const Roles& roles) {
  constexpr double forefoot_share_of_hip_height = 0.5, least_arm_share_of_leg_and_trunk = 0.16;
  constexpr int most_lean_on_all_fours_degrees = 45, most_lean_degrees = 55;
  const Outline body(armature, roles);
  const double leg = limb_length(armature, roles, role::thigh[left]), trunk = distance(body.shoulders, body.hips);
  // An animal's hocks stand far behind its hips, so the line of the legs is taken from the toes.
  const Vec3 toes = limb_tips(armature, roles, role::thigh), hands = limb_tips(armature, roles, role::upper_arm);
  const double lean_degrees = degrees(angle_between(body.shoulders - body.hips, body.hips - toes));
  const bool on_all_fours =
      dot(hands - toes, unit(body.hips - toes)) < forefoot_share_of_hip_height * distance(body.hips, toes);
  if (lean_degrees > (on_all_fours ? most_lean_on_all_fours_degrees : most_lean_degrees)) {
    return fmt::format("its trunk lies {:.0f} degrees from the line of its legs, like {}", lean_degrees,
                       on_all_fours ? "a quadruped's" : "a bird's or a dinosaur's");
  }
  const double arm = std::min(limb_length(armature, roles, role::upper_arm[left]),
                              limb_length(armature, roles, role::upper_arm[right]));
  if (arm < least_arm_share_of_leg_and_trunk * (leg + trunk))
    return fmt::format("its arms are only {:.0f}% as long as its legs and trunk", 100 * arm / (leg + trunk));
  return {};
}

}  // namespace

BodyAxes measure_axes(const Armature& armature, const Roles& roles) {
  const Outline body(armature, roles);
  const double size = distance(body.head, body.ankles);
  if (!(size > 0) || !(length(body.leftward) > 1e-4 * size) || !(distance(body.shoulders, body.hips) > 1e-3 * size)) {
    refuse("body.degenerate"_code, {},
           "the body has no height or width: its shoulders, hips and feet lie in the same place");
  }
  // A standing body is never quite straight. Where a file axis agrees with it, that axis is the artist's vertical.
  constexpr double snap_to_axis_radians = radians(20);
  Vec3 up = unit((midpoint(body.hips, body.shoulders) - body.ankles) / size, y_axis);
  for (const Vec3 axis : {x_axis, y_axis, z_axis}) {
    if (std::abs(dot(axis, up)) > std::cos(snap_to_axis_radians)) up = axis * std::copysign(1.0, dot(axis, up));
  }
  const Vec3 leftward = basis(up, body.leftward / size).b;
  return {{cross(leftward, up), up, -leftward}, size};
}

Facing facing_by_anatomy(const Armature& armature, const Roles& roles) {
  constexpr double telling_feet_share_of_size = 0.015, telling_knees_share_of_size = 0.004;
  const BodyAxes body = measure_axes(armature, roles);
  double feet = 0, knees = 0;
  for (const int s : rig::sides) {
    const int shin = roles[role::shin[s]], foot = roles[role::foot[s]];
    if (foot < 0) continue;
    const Vec3 ankle = armature.bones[foot].position;
    feet += dot(mass_center(armature, foot) - ankle, body.axes.a) / body.size;
    if (shin >= 0)
      knees += dot(armature.bones[shin].position - midpoint(ankle, armature.bones[roles[role::thigh[s]]].position),
                   body.axes.a) /
               body.size;
  }
  // Bent knees may point either way on an animal's legs, so they can confirm the roles but need more to overturn them.
  if (std::abs(feet) > telling_feet_share_of_size) return feet > 0 ? Facing::forward : Facing::backward;
  if (roles.method != "names" && std::abs(knees) > telling_knees_share_of_size)
    return knees > 0 ? Facing::forward : Facing::backward;
  return Facing::unknown;
}

void require_upright(const Armature& armature, const Roles& roles, const Mapping& mapping, Diagnostics& diagnostics) {
  const std::string reason = why_not_upright(armature, roles);
  if (reason.empty()) return;
  const std::string message = "this body does not stand upright on two legs with usable arms: " + reason;
  Mapping limbs;
  for (const int root : role::limb_roots) limbs[role_name(root)] = armature.unique_name(roles[root]);
  if (!std::all_of(limbs.begin(), limbs.end(), [&](const auto& limb) { return mapping.contains(limb.first); })) {
    refuse("body.not-humanoid"_code, {}, message,
           "fighters must be humanoid; to import it anyway, name its four limbs in a --mapping file: " +
               to_json(limbs).dump());
  }
  diagnostics.warning("body.not-humanoid"_code, {}, message,
                      "the mapping insists, so it is imported; look at preview.png");
}

std::string describe_direction(Vec3 direction) {
  constexpr double on_axis_cosine = 0.995;
  for (int axis = 0; axis < 3; ++axis) {
    if (std::abs(direction[axis]) > on_axis_cosine)
      return fmt::format("{}{}", direction[axis] > 0 ? '+' : '-', "XYZ"[axis]);
  }
  return fmt::format("({:.2f}, {:.2f}, {:.2f})", direction.x, direction.y, direction.z);
}

}  // namespace charpipe::anatomy
