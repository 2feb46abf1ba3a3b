// Exporters write NaN or null for sockets and helpers that were scaled to nothing. Those do not stop a file.
#include <set>

#include "readers.hpp"

namespace charpipe::source {
namespace {

bool is_node(const Scene& scene, int node) { return node >= 0 && node < size_of(scene.nodes); }

/// Whether each node moves some vertex. Where no mesh is skinned to tell, all but the ends of the skeleton are used.
std::vector<bool> used_nodes(const Scene& scene) {
  std::vector<bool> used(scene.nodes.size());
  const auto use = [&](int node) {
    for (; is_node(scene, node) && !used[node]; node = scene.nodes[node].parent) used[node] = true;
  };
  bool has_weights = false;
  for (const Mesh& mesh : scene.meshes) {
    if (mesh.joints.empty()) use(mesh.node);
    has_weights = has_weights || !mesh.weights.empty();
    for (const Weight& weight : mesh.weights)
      use(weight.joint >= 0 && weight.joint < size_of(mesh.joints) ? mesh.joints[weight.joint].node : -1);
  }
  for (const Node& node : scene.nodes) {
    if (!has_weights && node.name != "End Site") use(node.parent);
  }
  return used;
}

bool has_only_numbers(const Track& track) {
  const auto is_number = [](double value) { return std::isfinite(value); };
  return std::all_of(track.values.begin(), track.values.end(), is_number) &&
         std::all_of(track.seconds.begin(), track.seconds.end(), is_number);
}

bool has_only_numbers(const Scene& scene) {
  bool sound = true;
  for (const Node& node : scene.nodes) sound = sound && is_finite(node.local);
  for (const Mesh& mesh : scene.meshes) {
    for (const Joint& joint : mesh.joints) sound = sound && is_finite(joint.inverse_bind);
  }
  for (const Animation& animation : scene.animations) {
    for (const Track& track : animation.tracks) sound = sound && has_only_numbers(track);
  }
  return sound;
}

}  // namespace

void drop_unused_non_numbers(Scene& scene, const std::string& path, Diagnostics& diagnostics) {
  if (has_only_numbers(scene)) return;
  const std::vector<bool> used = used_nodes(scene);
  std::set<std::string> names;
  for (int index = 0; index < size_of(used); ++index) {
    Node& node = scene.nodes[index];
    if (used[index] || is_finite(node.local)) continue;
    node.local = to_affine(node.parts = {});
    names.insert(node.name);
  }
  for (Mesh& mesh : scene.meshes) {
    std::set<int> weighted;
    for (const Weight& weight : mesh.weights) weighted.insert(weight.joint);
    for (int index = 0; index < size_of(mesh.joints); ++index) {
      Joint& joint = mesh.joints[index];
      if (is_finite(joint.inverse_bind) || weighted.contains(index) || !is_node(scene, joint.node)) continue;
      joint.inverse_bind = {};
      names.insert(scene.nodes[joint.node].name);
    }
  }
  for (Animation& animation : scene.animations) {
    std::erase_if(animation.tracks, [&](const Track& track) {
      if (!is_node(scene, track.node) || used[track.node] || has_only_numbers(track)) return false;
      names.insert(scene.nodes[track.node].name);
      return true;
    });
  }
  if (!names.empty())
    diagnostics.warning(
        "source.not-a-number"_code, {path},
        "ignored values that are not numbers, on bones that move nothing: " + join_some({names.begin(), names.end()}));
}

}  // namespace charpipe::source
