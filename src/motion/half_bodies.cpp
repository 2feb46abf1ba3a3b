// Many captures show only the legs, or only what is above the waist. The rest is made up, so that the take can be
// transferred, and is then held in the guard.
#include "charpipe/anatomy/names.hpp"
#include "charpipe/motion/signal.hpp"
#include "observation.hpp"

namespace charpipe::motion {
namespace {

namespace role = anatomy::role;

int add_node_at(source::Scene& scene, std::vector<Affine>& node_to_world, std::string name, int parent, Vec3 position) {
  const Vec3 offset = inverse(node_to_world[parent]) * position;
  scene.nodes.push_back({std::move(name), parent, {{}, offset}, {offset}, scene.nodes[parent].is_joint});
  node_to_world.push_back(node_to_world[parent] * scene.nodes.back().local);
  return size_of(scene.nodes) - 1;
}

}  // namespace

std::optional<source::Scene> with_other_half(const source::Scene& scene, const TakeOptions& options,
                                             Unseen& out_unseen) {
  if (!scene.meshes.empty() || !options.mapping.is_null()) return std::nullopt;
  Diagnostics ignored;
  const anatomy::Armature armature = anatomy::find_armature(scene, options.armature, ignored);
  const anatomy::Roles roles = anatomy::guess_roles(scene, armature);
  const auto has = [&](rig::Pair roots) {
    return std::min({roles[roots[0]], roles[roots[1]], roles[roots[0] + 1], roles[roots[1] + 1]}) >= 0;
  };
  const bool has_arms = has(role::upper_arm);
  const rig::Pair seen = has_arms ? role::upper_arm : role::thigh;
  if (has_arms == has(role::thigh) || roles[(has_arms ? role::thigh : role::upper_arm)[0]] >= 0) return std::nullopt;
  const auto at = [&](int index) { return armature.bones[roles[index]].position; };
  int holder = armature.junction(roles[seen[0]], roles[seen[1]]);
  if (holder < 0) return std::nullopt;
  const Vec3 middle = midpoint(at(seen[0]), at(seen[1])), leftward = unit(at(seen[0]) - at(seen[1]));
  const double bone = distance(at(seen[0]), at(seen[0] + 1)) * (has_arms ? leg_bone_length / arm_bone_length : 1);
  Vec3 up = has_arms ? (roles[role::head] >= 0 ? at(role::head) : middle) - armature.bones[0].position
                     : middle - midpoint(at(seen[0] + 1), at(seen[1] + 1));
  up = unit(reject(up, leftward), y_axis);
  // Legs hang from the lowest bone of the spine, and a trunk stands on the pelvis.
  while (has_arms && armature.bones[holder].parent >= 0 &&
         distance(armature.bones[armature.bones[holder].parent].position, middle) < 1.6 * bone)
    holder = armature.bones[holder].parent;
  source::Scene whole = scene;
  std::vector<Affine> node_to_world = armature.node_to_world;
  const auto add = [&](const std::string& name, int parent, Vec3 position) {
    return whole.declared_bones[name] = add_node_at(whole, node_to_world, "unseen " + name, parent, position);
  };
  const Vec3 other_end = middle + up * (has_arms ? -1.2 * bone : 1.2 * bone);
  int trunk = armature.bones[holder].node;
  if (!has_arms) trunk = add("chest", trunk, lerp(middle, other_end, 0.7));
  if (!has_arms || roles[role::head] < 0)
    add("head", has_arms ? armature.bones[armature.junction(roles[seen[0]], roles[seen[1]])].node : trunk,
        (has_arms ? middle : other_end) + up * (0.3 * bone));
  for (const int s : rig::sides) {
    Vec3 joint = other_end + leftward * ((s == rig::left ? bone : -bone) * (has_arms ? 0.2 : 0.4));
    int parent = trunk;
    for (const std::string_view part : words(has_arms ? "UpperLeg LowerLeg Foot" : "UpperArm LowerArm Hand")) {
      parent = add(fmt::format("{}{}", rig::side_name(s), part), parent, joint);
      joint -= up * (has_arms ? bone : 0.75 * bone);
    }
  }
  out_unseen = {{!has_arms, !has_arms}, has_arms};
  return whole;
}

void hold_in_guard(const Unseen& unseen, Take& take, Diagnostics& diagnostics) {
  const Posture& guard = guard_posture();
  Strings held;
  Vec3 facing, mean_pivot;
  for (const Posture& posture : take.postures) {
    facing += rotation(y_axis, heading_of(posture.pelvis)) * x_axis;
    mean_pivot += posture.pivot / take.count();
  }
  const Posture stance = turned(guard, rotation(y_axis, heading_of(facing)));
  for (int i = 0; i < take.count(); ++i) {
    Posture& posture = take.postures[i];
    // The guard's chest is turned aside, so its hands are taken from the way that it faces.
    const Mat3 turn = rotation(y_axis, heading_of(posture.chest));
    for (const int s : rig::sides) {
      const LimbPosture& arm = guard.arms[s];
      if (unseen.arms[s])
        posture.arms[s] = {shoulder_of(posture, s) + turn * (arm.end - shoulder_of(guard, s)), turn * arm.bend,
                           turn * arm.axes, arm.curl_radians};
    }
    if (!unseen.legs) continue;
    // The hips keep their sway, as far as legs that do not step can follow it.
    constexpr double farthest_sway_units = 12;
    const Vec3 sway = posture.pivot - mean_pivot;
    move_by(posture, stance.pivot + unit(sway) * (farthest_sway_units * std::tanh(length(sway) / farthest_sway_units)) -
                         posture.pivot);
    posture.legs = stance.legs;
    take.source_ankles[i] = {stance.legs[0].end, stance.legs[1].end};
  }
  if (unseen.legs) held.emplace_back("legs");
  if (unseen.arms[0] || unseen.arms[1])
    held.push_back(unseen.arms[0] && unseen.arms[1]
                       ? "arms"
                       : fmt::format("{} arm", rig::side_name(unseen.arms[0] ? rig::left : rig::right)));
  if (!held.empty())
    diagnostics.warning(
        "take.half-body"_code, {},
        fmt::format("no markers or bones were found for the whole of the {}, which the fighter holds in the guard",
                    join(held, " or the ")));
}

}  // namespace charpipe::motion
