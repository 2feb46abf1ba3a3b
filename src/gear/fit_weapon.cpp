#include "charpipe/anatomy/names.hpp"
#include "charpipe/base/files.hpp"
#include "charpipe/rig/skeleton.hpp"
#include "fitting.hpp"
#include "weapon_shape.hpp"

namespace charpipe::gear {
namespace {

using Form = WeaponShape::Form;
using rig::Hold;

/// The fist closes here, and a guard sits just beyond it.
constexpr double fist_v = 3, guard_u = 10;

struct FormInfo {
  std::string_view description;
  std::array<std::string_view, 3> families;  ///< By hold.
  /// A prop that is fewer times as long as its handle is wide is a short weapon, which the game carries in pairs.
  double least_slenderness;
};

/// In the order of Form.
constexpr FormInfo forms[] = {{"a blade on a handle", {"OneHandedSword", "Katana", "Daggers"}, 0},
                              {"a flat head on a shaft", {"OneHandedSword", "TwoHanded", "Axes"}, 11},
                              {"a heavy head on a shaft", {"OneHandedSword", "TwoHandedBlunt", "BattleHammers"}, 11},
                              {"a long blade across a shaft", {"OneHandedSword", "Scythe", "Axes"}, 0},
                              {"a point on a shaft", {"OneHandedSword", "Spear", "Knives"}, 0},
                              {"a pole", {"OneHandedSword", "Staff", "Batons"}, 14}};

std::string name_of(const GearOptions& options) {
  return options.parts.empty() ? source::model_name(options.source) : options.parts[0];
}

bool is_named_as_no_melee_weapon(const std::string& name) {
  return std::ranges::any_of(anatomy::name_words(name), [](const std::string& word) {
    return is_one_of(word, "bow longbow crossbow gun pistol rifle shotgun shield buckler quiver arrow");
  });
}

/// Shape cannot tell a dagger from a stubby sword, since files do not keep to real sizes. A name can.
std::string_view family_by_name(const std::string& name, Form form) {
  const auto says = [&](std::string_view list) {
    return std::ranges::any_of(words(list), [&](std::string_view word) { return contains(name, word); });
  };
  if (form == Form::blade) {
    if (says("dagger knife kunai tanto dirk")) return "Daggers";
    if (says("claymore great zweih nodachi 2h two")) return "TwoHanded";
    if (says("sword katana blade")) return "Katana";
  }
  if (form != Form::blade && says("club maul cudgel")) return "TwoHandedBlunt";
  if (says("glaive halberd naginata")) return "Glaive";
  if (says("spear trident lance pike")) return "Spear";
  return says("staff") && form != Form::blade ? "Staff" : "";
}

FittedWeapon choose_family(const WeaponShape& shape, const GearOptions& options) {
  // A handle that is over this share of the whole is a dagger's.
  constexpr double dagger_handle = 0.33;
  if (!options.family.empty()) {
    const rig::Weapon* family = rig::find_weapon_family(options.family);
    if (family == nullptr) {
      refuse("move.weapon"_code, {}, fmt::format("there is no weapon family '{}'", options.family),
             suggest(options.family, rig::weapon_family_names(), "they are " + join(rig::weapon_family_names())));
    }
    if (options.hold && (*options.hold == Hold::paired) != (family->hold == Hold::paired)) {
      refuse("move.weapon"_code, {},
             fmt::format("the game's moves for {} are for {}", options.family,
                         family->hold == Hold::paired ? "a pair" : "a single weapon"),
             "give only one of --family and --hold");
    }
    return {*family, "as asked"};
  }
  const FormInfo& form = forms[static_cast<int>(shape.form)];
  const std::string name = lower(name_of(options));
  const rig::Weapon* named = rig::find_weapon_family(family_by_name(name, shape.form));
  if (named != nullptr && options.hold.value_or(named->hold) == named->hold)
    return {*named, fmt::format("{}, and by its name", form.description)};
  const bool is_short = shape.guard_x > dagger_handle || shape.shaft_width * form.least_slenderness > 1;
  const Hold hold = options.hold.value_or(is_short ? Hold::paired : Hold::two);
  const bool are_swords =
      shape.form == Form::blade && hold == Hold::paired && !is_short && (named == nullptr || named->hold != hold);
  return {*rig::find_weapon_family(are_swords ? "Swords" : form.families[static_cast<int>(hold)]),
          std::string(form.description)};
}

/// Lays the family's edges along the prop, which is in the weapon frame.
void follow_outline(rig::Weapon& weapon, const Prop& prop) {
  // An end that is farther than this from the shaft belongs to a head.
  constexpr double off_the_shaft = 18, thinnest = 2, thickest = 25;
  constexpr int slices = 30;
  const Box box = prop.bounds();
  const Profile profile = profile_of(prop.surface_points(6000), box.low.x, box.high.x, slices);
  const auto slice_at = [&](double u) {
    return profile[static_cast<int>(std::clamp((u - box.low.x) / box.size().x * slices, 0.0, slices - 1.0))];
  };
  double lowest_u = 0, highest_u = 0, highest_v = 0;
  for (const rig::WeaponEdge& edge : weapon.edges) {
    lowest_u = std::min({lowest_u, edge.from_uvw.x, edge.to_uvw.x, weapon.butt_u});
    highest_u = std::max({highest_u, edge.from_uvw.x + edge.radius, edge.to_uvw.x + edge.radius});
    highest_v = std::max({highest_v, edge.from_uvw.y, edge.to_uvw.y});
  }
  const bool has_a_head = highest_v > off_the_shaft;
  for (rig::WeaponEdge& edge : weapon.edges) {
    for (Vec3* end : {&edge.from_uvw, &edge.to_uvw}) {
      end->x = end->x > guard_u ? std::lerp(guard_u, box.high.x, (end->x - guard_u) / (highest_u - guard_u))
                                : std::lerp(guard_u, box.low.x, (guard_u - end->x) / (guard_u - lowest_u));
      end->y = end->y > off_the_shaft                   ? end->y * box.high.y / highest_v
               : has_a_head || slice_at(end->x).empty() ? fist_v
                                                        : slice_at(end->x).center().y;
      *end = {rounded(end->x, 1), rounded(end->y, 1)};
    }
    const Box middle = slice_at((edge.from_uvw.x + edge.to_uvw.x) / 2);
    edge.radius =
        rounded(has_a_head ? std::max(edge.radius, thinnest) : std::clamp(middle.size().y / 2, thinnest, thickest), 1);
  }
  weapon.butt_u = rounded(box.low.x, 1);
  weapon.tip_u = rounded(box.high.x, 1);
}

}  // namespace

FittedWeapon fit_weapon(Prop& prop, const GearOptions& options, Diagnostics& diagnostics) {
  // The second hand needs this much of the handle beyond it, and this much room beside the first.
  constexpr double pommel = 4, fist_width = 11;
  const WeaponShape shape = weapon_shape(prop, options.flip);
  if (!shape.doubt.empty()) diagnostics.warning("gear.doubtful"_code, {options.source}, shape.doubt);
  if (options.family.empty() && is_named_as_no_melee_weapon(name_of(options)))
    diagnostics.warning("gear.doubtful"_code, {options.source},
                        "by its name it is not for striking, but it will be swung",
                        "charpipe makes only weapons that strike; `--family` says which kind to swing it as");
  FittedWeapon fitted = choose_family(shape, options);
  rig::Weapon& weapon = fitted.weapon;
  weapon.hold = options.hold.value_or(weapon.hold);
  // The tip goes where the stock weapon's is, since the game's moves are spaced for that reach.
  const bool by_its_guard = shape.form == Form::blade && !options.grip;
  const double hand_x =
      options.grip.value_or(by_its_guard ? shape.guard_x : -weapon.butt_u / (weapon.tip_u - weapon.butt_u));
  const double hand_u = by_its_guard ? guard_u : 0;
  const double units =
      options.size * (options.grip ? weapon.tip_u - weapon.butt_u : (weapon.tip_u - hand_u) / (1 - hand_x));
  prop.move(Affine{Mat3{} * units, {hand_u - hand_x * units, fist_v}} * shape.to_shaft);
  follow_outline(weapon, prop);
  if (weapon.hold == Hold::two) {
    constexpr double usual_second_hand = -20;
    weapon.second_hand_u = std::max(std::min(weapon.second_hand_u, usual_second_hand), weapon.butt_u + pommel);
    if (weapon.second_hand_u > -fist_width) weapon.hold = Hold::one;
  }
  return fitted;
}

void add_faces(rig::Model& model, const std::string& id, const fit::SkinMesh& mesh, int first_node) {
  std::vector<rig::Triangle>& triangles = model.documents.back().triangles;
  for (const auto& [a, b, c] : mesh.faces)
    triangles.push_back({node_name(id, "T", size_of(triangles)), {first_node + a, first_node + b, first_node + c}});
}

rig::Model weapon_model(const std::string& id, const fit::SkinMesh& mesh, const rig::Weapon& weapon) {
  rig::Model model = rig::standard_skeleton();
  model.begin_document(id);
  for (const int side : rig::sides) {
    if (side == rig::right && weapon.hold != Hold::paired) break;
    const int first = size_of(model.nodes);
    for (int i = 0; i < mesh.vertex_count(); ++i)
      model.add_node(rig::weapon_node(model, side, node_name(id, side == rig::left ? "L" : "R", i), mesh.positions[i]));
    add_faces(model, id, mesh, first);
  }
  rig::add_weapon_edges(model, weapon);
  return model;
}

}  // namespace charpipe::gear
