#include "charpipe/inspect/sources.hpp"
#include "charpipe/fit/complete.hpp"
#include "charpipe/rig/skeleton.hpp"
#include "charpipe/tracking/performance.hpp"

namespace charpipe::inspect {
namespace {

CharacterFacts::Body body_of(const fit::Character& character) {
  Box box;
  for (const Vec3 position : character.mesh.positions) box.add(position);
  return {box.size().y / character.binding.proportions.scale.value_or(1), box.size().y,
          anatomy::describe_direction(character.source_axes.axes.b),
          anatomy::describe_direction(character.source_axes.axes.a)};
}

}  // namespace

SceneContent content_of(const source::Scene& scene) {
  if (!scene.meshes.empty() || scene.animations.empty()) return SceneContent::character;
  return scene.animations.size() == 1 ? SceneContent::one_take : SceneContent::several_takes;
}

TakeFacts inspect_take(const moves::MoveSettings& settings, const source::LoadOptions& load, Diagnostics& diagnostics) {
  moves::Sources sources(load);
  moves::LoadedTake loaded = moves::load_take(settings, rig::standard_skeleton(), sources, diagnostics);
  std::vector<motion::Strike> strikes = motion::find_strikes(loaded.take);
  if (!loaded.footage) return {loaded.format, std::move(loaded.take), std::move(strikes)};
  tracking::warn_of_doubts(*loaded.footage, 0, HUGE_VAL, diagnostics);
  const tracking::Landmarks& landmarks = loaded.footage->landmarks;
  return {loaded.format, std::move(loaded.take), std::move(strikes), landmarks.people, landmarks.person};
}

CharacterFacts inspect_character(source::Scene scene, const fit::CharacterOptions& options, Diagnostics& diagnostics) {
  CharacterFacts facts{std::move(scene)};
  Diagnostics found, repeated;
  attempt(found, [&] {
    if (const auto fitting = fit::complete_scene(facts.scene, options, found).fitting)
      facts.auto_rig = fit::to_json(*fitting);
    facts.character = fit::make_character(facts.scene, options, found);
  });
  if (facts.character) facts.body = body_of(*facts.character);
  facts.armature =
      anatomy::find_armature(facts.scene,
                             options.auto_rig                                ? ""
                             : facts.character && !options.character.empty() ? facts.character->armature.name
                                                                             : options.armature,
                             repeated);
  attempt(repeated,
          [&] { facts.roles = anatomy::match_roles(facts.scene, facts.armature, options.mapping, repeated); });
  for (Diagnostic diagnostic : found.all()) {
    if (diagnostic.severity == Severity::error) diagnostic.severity = Severity::warning;
    diagnostics.add(std::move(diagnostic));
  }
  return facts;
}

}  // namespace charpipe::inspect
