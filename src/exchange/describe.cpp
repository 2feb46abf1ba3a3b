#include "charpipe/exchange/engines.hpp"

namespace charpipe::exchange {
namespace {

namespace role = anatomy::role;

Json triple(Vec3 v) { return Json::array({rounded(v.x, 7), rounded(v.y, 7), rounded(v.z, 7)}); }
Json reference(const anatomy::Bone& bone) { return Json::object({{"bone", bone.name}, {"node", bone.node}}); }

Json describe_surfaces(const source::Scene& scene, const fit::Character& character) {
  Json rows = Json::array();
  for (int i = 0; i < size_of(scene.meshes); ++i) {
    const fit::SurfaceReport& surface = character.surfaces[i];
    if (surface.skipped == "excluded") continue;
    Json& row = rows.push(Json::object({{"mesh", surface.name},
                                        {"node", scene.meshes[i].node},
                                        {"material", surface.material},
                                        {"class", to_string(surface.kind)}}));
    if (!surface.skipped.empty()) row.set("not_in_the_fighter", surface.skipped);
  }
  return rows;
}

/// A chain runs until it branches.
Json describe_springs(const fit::Character& character) {
  const std::vector<anatomy::Bone>& bones = character.armature.bones;
  std::vector<Json> chains;
  std::vector<int> open_chain;  // By spring: the chain that ends on it, or -1.
  for (int bone = 0; bone < size_of(character.bone_springs); ++bone) {
    if (character.bone_springs[bone] != size_of(open_chain)) continue;
    const rig::Spring& spring = character.binding.rest.springs[open_chain.size()];
    const int continued = spring.parent_spring < 0 ? -1 : std::exchange(open_chain[spring.parent_spring], -1);
    open_chain.push_back(continued < 0 ? size_of(chains) : continued);
    if (continued < 0)
      chains.push_back(
          Json::object({{"parent", bones[bone].parent < 0 ? Json() : reference(bones[bones[bone].parent])}}));
    Json link = reference(bones[bone]), links = chains[open_chain.back()]["bones"];
    link.set("stiffness", spring.stiffness);
    link.set("damping", spring.damping);
    links.push(link);
    chains[open_chain.back()].set("bones", links);
  }
  return Json::array(chains);
}

/// In the middle of the closed fist, with X toward the knuckles and Y along what it grips.
Json describe_socket(const fit::Character& character, int side) {
  const anatomy::Armature& armature = character.armature;
  const fit::HandShape& hand = character.hands[side];
  int holder = character.all_roles[role::hand[side]];
  const Mat3 axes = basis(hand.palm, hand.thumb_side);
  const double size = character.binding.proportions.lengths[rig::segment::hand[side]];
  const Vec3 grip = armature.bones[holder].position + axes * Vec3{0.48, 0, side == rig::left ? 0.15 : -0.15} * size;
  while (armature.bones[holder].node < 0) holder = armature.bones[holder].parent;
  const source::Transform local = source::decompose(
      inverse(character.world_to_native * armature.node_to_world[armature.bones[holder].node]) * Affine{axes, grip});
  Json socket = reference(armature.bones[holder]), turn = triple(local.rotation.v);
  turn.push(rounded(local.rotation.w, 7));
  socket.set("translation", triple(local.translation));
  socket.set("rotation", turn);
  return socket;
}

}  // namespace

Json describe_character(const source::Scene& scene, const fit::Character& character, const Affine& to_output) {
  Json roles = Json::object();
  for (int index = 0; index < role::count; ++index) {
    if (character.roles[index] >= 0)
      roles.set(anatomy::role_name(index), reference(character.armature.bones[character.roles[index]]));
  }
  const Mat3 axes = to_output.axes * character.source_axes.axes;
  return Json::object({{"up", triple(unit(axes.b))},
                       {"forward", triple(unit(axes.a))},
                       {"roles", roles},
                       {"surfaces", describe_surfaces(scene, character)},
                       {"springs", describe_springs(character)},
                       {"sockets", Json::object({{"left_hand", describe_socket(character, rig::left)},
                                                 {"right_hand", describe_socket(character, rig::right)}})}});
}

}  // namespace charpipe::exchange
