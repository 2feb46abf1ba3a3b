#include "charpipe/fit/character.hpp"
#include "charpipe/render/silhouette.hpp"
#include "charpipe/rig/skeleton.hpp"
#include "charpipe/skin/evaluator.hpp"
#include "compare.hpp"

namespace charpipe::compare {
namespace {

std::vector<render::Silhouette> silhouettes(const fit::Character& character, std::span<const rig::Pose> poses) {
  const rig::Model model = fit::to_model(rig::standard_skeleton(), character.mesh, character.binding, character.surface_classes());
  skin::Evaluator evaluator(model);
  const render::Tracer tracer(character.mesh.faces);
  std::vector<render::Silhouette> all;
  for (const rig::Pose& pose : poses)
    all.emplace_back(tracer.trace(render::project(std::span(evaluator.still(pose)).subspan(rig::point::count))), 1.0);
  return all;
}

Vec3 joint_of(const fit::Character& character, int role) {
  return character.armature.node_to_world[character.armature.bones[character.roles[role]].node].origin;
}

}  // namespace

source::Scene stripped(const source::Scene& rigged) {
  Diagnostics diagnostics;
  const anatomy::Armature armature = anatomy::find_armature(rigged, "", diagnostics);
  source::Scene bare{rigged.format};
  bare.materials = rigged.materials;
  for (const int index : armature.meshes) {
    const source::Mesh& mesh = rigged.meshes[index];
    if (rigged.nodes[mesh.node].hidden) continue;
    bare.meshes.push_back({mesh.name, size_of(bare.nodes), mesh.material, source::posed_positions(mesh, armature.node_to_world), mesh.faces});
    bare.nodes.push_back({mesh.name});
  }
  return bare;
}

RiggingErrors measure_rigging(const source::Scene& by_artist, const source::Scene& by_us, std::span<const rig::Pose> poses) {
  Diagnostics diagnostics;
  const fit::Character artist = fit::make_character(by_artist, {}, diagnostics), ours = fit::make_character(by_us, {}, diagnostics);
  Box body;
  for (const source::Mesh& mesh : stripped(by_artist).meshes) {
    for (const Vec3 position : mesh.positions) body.add(in_axes(artist.source_axes.axes, position));
  }
  RiggingErrors errors{0, degrees(angle_between(artist.source_axes.axes.a, ours.source_axes.axes.a))};
  int joints = 0;
  for (int role = anatomy::role::head; role < anatomy::role::count; ++role) {
    if (artist.roles[role] < 0) continue;
    errors.mean_joint_share += distance(joint_of(artist, role), joint_of(ours, role)) / body.size().y;
    ++joints;
  }
  errors.mean_joint_share /= joints;
  const auto theirs = silhouettes(artist, poses), own = silhouettes(ours, poses);
  for (int i = 0; i < size_of(poses); ++i) errors.overlap += render::compare(theirs[i], own[i]).overlap() / size_of(poses);
  return errors;
}

}  // namespace charpipe::compare
