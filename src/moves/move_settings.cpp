#include "charpipe/moves/move_settings.hpp"

#include "charpipe/base/files.hpp"
#include "charpipe/base/text.hpp"
#include "charpipe/modfile/ids.hpp"
#include "charpipe/motion/strikes.hpp"

namespace charpipe::moves {
namespace {

using Kind = MoveSetting::Kind;
constexpr double latest_second = 1e6, latest_frame = 1e7;

constexpr MoveSetting settings_table[] = {
    {"source", Kind::path, "FILE", ""},
    {"action", Kind::text, "NAME", "Which of the file's animations"},
    {"armature", Kind::text, "NAME", "Which skeleton, or which subject of a C3D"},
    {"mapping", Kind::mapping, "FILE", "JSON: roles to bones, sites to markers, or the game's version 1 bindings"},
    {"fps", Kind::number, "RATE", "The take's frame rate, if the file has it wrong", 1, 2000},
    {"mid_frames", Kind::integer, "N", "For a .bytes source: its ticks between samples", 0, 8},
    {"reference_frame", Kind::integer, "N", "A frame in which the performer stands straight", -latest_frame,
     latest_frame},
    {"scale", Kind::number, "X", "With bindings: native units to one of Blender's (default: 100)", 1e-6, 1e6},
    {"clean", Kind::on, "", "With bindings: clean the result up like any other take"},

    {"strike", Kind::integer, "N", "Cut around this strike, as inspect numbers them", 1, 1e6},
    {"from", Kind::number, "S", "Or cut from this second of the take", 0, latest_second},
    {"to", Kind::number, "S", "And to this one", 0, latest_second},
    {"start", Kind::integer, "N", "Or from this frame, as Blender numbers them", -latest_frame, latest_frame},
    {"end", Kind::integer, "N", "And to this one, inclusive", -latest_frame, latest_frame},
    {"hits", Kind::hits, "S", "A second at which a blow lands; repeat for more (default: those found)", 0,
     latest_second},
    {"limb", Kind::choice, "NAME", "What strikes, before mirroring: left_hand, right_foot...", 0, 0,
     motion::limb_names},
    {"strikes", Kind::off, "", "Look for no strikes: it is a roll or a dodge, not an attack"},

    {"speed", Kind::number, "X", "Play it this many times as fast", 0.05, 20},
    {"pace", Kind::choice, "NAME", "game (the default for a captured attack), or natural for the performer's own", 0, 0,
     "game natural"},
    {"mirror", Kind::on, "", "Perform it with the other side"},
    {"in_place", Kind::on, "", "End where it started"},
    {"loop", Kind::on, "", "Join the end to the start: an idle, a walk, or a move that repeats while held"},
    {"raw", Kind::on, "", "Only transfer it: upright, on the floor and facing +X"},
    {"turn", Kind::off, "", "Do not aim the blow at the opponent"},
    {"blend", Kind::off, "", "Do not start and end in the guard"},
    {"plant", Kind::off, "", "Do not plant the feet"},
    {"floor", Kind::off, "", "Do not keep the body above the floor"},
    {"clearance", Kind::off, "", "Do not keep the arms out of the torso"},
    {"guard", Kind::path, "FILE", "Another stance: a pose of a clip or take"},
    {"guard_at", Kind::number, "S", "The second of that pose (default: its start)", 0, latest_second},
    {"hold", Kind::number, "S", "The hit-stop (default: 0.07)", 0, 5},
    {"holdwidth", Kind::number, "S", "How much of the take it is spread over (default: 0.03)", 0.001, 5},
    {"intro", Kind::number, "S", "The blend from the guard (default: 0.15, or what the steps need)", 0, 10},
    {"outro", Kind::number, "S", "The blend to the guard (default: 0.25, or what the steps need)", 0, 10},
    {"windup", Kind::number, "S", "Contract: the time until the blow lands", 0.01, 60},
    {"contact", Kind::number, "S", "Contract: the time for which it is active", 0.01, 60},
    {"recovery", Kind::number, "S", "Contract: the time from then until the end", 0.01, 60},
    {"cancel", Kind::number, "S", "The second of the clip at which Uninterrupt ends and Block begins", 0, 600},
    {"power", Kind::number, "X", "For a keyed move that has one: how big it is (default: 1)", 0, 2},

    {"key", Kind::text, "KEY", "Its control, such as Kick or Forward+Punch; none for a reaction"},
    {"damage", Kind::number, "D", "A share of full health for each hit, such as 0.12 (default: harmless)", 0, 16},
    {"active", Kind::numbers, "FIRST LAST", "The frames in which it hits", 0, 36000},
    {"edges", Kind::symbols, "LIST", "The edges that hit, such as ECalf_2,EFoot_2"},
    {"hit_type", Kind::choice, "NAME", "The game's reaction: High, Middle, Low, Sweep...", 0, 0, modfile::hit_names},
    {"hit_move", Kind::symbol, "NAME", "Or a move of this mod, or a built-in one, as the reaction"},
    {"impulse", Kind::numbers, "X Y", "The push; Y is down", -1e5, 1e5},
    {"swing_sound", Kind::symbol, "NAME", "Such as snd_swish3"},
    {"hit_sounds", Kind::symbols, "LIST", "One is picked when it lands, such as snd_hit1,snd_hit2"},
    {"events", Kind::events, "S NAME", "Another sound, at a second of the take; repeat for more", 0, latest_second},
    {"sounds", Kind::off, "", "No swing, cry or impact but those that are named"},
    {"block", Kind::off, "", "Do not block while recovering"},
    {"priority", Kind::integer, "N", "Default: one more than the game's own move on the same keys", 0, 1e6},
    {"ai", Kind::off, "", "The computer never uses it"},
    {"ai_like", Kind::symbol, "MOVE",
     "The game's move that the computer takes it for (default: FrontKick or HighPunch)"},
    {"credit", Kind::text, "TEXT", "Who made the take, for CREDITS.md"},
    {"licence", Kind::text, "TEXT", "Its licence, for CREDITS.md"}};

bool is_symbol(const Json& value) {
  return value.is_string() && value.text().size() <= 128 && is_lower_alphanumeric(lower(value.text()), "_-.");
}

template <class Holds>
bool is_list_of(const Json& value, int most, const Holds& holds) {
  return value.is_array() && value.size() <= most && std::all_of(value.items().begin(), value.items().end(), holds);
}

bool has_only(const Json& object, std::string_view keys) {
  return std::all_of(object.keys().begin(), object.keys().end(),
                     [&](const std::string& key) { return is_one_of(key, keys); });
}

Json schema_of(const MoveSetting& setting) {
  const auto of_type = [](std::string_view type) { return Json::object({{"type", type}}); };
  const auto list_of = [](const Json& items) { return Json::object({{"type", "array"}, {"items", items}}); };
  const auto among = [](std::string_view choices) {
    const auto names = words(choices);
    return Json::object({{"enum", Strings(names.begin(), names.end())}});
  };
  const auto timed = [](const Json& properties) {
    return Json::object({{"type", "object"},
                         {"additionalProperties", false},
                         {"required", Strings{"time"}},
                         {"properties", properties}});
  };
  Json number = Json::object({{"type", setting.kind == Kind::integer ? "integer" : "number"},
                              {"minimum", setting.low},
                              {"maximum", setting.high}});
  Strings techniques;
  for (int i = 0; i <= static_cast<int>(motion::Technique::sweep); ++i)
    techniques.emplace_back(to_string(static_cast<motion::Technique>(i)));
  const Json hit = timed(Json::object(
      {{"time", number}, {"limb", among(motion::limb_names)}, {"kind", Json::object({{"enum", techniques}})}}));
  switch (setting.kind) {
    case Kind::on:
    case Kind::off:
      return of_type("boolean");
    case Kind::number:
    case Kind::integer:
      return number;
    case Kind::numbers:
      return list_of(number);
    case Kind::choice:
      return among(setting.choices);
    case Kind::symbols:
      return list_of(of_type("string"));
    case Kind::mapping:
      return of_type("object");
    case Kind::hits:
      return list_of(Json::object({{"anyOf", Json::array({number, hit})}}));
    case Kind::events:
      return list_of(timed(Json::object({{"time", number}, {"sound", of_type("string")}})));
    default:
      return of_type("string");
  }
}

template <class Change>
Json with_paths(const Json& settings, const Change& change) {
  Json changed = settings;
  for (const MoveSetting& setting : settings_table) {
    const std::string& path = settings[setting.key].text();
    if (setting.kind == Kind::path && !path.empty() && !path.starts_with(builtin_prefix))
      changed.set(setting.key, change(path));
  }
  return changed;
}

}  // namespace

std::string MoveSetting::flag() const {
  if (kind == Kind::hits || kind == Kind::events) return kind == Kind::hits ? "--hit" : "--sound";
  return fmt::format("--{}{}", kind == Kind::off ? "no-" : "", replace_all(key, "_", "-"));
}

std::span<const MoveSetting> move_settings() { return settings_table; }

std::string setting_fault(const MoveSetting& setting, const Json& value) {
  const auto in_range = [&](const Json& each) {
    return each.number(NAN) >= setting.low && each.number() <= setting.high;
  };
  const auto unless = [](bool holds, std::string expected) { return holds ? "" : std::move(expected); };
  const std::string range = fmt::format("from {} to {}", setting.low, setting.high);
  const auto is_hit = [&](const Json& hit) {
    return in_range(hit) || (in_range(hit["time"]) && has_only(hit, "time limb kind") &&
                             (!hit.has("limb") || motion::parse_limb(hit["limb"].text())) &&
                             (!hit.has("kind") || motion::parse_technique(hit["kind"].text())));
  };
  const auto is_event = [&](const Json& event) {
    return in_range(event["time"]) && is_symbol(event["sound"]) && event.size() == 2;
  };
  switch (setting.kind) {
    case Kind::on:
    case Kind::off:
      return unless(value.kind() == Json::Kind::boolean, "true or false");
    case Kind::number:
      return unless(in_range(value), "a number " + range);
    case Kind::integer:
      return unless(in_range(value) && value.integer() == value.number(), "a whole number " + range);
    case Kind::numbers:
      return unless(is_list_of(value, 2, in_range) && value.size() == 2, "two numbers " + range);
    case Kind::text:
    case Kind::path:
      return unless(value.is_string(), "text in quotes");
    case Kind::choice:
      return unless(is_one_of(value.text(), setting.choices), "one of " + replace_all(setting.choices, " ", ", "));
    case Kind::symbol:
      return unless(is_symbol(value), "a name of letters, digits, '_', '-' and '.'");
    case Kind::symbols:
      return unless(is_list_of(value, 32, is_symbol) && value.size() > 0, "a list of 1 to 32 names");
    case Kind::mapping:
      return unless(value.is_object(), "an object in { }");
    case Kind::hits:
      return unless(is_list_of(value, 1000, is_hit),
                    R"(a list of seconds, or of objects such as {"time": 0.3, "limb": "left_hand", "kind": "hook"})");
    case Kind::events:
      return unless(is_list_of(value, 32, is_event),
                    R"(a list of at most 32 such as {"time": 0.3, "sound": "snd_swish1"})");
  }
  return {};
}

void check_move_settings(const Json& settings, const std::string& file, const std::string& path) {
  Strings keys;
  for (const MoveSetting& setting : settings_table) keys.emplace_back(setting.key);
  require_known_keys(settings, join(keys, " "), file, path);
  for (const MoveSetting& setting : settings_table) {
    const std::string fault = settings.has(setting.key) ? setting_fault(setting, settings[setting.key]) : "";
    if (!fault.empty())
      refuse("json.value"_code, {file, 0, fmt::format("{}/{}", path, setting.key)}, "expected " + fault);
  }
}

Json move_settings_schema() {
  Json properties;
  for (const MoveSetting& setting : settings_table) {
    if (setting.key != "source")
      properties.set(setting.key, schema_of(setting))
          .set("description", fmt::format("{}{}", setting.kind == Kind::off ? "If false: " : "", setting.help));
  }
  return Json::object({{"type", "object"}, {"additionalProperties", false}, {"properties", properties}});
}

Json overlaid(const Json& base, const Json& over) {
  Json result = Json::object();
  for (const std::string& key : base.keys()) {
    if (base.has(key) && std::count(over.keys().begin(), over.keys().end(), key) == 0) result.set(key, base[key]);
  }
  for (const std::string& key : over.keys()) {
    if (over.has(key)) result.set(key, over[key]);
  }
  return result;
}

Json with_paths_from(const Json& settings, const std::string& folder) {
  return with_paths(settings, [&](const std::string& path) { return path_from(folder, path); });
}

Json with_paths_relative_to(const Json& settings, const std::string& folder) {
  return with_paths(settings, [&](const std::string& path) { return relative_path(path, folder); });
}

}  // namespace charpipe::moves
