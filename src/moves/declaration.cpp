#include "charpipe/moves/declaration.hpp"

#include "charpipe/fight/core_moves.hpp"
#include "charpipe/loader/move_definition.hpp"
#include "charpipe/moves/controls.hpp"
#include "timeline_actions.hpp"

namespace charpipe::moves {
namespace {

using fight::Control;
using fight::Input;

Json one(std::string_view key, Json value) { return Json::object({{key, std::move(value)}}); }
Json list(std::vector<Json> items) { return Json::array(std::move(items)); }
Json any_of(std::vector<Json> parts) { return one("any", list(std::move(parts))); }
Json all_of(std::vector<Json> parts) { return one("all", list(std::move(parts))); }
Json handle(std::string_view kind, const std::string& id) { return Json::object({{"$kind", kind}, {"$id", id}}); }
std::string run_time_name(const std::string& id) { return ":moves/" + id; }
std::string window_name(const std::string& follower) { return "Chain_" + follower; }
Json pelvis_of(const char* player) { return Json::object({{"node", "NPivot"}, {"player", player}}); }

Json pelvis_distance() {
  return Json::object({{"distance", "X"}, {"from", pelvis_of("Me")}, {"to", pelvis_of("Enemy")}});
}

bool is_walk(const Input& input) {
  return input.taps.size() == 1 && (input.taps[0] == Control::forward || input.taps[0] == Control::back);
}

/// The direction that the game files a move under, which is how its combinations know what they may cut into.
std::string way_of(const Input& input) {
  return !input.holds.empty()          ? label_of(input.holds[0])
         : is_direction(input.taps[0]) ? label_of(input.taps[0])
                                       : "Central";
}

bool is_of_a_stage(Role role) { return role == Role::entrance || role == Role::victory || role == Role::defeat; }
bool answers_a_blow(Role role) { return role == Role::reaction || role == Role::block; }

Strings labels_of(const MoveScript& script, const Input& input) {
  const Role role = role_of(script);
  if (role == Role::idle) return {"IdleStance", "Stance"};
  if (answers_a_blow(role)) return {role == Role::block ? "Block" : "Recoil", "Hit", "NotTitan"};
  if (role == Role::entrance && !script.has_own_idle) return {"StartStance", "StanceRight", "StageStance", "Stance"};
  if (role == Role::entrance) return {"StartStance", "StageStance", "Stance"};
  if (is_of_a_stage(role)) return {role == Role::victory ? "Win" : "Loss", "EndStance", "StageStance", "Stance"};
  // No combination may cut into a chain or a throw, so they are not filed under their keys.
  Strings labels;
  if (role == Role::throwing) labels.emplace_back("Throw");
  if (role == Role::on_keys || role == Role::while_held)
    labels = {fmt::format("{}key", std::min(3, size_of(script.controls))), way_of(input)};
  if (role == Role::while_held && is_walk(input)) labels.insert(labels.end(), {"Step", labels[1] + "Step"});
  if (script.hurts() && script.strikes_with_weapon) labels.emplace_back("Weapon");
  if (script.hurts() && !script.strikes_with_weapon)
    labels.insert(labels.end(), {"Unarmed", script.is_kick ? "Kick" : "Punch"});
  labels.insert(labels.end(), {"Controlled", "NotTitan"});
  return labels;
}

Json keys_condition(const Input& input) {
  if (input.taps.size() + input.holds.size() == 1) {
    return input.holds.empty() ? one("key", to_string(input.taps[0]))
                               : Json::object({{"key", to_string(input.holds[0])}, {"press", "Hold"}});
  }
  Json keys;
  for (const Control control : input.taps) keys.push(to_string(control));
  for (const Control control : input.holds) keys.push(Json::object({{"[1]", to_string(control)}, {"press", "Hold"}}));
  return one("keys", keys);
}

Json input_condition(const MoveScript& script, const Input& input) {
  Input other = input;
  if (script.loops && input.taps.size() == 1) {
    other.holds.push_back(std::exchange(other.taps, {})[0]);
  } else if (input.taps.size() == 2 && input.taps[0] != input.taps[1]) {
    // The game ignores their order. Listing both says that this is meant.
    std::swap(other.taps[0], other.taps[1]);
  } else {
    return keys_condition(input);
  }
  return any_of({keys_condition(input), keys_condition(other)});
}

/// The first keys of a combination have already started another move, whose opening `controllable` would refuse.
void add_readiness(const Input& input, Json& conditions) {
  if (input.taps.size() + input.holds.size() == 1) return void(conditions.push(one("controllable", true)));
  std::vector<Json> openings{one("not_interval", "SemiUninterrupt"),
                             all_of({one("animation", "1key"), one("animation", way_of(input))})};
  std::vector<Json> not_busy{one("not_interval", "Uninterrupt")};
  if (input.taps.size() > 1 && !input.holds.empty())
    openings.push_back(all_of({one("animation", "2key"), one("animation", way_of(input))}));
  for (const Control tap : input.taps.size() > 1 ? input.taps : fight::Controls{}) {
    if (is_direction(tap) && label_of(tap) != way_of(input))
      openings.push_back(all_of({one("animation", "1key"), one("animation", label_of(tap))}));
    // Some of the game's attacks have no opening, and can only be followed by name.
    const fight::CoreMove* first = fight::core_move_on({{tap}, input.holds});
    if (first != nullptr && first->opening_ticks == 0 && first->frames.free_at > 0 &&
        not_busy.back()["animation"].text() != first->name)
      not_busy.push_back(one("animation", first->name));
  }
  conditions.push(any_of(openings));
  conditions.push(not_busy.size() == 1 ? not_busy[0] : any_of(not_busy));
  conditions.push(one("stage", "Fight"));
  conditions.push(one("not_animation", "Physical"));
}

/// No condition can ask which look Shadow wears, so an item stands for it.
Json owner_condition(const MoveScript& script) {
  std::vector<Json> owners;
  if (script.is_a_warriors) owners.push_back(one("character", handle("warrior", "")));
  for (const auto& [type, id] : script.owner_items)
    owners.push_back(Json::object({{"item", type}, {"name", fmt::format(":items/{}/{}", lower(type), id)}}));
  return owners.size() == 1 ? owners[0] : any_of(owners);
}

/// For a move that no key starts.
Json keyless_conditions(const MoveScript& script) {
  const Role role = role_of(script);
  // A reaction to one of our attacks plays on the opponent, whoever that is.
  if (role == Role::reaction && script.hears.empty())
    return list({one("not_animation", "Physical"), one("not_mod", "MOD_TITAN")});
  Json conditions = list({owner_condition(script)});
  if (role == Role::entrance) return conditions;
  if (role == Role::block) conditions.push(one("interval", "Block"));
  if (is_of_a_stage(role)) {
    conditions.push(one("stage", "EndStance"));
    conditions.push(one("round_result", role == Role::victory ? "Victory" : "Defeat"));
    conditions.push(one("not_interval", "Uninterrupt"));
  }
  for (const std::string_view label : words(role == Role::idle    ? "Loss EndStance Physical"
                                            : is_of_a_stage(role) ? "EndStance StartIdleStance Physical"
                                                                  : "Physical"))
    conditions.push(one("not_animation", label));
  return conditions;
}

Json conditions_of(const MoveScript& script, const Input& input) {
  // As for the game's own throws.
  constexpr int throwing_range = 100;
  if (input.empty()) return keyless_conditions(script);
  Json conditions = list({owner_condition(script), input_condition(script, input)});
  if (role_of(script) == Role::chain) {
    conditions.push(one("animation", run_time_name(script.after)));
    conditions.push(one("interval", window_name(script.id)));
    return conditions;
  }
  add_readiness(input, conditions);
  if (role_of(script) == Role::throwing) {
    Json& range = conditions.push(pelvis_distance());
    range.set("from", Json::object({{"node", "NHeel_1"}, {"player", "Me"}}));
    range.set("max", throwing_range);
    conditions.push(Json::object({{"interval", "Throwable"}, {"player", "Enemy"}}));
  }
  if (role_of(script) == Role::while_held)
    conditions.push(one("not_all", list({one("interval", "SelfUninterrupt"),
                                         one("animation", is_walk(input) ? "Step" : run_time_name(script.id))})));
  if (script.hurts() && script.nearest_chosen) conditions.push(pelvis_distance()).set("min", *script.nearest_chosen);
  return conditions;
}

Json locks_of(const MoveScript& script, const Input& input) {
  Json locks = list({Json::object({{"item", "Skeleton"}, {"subtype", "Skeleton"}})});
  // With a weapon in hand, Punch is the weapon's button, and the stance is the weapon's too.
  const bool is_punch = std::ranges::count(input.taps, Control::punch) > 0 || (script.hurts() && !script.is_kick);
  if (script.weapon || role_of(script) == Role::idle || role_of(script) == Role::entrance ||
      (is_punch && !input.empty()))
    locks.push(Json::object({{"item", "Weapon"}, {"subtype", script.weapon ? script.weapon->subtype : "Fists"}}));
  return locks;
}

Json span(const char* name, int from, int to) { return Json::object({{"name", name}, {"from", from}, {"to", to}}); }

Json attack_interval(const MoveScript& script, int index) {
  const motion::Attack& attack = script.attacks[index];
  Json table = Json::object({{"edges", attack.edges}, {"damage", script.damage.value_or(0)}});
  if (script.strikes_with_weapon)
    table.set("damage_terms", Json::object({{"WeaponDamage", 0}, {"UnarmedDamage", -10}}));
  // On an earlier blow, the reaction would carry the victim clear of the rest.
  const bool names_a_move = !script.hit_move.empty() && index + 1 == size_of(script.attacks);
  !names_a_move ? table.set("hit", attack.hit) : table.set("hit_move", handle("move", run_time_name(script.hit_move)));
  // The victim turns by the sign of X, which is cut to a whole number.
  const double push = std::abs(attack.impulse.x) < 1 ? 1 : rounded(attack.impulse.x, 3);
  table.set("impulse", Json::object({{"x", push}, {"y", rounded(attack.impulse.y, 3)}}));
  if (script.attacks.size() > 1) table.set("id", index);
  // None of the game's blocks listens for a move's name, so a block would change the damage and nothing else.
  if (names_a_move || role_of(script) == Role::throwing) table.set("options", one("ignores_block", true));
  return Json::object({{"type", "Attack"}, {"from", attack.from}, {"to", attack.to}, {"attack", table}});
}

Json intervals_of(const MoveScript& script, const Input& input) {
  const Role role = role_of(script);
  const int last = script.samples - 1, tap_lapses = std::min(sample_reached_by(script, fight::tap_life_ticks), last);
  if (is_of_a_stage(role))
    return list(
        {one("name", "Uninterrupt"), Json::object({{"type", "Block"}, {"name", "Block"}}), one("name", "Throwable")});
  const bool is_never_busy = role == Role::idle || role == Role::while_held;
  const int guards_from = is_never_busy ? 0 : std::min(script.free_from.value_or(last), last);
  Json intervals = Json::array();
  if (role == Role::while_held) intervals.push(span("SelfUninterrupt", 0, std::max(0, last - 2)));
  if (!is_never_busy) {
    // It is busy until its own tap has lapsed, or that tap would start it again. Its opening lets a longer combination
    // cut in, and ends before it does, since only the end of Uninterrupt wakes a buffered move.
    const int free_from = input.empty() ? guards_from : std::max(guards_from, tap_lapses);
    const int opens_until = input.taps.size() == 1 && role == Role::on_keys ? std::min(tap_lapses, free_from - 1) : 0;
    const bool has_opening = opens_until > script.first_frame;
    if (has_opening) intervals.push(span("SemiUninterrupt", 0, opens_until - 1));
    if (free_from > script.first_frame)
      intervals.push(span("Uninterrupt", has_opening ? opens_until : 0, free_from < last ? free_from - 1 : last));
  }
  if (role == Role::block) intervals.push(Json::object({{"type", "Block"}, {"name", "Block"}}));
  if (script.airborne) intervals.push(span("Unstable", script.airborne->first, script.airborne->second));
  for (const auto& [follower, samples] : script.windows)
    intervals.push(span(window_name(follower).c_str(), samples.first, samples.second));
  if (guards_from < last) {
    if (script.blocks && role != Role::block)
      intervals.push(Json::object({{"type", "Block"}, {"name", "Block"}, {"from", guards_from}}));
    intervals.push(Json::object({{"name", "Throwable"}, {"from", guards_from}}));
  }
  if (role == Role::reaction && script.floored_from && *script.floored_from < guards_from) {
    intervals.push(Json::object(
        {{"type", "Invulnerable"}, {"name", "Recovery"}, {"from", *script.floored_from}, {"to", guards_from - 1}}));
  }
  for (int i = 0; script.hurts() && i < size_of(script.attacks); ++i) intervals.push(attack_interval(script, i));
  return intervals;
}

void add_tactics(const MoveScript& script, Json& table) {
  if (script.controls.empty()) return;
  // These never both hold, which is the only way to keep the game's own tactic off a move.
  if (!script.ai) return void(table.set("tactic_conditions", list({one("stage", "Fight"), one("not_stage", "Fight")})));
  if (script.hurts() && !script.ai_like.empty()) table.set("tactic_equivalent", script.ai_like);
  if (!script.hurts() || !script.reach || role_of(script) != Role::on_keys) return;
  Json& range = table.set("tactic_distance", pelvis_distance());
  range.set("min", std::min(script.nearest_reach, *script.reach));
  range.set("max", *script.reach);
}

Json events_of(const MoveScript& script) {
  const Role role = role_of(script);
  if (role == Role::idle) return list({"animation_end"});
  if (role == Role::chain) return list({"key_pressed", one("interval_start", window_name(script.id))});
  if (role == Role::entrance) return list({one("round_stage_start", "StartStance")});
  if (is_of_a_stage(role))
    return list({one("round_stage_start", "EndStance"), one("interval_end", "Uninterrupt"), "animation_end"});
  if (!answers_a_blow(role)) return "controlled";
  Json events;
  for (const std::string& hit : script.hears.empty() ? Strings{run_time_name(script.id)} : script.hears)
    events.push(one("hit", hit));
  return events;
}

}  // namespace

Role role_of(const MoveScript& script) {
  if (script.role) return *script.role;
  if (script.controls.empty()) return script.loops ? Role::idle : Role::reaction;
  return script.loops && !script.hurts() ? Role::while_held : Role::on_keys;
}

int default_priority(const MoveScript& script) {
  // Each is above the game's own moves of its kind. Among chains, as elsewhere, the longer combination wins.
  constexpr int idle = 1, armed_idle = 2, stage = 20, chain_lead = 60, throwing = 221, reaction = 501, block = 521;
  switch (role_of(script)) {
    case Role::idle:
      return script.weapon ? armed_idle : idle;
    case Role::reaction:
      return reaction;
    case Role::block:
      return block;
    case Role::throwing:
      return throwing;
    case Role::chain:
      return priority_for(input_for(script.controls)) + chain_lead;
    default:
      return script.controls.empty() ? stage : priority_for(input_for(script.controls));
  }
}

void open_window(MoveScript& script, const std::string& follower, std::optional<std::array<double, 2>> seconds) {
  const int last = script.samples - 2;
  const double sample_seconds = (script.mid_frames + 1) / rig::ticks_per_second;
  const auto sample_at = [&](double second) { return static_cast<int>(std::lround(second / sample_seconds)); };
  if (seconds && ((*seconds)[0] > (*seconds)[1] || sample_at((*seconds)[0]) > last)) {
    refuse(
        "move.settings"_code, {"", 0, "move " + follower},
        fmt::format("--window takes two seconds of '{}' in order, from 0 to {:.2f}", script.id, last * sample_seconds));
  }
  // Any sooner, and the tap that began the first move would start the second too.
  const int earliest = std::min(sample_reached_by(script, fight::tap_life_ticks) + 1, last);
  const int from = seconds ? sample_at((*seconds)[0])
                           : std::max(earliest, script.attacks.empty() ? 0 : script.attacks.back().to + 1);
  const int to = seconds ? sample_at((*seconds)[1]) : script.free_from.value_or(last);
  script.windows[follower] = {std::clamp(from, 1, last), std::clamp(to, std::clamp(from, 1, last), last)};
}

int sample_reached_by(const MoveScript& script, int tick) {
  return script.first_frame + (tick + script.mid_frames) / (script.mid_frames + 1) - 1;
}

Json declaration_of(const MoveScript& script) {
  const Role role = role_of(script);
  const Input input = input_for(script.controls);
  Json table = Json::object({{"id", script.id},
                             {"animation", "animations/" + script.clip},
                             {"type", script.hurts() ? "ATTACK" : "MOVE"},
                             {"priority", script.effective_priority()},
                             {"core_templates", labels_of(script, input)},
                             {"mid_frames", script.mid_frames},
                             {"first_frame", script.first_frame},
                             {"end_frame", script.samples - 1},
                             {"mirror_node", "NHeel_1"}});
  table.set("direction", answers_a_blow(role) ? one("impulse", one("reverse", true)) : Json("face_enemy"));
  table.set("align", Json::object({{"axes", Strings{"X", "Z"}},
                                   {"pivot", one("node", answers_a_blow(role) ? "NPivot" : script.align_node)},
                                   {"position", one("pivot", "Me")}}));
  table.set("locks", locks_of(script, input));
  table.set("events", events_of(script));
  if (is_of_a_stage(role)) table.set("ends_stage", true);
  if (role == Role::entrance) table.set("no_interpolation_frames", true);
  table.set("conditions", conditions_of(script, input));
  add_tactics(script, table);
  table.set("intervals", intervals_of(script, input));
  if (const Json timeline = timeline_of(script); !timeline.is_null()) table.set("timeline", timeline);
  return table;
}

fight::Move definition_of(const MoveScript& script, const rig::Clip& clip) {
  return loader::define_move(declaration_of(script), run_time_name(script.id), std::make_shared<rig::Clip>(clip));
}

}  // namespace charpipe::moves
