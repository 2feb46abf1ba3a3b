// Which weapon a move is made for.
#include "move_parts.hpp"

namespace charpipe::moves {

std::optional<rig::Weapon> weapon_of(const MoveSettings& settings, const Sources& sources) {
  if (!settings.weapon) return std::nullopt;
  const std::string& name = *settings.weapon;
  if (sources.weapon && (name == "own" || name == sources.weapon->subtype)) return sources.weapon;
  if (const rig::Weapon* family = rig::find_weapon_family(name)) return *family;
  if (name == "own") {
    refuse("move.weapon"_code, {}, "this move is for the fighter's own weapon, and there is none",
           "give them one with charpipe import PROP --weapon --into MOD, or name a family, as in --weapon Katana");
  }
  refuse("move.weapon"_code, {}, fmt::format("there is no weapon family '{}'", name),
         suggest(name, rig::weapon_family_names(), "they are " + join(rig::weapon_family_names())));
}

rig::Model armed_body(rig::Model body, const std::optional<rig::Weapon>& weapon) {
  if (!weapon) return body;
  body.begin_document("the weapon");
  rig::add_weapon_edges(body, *weapon);
  return body;
}

}  // namespace charpipe::moves
