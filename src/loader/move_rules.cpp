// sf2.moves.register, in the short form.
#include "charpipe/modfile/ids.hpp"
#include "table_schema.hpp"

namespace charpipe::loader::rules {
namespace {

constexpr std::string_view players = "Me Enemy Parent Child EnemyChild";
constexpr std::string_view events =
    "animation_end animation_start interval_end interval_start hit strike every_frame birth round_stage_start "
    "mod_expires key_pressed";
constexpr std::string_view timeline_events =
    "birth round_stage round_start key_pressed key_released animation_start interval_start every_frame strike hit "
    "wall_hit interval_end "
    "animation_end mod_expires round_end";
constexpr std::string_view damage_types = "UnarmedDamage WeaponDamage RangedDamage MagicDamage";
constexpr std::string_view bullet_types = "MagicBullet RaidChargeBullet", presses = "Tap Hold Release";

Rule wide_number() { return number(-100000, 100000); }
Rule any_player() { return one_of("Me Enemy Parent Child EnemyChild Both"); }

Rule is_true() {
  return [](const At& at) {
    if (!at.value.boolean()) at.expected("true");
  };
}

void forbid_together(const At& at, std::string_view first, std::string_view second) {
  if (at.value.has(first) && at.value.has(second)) at.fail(fmt::format("{} and {} exclude each other", first, second));
}

void require_order(const At& at, std::string_view low, std::string_view high) {
  if (at.value[low].number(-1e300) > at.value[high].number(1e300))
    at.fail(fmt::format("{} is greater than {}", low, high));
}

/// A table in which one key says what kind it is; `shapes` has the rule for each kind.
Rule tagged(std::string_view what, std::vector<std::pair<std::string_view, Rule>> shapes) {
  return [what, shapes = std::move(shapes)](const At& at) {
    if (!at.is_table()) return at.expected(what);
    Strings kinds;
    const Rule* shape = nullptr;
    int found = 0;
    for (const auto& [keys, rule] : shapes) {
      for (const std::string_view key : words(keys)) kinds.emplace_back(key);
      found += at.count_of(keys);
      if (at.count_of(keys) > 0) shape = &rule;
    }
    if (found == 1) return (*shape)(at);
    at.fail(fmt::format("{} needs exactly one of {}", what, join_some(kinds, 8)),
            at.value.has("type") ? "the game no longer reads the long form; write the kind as the key"
                                 : suggest(at.value.keys().empty() ? "" : at.value.keys()[0], kinds));
  };
}

/// `barred` lists the kinds and keys that this use of a point may not have.
Rule point(std::string_view barred = {}, bool needs_player = false) {
  const Rule owner = text_or(one_of(players), is_true());
  return with(record({{"node", name(128)},
                      {"wall", one_of("Front Back")},
                      {"pivot animation floor com", owner},
                      {"player", one_of(players)},
                      {"x y", wide_number()}}),
              [=](const At& at) {
                if (at.count_of("node wall pivot animation floor com") != 1)
                  at.fail("a point needs exactly one of node, wall, pivot, animation, floor and com");
                if (at.count_of(barred) > 0) at.fail(fmt::format("this point may not use any of: {}", barred));
                int named = at.count_of("player");
                for (const std::string_view kind : words("pivot animation floor com"))
                  named += at.value[kind].is_string() ? 1 : 0;
                if (named > 1 || (needs_player && named == 0))
                  at.fail(named > 1 ? "the player is given twice" : "this point must name its player");
              });
}

void check_condition(const At& at, int depth);

Rule conditions(int fewest, int most, int depth = 0) {
  return list([depth](const At& at) { check_condition(at, depth + 1); }, fewest, most);
}

Rule key_entry() {
  return text_or(one_of(modfile::control_names), [](const At& at) {
    if (at.value.has("key"))
      return at.fail("the game no longer reads the long form", "write \"Kick\", or { \"Kick\", press = \"Hold\" }");
    (at.value.is_array() ? list(one_of(modfile::control_names), 1, 1)
                         : record({{"[1]!", one_of(modfile::control_names)}, {"press", one_of(presses)}}))(at);
  });
}

void check_condition(const At& at, int depth) {
  if (depth > 8) return at.fail("conditions nest deeper than 8");
  if (at.value.is_array()) return conditions(0, 100000, depth)(at);
  if (at.count_of("all any not_all not_any") == 1 && at.value.size() == 1)
    return conditions(1, 100000, depth)(at[at.value.keys()[0]]);
  static const Rule rule = [] {
    const auto kind = [](std::string_view keys, Rule value, std::vector<Fields> others = {}) {
      others.push_back({keys, std::move(value)});
      return std::pair(keys, record(std::move(others)));
    };
    const Fields player{"player", any_player()}, fighter{"player", one_of("Me Enemy Both")};
    return tagged(
        "a condition",
        {kind("key not_key", one_of(modfile::control_names), {{"press", one_of(presses)}}),
         kind("keys not_keys", list(key_entry(), 1, 14)), kind("character not_character", handle("warrior")),
         kind("controllable", is_true()), kind("interval animation not_interval not_animation", name(), {player}),
         kind("stage not_stage", one_of("StartStance Fight EndStance TryOn"), {fighter}),
         kind("round_result not_round_result", one_of("Victory Defeat"), {fighter}),
         kind("screen not_screen",
              one_of("ShopArmor ShopWeapon ShopHelm ShopMissile ShopMagic ShopRuby ShopFree ShopRaidItemPack Profile "
                     "Fight"),
              {fighter}),
         kind("mod not_mod", name(128), {fighter}), kind("item not_item", text(), {{"subtype name", text()}, player}),
         kind("perk not_perk", handle("perk"), {player}), kind("actor not_actor", symbol(), {player}),
         kind("bullets not_bullets", one_of(bullet_types), {{"min max", integer(0)}, player}),
         kind("distance not_distance", one_of("X Y Full"), {{"from! to!", point()}, {"min max", number(-1e6, 1e6)}}),
         kind("direction not_direction", one_of("Me Enemy"), {{"from! to!", point("", true)}}),
         kind("player_number not_player_number", integer(1, 2), {player})});
  }();
  rule(at);
  require_order(at, "min", "max");
}

Rule attack() {
  const Rule options = with(record({{"no_effect no_critical ignores_block ignores_all_invulnerable", boolean()},
                                    {"body_part", one_of("Body Head")},
                                    {"defense_types", distinct_list(one_of("BodyDefense HeadDefense"), 0, 2)},
                                    {"ignores_invulnerable", distinct_list(symbol(), 0, 32)}}),
                            [](const At& at) {
                              if (at.value["ignores_all_invulnerable"].boolean())
                                forbid_together(at, "ignores_all_invulnerable", "ignores_invulnerable");
                            });
  const Rule terms = with(record({{damage_types, number(-1000, 1000)}}), [](const At& at) {
    if (at.value.size() == 0) at.expected("1 to 4 damage types");
  });
  return with(record({{"edges", list(name(128), 0, 64)},
                      {"direct", boolean()},
                      {"damage", number(0, 16)},
                      {"damage_type", one_of(damage_types)},
                      {"damage_terms", terms},
                      {"hit", one_of(modfile::hit_names)},
                      {"hit_move", handle("move")},
                      {"id", integer(0, 999)},
                      {"impulse", record({{"x y z", wide_number()}})},
                      {"options", options}}),
              [](const At& at) {
                const bool direct = at.value["direct"].boolean();
                if (direct == (at.value["edges"].size() > 0))
                  at.fail(direct ? "a direct attack has no edges" : "an attack needs edges, unless it is direct");
                forbid_together(at, "damage_type", "damage_terms");
                forbid_together(at, "hit", "hit_move");
              });
}

Rule interval() {
  return with(record({{"type name", text()}, {"from to", integer(0, 100000)}, {"attack", attack()}}), [](const At& at) {
    if (at.value["type"].text().empty() && at.value["name"].text().empty())
      at.fail("an interval needs a type or a name");
    if (at.value.has("attack") && at.value["type"].text() != "Attack") at.fail("attack needs type = \"Attack\"");
    require_order(at, "from", "to");
  });
}

Rule action() {
  const Rule attach = record({{"player!", one_of(players)},
                              {"root_point! attach_point!", name(128)},
                              {"offset_x offset_y start_rotation", number(-10000, 10000)}});
  const Rule effect = with(record({{"name! core_sequence!", symbol()},
                                   {"scale time_scale", positive(100)},
                                   {"looped on_background follow", boolean()},
                                   {"position", point()},
                                   {"attach", attach}}),
                           [](const At& at) { forbid_together(at, "position", "attach"); });
  const Rule amount = [](const At& at) {
    at.value.number(1) == 0 ? at.expected("a number other than 0") : integer(-100000, 100000)(at);
  };
  return tagged(
      "an action",
      {{"sound", record({{"sound", text_or(symbol(), list(symbol(), 1, 32))}})},
       {"play_sound", record({{"play_sound", symbol()}, {"voice", one_of("Male MaleLow Female")}})},
       {"stop_sound stop_effect stop_follow_effect", record({{"stop_sound stop_effect stop_follow_effect", symbol()}})},
       {"effect", record({{"effect", effect}})},
       {"shake", record({{"shake", record({{"pause_time effect_time", integer(0, 10000)},
                                           {"amplitude_x amplitude_y frequency_x frequency_y", number(0, 1000)}})}})},
       {"play_animation", record({{"play_animation", text_or(name(), handle("move"))},
                                  {"player", one_of(players)},
                                  {"child_name", text()}})},
       {"add_bullets", record({{"add_bullets", one_of(bullet_types)}, {"amount!", amount}})},
       {"delete_actor", record({{"delete_actor", one_of(players)}})},
       {"projectile create_player", unchecked()},
       {"try_on_end", record({{"try_on_end", is_true()}})}});
}

void check_timeline(const At& at) {
  static const Rule one_action = action();
  if (!at.is_table()) return at.expected("a table of samples and events");
  int actions = 0;
  for (int i = 0; i < at.value.size(); ++i) {
    const std::string key = at.value.is_array() ? "[1]" : at.value.keys()[i];
    const At entry = at.value.is_array() ? at.element(i) : at[key];
    const int sample = key.starts_with('[') ? parse_integer(key.substr(1, key.size() - 2)).value_or(-1) : -1;
    if ((sample < 0 || sample > 100000) && !is_one_of(key, timeline_events))
      entry.fail("a timeline key is a sample from 0 to 100000, or one of: " + std::string(timeline_events));
    (entry.value.is_array() ? list(one_action) : one_action)(entry);
    actions += entry.value.is_array() ? entry.value.size() : 1;
  }
  if (actions > 64) at.fail(fmt::format("the timeline has {} actions, over the limit of 64", actions));
}

void check_direction(const At& at) {
  if (at.value.is_string()) return one_of("face_enemy")(at);
  (at.value.has("impulse") ? record({{"impulse", record({{"reverse", boolean()}})}})
                           : record({{"from! to!", point("animation", true)}}))(at);
}

}  // namespace

Rule move_rule(bool is_template) {
  const Rule event =
      text_or(one_of(events),
              tagged("an event", {{events, record({{events, text_or(text(), is_true())}, {"player", any_player()}})}}));
  std::vector<Fields> fields{{"id! type mirror_node tactic_equivalent tactic_weapon", text()},
                             {"priority", integer()},
                             {"mid_frames first_frame end_frame", integer(0)},
                             {"templates", list(handle("move template"))},
                             {"core_templates", list(name())},
                             {"events", text_or(one_of("controlled"), list(event))},
                             {"conditions", conditions(0, 100000)},
                             {"locks", conditions(0, 64)},
                             {"intervals", list(interval())},
                             {"align", record({{"axes!", distinct_list(one_of("X Y Z"), 1, 3)},
                                               {"pivot!", point("floor com x y")},
                                               {"position!", point("floor com")},
                                               {"shift_model_node", text()}})},
                             {"direction", check_direction},
                             {"looped ends_stage", boolean()}};
  if (is_template) return record(std::move(fields));
  const Rule transition = with(record({{"conditions!", conditions(1, 64)},
                                       {"frame_shift", integer(-100000, 100000)},
                                       {"first_frame", integer(0, 100000)}}),
                               [](const At& at) {
                                 if (at.count_of("frame_shift first_frame") != 1)
                                   at.fail("a transition needs exactly one of frame_shift and first_frame");
                               });
  fields.insert(fields.end(),
                {{"animation!", text_or(text(), handle("binary"))},
                 {"timeline", check_timeline},
                 {"transitions", list(transition, 0, 32)},
                 {"profile", record({{"rank!", integer(0, 100000)},
                                     {"core_icon!", symbol()},
                                     {"display_name", handle("localization")},
                                     {"keys_description", text()}})},
                 {"style_factor", number(0, 100)},
                 {"tactic_distance", with(record({{"distance!", one_of("X Y Full")},
                                                  {"from! to!", point("animation", true)},
                                                  {"min max", number(-1e6, 1e6)}}),
                                          [](const At& at) { require_order(at, "min", "max"); })},
                 {"tactic_conditions", conditions(1, 32)},
                 {"no_wall_repulsion no_interpolation_frames no_magic_recharge", boolean()},
                 {"velocity", record({{"x y z ax ay az", wide_number()}, {"save_velocity", boolean()}})}});
  return with(record(std::move(fields)),
              [](const At& at) { forbid_together(at, "tactic_distance", "tactic_conditions"); });
}

}  // namespace charpipe::loader::rules
