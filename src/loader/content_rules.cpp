// Every register function but those for moves. Except for tactics, the lists of fields may be behind the game's,
// so an unknown field only warns.
#include <stdexcept>

#include "table_schema.hpp"

namespace charpipe::loader::rules {
namespace {

constexpr std::string_view battle_types =
    "dummy tutorial challenge bosses tournament story survival friendly auto ai hidden fake pvp final final_titan raid";
constexpr std::string_view quest_events =
    "session activate fight_enter fight_end raid_fight_enter raid_fight_end raid_enter raid_end reset_mode "
    "raid_map_enter raid_floor_changed "
    "show_raid_loot level_up got_item set_item_acquired purchase delivery timer_end enchantment activate_perk "
    "deactivate_perk dialog map_button "
    "scene_loaded shop_enter";

Rule open_record(std::vector<Fields> fields) { return record(std::move(fields), Extra::warned); }
Rule text_or_handle(std::string_view kind) { return text_or(text(), handle(kind)); }

Rule item(std::string_view stats) {
  return open_record({{"id!", text()},
                      {"display_name!", handle("localization")},
                      {"icon!", handle("sprite")},
                      {"model!", handle("model")},
                      {"initial_stats", open_record({{stats, integer(0, 1000000)}})}});
}

Rule warrior() {
  const Rule numbers = [](const At& at) {
    if (!at.is_table() || (at.value.is_array() && at.value.size() > 0))
      return at.expected("a table of names and numbers");
    for (const std::string& key : at.value.keys()) number()(at[key]);
  };
  return open_record({{"id! first_name last_name voice skeleton group", text()},
                      {"template", handle("warrior template")},
                      {"avatar", text_or_handle("sprite")},
                      {"level health_bars", integer(0, 10000)},
                      {"tactic", text_or_handle("tactic")},
                      {"items", distinct_list(handle("item"))},
                      {"body_model", handle("model")},
                      {"skin_models", list(handle("model"), 0, 16)},
                      {"perks", list(unchecked(), 0, 64)},
                      {"attributes", numbers},
                      {"random", integer()},
                      {"attribute_alignments", list(open_record({{"factor! shift! priority", number()},
                                                                 {"mode", one_of("all normal eclipse")}}))}});
}

Rule tactic() {
  const Rule value =
      record({{"base counter_factor damage_factor health_factor enemy_health_factor animation_frames_factor "
               "child_frames_factor "
               "magic_bullet_factor missile_bullet_factor hit_factor distance_factor shift limit anti_limit",
               number()},
              {"factor_type", one_of("linear exponential")}});
  const Rule row = with(record({{"move", handle("move")}, {"animation", text()}, {"value", value}}), [](const At& at) {
    if (at.count_of("move animation") > 1) at.fail("move and animation exclude each other");
  });
  return with(
      record(
          {{"id! template", text()},
           {"type", one_of("tabular random")},
           {"memory", record({{"strikes", integer()}, {"round_factor", number()}})},
           {"counter_attack dodge block safe_attack table_attack cautious_movement dodge_missiles dodge_magic", value},
           {"animation_weights quick_attacks evades expected_wait", list(row)},
           {"on_decide", handle("function")}}),
      [](const At& at) {
        if (at.value.has("on_decide") && at.value["type"].text() == "random")
          at.fail("only a tabular tactic can have on_decide");
      });
}

Rule location() {
  const Rule image = open_record({{"sprite!", handle("sprite")},
                                  {"x y", number()},
                                  {"width height", positive()},
                                  {"opaque flip_x flip_y mask", boolean()},
                                  {"motion_x motion_y rotation opacity", unchecked()}});
  const Rule layer =
      with(open_record({{"type", integer()},
                        {"factor", number()},
                        {"scaling", boolean()},
                        {"images", list(image)},
                        {"fighters", open_record({{"player_x! player_y! enemy_x! enemy_y!", number()}})}}),
           [](const At& at) {
             if (at.count_of("images fighters") == 0) at.fail("a layer needs images or fighters");
           });
  return open_record({{"id! color", text()},
                      {"layers!", list(layer, 1)},
                      {"width height min_width", positive()},
                      {"wall floor position_y friction_force", number()},
                      {"grid_size", number(0)},
                      {"dojo", boolean()},
                      {"music", handle("audio")},
                      {"music_choices", list(unchecked(), 0, 16)}});
}

void check_battle_type(const At& at) {
  const Json folded = at.value.is_string() ? Json(lower(at.value.text())) : at.value;
  one_of(battle_types)({folded, at.path, at.call, at.diagnostics});
}

void check_quest_action(const At& at) {
  if (!at.is_table() || !at.value.has("type")) return at.expected("an action with a type");
  if (at.value["type"].text() != "show_battle") return at.not_checked("this quest action");
  open_record({{"type", text()}, {"battle!", handle("battle")}, {"locked", boolean()}})(at);
}

}  // namespace

Rule content_rule(std::string_view function) {
  if (function == "items.register_armor") return item("body_defense head_defense unarmed_damage");
  if (function == "items.register_helm") return item("head_defense");
  if (function == "items.register_weapon")
    return open_record({{"id! subtype tactic_subtype", text()},
                        {"display_name!", handle("localization")},
                        {"icon!", handle("sprite")},
                        {"model!", handle("model")},
                        {"initial_stats", open_record({{"weapon_damage", integer(0, 1000000)}})}});
  if (function == "warriors.register") return warrior();
  if (function == "tactics.register") return tactic();
  if (function == "locations.register") return location();
  if (function == "localization.register") return open_record({{"id! language! value!", text()}});
  if (function == "zones.register") return open_record({{"id! file", text()}, {"start underworld", boolean()}});
  if (function == "battles.register") {
    return open_record(
        {{"id! alias title description icon icon_atlas eclipse_toggle_name location reward_image", text()},
         {"zone!", handle("zone")},
         {"type!", check_battle_type},
         {"x y", integer()},
         {"music", text_or_handle("audio")},
         {"preview", text_or_handle("sprite")},
         {"show_resistance", boolean()},
         {"power_mode icons", unchecked()}});
  }
  if (function == "rewards.register") {
    return open_record({{"id!", text()},
                        {"items choices currencies", list(unchecked())},
                        {"gems experience", integer(0, 1000000)},
                        {"prize_base", number(0, 1000000)}});
  }
  if (function == "fights.register") {
    return open_record({{"id! location description reward_image", text()},
                        {"battle!", handle("battle")},
                        {"warriors", list(handle("warrior"))},
                        {"rules", list(handle("rule"))},
                        {"rewards", list(handle("reward"))},
                        {"player_character", handle("warrior")},
                        {"rounds", integer(1, 100)},
                        {"round_time", integer(1, 86400)},
                        {"replays replay_interval power health_recovery", number(0)},
                        {"music", text_or_handle("audio")},
                        {"evaluated_rating", number()},
                        {"locked", boolean()}});
  }
  if (function == "modes.register") {
    return open_record({{"id!", text()},
                        {"fights!", list(handle("fight"), 1)},
                        {"repeatable reset_on_loss", boolean()},
                        {"minimum_level starts_at ends_at entry_count", integer()},
                        {"entry_item", unchecked()},
                        {"on_prepare on_result", handle("function")}});
  }
  if (function == "quests.register") {
    return open_record({{"id!", text()},
                        {"events!", list(one_of(quest_events), 1)},
                        {"actions!", list(check_quest_action, 1)},
                        {"place", one_of("map fight dojo")},
                        {"priority", integer()},
                        {"unresumable allow_doubles", boolean()},
                        {"groups marks conditions", unchecked()}});
  }
  throw std::logic_error("no rule for sf2." + std::string(function));
}

}  // namespace charpipe::loader::rules
