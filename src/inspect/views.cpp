#include "charpipe/inspect/views.hpp"

#include <unordered_map>

#include "charpipe/fit/complete.hpp"
#include "charpipe/motion/weapon_hold.hpp"
#include "charpipe/rig/skeleton.hpp"
#include "charpipe/skin/evaluator.hpp"

namespace charpipe::inspect {
namespace {

Json triple(Vec3 v) { return Json::array({v.x, v.y, v.z}); }

/// With a `cell` above 0, the vertices in one cube of that size become one.
void add_geometry(const std::vector<Vec3>& positions, const std::vector<source::Face>& faces, double cell, Json& row) {
  std::string kept, corners;
  std::unordered_map<std::int64_t, int> by_cell;
  std::vector<int> numbers;
  for (const Vec3 position : positions) {
    std::int64_t key = cell > 0 ? 0 : size_of(numbers);
    for (int axis = 0; axis < 3 && cell > 0; ++axis) key = key << 20 | (std::llround(position[axis] / cell) & 0xFFFFF);
    const auto [entry, is_new] = by_cell.try_emplace(key, size_of(by_cell));
    numbers.push_back(entry->second);
    for (int axis = 0; axis < 3 && is_new; ++axis) append(kept, static_cast<float>(position[axis]));
  }
  for (const auto& [a, b, c] : faces) {
    if (numbers[a] != numbers[b] && numbers[b] != numbers[c] && numbers[c] != numbers[a])
      append(corners, std::array{numbers[a], numbers[b], numbers[c]});
  }
  row.set("positions", encode_base64(kept));
  row.set("faces", encode_base64(corners));
}

Json mesh_rows(const CharacterFacts& facts) {
  constexpr std::size_t most_faces = 150'000;
  constexpr double cells_across = 300;
  const source::Scene& scene = facts.scene;
  const std::vector<Affine> pose =
      facts.armature.node_to_world.empty() ? source::stored_pose(scene) : facts.armature.node_to_world;
  std::vector<std::vector<Vec3>> positions;
  std::size_t faces = 0;
  Box box;
  for (const source::Mesh& mesh : scene.meshes) {
    for (const Vec3 position : positions.emplace_back(source::posed_positions(mesh, pose))) box.add(position);
    faces += mesh.faces.size();
  }
  Json rows = Json::array();
  for (int i = 0; i < size_of(scene.meshes); ++i) {
    const source::Mesh& mesh = scene.meshes[i];
    const fit::SurfaceReport surface =
        facts.character && i < size_of(facts.character->surfaces)
            ? facts.character->surfaces[i]
            : fit::SurfaceReport{mesh.name, mesh.material < 0 ? "" : scene.materials[mesh.material].name};
    Json row = Json::object({{"name", surface.name},
                             {"material", surface.material},
                             {"class", to_string(surface.kind)},
                             {"skipped", surface.skipped},
                             {"vertices", mesh.positions.size()}});
    add_geometry(positions[i], mesh.faces, faces > most_faces ? box.diagonal() / cells_across : 0, row);
    rows.push(std::move(row));
  }
  return rows;
}

/// For a model whose roles cannot be matched: those that were given, and a guess at the rest.
anatomy::Roles roles_so_far(const CharacterFacts& facts, const anatomy::Mapping& mapping) {
  anatomy::Roles roles = anatomy::guess_roles(facts.scene, facts.armature);
  for (int role = 0; role < anatomy::role::count; ++role) {
    const auto given = mapping.find(anatomy::role_name(role));
    if (given == mapping.end()) continue;
    const std::vector<int> bones = facts.armature.find_bone(given->second);
    const int bone = bones.size() == 1 && !given->second.empty() ? bones[0] : -1;
    std::ranges::replace(roles.bones, bone, -1);
    roles.assign(role, bone, "in the mapping");
  }
  return roles;
}

Json bone_rows(const anatomy::Armature& armature) {
  Json rows = Json::array();
  for (int i = 0; i < size_of(armature.bones); ++i) {
    const anatomy::Bone& bone = armature.bones[i];
    rows.push(Json::object({{"name", bone.name},
                            {"id", armature.unique_name(i)},
                            {"parent", bone.parent},
                            {"position", triple(bone.position)},
                            {"deforms", armature.deforms(i)}}));
  }
  return rows;
}

}  // namespace

Json character_view(source::Scene scene, const fit::CharacterOptions& options) {
  Diagnostics ignored;
  CharacterFacts facts;
  if (!attempt(ignored, [&] { facts = inspect_character(scene, options, ignored); })) facts.scene = std::move(scene);
  if (facts.roles[anatomy::role::pelvis] < 0 && !facts.armature.bones.empty())
    attempt(ignored, [&] { facts.roles = roles_so_far(facts, options.mapping); });
  Json roles, springs = Json::array();
  for (int role = 0; role < anatomy::role::count; ++role)
    roles.set(anatomy::role_name(role),
              Json::object({{"bone", facts.roles[role]}, {"reason", facts.roles.reasons[role]}}));
  Mat3 axes = facts.scene.z_up ? Mat3{-y_axis, z_axis, -x_axis} : Mat3{z_axis, y_axis, -x_axis};
  if (facts.character) {
    axes = facts.character->source_axes.axes;
    for (int i = 0; i < size_of(facts.character->spring_bones); ++i) {
      const rig::Spring& spring = facts.character->binding.rest.springs[i];
      springs.push(Json::object(
          {{"bone", facts.character->spring_bones[i]}, {"stiffness", spring.stiffness}, {"damping", spring.damping}}));
    }
  }
  Json view = Json::object({{"axes", Json::array({triple(axes.a), triple(axes.b), triple(axes.c)})},
                            {"roles", roles},
                            {"springs", springs},
                            {"auto_rig", facts.auto_rig}});
  view.set("bones", bone_rows(facts.armature));
  view.set("meshes", mesh_rows(facts));
  return view;
}

Json weapon_outline(const rig::Model& model, int document, const rig::Weapon& weapon) {
  skin::Evaluator evaluator(model, skin::Depth::solid);
  const rig::Pose& nodes = evaluator.still(rig::guard_pose());
  const Mat3 axes = motion::weapon_axes(motion::guard_posture().arms[rig::left].axes, rig::left);
  const std::vector<rig::Triangle>& triangles = model.documents[document].triangles;
  std::vector<Vec3> corners;
  Box box;
  // The second half of a pair is the other hand's copy.
  for (int i = 0; i < size_of(triangles) / (weapon.hold == rig::Hold::paired ? 2 : 1); ++i) {
    for (const int node : triangles[i].nodes)
      box.add(corners.emplace_back(in_axes(axes, nodes[node] - nodes[rig::point::weapon[rig::left]])));
  }
  Json outline = Json::array();
  for (const Vec3 corner : corners) {
    outline.push(rounded((corner.x - box.low.x) / box.size().x, 4));
    outline.push(rounded(corner.y / box.size().x, 4));
  }
  return outline;
}

bool may_be_a_fighter(source::Scene scene) {
  if (scene.meshes.empty()) return false;
  if (std::ranges::any_of(scene.meshes, [](const source::Mesh& mesh) { return mesh.joints.size() > 4; })) return true;
  Diagnostics ignored;
  return attempt(ignored, [&] {
    fit::complete_scene(scene, {}, ignored);
    fit::make_character(scene, {}, ignored);
  });
}

}  // namespace charpipe::inspect
