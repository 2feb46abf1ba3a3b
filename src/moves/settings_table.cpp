// The table of settings, and between JSON and the fields that it names.
#include "charpipe/modfile/ids.hpp"
#include "charpipe/moves/move_settings.hpp"
#include "charpipe/moves/roles.hpp"

namespace charpipe::moves {
namespace {

using Kind = MoveSetting::Kind;
using S = MoveSettings;
constexpr double latest_second = 1e6, latest_frame = 1e7;

struct SettingRow {
  SettingField field;
  MoveSetting setting;
};

constexpr SettingRow rows[] = {
    {&S::source, {"source", Kind::path, "FILE", ""}},
    {&S::action, {"action", Kind::text, "NAME", "Which of the file's animations"}},
    {&S::armature, {"armature", Kind::text, "NAME", "Which skeleton, or which subject of a C3D"}},
    {&S::skeleton, {"skeleton", Kind::path, "FILE", "The PMX or PMD that a VMD was made for, or the ASF of an AMC"}},
    {&S::mapping,
     {"mapping", Kind::mapping, "FILE", "JSON: roles to bones, sites to markers, or the game's version 1 bindings"}},
    {&S::fps, {"fps", Kind::number, "RATE", "The take's frame rate, if the file has it wrong", 1, 2000}},
    {&S::mid_frames, {"mid_frames", Kind::integer, "N", "For a .bytes source: its ticks between samples", 0, 8}},
    {&S::reference_frame,
     {"reference_frame", Kind::integer, "N", "A frame in which the performer stands straight", -latest_frame,
      latest_frame}},
    {&S::person, {"person", Kind::integer, "N", "For a video: whom to follow, as inspect numbers them", 1, 100}},
    {&S::slow_motion,
     {"slow_motion", Kind::number, "X", "For a video: how many times slower than life it plays", 0.1, 100}},
    {&S::scale,
     {"scale", Kind::number, "X", "With bindings: native units to one of Blender's (default: 100)", 1e-6, 1e6}},
    {&S::clean, {"clean", Kind::on, "", "With bindings: clean the result up like any other take"}},
    {&S::strike, {"strike", Kind::integer, "N", "Cut around this strike, as inspect numbers them", 1, 1e6}},
    {&S::from, {"from", Kind::number, "S", "Or cut from this second of the take", 0, latest_second}},
    {&S::to, {"to", Kind::number, "S", "And to this one", 0, latest_second}},
    {&S::start,
     {"start", Kind::integer, "N", "Or from this frame, as Blender numbers them", -latest_frame, latest_frame}},
    {&S::end, {"end", Kind::integer, "N", "And to this one, inclusive", -latest_frame, latest_frame}},
    {&S::hits,
     {"hits", Kind::hits, "S", "A second at which a blow lands; repeat for more (default: those found)", 0,
      latest_second}},
    {&S::limb,
     {"limb", Kind::choice, "NAME", "What strikes, before mirroring: left_hand, right_foot...", 0, 0,
      motion::limb_names}},
    {&S::strikes, {"strikes", Kind::off, "", "Look for no strikes: it is a roll or a dodge, not an attack"}},
    {&S::speed, {"speed", Kind::number, "X", "Play it this many times as fast", 0.05, 20}},
    {&S::pace,
     {"pace", Kind::choice, "NAME", "game (the default for a captured attack), or natural for the performer's own", 0,
      0, "game natural"}},
    {&S::mirror, {"mirror", Kind::on, "", "Perform it with the other side"}},
    {&S::in_place, {"in_place", Kind::on, "", "End where it started"}},
    {&S::loop, {"loop", Kind::on, "", "Join the end to the start: an idle, a walk, or a move that repeats while held"}},
    {&S::raw, {"raw", Kind::on, "", "Only transfer it: upright, on the floor and facing +X"}},
    {&S::turn, {"turn", Kind::off, "", "Do not aim the blow at the opponent"}},
    {&S::blend, {"blend", Kind::off, "", "Do not start and end in the guard"}},
    {&S::plant, {"plant", Kind::off, "", "Do not plant the feet"}},
    {&S::floor, {"floor", Kind::off, "", "Do not keep the body above the floor"}},
    {&S::clearance, {"clearance", Kind::off, "", "Do not keep the arms out of the torso"}},
    {&S::guard, {"guard", Kind::path, "FILE", "Another stance: a pose of a clip or take"}},
    {&S::guard_action, {"guard_action", Kind::text, "NAME", "Which of that file's animations"}},
    {&S::guard_at, {"guard_at", Kind::number, "S", "The second of that pose (default: its start)", 0, latest_second}},
    {&S::stance,
     {"stance", Kind::path, "FILE", "A keyed stance, such as builtin:sword_stance, that keys lie over too"}},
    {&S::other_lead, {"other_lead", Kind::on, "", "End with the other foot in front"}},
    {&S::exaggerate,
     {"exaggerate", Kind::number, "X", "Lean, sink and swing this many times as far, such as 1.5", 0.5, 3}},
    {&S::hold, {"hold", Kind::number, "S", "The hit-stop (default: 0.07)", 0, 5}},
    {&S::holdwidth,
     {"holdwidth", Kind::number, "S", "How much of the take it is spread over (default: 0.03)", 0.001, 5}},
    {&S::intro,
     {"intro", Kind::number, "S", "The blend from the guard (default: 0.15, or what the steps need)", 0, 10}},
    {&S::outro, {"outro", Kind::number, "S", "The blend to the guard (default: 0.25, or what the steps need)", 0, 10}},
    {&S::windup, {"windup", Kind::number, "S", "Contract: the time until the blow lands", 0.01, 60}},
    {&S::contact, {"contact", Kind::number, "S", "Contract: the time for which it is active", 0.01, 60}},
    {&S::recovery, {"recovery", Kind::number, "S", "Contract: the time from then until the end", 0.01, 60}},
    {&S::cancel,
     {"cancel", Kind::number, "S", "The second of the clip at which Uninterrupt ends and Block begins", 0, 600}},
    {&S::power, {"power", Kind::number, "X", "For a keyed move that has one: how big it is (default: 1)", 0, 2}},
    {&S::upper_body,
     {"upper_body", Kind::path, "FILE", "Take the chest, head and arms from this source, and keep only the legs"}},
    {&S::upper_action, {"upper_action", Kind::text, "NAME", "Which of that file's animations"}},
    {&S::upper_mid_frames,
     {"upper_mid_frames", Kind::integer, "N", "If that is a .bytes clip: its ticks between samples", 0, 8}},
    {&S::upper_strike, {"upper_strike", Kind::integer, "N", "Cut the upper body's source around this strike", 1, 1e6}},
    {&S::upper_from, {"upper_from", Kind::number, "S", "Or cut it from this second of its own", 0, latest_second}},
    {&S::upper_to, {"upper_to", Kind::number, "S", "And to this one", 0, latest_second}},
    {&S::upper_hits,
     {"upper_hits", Kind::hits, "S", "A second of its own at which it strikes (default: those found)", 0,
      latest_second}},
    {&S::upper_at,
     {"upper_at", Kind::number, "S",
      "The second of the legs' take at which its blow lands, or with no blow at which it starts", 0, latest_second}},
    {&S::upper_mirror, {"upper_mirror", Kind::on, "", "Perform the upper body alone with the other side"}},
    {&S::additive,
     {"additive", Kind::path, "FILE", "Add this source's motion to the upper body: a flinch, a breath or a lean"}},
    {&S::additive_action, {"additive_action", Kind::text, "NAME", "Which of that file's animations"}},
    {&S::additive_mid_frames,
     {"additive_mid_frames", Kind::integer, "N", "If that is a .bytes clip: its ticks between samples", 0, 8}},
    {&S::additive_from,
     {"additive_from", Kind::number, "S", "Cut the added source from this second of its own", 0, latest_second}},
    {&S::additive_to, {"additive_to", Kind::number, "S", "And to this one", 0, latest_second}},
    {&S::additive_at,
     {"additive_at", Kind::number, "S", "The second of the take at which it starts (default: the start)", 0,
      latest_second}},
    {&S::additive_weight, {"additive_weight", Kind::number, "X", "How much of it is added (default: 1)", 0, 2}},
    {&S::role,
     {"role", Kind::choice, "NAME",
      "attack, stance, step_forward, step_back, jump, duck, roll, back_roll, block, reaction, throw, entrance, "
      "victory or defeat",
      0, 0, role_names}},
    {&S::hears,
     {"hears", Kind::choices, "LIST", "For the fighter's own reaction or block: the hits, such as High,HighShort", 0, 0,
      modfile::hit_names}},
    {&S::after, {"after", Kind::symbol, "MOVE", "A chain: its key starts it only during that move"}},
    {&S::window,
     {"window", Kind::numbers, "FROM TO", "The seconds of that move in which it can (default: while that recovers)", 0,
      600}},
    {&S::weapon,
     {"weapon", Kind::symbol, "NAME",
      "It is made with, and for, a weapon: own for the fighter's, or a family such as Katana"}},
    {&S::key, {"key", Kind::text, "KEY", "Its control, such as Kick or Forward+Punch; none for a reaction"}},
    {&S::damage,
     {"damage", Kind::number, "D", "A share of full health for each hit, such as 0.12 (default: harmless)", 0, 16}},
    {&S::active, {"active", Kind::numbers, "FIRST LAST", "The frames in which it hits", 0, 36000}},
    {&S::edges, {"edges", Kind::symbols, "LIST", "The edges that hit, such as ECalf_2,EFoot_2"}},
    {&S::hit_type,
     {"hit_type", Kind::choice, "NAME", "The game's reaction: High, Middle, Low, Sweep...", 0, 0, modfile::hit_names}},
    {&S::hit_move, {"hit_move", Kind::symbol, "NAME", "Or a move of this mod, or a built-in one, as the reaction"}},
    {&S::impulse, {"impulse", Kind::numbers, "X Y", "The push; Y is down", -1e5, 1e5}},
    {&S::swing_sound, {"swing_sound", Kind::symbol, "NAME", "Such as snd_swish3"}},
    {&S::hit_sounds, {"hit_sounds", Kind::symbols, "LIST", "One is picked when it lands, such as snd_hit1,snd_hit2"}},
    {&S::events,
     {"events", Kind::events, "S NAME", "Another sound, at a second of the take; repeat for more", 0, latest_second}},
    {&S::footsteps,
     {"footsteps", Kind::symbols, "LIST", "The game's sounds, of which one is picked whenever a foot comes down"}},
    {&S::footstep_effect,
     {"footstep_effect", Kind::symbol, "NAME", "The game's effect to show wherever a foot comes down"}},
    {&S::game_effects,
     {"game_effects", Kind::effects, "WHEN NAME PART",
      "The game's effect on a body part, at a second of the take or at 'hit'; repeat for more", 0, latest_second,
      effect_places}},
    {&S::shakes,
     {"shakes", Kind::shakes, "WHEN STRENGTH",
      "Shake the camera at a second of the take or at 'hit'; 1 is a hard shake; repeat for more", 0, latest_second}},
    {&S::sounds, {"sounds", Kind::off, "", "No swing, cry or impact but those that are named"}},
    {&S::block, {"block", Kind::off, "", "Do not block while recovering"}},
    {&S::priority,
     {"priority", Kind::integer, "N", "Default: one more than the game's own move on the same keys", 0, 1e6}},
    {&S::ai, {"ai", Kind::off, "", "The computer never uses it"}},
    {&S::ai_like,
     {"ai_like", Kind::symbol, "MOVE",
      "The game's move that the computer takes it for (default: FrontKick or HighPunch)"}},
    {&S::credit, {"credit", Kind::text, "TEXT", "Who made the take, for CREDITS.md"}},
    {&S::licence, {"licence", Kind::text, "TEXT", "Its licence, for CREDITS.md"}}};

void read(const Json& json, std::string& value) { value = json.text(); }
void read(const Json& json, Json& value) { value = json; }
void read(const Json& json, double& value) { value = json.number(); }
void read(const Json& json, int& value) { value = json.integer(); }
void read(const Json& json, bool& value) { value = json.boolean(); }
void read(const Json& json, std::array<double, 2>& value) { value = {json[0].number(), json[1].number()}; }
void read(const Json& json, SoundCue& value) { value = {json["time"].number(), json["sound"].text()}; }
void read(const Json& json, EffectCue& value) {
  value = {json["time"].maybe_number(),  json["effect"].text(),        json["part"].text(),
           json["scale"].maybe_number(), json["speed"].maybe_number(), json["follow"].boolean(),
           json["behind"].boolean()};
}
void read(const Json& json, ShakeCue& value) {
  value = {json["time"].maybe_number(), json["strength"].number(1), json["seconds"].maybe_number()};
}
void read(const Json& json, motion::Hit& value) {
  value = {json["time"].number(json.number()), motion::parse_limb(json["limb"].text()),
           motion::parse_technique(json["kind"].text())};
}
template <class Value>
void read(const Json& json, std::vector<Value>& values) {
  for (const Json& item : json.items()) read(item, values.emplace_back());
}
template <class Value>
void read(const Json& json, std::optional<Value>& value) {
  if (!json.is_null()) read(json, value.emplace());
}

Json written(const Json& value) { return value; }
Json written(const std::array<double, 2>& value) { return Json::array({value[0], value[1]}); }
Json written(const SoundCue& value) { return Json::object({{"time", value.seconds}, {"sound", value.sound}}); }
Json time_or_hit(std::optional<double> seconds) { return seconds ? Json(*seconds) : Json("hit"); }
Json written(const EffectCue& cue) {
  Json json = Json::object({{"time", time_or_hit(cue.seconds)}, {"effect", cue.sequence}, {"part", cue.part}});
  if (cue.scale) json.set("scale", *cue.scale);
  if (cue.speed) json.set("speed", *cue.speed);
  if (cue.follows) json.set("follow", true);
  if (cue.is_behind) json.set("behind", true);
  return json;
}
Json written(const ShakeCue& cue) {
  Json json = Json::object({{"time", time_or_hit(cue.seconds)}, {"strength", cue.strength}});
  if (cue.duration_seconds) json.set("seconds", *cue.duration_seconds);
  return json;
}
Json written(const motion::Hit& hit) {
  Json json = Json::object({{"time", hit.seconds}});
  if (hit.limb) json.set("limb", to_string(*hit.limb));
  if (hit.technique) json.set("kind", to_string(*hit.technique));
  return json.size() == 1 ? Json(hit.seconds) : json;
}
template <class Value>
Json written(const std::vector<Value>& values) {
  Json json = Json::array();
  for (const Value& value : values) json.push(written(value));
  return json;
}
template <class Value>
Json written(const std::optional<Value>& value) {
  return written(*value);
}

bool holds(const std::string& value) { return !value.empty(); }
template <class Value>
bool holds(const std::optional<Value>& value) {
  return value.has_value();
}

bool is_set(const MoveSettings& settings, const SettingField& field) {
  return std::visit([&](auto member) { return holds(settings.*member); }, field);
}

}  // namespace

std::span<const MoveSetting> move_settings() {
  static const std::vector<MoveSetting> settings = [] {
    std::vector<MoveSetting> all;
    for (const SettingRow& row : rows) all.push_back(row.setting);
    return all;
  }();
  return settings;
}

MoveSettings parse_move_settings(const Json& json) {
  MoveSettings settings;
  for (const SettingRow& row : rows)
    std::visit([&](auto member) { read(json[row.setting.key], settings.*member); }, row.field);
  return settings;
}

Json settings_json(const MoveSettings& settings) {
  Json json = Json::object();
  for (const SettingRow& row : rows) {
    if (is_set(settings, row.field))
      json.set(row.setting.key, std::visit([&](auto member) { return written(settings.*member); }, row.field));
  }
  return json;
}

MoveSettings merged(MoveSettings base, const MoveSettings& over) {
  for (const SettingRow& row : rows) {
    if (is_set(over, row.field)) std::visit([&](auto member) { base.*member = over.*member; }, row.field);
  }
  return base;
}

bool is_any_set(const MoveSettings& settings, SettingFields fields) {
  return std::ranges::any_of(fields, [&](const SettingField& field) { return is_set(settings, field); });
}

Strings flags_of(const MoveSettings& settings) {
  Strings flags;
  for (const SettingRow& row : std::span(rows).subspan(1)) {
    if (is_set(settings, row.field)) flags.push_back(row.setting.flag());
  }
  return flags;
}

std::string flag_of(SettingField field) { return std::ranges::find(rows, field, &SettingRow::field)->setting.flag(); }

}  // namespace charpipe::moves
