// A fitted skeleton as the nodes and weights of a scene.
#include <numeric>
#include "charpipe/anatomy/bare.hpp"
#include "charpipe/anatomy/parts.hpp"

namespace charpipe::anatomy {
namespace {

/// VRM's, in the order of the roles.
constexpr std::array trunk_names{"hips", "spine", "chest", "neck", "head"};
constexpr std::array limb_names{"UpperArm", "LowerArm", "Hand", "UpperLeg", "LowerLeg", "Foot"};

std::string vrm_name(int index) {
  return index <= role::head ? trunk_names[index]
                             : fmt::format("{}{}", rig::side_name(role::side_of(index)), limb_names[(index - 5) % 6]);
}

int parent_role(int index) {
  if (index == role::upper_arm[0] || index == role::upper_arm[1]) return role::chest;
  return index == role::thigh[0] || index == role::thigh[1] ? role::pelvis : index - 1;
}

/// Returns the node of each role, then of the toes.
std::vector<source::Joint> add_skeleton(source::Scene& scene, const Fitting& fitting) {
  const int root = size_of(scene.nodes);
  scene.nodes.push_back({"Armature"});
  std::vector<source::Joint> joints;
  const auto add = [&](std::string name, int parent, Vec3 at) {
    const Vec3 offset = parent < 0 ? at : at + joints[parent].inverse_bind.origin;
    joints.push_back({size_of(scene.nodes), {{}, -at}});
    scene.declared_bones[name] = size_of(scene.nodes);
    name[0] = static_cast<char>(name[0] - 'a' + 'A');
    scene.nodes.push_back({name, parent < 0 ? root : joints[parent].node, {{}, offset}, {offset}, true});
  };
  for (int index = 0; index < role::count; ++index) {
    add(vrm_name(index), parent_role(index), fitting.joints[index]);
  }
  for (const int s : rig::sides) add(fmt::format("{}Toes", rig::side_name(s)), role::foot[s], fitting.toes[s]);
  return joints;
}

void hand_on_to_toes(const Fitting& fitting, Vec3 position, Shares& shares) {
  for (const int s : rig::sides) {
    const double reach = dot(fitting.toes[s] - fitting.joints[role::foot[s]], fitting.axes.a);
    const auto foot =
        std::find_if(shares.begin(), shares.end(), [&](const Share& share) { return share.index == role::foot[s]; });
    if (foot == shares.end() || reach <= 0) continue;
    const double moved =
        foot->weight * smoothstep(-0.15 * reach, 0.15 * reach, dot(position - fitting.toes[s], fitting.axes.a));
    foot->weight -= moved;
    add_share(shares, role::count + s, moved);
  }
  normalize(shares, 0.02, 4);
}

/// A prop goes with the bone that most of it would follow, and a hand counts double.
void make_rigid(std::span<Shares> shares) {
  Shares total;
  for (const Shares& each : shares) {
    for (const Share& share : each)
      add_share(total, share.index,
                share.weight * (share.index == role::hand[0] || share.index == role::hand[1] ? 2 : 1));
  }
  std::fill(shares.begin(), shares.end(), Shares{{heaviest(total), 1}});
}

}  // namespace

void bind_scene(source::Scene& scene, const Soup& body, const Fitting& fitting, const std::vector<bool>& props) {
  const double size = distance(fitting.joints[role::head], fitting.joints[role::foot[0]]);
  const auto to_body = [&](Vec3 position) {
    return in_axes(fitting.axes, position - fitting.joints[role::pelvis]) * (100 / size);
  };
  Soup upright = body;
  Joints joints = fitting.joints;
  Soup skin;
  for (const source::Mesh& mesh : scene.meshes) skin.add(mesh.positions, mesh.faces);
  for (Vec3& position : upright.positions) position = to_body(position);
  for (Vec3& position : joints) position = to_body(position);
  for (Vec3& position : skin.positions) position = to_body(position);
  std::vector<Shares> shares = geodesic_weights(upright, joints, skin);

  scene.animations.clear();
  scene.declared_bones.clear();
  scene.declared_springs.clear();
  const std::vector<source::Joint> skeleton = add_skeleton(scene, fitting);
  std::span<Shares> left(shares);
  for (int index = 0; index < size_of(scene.meshes); ++index) {
    source::Mesh& mesh = scene.meshes[index];
    const std::span<Shares> own = left.first(mesh.positions.size());
    left = left.subspan(own.size());
    for (std::size_t vertex = 0; vertex < own.size() && !props[index]; ++vertex)
      hand_on_to_toes(fitting, mesh.positions[vertex], own[vertex]);
    if (props[index]) make_rigid(own);
    mesh.joints = skeleton;
    mesh.weights.clear();
    mesh.weight_starts = {0};
    for (const Shares& each : own) {
      for (const Share& share : each) mesh.weights.push_back({share.index, static_cast<float>(share.weight)});
      mesh.weight_starts.push_back(size_of(mesh.weights));
    }
  }
}

void bind_parts(source::Scene& scene, const PartFigure& figure, const std::vector<int>& role_of_mesh) {
  scene.animations.clear();
  scene.declared_bones.clear();
  scene.declared_springs.clear();
  const int root = size_of(scene.nodes);
  scene.nodes.push_back({"Armature"});
  std::vector<source::Joint> joints;
  std::array<int, role::count> joint_of_role{};
  for (int index = 0; index < role::count; ++index) {
    const int parent = index == role::pelvis ? -1 : joint_of_role[parent_role(index)];
    const std::optional<Vec3>& at = figure.joints[index];
    joint_of_role[index] = at ? size_of(joints) : parent;
    if (!at) continue;
    const Vec3 offset = parent < 0 ? *at : *at + joints[parent].inverse_bind.origin;
    scene.declared_bones[vrm_name(index)] = size_of(scene.nodes);
    joints.push_back({size_of(scene.nodes), {{}, -*at}});
    scene.nodes.push_back({figure.names[index].empty() ? role_name(index) : figure.names[index],
                           parent < 0 ? root : joints[parent].node,
                           {{}, offset},
                           {offset},
                           true});
  }
  for (int index = 0; index < size_of(scene.meshes); ++index) {
    source::Mesh& mesh = scene.meshes[index];
    mesh.joints = joints;
    mesh.weights.assign(mesh.positions.size(), {joint_of_role[role_of_mesh[index]], 1});
    mesh.weight_starts.resize(mesh.positions.size() + 1);
    std::iota(mesh.weight_starts.begin(), mesh.weight_starts.end(), 0);
  }
}

}  // namespace charpipe::anatomy
