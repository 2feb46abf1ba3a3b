#include "charpipe/mod/shows.hpp"

#include "charpipe/fit/skin_mesh.hpp"
#include "charpipe/mod/ids.hpp"
#include "charpipe/rig/skeleton.hpp"

namespace charpipe::mod {
namespace {

void add_attack(render::Act& act, const Json& interval, const Json& edges, const rig::Model& model) {
  render::Attack& attack =
      act.attacks.emplace_back(render::Attack{interval["from"].integer(0), interval["to"].integer(act.clip.sample_count())});
  for (const std::string& name : edges.texts()) {
    if (model.find_edge(name) >= 0) attack.edges.push_back(model.find_edge(name));
  }
}

render::Act act_of_file(const std::string& path, std::optional<int> mid_frames, const rig::Model& model) {
  render::Act act = act_of_clip(file_stem(path), rig::read_clip_file(path), rig::read_sidecar_of(path), model);
  act.play.mid_frames = mid_frames.value_or(act.play.mid_frames);
  return act;
}

render::Act act_of_move(const Move& move, const rig::Clip& clip, const rig::Model& model) {
  constexpr int slowest_mid_frames = 1000;
  const Json& fields = move.fields;
  render::Act act{fields["id"].text(),
                  clip,
                  {std::clamp(fields["mid_frames"].integer(0), 0, slowest_mid_frames), fields["first_frame"].integer(0),
                   std::max(0, fields["end_frame"].integer(0)), fields["no_interpolation_frames"].boolean()}};
  act.control = move.keys;
  for (const Json& interval : fields["intervals"].items()) {
    if (interval["type"].text() == "Attack") add_attack(act, interval, interval["attack"]["edges"], model);
  }
  return act;
}

/// Adds the clip files, something to perform if there is nothing else, and something to draw.
void complete(render::Show& show, const ShowOptions& options, bool with_stock_poses) {
  const rig::Model& model = show.model;
  for (const std::string& path : options.animations) show.acts.push_back(act_of_file(path, options.mid_frames, model));
  for (int i = 0; i < size_of(show.acts); ++i) {
    if (show.acts[i].clip.node_count() == model.body_node_count()) continue;
    refuse("clip.node-count"_code, {options.animations.empty() ? "" : options.animations[i]},
           fmt::format("the clip '{}' has {} nodes, but {} has {}", show.acts[i].name, show.acts[i].clip.node_count(),
                       model.documents[0].file, model.body_node_count()));
  }
  if (with_stock_poses && rig::has_standard_points(model)) show.acts.push_back(render::stock_act());
  if (show.acts.empty()) show.acts.push_back({"rest pose", rig::Clip({model.rest_pose()})});
  render::add_plain_body(show.model);
  for (const rig::Node& node : model.nodes)
    show.node_classes.push_back(
        static_cast<int>(fit::surface_class_of(node.name).value_or(anatomy::SurfaceClass::body)));
}

bool is_called(const std::string& qualified_id, const std::string& name) {
  return qualified_id == lower(name) || qualified_id.substr(qualified_id.find('/') + 1) == lower(name);
}

const Move* find_move(const CheckedMod& mod, const std::vector<Move>& moves, const std::string& name) {
  Strings names;
  for (const Move& move : moves) {
    if (is_called(move.registration->id, name)) return &move;
    names.push_back(move.fields["id"].text());
  }
  for (const Move& move : moves) {
    if (normalized_path(file_name(handle_id(move.fields["animation"]))) == lower(name)) return &move;
  }
  refuse("preview.clip"_code, {mod.contents.tree.root},
         fmt::format("the mod has no move '{}'; {}", name,
                     names.empty() ? "it has none" : "it has " + join_some(names, 20)),
         suggest(name, names));
}

const Fighter* find_fighter(const CheckedMod& mod, const std::string& name) {
  Strings names;
  for (const Fighter& fighter : mod.fighters) {
    if (name.empty() || is_called(fighter.id, name)) return &fighter;
    names.push_back(fighter.id);
  }
  if (name.empty()) return nullptr;
  refuse("preview.warrior"_code, {mod.contents.tree.root},
         fmt::format("the mod has no warrior '{}'; {}", name,
                     names.empty() ? "it has none" : "it has " + join_some(names)));
}

}  // namespace

render::Act act_of_clip(std::string name, rig::Clip clip, const Json& sidecar, const rig::Model& model) {
  render::Act act{std::move(name), std::move(clip), {std::clamp(sidecar["mid_frames"].integer(0), 0, rig::most_mid_frames)}};
  for (const Json& attack : sidecar["attacks"].items()) add_attack(act, attack, attack["edges"], model);
  return act;
}

render::Show show_of_mod(const CheckedMod& mod, const ShowOptions& options, Diagnostics& diagnostics) {
  const std::vector<Move> moves = mod.moves();
  const Move* chosen = options.clip.empty() ? nullptr : find_move(mod, moves, options.clip);
  const Fighter* fighter = chosen != nullptr && options.warrior.empty() ? mod.fighter_of(*chosen) : nullptr;
  if (fighter == nullptr) fighter = find_fighter(mod, options.warrior);
  render::Show show{mod.contents.manifest.name, fighter == nullptr ? rig::standard_skeleton() : fighter->rig->model};
  for (const std::string& path : options.equipment)
    rig::read_document(show.model, rig::read_model_file(path, diagnostics), path, rig::Strictness::equipment,
                       diagnostics);
  diagnostics.stop_on_errors();
  if (chosen != nullptr && mod.clip_of(*chosen) == nullptr) {
    refuse("preview.clip"_code, {mod.contents.tree.root},
           fmt::format("the clip of '{}' is not among the mod's own readable files", options.clip),
           "run charpipe validate on the mod");
  }
  for (const Move& move : moves) {
    const bool is_its_own = mod.fighter_of(move) == nullptr || mod.fighter_of(move) == fighter;
    const bool wanted = chosen != nullptr ? &move == chosen : options.animations.empty() && is_its_own;
    if (wanted && mod.clip_of(move) != nullptr) show.acts.push_back(act_of_move(move, *mod.clip_of(move), show.model));
  }
  complete(show, options, chosen == nullptr && options.animations.empty());
  return show;
}

render::Show show_of_mod(const std::string& path, const Game& game, const ShowOptions& options,
                         Diagnostics& diagnostics) {
  Diagnostics found;
  const CheckedMod mod = validate_mod(open_tree(path, found), game, found);
  for (const Diagnostic& diagnostic : found.all()) {
    const bool in_a_model = is_one_of(file_extension(diagnostic.place.file), ".xml .modelz");
    const bool harmless =
        is_one_of(diagnostic.code, "text.byte-order-mark model.node-limit model.edge-limit asset.clash");
    if (diagnostic.severity == Severity::error && ((in_a_model && !harmless) || mod.fighters.empty()))
      diagnostics.add(diagnostic);
  }
  diagnostics.stop_on_errors();
  if (found.has_errors()) {
    diagnostics.warning("preview.invalid-mod"_code, {path},
                        fmt::format("this is drawn, but the game would not load it: it has {}",
                                    counted(found.count(Severity::error), "error")));
  }
  return show_of_mod(mod, options, diagnostics);
}

render::Show show_of_files(const std::string& rig, const Strings& skins, const ShowOptions& options,
                           Diagnostics& diagnostics) {
  Diagnostics found;
  render::Show show{skins.empty() ? rig.empty() ? "Skeleton" : file_stem(rig) : file_stem(skins[0]),
                    validate_loose_files({rig, options.equipment, skins}, found).model};
  for (const Diagnostic& diagnostic : found.all()) {
    if (diagnostic.severity == Severity::error) diagnostics.add(diagnostic);
  }
  diagnostics.stop_on_errors();
  complete(show, options, options.animations.empty());
  return show;
}

}  // namespace charpipe::mod
