#include "charpipe/loader/entrants.hpp"

#include "charpipe/fight/core_moves.hpp"
#include "charpipe/loader/move_definition.hpp"
#include "charpipe/rig/skeleton.hpp"

namespace charpipe::loader {

fight::Moves define_moves(const mod::CheckedMod& mod, const std::vector<mod::Move>& registered) {
  std::map<const rig::Clip*, std::shared_ptr<const rig::Clip>> shared_clips;
  fight::Moves moves;
  for (const mod::Move& move : registered) {
    const rig::Clip* clip = mod.clip_of(move);
    if (clip != nullptr && !shared_clips.contains(clip)) shared_clips[clip] = std::make_shared<rig::Clip>(*clip);
    moves.push_back(std::make_shared<fight::Move>(define_move(move.fields, move.registration->id, shared_clips[clip])));
  }
  return moves;
}

fight::Outfit plain_outfit() {
  // The skeleton lives as long as the program, so nothing owns it.
  return {std::shared_ptr<const rig::Model>(std::shared_ptr<void>(), &rig::standard_skeleton())};
}

fight::Outfit outfit_of(const mod::CheckedMod& mod, const mod::Fighter* fighter) {
  if (fighter == nullptr) return plain_outfit();
  fight::Outfit outfit{std::shared_ptr<const rig::Model>(fighter->rig, &fighter->rig->model), fighter->id};
  const mod::Registration* warrior = mod.contents.find(fighter->id);
  if (warrior == nullptr) return outfit;
  for (const Json& handle : warrior->fields["items"].items()) {
    const std::string& id = mod::handle_id(handle);
    if (contains(id, ":items/armor/")) outfit.equip({"Armor", "", id});
    if (contains(id, ":items/helm/")) outfit.equip({"Helm", "", id});
  }
  const Json& attributes = warrior->fields["attributes"];
  for (const std::string& name : attributes.keys()) outfit.attributes[name] = attributes[name].integer(0);
  outfit.has_perks = warrior->fields["perks"].size() > 0;
  return outfit;
}

fight::Contender make_contender(const fight::Outfit& outfit, fight::Moves moves, Company company) {
  const rig::Model& model = *outfit.model;
  const bool fits_the_games = rig::has_standard_points(model);
  if (fits_the_games && company == Company::with_the_games_moves)
    moves.insert(moves.end(), fight::stand_ins().begin(), fight::stand_ins().end());
  fight::Contender contender(outfit, moves);
  if (contender.idle() == nullptr && fits_the_games) {
    fight::Move idle = **std::ranges::find(fight::stand_ins(), "StanceIdle", &fight::Move::id);
    idle.locks.clear();
    moves.push_back(std::make_shared<fight::Move>(std::move(idle)));
    contender = fight::Contender(outfit, moves);
  }
  if (contender.idle() == nullptr || contender.pelvis() < 0 || contender.pelvis() >= model.body_node_count()) {
    refuse("rig.not-standard"_code, {model.documents[0].file},
           "a fight needs a body with the standard 67 points, or else with NPivot and a move labelled IdleStance");
  }
  return contender;
}

}  // namespace charpipe::loader
