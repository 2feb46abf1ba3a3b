#include "charpipe/moves/move_settings.hpp"

#include "charpipe/base/files.hpp"
#include "charpipe/base/text.hpp"
#include "charpipe/modfile/ids.hpp"
#include "charpipe/motion/strikes.hpp"

namespace charpipe::moves {
namespace {

using Kind = MoveSetting::Kind;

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

bool is_line(const Json& value) { return !trim(value.text()).empty() && !has_control_character(value.text()); }
bool is_own_sound(const Json& value) {
  return is_symbol(value["on"]) && value["source"].is_string() && value.size() == 2;
}

/// The range of every number in an effect or a shake, apart from its time.
constexpr double least_cue_number = 0.01, most_cue_number = 100;

bool is_cue(const MoveSetting& setting, const Json& cue) {
  const auto is_sized = [&](std::string_view key) {
    return !cue.has(key) || (cue[key].number() >= least_cue_number && cue[key].number() <= most_cue_number);
  };
  const auto is_switch = [&](std::string_view key) { return !cue.has(key) || cue[key].kind() == Json::Kind::boolean; };
  const Json& time = cue["time"];
  if (time.text() != "hit" && !(time.number(NAN) >= setting.low && time.number() <= setting.high)) return false;
  if (setting.kind == Kind::shakes)
    return has_only(cue, "time strength seconds") && is_sized("strength") && is_sized("seconds");
  return has_only(cue, "time effect part scale speed follow behind") && is_symbol(cue["effect"]) &&
         is_one_of(cue["part"].text(), setting.choices) && is_sized("scale") && is_sized("speed") &&
         is_switch("follow") && is_switch("behind");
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
  for (int i = 0; i <= static_cast<int>(motion::Technique::headbutt); ++i)
    techniques.emplace_back(to_string(static_cast<motion::Technique>(i)));
  const Json hit = timed(Json::object(
      {{"time", number}, {"limb", among(motion::limb_names)}, {"kind", Json::object({{"enum", techniques}})}}));
  const Json when = Json::object({{"anyOf", Json::array({number, among("hit")})}});
  const Json size = Json::object({{"type", "number"}, {"minimum", least_cue_number}, {"maximum", most_cue_number}});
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
    case Kind::choices:
      return list_of(among(setting.choices));
    case Kind::mapping:
      return of_type("object");
    case Kind::hits:
      return list_of(Json::object({{"anyOf", Json::array({number, hit})}}));
    case Kind::events:
      return list_of(timed(Json::object({{"time", number}, {"sound", of_type("string")}})));
    case Kind::effects: {
      Json effect = timed(Json::object({{"time", when},
                                        {"effect", of_type("string")},
                                        {"part", among(setting.choices)},
                                        {"scale", size},
                                        {"speed", size},
                                        {"follow", of_type("boolean")},
                                        {"behind", of_type("boolean")}}));
      effect.set("required", Strings{"time", "effect", "part"});
      return list_of(effect);
    }
    case Kind::shakes:
      return list_of(timed(Json::object({{"time", when}, {"strength", size}, {"seconds", size}})));
    default:
      return of_type("string");
  }
}

template <class Change>
Json with_paths(const Json& settings, const Change& change) {
  Json changed = settings;
  for (const std::string_view key : words(path_keys)) {
    const std::string& path = settings[key].text();
    if (!path.empty() && !path.starts_with(builtin_prefix)) changed.set(key, change(path));
  }
  if (settings["sounds"].is_array()) {
    Json& sounds = changed.set("sounds", Json::array());
    for (const Json& sound : settings["sounds"].items()) sounds.push(with_paths(sound, change));
  }
  return changed;
}

}  // namespace

std::string MoveSetting::flag() const {
  if (kind == Kind::hits) return key == "upper_hits" ? "--upper-hit" : "--hit";
  if (kind == Kind::effects) return "--effect";
  if (kind == Kind::shakes) return "--shake";
  if (kind == Kind::events || kind == Kind::sounds) return "--sound";
  return fmt::format("--{}{}", kind == Kind::off ? "no-" : "", replace_all(key, "_", "-"));
}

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
  const auto has_cues = [&] { return is_list_of(value, 32, [&](const Json& cue) { return is_cue(setting, cue); }); };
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
    case Kind::lines:
      return unless(is_list_of(value, 16, is_line), "a list of at most 16 lines of text, none blank");
    case Kind::choices:
      return unless(is_list_of(value, 64, [&](const Json& each) { return is_one_of(each.text(), setting.choices); }),
                    "a list of some of " + replace_all(setting.choices, " ", ", "));
    case Kind::sounds:
      return unless(is_list_of(value, 64, is_own_sound), R"(a list of such as {"on": "attack", "source": "cry.wav"})");
    case Kind::effects:
      return unless(has_cues(), R"(a list of at most 32 such as {"time": 0.3, "effect": "dust", "part": "left_foot"})");
    case Kind::shakes:
      return unless(has_cues(), R"(a list of at most 32 such as {"time": "hit", "strength": 1, "seconds": 0.3})");
  }
  return {};
}

void check_move_settings(const Json& settings, const std::string& file, const std::string& path) {
  check_settings(move_settings(), settings, file, path);
}

void check_settings(std::span<const MoveSetting> table, const Json& settings, const std::string& file,
                    const std::string& path) {
  Strings keys;
  for (const MoveSetting& setting : table) keys.emplace_back(setting.key);
  require_known_keys(settings, join(keys, " "), file, path);
  for (const MoveSetting& setting : table) {
    const std::string fault = settings.has(setting.key) ? setting_fault(setting, settings[setting.key]) : "";
    if (!fault.empty())
      refuse("json.value"_code, {file, 0, fmt::format("{}/{}", path, setting.key)}, "expected " + fault);
  }
}

Json move_settings_schema() {
  Json properties;
  for (const MoveSetting& setting : move_settings()) {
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
