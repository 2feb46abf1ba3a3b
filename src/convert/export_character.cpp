#include <set>

#include "charpipe/base/embedded.hpp"
#include "charpipe/convert/exports.hpp"
#include "charpipe/exchange/engines.hpp"
#include "charpipe/fit/complete.hpp"
#include "charpipe/moves/move.hpp"
#include "charpipe/moves/move_settings.hpp"
#include "charpipe/project/recipe.hpp"
#include "charpipe/rig/skeleton.hpp"
#include "charpipe/source/write.hpp"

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

std::string distinct_name(const std::string& wanted, std::set<std::string>& taken) {
  std::string name = wanted;
  for (int number = 2; !taken.insert(lower(name)).second; ++number) name = fmt::format("{}_{}", wanted, number);
  return name;
}

Json describe_clip(const ExportedClip& clip, const source::Animation& animation) {
  Json active = Json::array();
  for (const Json& attack : clip.attacks.items()) {
    active.push(Json::object({{"from", rounded(attack["from"].number() / clip.points.rate(), 4)},
                              {"to", rounded((attack["to"].number() + 1) / clip.points.rate(), 4)}}));
  }
  return Json::object({{"name", animation.name},
                       {"source", file_name(clip.source)},
                       {"seconds", rounded(animation.end_seconds, 4)},
                       {"loops", clip.loops},
                       {"hits", clip.hits},
                       {"hits_estimated", clip.hits_estimated},
                       {"active", active}});
}

/// glTF is in metres with Y up.
source::Transform to_gltf_space(const source::Scene& scene, const fit::Character& character) {
  const Vec3 up = character.source_axes.axes.b;
  return {{}, up.y > 0.9 ? Quat{} : normalized(to_quat(swing(up, y_axis))), Vec3{1, 1, 1} * scene.metres_per_unit};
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
    diagnostics.note("export.gear"_code, {folder}, "the character is exported without " + join_some(gear.keys()));
  request.source = recipe.source;
  request.options = recipe.character;
  Json moves = project::all_moves(recipe, join_path(folder, project::recipe_name));
  for (const std::string& name : Strings(moves.keys()))
    moves.set(name, join_path(folder, moves::clip_stem(name) + ".bytes"));
  return moves;
}

}  // namespace

ExportedCharacter export_character(const CharacterExport& request, const source::LoadOptions& load,
                                   Diagnostics& diagnostics) {
  CharacterExport resolved = request;
  const Json moves = is_folder(request.source) ? open_mod(resolved, diagnostics) : Json();
  const Strings clip_sources = resolve_sources(request.clips, moves);
  source::LoadOptions with_looks = load;
  with_looks.looks = true;
  with_looks.tracks = request.own_animations;
  source::Scene scene = source::load_scene(resolved.source, with_looks, diagnostics);
  resolved.options.leg_room = false;
  resolved.options.proportions = 0;
  if (resolved.options.auto_rig && request.own_animations && !scene.animations.empty())
    diagnostics.note("rigging.automatic"_code, {resolved.source},
                     "the model's own animations are left out with its skeleton");
  fit::Character character;
  // What is done to make a silhouette of the meshes is not done to those that are exported.
  Diagnostics of_the_fighter;
  blaming(resolved.source, diagnostics,
          [&](Diagnostics& found) { fit::complete_scene(scene, resolved.options, found); });
  blaming(resolved.source, of_the_fighter,
          [&](Diagnostics& found) { character = fit::make_character(scene, resolved.options, found); });
  for (const Diagnostic& found : of_the_fighter.all()) {
    if (!found.code.starts_with("mesh.") && found.code != "roles.synthesised") diagnostics.add(found);
  }
  if (!character.synthesised_roles.empty())
    diagnostics.warning("export.joints"_code, {resolved.source},
                        "these joints have no bone, so they stay straight: " + join(character.synthesised_roles));

  std::erase_if(scene.animations, [](const source::Animation& animation) { return animation.tracks.empty(); });
  std::set<std::string> taken;
  Json clips = Json::array();
  Strings own_names;
  for (source::Animation& animation : scene.animations)
    own_names.push_back(animation.name = distinct_name(animation.name, taken));
  moves::Sources sources(load);
  std::vector<source::Animation> animations;
  for (const std::string& path : clip_sources) {
    for (const ExportedClip& clip : load_clips(
             settings_for(path, request.settings, std::any_of(clip_sources.begin(), clip_sources.end(), is_capture)),
             rig::standard_rig(), sources, diagnostics)) {
      animations.push_back(exchange::animate(scene, character, distinct_name(clip.points.name, taken),
                                             exchange::postures_of(clip.points)));
      clips.push(describe_clip(clip, animations.back()));
    }
  }
  // Viewers play the first animation.
  scene.animations.insert(scene.animations.begin(), animations.begin(), animations.end());

  const source::Transform root = to_gltf_space(scene, character);
  Json sidecar = moves::overlaid(
      Json::object(
          {{"version", 1}, {"tool", fmt::format("charpipe {}", version())}, {"source", file_name(resolved.source)}}),
      exchange::describe_character(scene, character, source::to_affine(root)));
  sidecar.set("clips", clips);
  sidecar.set("own_animations", own_names);
  std::erase_if(scene.meshes, [&, index = 0](const source::Mesh&) mutable {
    return character.surfaces[index++].skipped == "excluded";
  });
  for (source::Node& node : scene.nodes) node.hidden = node.hidden || node.level_of_detail > 0;
  if (root.rotation.w != 1 || root.scale.x != 1) source::add_root(scene, "Root", root);
  source::conform_to_gltf(scene);
  Strings inputs = clip_sources;
  inputs.push_back(resolved.source);
  return {source::write_glb(scene), sidecar, inputs};
}

}  // namespace charpipe::convert
