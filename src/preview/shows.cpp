#include "charpipe/preview/shows.hpp"

#include "charpipe/anatomy/surfaces.hpp"
#include "charpipe/modfile/ids.hpp"
#include "charpipe/motion/library.hpp"
#include "charpipe/moves/move_settings.hpp"
#include "charpipe/preview/acts.hpp"
#include "charpipe/preview/fights.hpp"
#include "charpipe/preview/sequences.hpp"
#include "charpipe/rig/skeleton.hpp"

namespace charpipe::preview {
namespace {

bool is_called(const std::string& qualified_id, const std::string& name) {
  return qualified_id == lower(name) || qualified_id.substr(qualified_id.find('/') + 1) == lower(name);
}

const loader::RegisteredMove* find_move(const validation::CheckedMod& mod,
                                        const std::vector<loader::RegisteredMove>& moves, const std::string& name) {
  Strings names;
  for (const loader::RegisteredMove& move : moves) {
    if (is_called(move.registration->id, name)) return &move;
    names.push_back(move.fields["id"].text());
  }
  for (const loader::RegisteredMove& move : moves) {
    if (modfile::normalized_path(file_name(loader::handle_id(move.fields["animation"]))) == lower(name)) return &move;
  }
  refuse("preview.clip"_code, {mod.contents.tree.root},
         fmt::format("the mod has no move '{}'; {}", name,
                     names.empty() ? "it has none" : "it has " + join_some(names, 20)),
         suggest(name, names));
}

const validation::Fighter* find_fighter(const validation::CheckedMod& mod, const std::string& name) {
  Strings names;
  for (const validation::Fighter& fighter : mod.fighters) {
    if (name.empty() || is_called(fighter.id, name)) return &fighter;
    names.push_back(fighter.id);
  }
  if (name.empty()) return nullptr;
  refuse("preview.warrior"_code, {mod.contents.tree.root},
         fmt::format("the mod has no warrior '{}'; {}", name,
                     names.empty() ? "it has none" : "it has " + join_some(names)));
}

void require_fit(const render::Act& act, const rig::Model& model, const std::string& file) {
  if (act.clip.node_count() == model.body_node_count()) return;
  refuse("clip.node-count"_code, {file},
         fmt::format("the clip '{}' has {} nodes, but {} has {}", act.name, act.clip.node_count(),
                     model.documents[0].file, model.body_node_count()));
}

/// The built-in reaction that is most like the game's to a hit of this name.
std::string built_in_for(const std::string& hit) {
  if (hit.starts_with("Sweep") || hit == "Physycal" || contains(hit, "HighHeavy")) return "knockdown";
  if (hit.starts_with("Middle")) return contains(hit, "Heavy") ? "chest_push" : "body_fold";
  return hit.starts_with("Low") ? "leg_buckle" : hit.starts_with("Overhead") ? "body_fold" : "head_hit";
}

/// What the user asked to see instead of the game's choice, or what a keyed move on its own names. `mod` is null for
/// loose files.
std::optional<render::Act> forced_reaction(const ShownMove& attack, const validation::CheckedMod* mod,
                                           const rig::Model& opponent, const ShowOptions& options,
                                           const Pairing& pairing, Diagnostics& diagnostics) {
  const bool is_left_to_the_game = !attack.name.empty() || attack.hit_move.empty();
  if (pairing.reaction.empty() && !pairing.power && is_left_to_the_game) return std::nullopt;
  std::string wanted = pairing.reaction.empty() ? attack.hit_move : pairing.reaction;
  for (const loader::RegisteredMove& move :
       mod != nullptr && !wanted.empty() && !pairing.power ? mod->moves() : std::vector<loader::RegisteredMove>{}) {
    if (is_called(move.registration->id, wanted) && mod->clip_of(move) != nullptr)
      return show_move(*mod, move, opponent).act;
  }
  if (pairing.reaction.empty()) wanted.erase(0, wanted.find('/') + 1);
  if (pairing.reaction.empty() && !is_one_of(wanted, motion::library_names)) wanted = built_in_for(attack.hit);
  const bool is_built_in = file_extension(wanted).empty() && !wanted.starts_with(moves::builtin_prefix);
  return show_file(is_built_in ? std::string(moves::builtin_prefix) + wanted : wanted, pairing.power, opponent, options,
                   diagnostics)
      .act;
}

void pair_all(render::Show& show, std::vector<ShownMove>& shown, const validation::CheckedMod* mod,
              sparring::Corner own, const ShowOptions& options, const Pairing& pairing, Diagnostics& diagnostics) {
  std::erase_if(shown, [](const ShownMove& each) { return each.act.attacks.empty(); });
  if (shown.empty()) refuse("preview.no-attack"_code, {}, "there is no attack for an opponent to react to");
  own.outfit.model = std::make_shared<rig::Model>(show.model);
  sparring::Corner other =
      pairing.opponent_mod.empty() ? own : sparring::open_corner(pairing.opponent_mod, "", diagnostics);
  if (pairing.opponent && pairing.opponent_mod.empty())
    other.outfit = {std::make_shared<rig::Model>(*pairing.opponent)};
  rig::Model& opponent = show.opponent.emplace(*other.outfit.model);
  render::add_plain_body(opponent);
  if (!rig::has_standard_points(show.model) || !rig::has_standard_points(opponent))
    refuse("rig.not-standard"_code, {}, "a paired preview needs the standard skeleton's 67 points on both fighters");
  for (ShownMove& each : shown) {
    const PairOptions how{pairing.unguarded, forced_reaction(each, mod, opponent, options, pairing, diagnostics)};
    if (how.forced_reaction) require_fit(*how.forced_reaction, opponent, "");
    const auto declared = std::ranges::find(own.moves, each.name, &fight::Move::name);
    pair(each.act,
         declared != own.moves.end() ? *declared
                                     : std::make_shared<fight::Move>(move_of(each.act, show.model, each.hit)),
         own, other, how, diagnostics);
  }
}

/// A move of the mod, else a built-in one, else a file.
render::Act act_called(const std::string& name, const validation::CheckedMod* mod, const rig::Model& model,
                       const ShowOptions& options, Diagnostics& diagnostics) {
  const std::vector<loader::RegisteredMove> own = mod != nullptr ? mod->moves() : std::vector<loader::RegisteredMove>{};
  for (const loader::RegisteredMove& move : own) {
    if (is_called(move.registration->id, name) && mod->clip_of(move) != nullptr)
      return show_move(*mod, move, model).act;
  }
  const bool is_a_name = file_extension(name).empty() && !name.starts_with(moves::builtin_prefix);
  if (is_a_name && mod != nullptr && !is_one_of(name, motion::library_names)) {
    if (const loader::RegisteredMove* move = find_move(*mod, own, name); mod->clip_of(*move) != nullptr)
      return show_move(*mod, *move, model).act;
  }
  return show_file(is_a_name ? std::string(moves::builtin_prefix) + name : name, {}, model, options, diagnostics).act;
}

ShownMove mixed_move(const std::vector<ShownMove>& shown, const validation::CheckedMod* mod, const rig::Model& model,
                     const ShowOptions& options, const Mixing& mixing, Diagnostics& diagnostics) {
  if (!rig::has_standard_points(model))
    refuse("rig.not-standard"_code, {}, "fades and flinches need the standard skeleton's 67 points");
  const auto fitting = [&](const std::string& name) {
    render::Act act = act_called(name, mod, model, options, diagnostics);
    require_fit(act, model, name);
    return act;
  };
  std::vector<render::Act> acts;
  acts.reserve(shown.size() + mixing.followers.size());
  for (const ShownMove& each : shown) acts.push_back(each.act);
  for (const std::string& name : mixing.followers) acts.push_back(fitting(name));
  std::optional<Flinch> flinch;
  if (!mixing.flinch.empty()) flinch = {fitting(mixing.flinch), mixing.flinch_seconds, mixing.flinch_weight};
  return {mixed_act(acts, mixing.fade_seconds, flinch, diagnostics)};
}

/// Adds the clip files, an opponent, something to perform if there is nothing else, and something to draw.
void complete(render::Show& show, std::vector<ShownMove> shown, const validation::CheckedMod* mod,
              const validation::Fighter* fighter, const ShowOptions& options, Diagnostics& diagnostics) {
  const rig::Model& model = show.model;
  render::add_plain_body(show.model);
  for (const ShownMove& each : shown) require_fit(each.act, model, "");
  for (const std::string& path : options.animations)
    require_fit(shown.emplace_back(show_file(path, {}, model, options, diagnostics)).act, model, path);
  if (options.mixing && !shown.empty()) shown = {mixed_move(shown, mod, model, options, *options.mixing, diagnostics)};
  if (options.pairing)
    pair_all(show, shown, mod, mod != nullptr ? sparring::corner_of(*mod, fighter) : sparring::Corner{}, options,
             *options.pairing, diagnostics);
  for (ShownMove& each : shown) show.acts.push_back(std::move(each.act));
  if (options.clip.empty() && options.animations.empty() && !options.pairing && rig::has_standard_points(model))
    show.acts.push_back(stock_act(model));
  if (show.acts.empty()) show.acts.push_back({"rest pose", rig::Clip({model.rest_pose()})});
  for (const rig::Node& node : model.nodes)
    show.node_classes.push_back(
        static_cast<int>(anatomy::surface_class_of(node.name).value_or(anatomy::SurfaceClass::body)));
}

}  // namespace

render::Show show_of_mod(const validation::CheckedMod& mod, const ShowOptions& options, Diagnostics& diagnostics) {
  const std::vector<loader::RegisteredMove> moves = mod.moves();
  const loader::RegisteredMove* chosen = options.clip.empty() ? nullptr : find_move(mod, moves, options.clip);
  const validation::Fighter* fighter = chosen != nullptr && options.warrior.empty() ? mod.fighter_of(*chosen) : nullptr;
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
  std::vector<ShownMove> shown;
  for (const loader::RegisteredMove& move : moves) {
    const bool is_its_own = mod.fighter_of(move) == nullptr || mod.fighter_of(move) == fighter;
    const bool wanted = chosen != nullptr ? &move == chosen : options.animations.empty() && is_its_own;
    if (wanted && mod.clip_of(move) != nullptr) shown.push_back(show_move(mod, move, show.model));
  }
  // A sheet or movie shows the first, which should not be a reaction.
  std::stable_partition(shown.begin(), shown.end(), [](const ShownMove& each) { return !each.act.control.empty(); });
  complete(show, std::move(shown), &mod, fighter, options, diagnostics);
  return show;
}

render::Show show_of_mod(const std::string& path, const validation::Game& game, const ShowOptions& options,
                         Diagnostics& diagnostics) {
  Diagnostics found;
  const validation::CheckedMod mod = validation::load_mod(modfile::open_tree(path, found), game, found);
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
                    validation::validate_loose_files({rig, options.equipment, skins}, found).model};
  for (const Diagnostic& diagnostic : found.all()) {
    if (diagnostic.severity == Severity::error) diagnostics.add(diagnostic);
  }
  diagnostics.stop_on_errors();
  complete(show, {}, nullptr, nullptr, options, diagnostics);
  return show;
}

}  // namespace charpipe::preview
