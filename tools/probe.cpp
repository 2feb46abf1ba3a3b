// Measurements that tools/bench needs from inside the library. Each prints one JSON object.
//   fidelity WORKER MODEL CLIP...   our reduction and meshoptimizer's, on every second sample of the clips
//   pose RIG SKIN CLIP              microseconds to pose the skin once
//   export GLB CLIP                 how the first animation of an exported character follows its clip
#include <chrono>
#include <cstdio>

#include "charpipe/fit/character.hpp"
#include "charpipe/fit/reduce.hpp"
#include "charpipe/mod/validate.hpp"
#include "charpipe/skin/evaluator.hpp"
#include "charpipe/source/load.hpp"
#include "compare/compare.hpp"

namespace charpipe {
namespace {

Json fidelity(const Strings& arguments) {
  Diagnostics diagnostics;
  const source::Scene scene =
      source::load_scene(arguments.at(2), {.tracks = false, .worker = arguments.at(1)}, diagnostics);
  const fit::Character character = fit::make_character(scene, {}, diagnostics);
  std::vector<rig::Pose> poses;
  for (std::size_t i = 3; i < arguments.size(); ++i) {
    const rig::Clip clip = rig::read_clip_file(arguments[i]);
    for (int sample = 0; sample < clip.sample_count(); sample += 2) poses.push_back(clip.pose(sample));
  }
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
  const rig::Model model = mod::validate_loose_files({arguments.at(1), {}, {arguments.at(2)}}, diagnostics).model;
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

Json exported(const Strings& arguments) {
  const compare::ExportErrors errors = compare::measure_export(arguments.at(1), rig::read_clip_file(arguments.at(2)));
  return Json::object({{"free_degrees", errors.free_limb_degrees},
                       {"standing_degrees", errors.standing_leg_degrees},
                       {"drift_cm", errors.drift_cm},
                       {"sunk_cm", errors.sunk_cm}});
}

}  // namespace
}  // namespace charpipe

int main(int argc, char** argv) {
  try {
    const charpipe::Strings arguments(argv + 1, argv + argc);
    const std::map<std::string, charpipe::Json (*)(const charpipe::Strings&)> probes{
        {"fidelity", charpipe::fidelity}, {"pose", charpipe::pose}, {"export", charpipe::exported}};
    std::puts(probes.at(arguments.at(0))(arguments).dump().c_str());
  } catch (const std::exception& error) {
    std::fprintf(stderr, "charpipe_probe: %s\n", error.what());
    return 1;
  }
}
