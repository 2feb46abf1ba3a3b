#include "charpipe/fit/complete.hpp"

#include "charpipe/anatomy/names.hpp"
#include "loose_meshes.hpp"
#include "stages.hpp"
#include "unskinned.hpp"

namespace charpipe::fit {
namespace {

/// A cape that is one rigid piece stands out like a board.
bool has_stiff_cape(const source::Scene& scene, bool was_rigged) {
  return std::any_of(scene.meshes.begin(), scene.meshes.end(), [&](const source::Mesh& mesh) {
    const auto is_on_another = [&](const source::Weight& weight) { return weight.joint != mesh.weights[0].joint; };
    return anatomy::mentions(anatomy::name_words(mesh.name), "cape cloak") &&
           (was_rigged || std::none_of(mesh.weights.begin(), mesh.weights.end(), is_on_another));
  });
}

}  // namespace

Completion complete_scene(source::Scene& scene, const CharacterOptions& options, Diagnostics& diagnostics) {
  Completion completion;
  if (options.auto_rig && !options.mapping.empty())
    refuse("rigging.settings"_code, {}, "a mapping names bones of the skeleton that --auto-rig ignores");
  completion.fitting = rig_if_needed(scene, options, diagnostics);
  if (!completion.fitting) attach_loose_meshes(scene, options, diagnostics);
  if (options.grow_cloth || has_stiff_cape(scene, completion.fitting.has_value()))
    completion.grown_chains = grow_cloth(scene, options, diagnostics);
  return completion;
}

Json to_json(const anatomy::Fitting& fitting) {
  const double size = distance(fitting.joints[anatomy::role::head], fitting.joints[anatomy::role::foot[0]]);
  const int decimals = std::clamp(4 - static_cast<int>(std::floor(std::log10(size))), 0, 12);
  anatomy::JointHints hints{tidy(fitting.axes.b, 5), tidy(fitting.axes.a, 5)};
  for (int index = anatomy::role::head; index < anatomy::role::count; ++index)
    hints.joints[index] = tidy(fitting.joints[index], decimals);
  return Json::object({{"confidence", rounded(fitting.confidence, 2)},
                       {"low_confidence", fitting.is_doubtful()},
                       {"doubts", fitting.doubts},
                       {"joints", anatomy::to_json(hints)}});
}

}  // namespace charpipe::fit
