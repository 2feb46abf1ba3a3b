// A punch and a kick, keyed by where each bone points.
#include "sample.hpp"

namespace charpipe::sample {
namespace {

/// Turns about the vertical for the trunk, and directions for the limbs.
struct Key {
  double pelvis_yaw_degrees, chest_yaw_degrees, lean_degrees;
  std::map<std::string, Vec3> aims;
};

Key over_guard(double pelvis_yaw, double chest_yaw, double lean, std::map<std::string, Vec3> aims) {
  aims.insert({{"upper_arm.L", {0.25, -0.8, 0.55}},
               {"forearm.L", {-0.15, 0.75, 0.65}},
               {"upper_arm.R", {-0.25, -1, 0.1}},
               {"forearm.R", {0.3, 0.8, 0.55}},
               {"thigh.L", {0.05, -0.88, 0.47}},
               {"shin.L", {0, -1, -0.02}},
               {"thigh.R", {-0.15, -0.98, 0.02}},
               {"shin.R", {-0.05, -0.9, -0.43}}});
  return {pelvis_yaw, chest_yaw, lean, std::move(aims)};
}

std::vector<Mat3> world_rotations(const source::Scene& scene, const Key& key) {
  std::vector<Mat3> turns(scene.nodes.size());
  for (int index = 1; index < size_of(scene.nodes); ++index) {
    const source::Node& node = scene.nodes[index];
    const auto trunk = [&](double yaw) {
      return rotation(x_axis, radians(key.lean_degrees)) * rotation(y_axis, radians(yaw));
    };
    turns[index] = turns[node.parent];
    if (node.name == "pelvis") turns[index] = trunk(key.pelvis_yaw_degrees);
    if (node.name == "chest") turns[index] = trunk(key.chest_yaw_degrees);
    if (node.name == "head" || node.name == "foot.L" || (node.name == "foot.R" && key.aims.at("thigh.R").y < -0.9))
      turns[index] = {};
    // A limb bone's child is the next node.
    if (const auto aim = key.aims.find(node.name); aim != key.aims.end()) {
      turns[index] =
          swing(unit(turns[index] * scene.nodes[index + 1].parts.translation), unit(aim->second)) * turns[index];
    }
  }
  return turns;
}

source::Animation animate(const source::Scene& scene, std::string name,
                          const std::vector<std::pair<double, Key>>& keys) {
  using source::Track;
  source::Animation animation{std::move(name), 0, keys.back().first};
  const int pelvis = node_named(scene, "pelvis"), support = node_named(scene, "foot.L");
  std::map<int, Track> turning;
  Track moving{pelvis};
  Vec3 planted;
  for (const auto& [seconds, key] : keys) {
    const std::vector<Mat3> turns = world_rotations(scene, key);
    for (int node = 1; node < size_of(scene.nodes); ++node) {
      const Quat local = normalized(to_quat(transpose(turns[scene.nodes[node].parent]) * turns[node]));
      const std::string& bone = scene.nodes[node].name;
      if (!key.aims.contains(bone) && bone != "pelvis" && bone != "chest" && bone != "head" &&
          !bone.starts_with("foot"))
        continue;
      Track& track = turning.try_emplace(node, Track{node, Track::Path::rotation}).first->second;
      track.seconds.push_back(seconds);
      track.values.insert(track.values.end(), {local.v.x, local.v.y, local.v.z, local.w});
    }
    // The pelvis goes wherever keeps the left foot still on the floor.
    Vec3 to_foot, rest_foot = scene.nodes[pelvis].parts.translation;
    for (int node = support; node != pelvis; node = scene.nodes[node].parent) {
      to_foot += turns[scene.nodes[node].parent] * scene.nodes[node].parts.translation;
      rest_foot += scene.nodes[node].parts.translation;
    }
    if (moving.seconds.empty()) planted = {to_foot.x, rest_foot.y, to_foot.z};
    moving.seconds.push_back(seconds);
    for (int axis = 0; axis < 3; ++axis) moving.values.push_back((planted - to_foot)[axis]);
  }
  animation.tracks.push_back(moving);
  for (const auto& entry : turning) animation.tracks.push_back(entry.second);
  return animation;
}

}  // namespace

void add_animations(source::Scene& scene) {
  const Key guard = over_guard(-30, -35, 4, {});
  const Key cross = over_guard(
      -5, 35, 12, {{"upper_arm.R", {0.05, 0.05, 1}}, {"forearm.R", {0.1, 0.1, 1}}, {"upper_arm.L", {0.25, -1, 0.1}}});
  const auto kicking = [](double lean, Vec3 thigh, Vec3 shin) {
    return over_guard(10, -15, lean,
                      {{"thigh.R", thigh}, {"shin.R", shin}, {"thigh.L", {0, -1, 0.2}}, {"shin.L", {0, -1, -0.1}}});
  };
  const Key chamber = kicking(-6, {0, 0.25, 1}, {0, -1, -0.2}), kick = kicking(-18, {0, 0.3, 1}, {0, 0.22, 1});
  scene.animations = {
      animate(scene, "Punch", {{0, guard}, {0.15, guard}, {0.28, cross}, {0.36, cross}, {0.62, guard}, {0.8, guard}}),
      animate(scene, "Kick",
              {{0, guard},
               {0.12, guard},
               {0.34, chamber},
               {0.46, kick},
               {0.52, kick},
               {0.68, chamber},
               {0.98, guard},
               {1.1, guard}})};
}

}  // namespace charpipe::sample
