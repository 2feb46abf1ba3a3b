#include "setting_options.hpp"

#include "charpipe/base/files.hpp"

namespace charpipe::cli {
namespace {

using Kind = moves::MoveSetting::Kind;

/// What is not a number stays text, for the setting's own check to refuse.
Json number_or_text(const std::string& text) {
  const std::optional<double> number = parse_number(text);
  return number ? Json(*number) : Json(text);
}

/// A choice may be typed in any case.
std::string_view spelt(const moves::MoveSetting& setting, std::string_view typed) {
  for (const std::string_view choice : words(setting.choices)) {
    if (lower(choice) == lower(typed)) return choice;
  }
  return typed;
}

Json value_of(const moves::MoveSetting& setting, const Strings& typed) {
  Json list = Json::array();
  switch (setting.kind) {
    case Kind::on:
    case Kind::off:
      return setting.kind == Kind::on;
    case Kind::number:
    case Kind::integer:
      return number_or_text(typed.back());
    case Kind::numbers:
    case Kind::hits:
      for (const std::string& each : typed) list.push(number_or_text(each));
      return list;
    case Kind::events:
      for (std::size_t i = 0; i + 1 < typed.size(); i += 2)
        list.push(Json::object({{"time", number_or_text(typed[i])}, {"sound", typed[i + 1]}}));
      return list;
    case Kind::sounds:
      for (std::size_t i = 0; i + 1 < typed.size(); i += 2)
        list.push(Json::object({{"on", typed[i]}, {"source", typed[i + 1]}}));
      return list;
    case Kind::effects:
      for (std::size_t i = 0; i + 2 < typed.size(); i += 3) {
        list.push(Json::object(
            {{"time", number_or_text(typed[i])}, {"effect", typed[i + 1]}, {"part", spelt(setting, typed[i + 2])}}));
      }
      return list;
    case Kind::shakes:
      for (std::size_t i = 0; i + 1 < typed.size(); i += 2)
        list.push(Json::object({{"time", number_or_text(typed[i])}, {"strength", number_or_text(typed[i + 1])}}));
      return list;
    case Kind::lines:
      return typed;
    case Kind::choices:
    case Kind::symbols:
      for (const std::string_view name : split(typed.back(), ',')) list.push(spelt(setting, trim(name)));
      return list;
    case Kind::mapping:
      return Json::parse(read_file(typed.back(), mebibyte), typed.back());
    default:
      return spelt(setting, typed.back());
  }
}

}  // namespace

Option option_for(const moves::MoveSetting& setting, std::string_view group) {
  constexpr std::pair<std::string_view, std::string_view> aliases[] = {
      {"blend", "--no-guard,"}, {"licence", "--license,"}, {"parts", "--part,"}, {"mod_version", "--version,"}};
  std::string names = setting.flag();
  for (const auto& [key, alias] : aliases) names.insert(0, key == setting.key ? alias : "");
  const bool repeats = setting.kind == Kind::hits || setting.kind == Kind::events || setting.kind == Kind::lines ||
                       setting.kind == Kind::sounds || setting.kind == Kind::effects || setting.kind == Kind::shakes;
  return {names, std::string(setting.values), std::string(setting.help), repeats, std::string(group)};
}

Json settings_of(const Arguments& arguments, std::span<const moves::MoveSetting> table) {
  Json settings = Json::object();
  for (const moves::MoveSetting& setting : table) {
    if (setting.key == "source" || !arguments.has(setting.flag())) continue;
    const Strings typed = arguments.all(setting.flag());
    const std::string fault = moves::setting_fault(setting, settings.set(setting.key, value_of(setting, typed)));
    if (fault.empty()) continue;
    wrong_usage(fmt::format("{} takes {}, not '{}'", setting.flag(),
                            setting.kind == Kind::hits      ? "seconds"
                            : setting.kind == Kind::events  ? "seconds and a sound's name"
                            : setting.kind == Kind::sounds  ? "an occasion and a file"
                            : setting.kind == Kind::shakes  ? "seconds or 'hit', and a strength from 0.01 to 100"
                            : setting.kind == Kind::effects ? "seconds or 'hit', an effect's name and one of " +
                                                                  replace_all(setting.choices, " ", ", ")
                                                            : fault,
                            join(typed, " ")));
  }
  return settings;
}

}  // namespace charpipe::cli
