#include "staged_character.hpp"

#include "charpipe/exchange/engines.hpp"
#include "charpipe/exchange/sockets.hpp"
#include "charpipe/fit/complete.hpp"
#include "charpipe/moves/move.hpp"
#include "charpipe/moves/move_settings.hpp"
#include "charpipe/project/recipe.hpp"
#include "charpipe/rig/skeleton.hpp"

namespace charpipe::convert {
namespace {

/// Sidecars, reports and previews lie among clips, and a pattern is not meant for them.
bool is_companion(const std::string& path) {
  const std::string name = lower(file_name(path));
  return !may_hold_motion(moves::identify(path)) || name.ends_with(".rig.json") || name.ends_with("retarget.json") ||
         name.ends_with(".schema.json");
}

/// In the order given, each file once. `moves` maps a mod's moves to their clips.
Strings resolve_sources(const Strings& wanted, const Json& moves) {
  Strings sources;
  std::set<std::string> seen;
  for (const std::string& each : wanted.empty() ? moves.keys() : wanted) {
    Strings found;
    for (const std::string& name : moves.keys()) {
      if (matches_glob(each, name)) found.push_back(moves[name].text());
    }
    if (found.empty()) found = files_matching(each);
    if (found != Strings{each}) std::erase_if(found, is_companion);
    if (found.empty() || (!each.starts_with(moves::builtin_prefix) && !path_exists(found[0])))
      cannot_run("file.missing"_code, {each},
                 moves.size() > 0 ? "no move of the mod and no file matches this" : "no file matches this",
                 suggest(each, moves.keys()));
    for (const std::string& path : found) {
      if (seen.insert(absolute_path(path)).second) sources.push_back(path);
    }
  }
  return sources;
}

bool is_capture(const std::string& path) {
  const moves::InputKind kind = moves::identify(path);
  return !is_keyed(kind) && !is_native(kind);
}

/// Clips of different kinds share one command line, and each takes what can be meant for it.
moves::MoveSettings settings_for(const std::string& path, moves::MoveSettings own, bool has_captures) {
  own.source = path;
  if (moves::identify(path) != moves::InputKind::clip || path_exists(rig::sidecar_path(path))) own.mid_frames.reset();
  const auto unset = [](auto&... fields) { (fields.reset(), ...); };
  if (has_captures && !is_capture(path))
    unset(own.action, own.fps, own.reference_frame, own.strike, own.from, own.to, own.start, own.end, own.hits,
          own.limb);
  if (has_captures && !is_footage(moves::identify(path))) unset(own.person, own.slow_motion);
  return own;
}

/// A mod's moves by name, as paths of their clips. It also gives the request the mod's source and options.
Json open_mod(CharacterExport& request, Diagnostics& diagnostics) {
  const std::string folder = request.source;
  const project::Recipe recipe = project::read_recipe(folder);
  if (recipe.source.empty()) refuse("usage"_code, {folder}, "this mod has only gear, and no character to export");
  if (!path_exists(source::stored_file(recipe.source))) {
    cannot_run("file.missing"_code, {join_path(folder, project::recipe_name), 0, "/character/source"},
               fmt::format("the source '{}' is not there", recipe.source),
               "the model is exported from its source; put it back, or correct its path in the recipe");
  }
  if (const Json gear = project::all_gear(recipe, join_path(folder, project::recipe_name)); gear.size() > 0)
    diagnostics.note("export.gear"_code, {folder}, "this is the model alone, without " + join_some(gear.keys()));
  request.source = recipe.source;
  request.options = recipe.character;
  Json moves = project::all_moves(recipe, join_path(folder, project::recipe_name));
  for (const std::string& name : Strings(moves.keys()))
    moves.set(name, join_path(folder, moves::clip_stem(name) + ".bytes"));
  return moves;
}

/// Adds any bones that the scene lacks, and leaves the model's proportions as they are.
fit::Character understand(source::Scene& scene, CharacterExport request, Diagnostics& diagnostics) {
  request.options.leg_room = false;
  request.options.proportions = 0;
  if (request.options.auto_rig && request.own_animations && !scene.animations.empty())
    diagnostics.note("rigging.automatic"_code, {request.source},
                     "the model's own animations are left out with its skeleton");
  fit::Character character;
  // What is done to make a silhouette of the meshes is not done to those that are exported.
  Diagnostics of_the_fighter;
  blaming(request.source, diagnostics, [&](Diagnostics& found) { fit::complete_scene(scene, request.options, found); });
  blaming(request.source, of_the_fighter,
          [&](Diagnostics& found) { character = fit::make_character(scene, request.options, found); });
  for (const Diagnostic& found : of_the_fighter.all()) {
    if (!found.code.starts_with("mesh.") && found.code != "roles.synthesised") diagnostics.add(found);
  }
  if (!character.synthesised_roles.empty())
    diagnostics.warning("export.joints"_code, {request.source},
                        "these joints have no bone, so they stay straight: " + join(character.synthesised_roles));
  return character;
}

}  // namespace

std::string distinct_name(const std::string& wanted, std::set<std::string>& taken) {
  std::string name = wanted;
  for (int number = 2; !taken.insert(lower(name)).second; ++number) name = fmt::format("{}_{}", wanted, number);
  return name;
}

StagedCharacter stage_character(const CharacterExport& request, const source::LoadOptions& load,
                                bool all_moves_by_default, Diagnostics& diagnostics) {
  CharacterExport resolved = request;
  const Json moves = is_folder(request.source) ? open_mod(resolved, diagnostics) : Json();
  const Strings clip_sources =
      request.clips.empty() && !all_moves_by_default ? Strings{} : resolve_sources(request.clips, moves);
  source::LoadOptions with_looks = load;
  with_looks.looks = true;
  with_looks.tracks = request.own_animations;
  StagedCharacter staged{resolved.source, source::load_scene(resolved.source, with_looks, diagnostics)};
  source::Scene& scene = staged.scene;
  const bool was_vrm = !scene.vrm_tables.empty();
  staged.character = understand(scene, resolved, diagnostics);
  if (was_vrm && scene.vrm_tables.empty() && !load.pictures)
    diagnostics.warning("export.vrm"_code, {resolved.source},
                        "the VRM tables are left out with the skeleton that they describe");
  std::erase_if(scene.animations, [](const source::Animation& animation) {
    return animation.tracks.empty() && animation.morph_tracks.empty();
  });
  for (source::Animation& animation : scene.animations)
    animation.name = distinct_name(animation.name, staged.taken_names);
  moves::Sources sources(load);
  const bool has_captures = std::any_of(clip_sources.begin(), clip_sources.end(), is_capture);
  for (const std::string& path : clip_sources) {
    for (ExportedClip& clip :
         load_clips(settings_for(path, request.settings, has_captures), rig::standard_rig(), sources, diagnostics)) {
      const std::vector<motion::Posture> postures = exchange::postures_of(clip.points);
      const std::optional<double> support_units = exchange::support_hand_units(postures);
      source::Animation animation = exchange::animate(
          scene, staged.character, distinct_name(clip.points.name, staged.taken_names), postures, support_units);
      staged.clips.push_back({std::move(clip), std::move(animation), support_units});
    }
  }
  staged.inputs = clip_sources;
  staged.inputs.push_back(resolved.source);
  return staged;
}

}  // namespace charpipe::convert
