#include "charpipe/source/subdivide.hpp"
#include "stages.hpp"

namespace charpipe::fit {
namespace {

using anatomy::Shares;

/// A vertex is part of a limb if more of its weight than this is on the limb.
constexpr double in_limb_weight = 0.5;

double share_of(const Shares& shares, const std::vector<bool>& bones) {
  double total = 0;
  for (const anatomy::Share& share : shares) total += bones[share.index] ? share.weight : 0;
  return total;
}

/// Halves edges in the limb until none is longer than `longest`: a box needs rings before it can bend.
void subdivide(SkinMesh& mesh, const std::vector<bool>& limb, double longest) {
  const auto split_length = [&](int a, int b) {
    const double span = distance(mesh.positions[a], mesh.positions[b]);
    return span > longest && share_of(mesh.shares[a], limb) > in_limb_weight &&
                   share_of(mesh.shares[b], limb) > in_limb_weight
               ? span
               : 0;
  };
  source::split_edges(mesh.faces, split_length, [&](int a, int b) {
    Shares shares = mesh.shares[a];
    for (const anatomy::Share& share : mesh.shares[b]) anatomy::add_share(shares, share.index, share.weight);
    anatomy::normalize(shares);
    return mesh.add_vertex(midpoint(mesh.positions[a], mesh.positions[b]), shares, mesh.surfaces[a]);
  });
}

/// The far end of the flesh on `limb`, on its centre line. A leg with no foot ends at the back of its sole.
Vec3 far_end(const Character& character, const std::vector<bool>& limb, Vec3 joint, bool is_arm) {
  std::vector<Vec3> flesh;
  Box box;
  for (int vertex = 0; vertex < character.mesh.vertex_count(); ++vertex) {
    if (!character.is_prop(vertex) && share_of(character.mesh.shares[vertex], limb) > in_limb_weight)
      box.add(flesh.emplace_back(character.mesh.positions[vertex]));
  }
  if (flesh.empty()) return joint;
  Vec3 axis = unit(box.center() - joint, -y_axis);
  if (!is_arm) axis = unit({0, axis.y, axis.z}, -y_axis);
  double extent = 0;
  for (const Vec3 position : flesh) extent = std::max(extent, dot(position - joint, axis));
  return joint + axis * extent;
}

/// Puts a new bone below `parent` and hands it the weight of the vertices beyond it.
int insert_joint(Character& character, int parent, std::vector<bool>& limb, Vec3 position, double blend_length,
                 std::string name) {
  std::vector<anatomy::Bone>& bones = character.armature.bones;
  const int added = size_of(bones);
  const Vec3 axis = unit(position - bones[parent].position);
  bones[parent].children.push_back(added);
  bones.push_back({std::move(name), -1, parent, {}, position, 1, 1, position + axis * blend_length});
  limb.push_back(false);
  for (int vertex = 0; vertex < character.mesh.vertex_count(); ++vertex) {
    Shares& shares = character.mesh.shares[vertex];
    const double beyond =
        smoothstep(-blend_length, blend_length, dot(character.mesh.positions[vertex] - position, axis));
    const double moved = share_of(shares, limb) * beyond;
    if (moved == 0 || character.is_prop(vertex)) continue;
    for (anatomy::Share& share : shares) share.weight *= limb[share.index] ? 1 - beyond : 1;
    anatomy::add_share(shares, added, moved);
    anatomy::normalize(shares, 1e-3);
  }
  limb.assign(bones.size(), false);
  limb[added] = true;
  return added;
}

void complete_limb(Character& character, anatomy::Roles& roles, int root) {
  const bool is_arm = anatomy::role::is_arm(root), has_middle = roles[root + 1] >= 0, has_end = roles[root + 2] >= 0;
  const int last = roles[has_middle ? root + 1 : root];
  std::vector<bool> limb(character.armature.bones.size());
  for (const int bone : character.armature.subtree(last))
    limb[bone] = !has_end || (bone != roles[root + 2] && !character.armature.is_above(roles[root + 2], bone));
  const Vec3 start = character.armature.bones[last].position;
  const Vec3 end =
      has_end ? character.armature.bones[roles[root + 2]].position : far_end(character, limb, start, is_arm);
  const double span = distance(start, end);
  constexpr double shortest_share_of_body = 0.01;
  if (span < shortest_share_of_body * working_size) {
    refuse("body.degenerate"_code, {},
           fmt::format("the {} has no joint below it and no mesh to place one in",
                       anatomy::role_name(has_middle ? root + 1 : root)));
  }
  std::vector<Vec3> branches;
  for (const int child : character.armature.bones[last].children) {
    if (character.armature.deforms(child)) branches.push_back(character.armature.bones[child].position);
  }
  subdivide(character.mesh, limb, std::max(span / 5, 0.04 * working_size));
  const auto insert = [&](int index, double share) {
    const std::string name = anatomy::role_name(index);
    roles.assign(index, insert_joint(character, roles[index - 1], limb, lerp(start, end, share), 0.09 * span, name),
                 "made up from the mesh");
    character.synthesised_roles.push_back(name);
  };
  // Shares of the limb from ordinary proportions: a hand is a fifth of the arm, an ankle a little less of the leg.
  if (!has_middle) insert(root + 1, has_end ? 0.5 : 0.4);
  double end_share = has_middle ? (is_arm ? 0.68 : 0.8) : 0.78;
  // Fingers that hang from the forearm start just beyond the wrist.
  if (has_middle && is_arm && branches.size() > 1) {
    end_share = 1;
    for (const Vec3 branch : branches) end_share = std::min(end_share, dot(branch - start, end - start) / square(span));
    end_share = std::clamp(end_share, 0.4, 0.85);
  }
  if (!has_end) insert(root + 2, end_share);
}

}  // namespace

std::vector<int> add_finger_joints(Character& character, int hand, Vec3 fingertips) {
  const Vec3 wrist = character.armature.bones[hand].position;
  const double span = distance(wrist, fingertips);
  std::vector<bool> limb(character.armature.bones.size());
  for (const int bone : character.armature.subtree(hand)) limb[bone] = true;
  subdivide(character.mesh, limb, span / 3);
  std::vector<int> joints;
  for (const double share : {0.52, 0.72, 0.87}) {
    joints.push_back(insert_joint(character, joints.empty() ? hand : joints.back(), limb,
                                  lerp(wrist, fingertips, share), 0.06 * span, "finger"));
  }
  return joints;
}

anatomy::Roles complete_limbs(Character& character, Diagnostics& diagnostics) {
  anatomy::Roles roles = character.roles;
  for (const int root : anatomy::role::limb_roots) {
    if (roles[root + 1] < 0 || roles[root + 2] < 0) complete_limb(character, roles, root);
  }
  if (!character.synthesised_roles.empty()) {
    diagnostics.warning(
        "roles.synthesised"_code, {},
        "these joints have no bone and were placed from the mesh: " + join(character.synthesised_roles));
  }
  return roles;
}

}  // namespace charpipe::fit
