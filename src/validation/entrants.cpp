#include "charpipe/validation/entrants.hpp"

#include "charpipe/loader/move_definition.hpp"

namespace charpipe::validation {

fight::Moves define_moves(const CheckedMod& mod, const std::vector<loader::RegisteredMove>& registered) {
  std::map<const rig::Clip*, std::shared_ptr<const rig::Clip>> shared_clips;
  fight::Moves moves;
  for (const loader::RegisteredMove& move : registered) {
    const rig::Clip* clip = mod.clip_of(move);
    if (clip != nullptr && !shared_clips.contains(clip)) shared_clips[clip] = std::make_shared<rig::Clip>(*clip);
    moves.push_back(
        std::make_shared<fight::Move>(loader::define_move(move.fields, move.registration->id, shared_clips[clip])));
  }
  return moves;
}

std::string subtype_of(const loader::Registration& weapon) {
  return weapon.fields.has("subtype") ? weapon.fields["subtype"].text() : "Katana";
}

fight::Outfit outfit_of(const CheckedMod& mod, const Fighter* fighter) {
  if (fighter == nullptr) return fight::plain_outfit();
  fight::Outfit outfit{std::shared_ptr<const rig::Model>(fighter->rig, &fighter->rig->model), fighter->id};
  const loader::Registration* warrior = mod.contents.find(fighter->id);
  if (warrior == nullptr) return outfit;
  outfit.health_bars = std::max(1, warrior->fields["health_bars"].integer(1));
  const Json items = warrior->kind == "item" ? Json::array({fighter->id}) : warrior->fields["items"];
  for (const Json& handle : items.items()) {
    const std::string& id = loader::handle_id(handle);
    if (const loader::Registration* item = mod.contents.find(id); item != nullptr && contains(id, ":items/weapon/"))
      outfit.equip({"Weapon", subtype_of(*item), id});
    if (contains(id, ":items/armor/")) outfit.equip({"Armor", "", id});
    if (contains(id, ":items/helm/")) outfit.equip({"Helm", "", id});
  }
  const Json& attributes = warrior->fields["attributes"];
  for (const std::string& name : attributes.keys()) outfit.attributes[name] = attributes[name].integer(0);
  outfit.has_perks = warrior->fields["perks"].size() > 0;
  return outfit;
}

}  // namespace charpipe::validation
