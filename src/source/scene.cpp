#include "charpipe/source/scene.hpp"

#include "building.hpp"
#include "charpipe/base/diagnostics.hpp"
#include "charpipe/base/text.hpp"

namespace charpipe::source {
namespace {

template <class Container>
bool indexes(int index, const Container& container) {
  return index >= 0 && index < size_of(container);
}

[[noreturn]] void invalid(const std::string& file, const std::string& subject, const std::string& reason) {
  refuse("source.invalid"_code, {file, 0, subject}, reason);
}

void check_nodes(const Scene& scene, const std::string& file) {
  require_count_within(size_of(scene.nodes), most_nodes, "nodes", file);
  for (const Node& node : scene.nodes) {
    if (node.parent != -1 && !indexes(node.parent, scene.nodes))
      invalid(file, node.name, "the node's parent does not exist");
    if (!is_finite(node.local)) invalid(file, node.name, "the node's transform is not finite");
  }
  const std::vector<int> order = parents_first(scene);
  if (order.size() != scene.nodes.size()) invalid(file, "", "some nodes are their own ancestors");
  std::vector<int> depth(order.size(), 1);
  for (const int i : order) {
    if (scene.nodes[i].parent >= 0) depth[i] = depth[scene.nodes[i].parent] + 1;
    require_count_within(depth[i], deepest_nesting, "levels of nesting", file);
  }
}

void check_mesh(const Scene& scene, const Mesh& mesh, const std::string& file) {
  const auto require = [&](bool holds, const char* reason) {
    if (!holds) invalid(file, mesh.name, reason);
  };
  require(indexes(mesh.node, scene.nodes), "the mesh's node does not exist");
  require(mesh.material == -1 || indexes(mesh.material, scene.materials), "the mesh's material does not exist");
  for (const Vec3 position : mesh.positions) require(is_finite(position), "a vertex position is not finite");
  for (const Face& face : mesh.faces) {
    for (const int corner : face)
      require(indexes(corner, mesh.positions), "a triangle uses a vertex that does not exist");
  }
  for (const Joint& joint : mesh.joints) {
    require(indexes(joint.node, scene.nodes), "a joint's node does not exist");
    require(is_finite(joint.inverse_bind), "an inverse bind matrix is not finite");
  }
  for (const Weight& weight : mesh.weights) {
    require(indexes(weight.joint, mesh.joints), "a vertex is weighted to a joint that does not exist");
    require(std::isfinite(weight.value), "a weight is not finite");
  }
}

void check_track(const Scene& scene, const Track& track, const std::string& name, const std::string& file) {
  const std::size_t per_key =
      (track.path == Track::Path::rotation ? 4 : 3) * (track.interpolation == Track::Interpolation::cubic ? 3 : 1);
  const auto finite = [](const std::vector<double>& values) {
    return std::all_of(values.begin(), values.end(), [](double value) { return std::isfinite(value); });
  };
  if (!indexes(track.node, scene.nodes)) invalid(file, name, "an animation track moves a node that does not exist");
  if (track.seconds.empty() || track.values.size() != track.seconds.size() * per_key)
    invalid(file, name, "a track's times and values differ in number");
  if (!finite(track.seconds) || !finite(track.values))
    invalid(file, name, fmt::format("a track of '{}' holds a number that is not finite", scene.nodes[track.node].name));
  if (!std::is_sorted(track.seconds.begin(), track.seconds.end())) invalid(file, name, "a track's times go backwards");
}

}  // namespace

Affine to_affine(const Transform& transform) {
  const Mat3 turn = to_matrix(transform.rotation);
  return {{turn.a * transform.scale.x, turn.b * transform.scale.y, turn.c * transform.scale.z}, transform.translation};
}

Transform decompose(const Affine& affine) {
  const Mat3& m = affine.axes;
  const Vec3 scale{std::copysign(length(m.a), determinant(m)), length(m.b), length(m.c)};
  if (scale.x == 0 || scale.y == 0) return {affine.origin, {}, scale};
  return {affine.origin, normalized(to_quat(basis(m.a / scale.x, m.b / scale.y))), scale};
}

void check_scene(const Scene& scene, const std::string& file) {
  check_nodes(scene, file);
  double triangles = 0;
  for (const Mesh& mesh : scene.meshes) {
    require_count_within(triangles += size_of(mesh.faces), most_triangles, "triangles", file);
    check_mesh(scene, mesh, file);
  }
  for (const Animation& animation : scene.animations) {
    for (const Track& track : animation.tracks) check_track(scene, track, animation.name, file);
  }
  for (const auto& [bone, node] : scene.declared_bones) {
    if (!indexes(node, scene.nodes)) invalid(file, bone, "the humanoid table names a node that does not exist");
  }
  for (const DeclaredSpring& spring : scene.declared_springs) {
    if (!indexes(spring.node, scene.nodes)) invalid(file, "", "the spring table names a node that does not exist");
  }
}

std::vector<int> parents_first(const Scene& scene) {
  std::vector<std::vector<int>> children(scene.nodes.size());
  std::vector<int> order;
  for (int i = 0; i < size_of(scene.nodes); ++i)
    (scene.nodes[i].parent < 0 ? order : children[scene.nodes[i].parent]).push_back(i);
  for (std::size_t next = 0; next < order.size(); ++next) {
    const std::vector<int>& below = children[order[next]];
    order.insert(order.end(), below.begin(), below.end());
  }
  return order;
}

int heaviest_joint(const Mesh& mesh) {
  if (mesh.weights.empty()) return -1;
  std::vector<double> totals(mesh.joints.size());
  for (const Weight& weight : mesh.weights) totals[weight.joint] += weight.value;
  return static_cast<int>(std::max_element(totals.begin(), totals.end()) - totals.begin());
}

std::vector<Vec3> posed_positions(const Mesh& mesh, const std::vector<Affine>& node_to_world) {
  std::vector<Affine> mesh_to_world;
  for (const Joint& joint : mesh.joints) mesh_to_world.push_back(node_to_world[joint.node] * joint.inverse_bind);
  const Affine fallback =
      mesh.joints.empty() ? node_to_world[mesh.node] : mesh_to_world[std::max(0, heaviest_joint(mesh))];
  std::vector<Vec3> posed(mesh.positions.size());
  for (int i = 0; i < size_of(posed); ++i) {
    double total = 0;
    for (const Weight& weight : mesh.weights_of(i)) {
      posed[i] += mesh_to_world[weight.joint] * mesh.positions[i] * weight.value;
      total += weight.value;
    }
    posed[i] = total > 0 ? posed[i] / total : fallback * mesh.positions[i];
  }
  return posed;
}

}  // namespace charpipe::source
