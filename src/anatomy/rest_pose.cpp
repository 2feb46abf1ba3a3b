#include "rest_pose.hpp"

namespace charpipe::anatomy {
namespace {

using Placements = std::vector<std::optional<Affine>>;

/// The nearest map that only scales and exchanges axes: it keeps the artist's up while dropping a stride's tilt.
Affine squared_up(const Affine& map) {
  const double scale = std::cbrt(std::abs(determinant(map.axes)));
  std::array<int, 3> order{0, 1, 2}, best = order;
  const auto agreement = [&](const std::array<int, 3>& o) {
    return std::abs(map.axes.a[o[0]]) + std::abs(map.axes.b[o[1]]) + std::abs(map.axes.c[o[2]]);
  };
  while (std::next_permutation(order.begin(), order.end())) best = agreement(order) > agreement(best) ? order : best;
  const auto snapped = [&](Vec3 column, int axis) {
    Vec3 result;
    result[axis] = std::copysign(scale, column[axis]);
    return result;
  };
  return {{snapped(map.axes.a, best[0]), snapped(map.axes.b, best[1]), snapped(map.axes.c, best[2])}, map.origin};
}

/// How far a mesh's joints disagree about where it is, as a share of its size.
double disagreement(const source::Mesh& mesh, const std::vector<Affine>& node_to_world, double size) {
  const source::Joint& main = mesh.joints[source::heaviest_joint(mesh)];
  const Affine mesh_to_world = node_to_world[main.node] * main.inverse_bind;
  const std::vector<Vec3> posed = source::posed_positions(mesh, node_to_world);
  double worst = 0;
  for (int i = 0; i < size_of(posed); ++i)
    worst = std::max(worst, distance(posed[i], mesh_to_world * mesh.positions[i]));
  return worst / size;
}

/// Places a mesh's joints, joined to those already placed where it shares one.
void place_joints(const source::Mesh& mesh, const std::vector<Affine>& stored, Placements& placed) {
  const source::Joint& main = mesh.joints[source::heaviest_joint(mesh)];
  Affine mesh_to_world = squared_up(stored[main.node] * main.inverse_bind);
  std::vector<bool> used(mesh.joints.size());
  for (const source::Weight& weight : mesh.weights) used[weight.joint] = true;
  for (const source::Joint& joint : mesh.joints) {
    if (const auto& known = placed[joint.node]) mesh_to_world = *known * joint.inverse_bind;
  }
  // Exporters leave the matrices of unused joints blank; those that they do fill in differ from each other.
  for (int i = 0; i < size_of(mesh.joints); ++i) {
    const Affine world = mesh_to_world * inverse(mesh.joints[i].inverse_bind);
    const bool blank = !used[i] && mesh.joints[i].inverse_bind.origin == Vec3{};
    if (!placed[mesh.joints[i].node] && !blank && is_finite(world)) placed[mesh.joints[i].node] = world;
  }
}

/// Whether most bones have the same length in both poses. IK feet and the hips are free to move.
bool keeps_bone_lengths(const source::Scene& scene, const Placements& placed, const std::vector<Affine>& bind,
                        const std::vector<Affine>& stored) {
  constexpr double same_length_tolerance_share = 0.1, most_changed_share_of_bones = 0.3;
  double total = 0, changed = 0;
  for (int node = 0; node < size_of(scene.nodes); ++node) {
    const int parent = scene.nodes[node].parent;
    if (parent < 0 || !placed[node] || !placed[parent]) continue;
    const double before = distance(stored[node].origin, stored[parent].origin),
                 after = distance(bind[node].origin, bind[parent].origin);
    if (before + after <= 0) continue;
    total += 1;
    changed += std::abs(after - before) > same_length_tolerance_share * std::max(after, before) ? 1 : 0;
  }
  return changed <= most_changed_share_of_bones * total;
}

}  // namespace

std::optional<std::vector<Affine>> recover_bind_pose(const source::Scene& scene, const std::vector<int>& meshes,
                                                     const std::vector<Affine>& stored) {
  constexpr double same_pose_share = 0.01;
  std::vector<const source::Mesh*> skinned;
  Box bounds;
  for (const int index : meshes) {
    const source::Mesh& mesh = scene.meshes[index];
    if (mesh.weights.empty()) continue;
    skinned.push_back(&mesh);
    for (const source::Joint& joint : mesh.joints) bounds.add(stored[joint.node].origin);
  }
  const auto worst_disagreement = [&](const std::vector<Affine>& pose) {
    double worst = 0;
    for (const source::Mesh* mesh : skinned) worst = std::max(worst, disagreement(*mesh, pose, bounds.diagonal()));
    return worst;
  };
  if (!(worst_disagreement(stored) > same_pose_share)) return std::nullopt;

  std::stable_sort(skinned.begin(), skinned.end(),
                   [](const source::Mesh* a, const source::Mesh* b) { return a->joints.size() > b->joints.size(); });
  Placements placed(scene.nodes.size());
  for (const source::Mesh* mesh : skinned) place_joints(*mesh, stored, placed);
  std::vector<Affine> bind = stored;
  for (const int node : source::parents_first(scene)) {
    const int parent = scene.nodes[node].parent;
    bind[node] = placed[node].value_or(parent < 0 ? stored[node] : bind[parent] * scene.nodes[node].local);
  }
  if (worst_disagreement(bind) > same_pose_share || !keeps_bone_lengths(scene, placed, bind, stored))
    return std::nullopt;
  return bind;
}

}  // namespace charpipe::anatomy
