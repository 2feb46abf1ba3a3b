#include "charpipe/exchange/cel_look.hpp"
#include "charpipe/exchange/engines.hpp"
#include "charpipe/exchange/sockets.hpp"
#include "charpipe/rig/weapons.hpp"

namespace charpipe::exchange {
namespace {

namespace role = anatomy::role;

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

Json describe_sockets(const fit::Character& character, const Affine& to_output) {
  const anatomy::Armature& armature = character.armature;
  Json rows;
  for (const Socket& socket : sockets_of(character)) {
    const anatomy::Bone* bone = socket.bone < 0 ? nullptr : &armature.bones[socket.bone];
    const Affine to_native =
        character.world_to_native * (bone == nullptr ? inverse(to_output) : armature.node_to_world[bone->node]);
    Json& row = rows.set(socket.name, bone == nullptr ? Json::object({{"bone", {}}, {"node", {}}}) : reference(*bone));
    describe_placement(source::decompose(inverse(to_native) * socket.frame), row);
  }
  return rows;
}

Json describe_grips(double metres_per_unit) {
  Json rows;
  for (const rig::Weapon& weapon : rig::weapon_families()) {
    const bool is_paired = weapon.hold == rig::Hold::paired;
    Json& row = rows.set(weapon.subtype,
                         Json::object({{"hold", to_string(weapon.hold)},
                                       {"sockets", is_paired ? Strings{"weapon_l", "weapon_r"} : Strings{"weapon_l"}},
                                       {"butt_metres", rounded(weapon.butt_u * metres_per_unit, 4)},
                                       {"tip_metres", rounded(weapon.tip_u * metres_per_unit, 4)}}));
    if (weapon.hold != rig::Hold::two) continue;
    row.set("support", Json::object({{"socket", "weapon_r"},
                                     {"along_metres", rounded(weapon.second_hand_u * metres_per_unit, 4)}}));
  }
  return rows;
}

Json describe_looks(double height_metres) {
  Json rows;
  for (int kind = 0; kind < size_of(anatomy::surface_class_names); ++kind) {
    const std::optional<CelLook> look = cel_look(static_cast<anatomy::SurfaceClass>(kind));
    if (!look) continue;
    rows.set(anatomy::surface_class_names[kind],
             Json::object({{"outline_metres", rounded(look->outline_height_share * height_metres, 6)},
                           {"outline_tint", vector_json(look->outline_tint)},
                           {"terminator", look->terminator},
                           {"softness", look->softness},
                           {"shade_tint", vector_json(look->shade_tint)}}));
  }
  return rows;
}

}  // namespace

double height_units(const fit::Character& character) {
  double top = epsilon;
  for (int vertex = 0; vertex < character.mesh.vertex_count(); ++vertex)
    top = character.is_prop(vertex) ? top : std::max(top, character.mesh.positions[vertex].y);
  return std::max(top, character.armature.bones[character.roles[role::head]].position.y);
}

double metres_per_native_unit(const fit::Character& character, const Affine& to_output) {
  return length((to_output * inverse(character.world_to_native)).axes.b);
}

Json vector_json(Vec3 vector) {
  return Json::array({rounded(vector.x, 7), rounded(vector.y, 7), rounded(vector.z, 7)});
}

void describe_placement(const source::Transform& transform, Json& row) {
  row.set("translation", vector_json(transform.translation));
  row.set("rotation", vector_json(transform.rotation.v)).push(rounded(transform.rotation.w, 7));
}

Json describe_character(const source::Scene& scene, const fit::Character& character, const Affine& to_output) {
  Json roles = Json::object();
  for (int index = 0; index < role::count; ++index) {
    if (character.roles[index] >= 0)
      roles.set(anatomy::role_name(index), reference(character.armature.bones[character.roles[index]]));
  }
  const double metres_per_unit = metres_per_native_unit(character, to_output),
               height_metres = height_units(character) * metres_per_unit;
  const Mat3 axes = to_output.axes * character.source_axes.axes;
  return Json::object({{"up", vector_json(unit(axes.b))},
                       {"forward", vector_json(unit(axes.a))},
                       {"roles", roles},
                       {"surfaces", describe_surfaces(scene, character)},
                       {"springs", describe_springs(character)},
                       {"sockets", describe_sockets(character, to_output)},
                       {"grips", describe_grips(metres_per_unit)},
                       {"height_metres", rounded(height_metres, 4)},
                       {"cel", describe_looks(height_metres)}});
}

}  // namespace charpipe::exchange
