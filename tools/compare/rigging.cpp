#include "charpipe/fit/character.hpp"
#include "charpipe/render/silhouette.hpp"
#include "charpipe/rig/skeleton.hpp"
#include "charpipe/skin/evaluator.hpp"
#include "charpipe/skin/visual_rig.hpp"
#include "compare.hpp"

namespace charpipe::compare {
namespace {

std::vector<render::Silhouette> silhouettes(const fit::Character& character, std::span<const rig::Pose> poses) {
  const rig::Model model =
      fit::to_model(rig::standard_skeleton(), character.mesh, character.binding, character.surface_classes());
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
  // Of a pack, only what the artist's rig shows.
  std::vector<fit::SurfaceReport> surfaces(rigged.meshes.size());
  attempt(diagnostics, [&] { surfaces = fit::make_character(rigged, {}, diagnostics).surfaces; });
  source::Scene bare{rigged.format};
  bare.materials = rigged.materials;
  for (const int index : armature.meshes) {
    const source::Mesh& mesh = rigged.meshes[index];
    if (is_one_of(replace_all(surfaces[index].skipped, " ", "_"), "hidden another_character a_spare_prop")) continue;
    bare.meshes.push_back({mesh.name, size_of(bare.nodes), mesh.material,
                           source::posed_positions(mesh, armature.node_to_world), mesh.faces});
    bare.nodes.push_back({mesh.name});
  }
  return bare;
}

anatomy::JointHints joints_of(const source::Scene& rigged) {
  Diagnostics diagnostics;
  const fit::Character character = fit::make_character(rigged, {}, diagnostics);
  anatomy::JointHints hints{character.source_axes.axes.b, character.source_axes.axes.a};
  for (int role = anatomy::role::head; role < anatomy::role::count; ++role) {
    if (character.roles[role] >= 0) hints.joints[role] = joint_of(character, role);
  }
  return hints;
}

Swing measure_swing(const rig::Document& skin, std::span<const rig::Pose> poses) {
  if (!skin.rest || !skin.proportions) return {};
  const rig::Rest& rest = *skin.rest;
  const rig::Proportions& proportions = *skin.proportions;
  std::vector<skin::SpringState> states(rest.springs.size());
  std::vector<Vec3> before(states.size());
  Swing swing;
  for (int tick = 0; tick < 3 * size_of(poses); ++tick) {
    skin::StandardPose native{};
    std::copy_n(poses[tick % poses.size()].begin(), native.size(), native.begin());
    const skin::Frames frames = skin::solve_frames(native, skin::solve_joints(native, proportions), rest);
    std::vector<Affine> placed;
    std::vector<int> segments;
    for (int i = 0; i < size_of(states); ++i) {
      const rig::Spring& spring = rest.springs[i];
      const bool is_first = spring.parent_spring < 0;
      segments.push_back(is_first ? spring.parent_segment : segments[spring.parent_spring]);
      placed.push_back(
          skin::step_spring(spring, is_first ? frames.segments[segments[i]] : placed[spring.parent_spring], states[i]));
      const Vec3 now = in_axes(frames.segments[segments[i]].axes, placed[i].axes * spring.direction),
                 earlier = std::exchange(before[i], now);
      if (tick < 2 * size_of(poses)) continue;
      swing = {std::max(swing.fastest_degrees, degrees(angle_between(now, earlier))),
               std::max(swing.farthest_degrees, degrees(angle_between(now, spring.direction)))};
    }
  }
  return swing;
}

RiggingErrors measure_rigging(const source::Scene& by_artist, const source::Scene& by_us,
                              std::span<const rig::Pose> poses) {
  Diagnostics diagnostics;
  const fit::Character artist = fit::make_character(by_artist, {}, diagnostics),
                       ours = fit::make_character(by_us, {}, diagnostics);
  Box body;
  for (const source::Mesh& mesh : stripped(by_artist).meshes) {
    for (const Vec3 position : mesh.positions) body.add(in_axes(artist.source_axes.axes, position));
  }
  RiggingErrors errors{0, degrees(angle_between(artist.source_axes.axes.a, ours.source_axes.axes.a))};
  int joints = 0;
  for (int role = anatomy::role::head; role < anatomy::role::count; ++role) {
    if (artist.roles[role] < 0 || ours.roles[role] < 0) continue;
    if (role < anatomy::role::upper_arm[rig::right])
      errors.offsets[role] =
          in_axes(artist.source_axes.axes, joint_of(ours, role) - joint_of(artist, role)) / body.size().y;
    errors.mean_joint_share += distance(joint_of(artist, role), joint_of(ours, role)) / body.size().y;
    ++joints;
  }
  errors.mean_joint_share /= joints;
  const auto theirs = silhouettes(artist, poses), own = silhouettes(ours, poses);
  for (int i = 0; i < size_of(poses); ++i)
    errors.overlap += render::compare(theirs[i], own[i]).overlap() / size_of(poses);
  return errors;
}

}  // namespace charpipe::compare
