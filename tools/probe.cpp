// Measurements that tools/bench needs from inside the library. Each prints one JSON object.
//   fidelity WORKER MODEL CLIP...   our reduction and meshoptimizer's, on every second sample of the clips
//   pose RIG SKIN CLIP              microseconds to pose the skin once
//   strip WORKER MODEL GLB          writes the model without its rig
//   densify WORKER MODEL GLB COUNT  writes the model with at least that many triangles, gently rippled
//   rigging WORKER MODEL CLIP...    our rig of the stripped model against the artist's, on every fourth sample
//   cloth MOD CLIP                  how far the mod's springs turn in the clip, played three times
//   play MOD                        milliseconds that playing the mod's moves adds to validating it
//   positions WORKER FILE           in metres: its vertices as stored, and its joints through its first animation
//   export GLB CLIP                 how the first animation of an exported character follows its clip
//   additive GLB                    how nearly its additive layers give back their clips
//   landmarks GLB COUNT RATE        where a tracker's joints are in that many frames of that animation, in metres
//   film GLB SHOT FRAMES            writes that animation as a camera sees it, as raw RGB; FRAMES may be a pipe
#include <chrono>
#include <cstdio>
#include <fstream>

#include "charpipe/fit/complete.hpp"
#include "charpipe/fit/reduce.hpp"
#include "charpipe/skin/evaluator.hpp"
#include "charpipe/source/subdivide.hpp"
#include "charpipe/source/write.hpp"
#include "charpipe/validation/check_play.hpp"
#include "charpipe/validation/validate.hpp"
#include "compare/compare.hpp"
#include "compare/export_layers.hpp"
#include "compare/footage.hpp"

namespace charpipe {
namespace {

source::Scene load_model(const Strings& arguments) {
  Diagnostics diagnostics;
  return source::load_scene(arguments.at(2), {.tracks = false, .worker = arguments.at(1)}, diagnostics);
}

std::vector<rig::Pose> load_poses(const Strings& arguments, int stride) {
  std::vector<rig::Pose> poses;
  for (std::size_t i = 3; i < arguments.size(); ++i) {
    const rig::Clip clip = rig::read_clip_file(arguments[i]);
    for (int sample = 0; sample < clip.sample_count(); sample += stride) poses.push_back(clip.pose(sample));
  }
  return poses;
}

Json strip(const Strings& arguments) {
  write_file(arguments.at(3), source::write_glb(compare::stripped(load_model(arguments))));
  return Json::object();
}

Json densify(const Strings& arguments) {
  source::Scene scene = load_model(arguments);
  double longest = 1;
  int count = 0;
  for (; count < std::stoi(arguments.at(4)); longest *= 0.995) {
    count = 0;
    for (source::Mesh& mesh : scene.meshes) {
      const auto excess = [&](int a, int b) {
        const double span = distance(mesh.positions[a], mesh.positions[b]);
        return span > longest ? span : 0;
      };
      source::subdivide(
          mesh, excess, [](int, int) {}, source::most_triangles);
      count += size_of(mesh.faces);
    }
  }
  // Faces that lay flat in their parents would be too easy to remove again.
  for (source::Mesh& mesh : scene.meshes) {
    for (Vec3& at : mesh.positions)
      at += Vec3{std::sin(200 * at.y), std::sin(200 * at.z), std::sin(200 * at.x)} * 0.001;
  }
  write_file(arguments.at(3), source::write_glb(scene));
  return Json::object({{"triangles", count}});
}

Json rigging(const Strings& arguments) {
  Diagnostics diagnostics;
  const source::Scene scene = load_model(arguments);
  const std::vector<rig::Pose> poses = load_poses(arguments, 4);
  source::Scene ours = compare::stripped(scene), hinted = ours;
  const fit::Completion completion = fit::complete_scene(ours, {}, diagnostics);
  fit::complete_scene(hinted, {.joint_hints = compare::joints_of(scene)}, diagnostics);
  const compare::RiggingErrors errors = compare::measure_rigging(scene, ours, poses);
  Json by_role = Json::object();
  for (const auto& [role, off] : errors.offsets)
    by_role.set(anatomy::role_name(role).substr(role == anatomy::role::head ? 0 : 5),
                Json::array({off.x, off.y, off.z}));
  return Json::object({{"confidence", completion.fitting ? completion.fitting->confidence : 1},
                       {"errors", by_role},
                       {"joint_share", errors.mean_joint_share},
                       {"facing_degrees", errors.facing_degrees},
                       {"overlap", errors.overlap},
                       {"hinted_overlap", compare::measure_rigging(scene, hinted, poses).overlap}});
}

Json cloth(const Strings& arguments) {
  Diagnostics diagnostics;
  const rig::Model model =
      validation::validate_mod(modfile::folder_tree(arguments.at(1)), {}, diagnostics).fighters.at(0).rig->model;
  const compare::Swing swing =
      compare::measure_swing(model.documents.back(), rig::read_clip_file(arguments.at(2)).poses());
  return Json::object({{"degrees_a_frame", swing.fastest_degrees}, {"farthest_degrees", swing.farthest_degrees}});
}

Json fidelity(const Strings& arguments) {
  Diagnostics diagnostics;
  const fit::Character character = fit::make_character(load_model(arguments), {}, diagnostics);
  const std::vector<rig::Pose> poses = load_poses(arguments, 2);
  const auto measure = [&](const fit::SkinMesh& mesh) {
    const fit::Fidelity measured = fit::measure_fidelity(character.mesh, mesh, character.binding, poses);
    return Json::object({{"vertices", mesh.vertex_count()},
                         {"overlap", measured.mean_overlap},
                         {"mismatch", measured.mean_mismatched_area},
                         {"distance", measured.worst_distance}});
  };
  Json result = Json::object({{"vertices", character.mesh.vertex_count()}, {"poses", poses.size()}});
  for (const int budget : {fit::roomy_vertex_budget, 1000}) {
    if (character.mesh.vertex_count() <= budget) continue;
    result.set(std::to_string(budget),
               Json::object({{"ours", measure(fit::reduce(character.mesh, character.binding, {budget}).mesh)},
                             {"meshoptimizer", measure(fit::simplify_by_position(character.mesh, budget))}}));
  }
  return result;
}

Json pose(const Strings& arguments) {
  Diagnostics diagnostics;
  const rig::Model model =
      validation::validate_loose_files({arguments.at(1), {}, {arguments.at(2)}}, diagnostics).model;
  diagnostics.stop_on_errors();
  const rig::Clip clip = rig::read_clip_file(arguments.at(3));
  skin::Evaluator evaluator(model);
  std::vector<double> passes(7);
  for (double& microseconds : passes) {
    const auto start = std::chrono::steady_clock::now();
    for (int sample = 0; sample < clip.sample_count(); ++sample) evaluator.step(clip.pose(sample));
    microseconds = std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start).count() /
                   clip.sample_count();
  }
  std::sort(passes.begin(), passes.end());
  return Json::object({{"microseconds", passes[passes.size() / 2]}});
}

Json play(const Strings& arguments) {
  Diagnostics diagnostics;
  const validation::CheckedMod mod = validation::load_mod(modfile::folder_tree(arguments.at(1)), {}, diagnostics);
  const auto start = std::chrono::steady_clock::now();
  validation::check_play(mod, diagnostics);
  const std::chrono::duration<double, std::milli> spent = std::chrono::steady_clock::now() - start;
  return Json::object({{"milliseconds", spent.count()}, {"moves", mod.moves().size()}});
}

Json positions(const Strings& arguments) {
  Diagnostics diagnostics;
  const source::Scene scene = source::load_scene(arguments.at(2), {.worker = arguments.at(1)}, diagnostics);
  Box box;
  const auto in_metres = [&](Vec3 point) {
    box.add(point = point * scene.metres_per_unit);
    return Json::array({point.x, point.y, point.z});
  };
  Json vertices = Json::array(), poses = Json::array();
  for (const source::Mesh& mesh : scene.meshes) {
    for (const Vec3 point : source::posed_positions(mesh, source::stored_pose(scene))) vertices.push(in_metres(point));
  }
  const double stored_size = box.diagonal();
  for (int step = 0; step < 5 && !scene.animations.empty(); ++step) {
    const source::Animation& animation = scene.animations[0];
    const double seconds = std::floor(animation.end_seconds * animation.frames_per_second * step / 5) /
                           std::max(1.0, animation.frames_per_second);
    const std::vector<Affine> pose = source::animated_pose(scene, animation, seconds);
    Json joints = Json::object();
    for (const source::Track& track : animation.tracks)
      joints.set(scene.nodes[track.node].name, in_metres(pose[track.node].origin));
    poses.push(Json::object({{"seconds", seconds}, {"joints", joints}}));
  }
  return Json::object({{"file", arguments.at(2)},
                       {"size", stored_size > 0 ? stored_size : box.diagonal()},
                       {"vertices", vertices},
                       {"poses", poses}});
}

Json exported(const Strings& arguments) {
  const compare::ExportErrors errors = compare::measure_export(arguments.at(1), rig::read_clip_file(arguments.at(2)));
  return Json::object({{"free_degrees", errors.free_limb_degrees},
                       {"standing_degrees", errors.standing_leg_degrees},
                       {"drift_cm", errors.drift_cm},
                       {"sunk_cm", errors.sunk_cm}});
}

Json additive(const Strings& arguments) {
  const compare::AdditiveErrors errors = compare::measure_additive(arguments.at(1));
  return Json::object({{"layers", errors.layers}, {"degrees", errors.degrees}});
}

Json landmarks(const Strings& arguments) {
  return compare::true_landmarks(
      compare::read_exported(arguments.at(1), std::stoi(arguments.at(2)), std::stod(arguments.at(3))));
}

Json film(const Strings& arguments) {
  const Json shot = Json::parse(read_file(arguments.at(2)), arguments.at(2));
  std::ofstream frames;
  frames.exceptions(std::ios::failbit | std::ios::badbit);
  frames.open(arguments.at(3), std::ios::binary);
  compare::film(compare::read_exported(arguments.at(1), shot["frames"].integer(), shot["fps"].number()), shot, frames);
  frames.close();
  return Json::object();
}

}  // namespace
}  // namespace charpipe

int main(int argc, char** argv) {
  try {
    const charpipe::Strings arguments(argv + 1, argv + argc);
    const std::map<std::string, charpipe::Json (*)(const charpipe::Strings&)> probes{
        {"fidelity", charpipe::fidelity},   {"pose", charpipe::pose},       {"export", charpipe::exported},
        {"strip", charpipe::strip},         {"rigging", charpipe::rigging}, {"cloth", charpipe::cloth},
        {"densify", charpipe::densify},     {"play", charpipe::play},       {"positions", charpipe::positions},
        {"landmarks", charpipe::landmarks}, {"film", charpipe::film},       {"additive", charpipe::additive}};
    std::puts(probes.at(arguments.at(0))(arguments).dump().c_str());
  } catch (const std::exception& error) {
    std::fprintf(stderr, "charpipe_probe: %s\n", error.what());
    return 1;
  }
}
