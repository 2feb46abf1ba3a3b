// From a prop to a weapon, a helm or an armour of the game's. docs/gear.md explains each step.
#pragma once

#include "charpipe/base/json.hpp"
#include "charpipe/rig/weapons.hpp"
#include "charpipe/source/load.hpp"

namespace charpipe::gear {

enum class Kind { weapon, helm, armor };
inline constexpr std::string_view kind_names = "weapon helm armor";
/// Sources that need no file.
inline constexpr std::string_view built_in_props = "builtin:sword builtin:staff";

/// What is left empty is found from the prop.
struct GearOptions {
  Kind kind = Kind::weapon;
  std::string source;
  Strings parts;  ///< Patterns for the meshes or materials that make the prop; all of them if there are none.
  std::string family;
  std::optional<rig::Hold> hold;
  std::optional<double> grip;  ///< Where the leading hand is, as a share of the length from the butt.
  double size = 1;
  bool flip = false;  ///< A weapon end for end, and anything else back to front.
};

struct Gear {
  std::string model_xml;
  std::string worn_xml;  ///< A helm or armour as a further skin, cut to the fighter who was given.
  std::string icon_png, preview_png;
  std::optional<rig::Weapon> weapon;
  Json report;
  Strings inputs;
};

/// `id` goes into the names of its nodes. `wearer` is a body with a skin, or null.
Gear make_gear(const std::string& id, const GearOptions& options, const rig::Model* wearer, source::LoadOptions load,
               Diagnostics& diagnostics);

Json to_json(const rig::Weapon& weapon);
/// Empty for anything that to_json did not write.
std::optional<rig::Weapon> parse_weapon(const Json& json);

}  // namespace charpipe::gear
