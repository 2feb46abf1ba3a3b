#include "charpipe/anatomy/armature.hpp"

#include "charpipe/base/groups.hpp"

#include "charpipe/base/text.hpp"
#include "rest_pose.hpp"

namespace charpipe::anatomy {
namespace {

using source::Scene;

/// Joints that belong together.
struct Group {
  std::vector<int> joints;
  int top = -1;  ///< The lowest node at or above them all.
  std::size_t vertices = 0;
};

std::vector<int> path_to_root(const Scene& scene, int node) {
  std::vector<int> path;
  for (; node >= 0; node = scene.nodes[node].parent) path.push_back(node);
  return path;
}

int common_node(const Scene& scene, int a, int b) {
  const std::vector<int> first = path_to_root(scene, a), second = path_to_root(scene, b);
  const auto parted = std::mismatch(first.rbegin(), first.rend(), second.rbegin(), second.rend()).first;
  return parted == first.rbegin() ? -1 : *(parted - 1);
}

std::vector<Group> connected_joints(const Scene& scene) {
  Groups linked(size_of(scene.nodes));
  std::vector<int> joint_above(scene.nodes.size(), -1);
  for (const int node : source::parents_first(scene)) {
    if (const int parent = scene.nodes[node].parent; parent >= 0)
      joint_above[node] = scene.nodes[parent].is_joint ? parent : joint_above[parent];
    if (scene.nodes[node].is_joint && joint_above[node] >= 0) linked.join(node, joint_above[node]);
  }
  for (const source::Mesh& mesh : scene.meshes) {
    for (const source::Joint& joint : mesh.joints) linked.join(joint.node, mesh.joints[0].node);
  }
  std::map<int, Group> by_leader;
  for (int node = 0; node < size_of(scene.nodes); ++node) {
    if (!scene.nodes[node].is_joint) continue;
    Group& group = by_leader[linked.leader(node)];
    group.top = group.joints.empty() ? node : common_node(scene, group.top, node);
    group.joints.push_back(node);
  }
  for (const source::Mesh& mesh : scene.meshes) {
    int hider = mesh.node;
    while (hider >= 0 && !scene.nodes[hider].hidden) hider = scene.nodes[hider].parent;
    if (!mesh.joints.empty() && hider < 0)
      by_leader[linked.leader(mesh.joints[0].node)].vertices += mesh.positions.size();
  }
  std::vector<Group> groups;
  groups.reserve(by_leader.size());
  for (auto& entry : by_leader) groups.push_back(std::move(entry.second));
  std::stable_sort(groups.begin(), groups.end(),
                   [](const Group& a, const Group& b) { return a.vertices > b.vertices; });
  return groups;
}

/// Separately skinned parts under unweighted bones come apart into groups too small to be bodies; those rejoin.
std::vector<Group> find_skeletons(const Scene& scene) {
  constexpr std::size_t joints_in_a_body = 12;
  std::vector<Group> skeletons;
  for (Group& group : connected_joints(scene)) {
    const auto home = std::find_if(skeletons.begin(), skeletons.end(), [&](const Group& other) {
      const int shared = common_node(scene, other.top, group.top);
      return std::min(group.joints.size(), other.joints.size()) < joints_in_a_body && shared >= 0 &&
             scene.nodes[shared].parent >= 0;
    });
    if (home == skeletons.end()) {
      skeletons.push_back(std::move(group));
      continue;
    }
    home->joints.insert(home->joints.end(), group.joints.begin(), group.joints.end());
    home->top = common_node(scene, home->top, group.top);
    home->vertices += group.vertices;
  }
  return skeletons;
}

/// The nodes above a skeleton that are above no other, nearest first, then its top joint: any of them names it.
Strings names_of(const Scene& scene, const std::vector<Group>& skeletons, const Group& skeleton) {
  Strings names, joint_names;
  for (const int node : path_to_root(scene, skeleton.top < 0 ? skeleton.joints[0] : skeleton.top)) {
    const bool shared = std::any_of(skeletons.begin(), skeletons.end(), [&](const Group& other) {
      return &other != &skeleton && common_node(scene, node, other.top) == node;
    });
    if (!shared || node == skeleton.top)
      (scene.nodes[node].is_joint ? joint_names : names).push_back(scene.nodes[node].name);
  }
  names.insert(names.end(), joint_names.begin(), joint_names.end());
  if (names.empty()) names.push_back(scene.nodes[skeleton.joints[0]].name);
  return names;
}

const Group& choose_skeleton(const Scene& scene, const std::vector<Group>& skeletons, const std::string& wanted,
                             Armature& armature, Diagnostics& diagnostics) {
  Strings listed;
  const Group* chosen = nullptr;
  for (const Group& skeleton : skeletons) {
    const Strings names = names_of(scene, skeletons, skeleton);
    listed.push_back(fmt::format("'{}' ({} vertices)", names[0], skeleton.vertices));
    const bool moves_it = std::any_of(scene.meshes.begin(), scene.meshes.end(), [&](const source::Mesh& mesh) {
      return mesh.name == wanted && !mesh.joints.empty() &&
             std::count(skeleton.joints.begin(), skeleton.joints.end(), mesh.joints[0].node) > 0;
    });
    if (chosen != nullptr ||
        (!wanted.empty() && !moves_it && std::find(names.begin(), names.end(), wanted) == names.end()))
      continue;
    chosen = &skeleton;
    armature.name = wanted.empty() || moves_it ? names[0] : wanted;
  }
  if (chosen == nullptr)
    refuse("armature.unknown"_code, {},
           fmt::format("there is no armature '{}'; the file has {}", wanted, join_some(listed)));
  if (wanted.empty() && skeletons.size() > 1 && skeletons[1].vertices > 0) {
    diagnostics.warning("armature.several"_code, {},
                        fmt::format("the file has several skeletons: {}; the first is used", join_some(listed)));
  }
  return *chosen;
}

/// Bones are the joints, the nodes between them, and unweighted helpers below them; not the nodes that hold meshes.
void collect_bones(const Scene& scene, const Group* skeleton, Armature& armature) {
  std::vector<bool> is_bone(scene.nodes.size(), skeleton == nullptr), holds_mesh(scene.nodes.size());
  for (const source::Mesh& mesh : scene.meshes) holds_mesh[mesh.node] = true;
  for (const int joint : skeleton == nullptr ? std::vector<int>{} : skeleton->joints) {
    for (int node = joint; node >= 0 && !is_bone[node]; node = node == skeleton->top ? -1 : scene.nodes[node].parent)
      is_bone[node] = true;
  }
  if (skeleton != nullptr && skeleton->top >= 0) {
    // Unweighted hips or a root can stand above every weighted bone.
    for (const int node : path_to_root(scene, skeleton->top)) is_bone[node] = true;
  }
  std::vector<bool> inside(scene.nodes.size(), skeleton == nullptr);
  armature.bone_of_node.assign(scene.nodes.size(), -1);
  std::vector<int> nearest_bone(scene.nodes.size(), -1);
  for (const int node : source::parents_first(scene)) {
    const source::Node& source = scene.nodes[node];
    const int above = source.parent < 0 ? -1 : nearest_bone[source.parent];
    const bool parent_inside = source.parent >= 0 && inside[source.parent];
    const bool is_top = skeleton != nullptr && node == skeleton->top && source.parent >= 0;
    inside[node] = inside[node] || (source.is_joint ? is_bone[node] : parent_inside || is_top);
    nearest_bone[node] = above;
    if (is_bone[node] || (inside[node] && !holds_mesh[node])) {
      nearest_bone[node] = size_of(armature.bones);
      if (above >= 0) armature.bones[above].children.push_back(nearest_bone[node]);
      armature.bones.push_back({source.name, node, above});
    }
    if (inside[node]) armature.bone_of_node[node] = nearest_bone[node];
  }
}

void weigh_bones(const Scene& scene, Armature& armature) {
  std::vector<Bone>& bones = armature.bones;
  for (const int index : armature.meshes) {
    const source::Mesh& mesh = scene.meshes[index];
    if (scene.nodes[mesh.node].level_of_detail > 0) continue;
    const std::vector<Vec3> posed = source::posed_positions(mesh, armature.node_to_world);
    const auto credit = [&](int node, int vertex, double weight) {
      bones[armature.bone_of_node[node]].weight += weight;
      bones[armature.bone_of_node[node]].centroid += posed[vertex] * weight;
    };
    for (int vertex = 0; vertex < size_of(posed); ++vertex) {
      if (mesh.joints.empty()) credit(mesh.node, vertex, 1);
      for (const source::Weight& weight : mesh.weights_of(vertex))
        credit(mesh.joints[weight.joint].node, vertex, weight.value);
    }
  }
  for (auto bone = bones.rbegin(); bone != bones.rend(); ++bone) {
    bone->position = armature.node_to_world[bone->node].origin;
    bone->centroid = bone->weight > 0 ? bone->centroid / bone->weight : bone->position;
    bone->subtree_weight += bone->weight;
    if (bone->parent >= 0) bones[bone->parent].subtree_weight += bone->subtree_weight;
  }
}

std::string path_of(const Armature& armature, int bone, int levels) {
  const Bone& own = armature.bones[bone];
  return levels == 0 || own.parent < 0 ? own.name : path_of(armature, own.parent, levels - 1) + "/" + own.name;
}

}  // namespace

bool Armature::is_above(int ancestor, int bone) const {
  while (bone >= 0 && ancestor >= 0) {
    bone = bones[bone].parent;
    if (bone == ancestor) return true;
  }
  return false;
}

int Armature::junction(int a, int b) const {
  while (a >= 0 && a != b && !is_above(a, b)) a = bones[a].parent;
  return a;
}

std::vector<int> Armature::subtree(int bone) const {
  std::vector<int> found{bone};
  for (std::size_t next = 0; next < found.size(); ++next) {
    const std::vector<int>& below = bones[found[next]].children;
    found.insert(found.end(), below.begin(), below.end());
  }
  return found;
}

std::vector<int> Armature::find_bone(const std::string& wanted) const {
  const int levels = static_cast<int>(std::count(wanted.begin(), wanted.end(), '/'));
  std::vector<int> found;
  for (int i = 0; i < size_of(bones); ++i) {
    if (bones[i].name == wanted || path_of(*this, i, levels) == wanted ||
        fmt::format("nodes[{}]", bones[i].node) == wanted)
      found.push_back(i);
  }
  return found;
}

std::string Armature::unique_name(int bone) const {
  for (int levels = 0; levels < 3; ++levels) {
    if (find_bone(path_of(*this, bone, levels)).size() == 1) return path_of(*this, bone, levels);
  }
  return fmt::format("nodes[{}]", bones[bone].node);
}

Armature find_armature(const Scene& scene, const std::string& name, Diagnostics& diagnostics) {
  Armature armature;
  const std::vector<Group> skeletons = find_skeletons(scene);
  armature.is_skinned = !skeletons.empty();
  if (!armature.is_skinned && !name.empty())
    refuse("armature.unknown"_code, {}, fmt::format("there is no armature '{}': nothing in the file is skinned", name));
  collect_bones(scene, armature.is_skinned ? &choose_skeleton(scene, skeletons, name, armature, diagnostics) : nullptr,
                armature);
  for (int i = 0; i < size_of(scene.meshes); ++i) {
    const source::Mesh& mesh = scene.meshes[i];
    if (armature.bone_of_node[mesh.joints.empty() ? mesh.node : mesh.joints[0].node] >= 0) armature.meshes.push_back(i);
  }
  armature.node_to_world = source::stored_pose(scene);
  if (auto bind = recover_bind_pose(scene, armature.meshes, armature.node_to_world)) {
    armature.node_to_world = std::move(*bind);
    armature.uses_bind_pose = true;
    diagnostics.note("armature.bind-pose"_code, {}, "the file was saved in a pose; the bind pose is used instead");
  }
  weigh_bones(scene, armature);
  return armature;
}

}  // namespace charpipe::anatomy
