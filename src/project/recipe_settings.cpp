#include "charpipe/project/recipe_settings.hpp"

#include "charpipe/base/embedded.hpp"
#include "charpipe/base/files.hpp"
#include "charpipe/gear/gear.hpp"
#include "charpipe/modfile/ids.hpp"
#include "generated_files.hpp"

namespace charpipe::project {
namespace {

using Setting = moves::MoveSetting;
using Kind = Setting::Kind;

constexpr Setting about_rows[] = {{"author", Kind::text, "NAME", "Who made the mod, as the game lists it"},
                                  {"mod_version", Kind::text, "X.Y.Z", "The mod's version (default: 1.0.0)"},
                                  {"description", Kind::text, "TEXT", "For the battle's panel and the README"}};

constexpr Setting boss_rows[] = {
    {"portrait", Kind::path, "FILE", "A picture for the versus screen (default: rendered from the model)"},
    {"level", Kind::integer, "N",
     "The player's level that the boss suits, or that gear is sold at (default: the lowest)", 1, 52},
    {"power", Kind::integer, "N", "WarriorPower, which adds to damage and defence (default: from the level)", -1000,
     100000},
    {"critical_chance", Kind::integer, "N", "The game's CriticalChance (default: the template's)", 0, 100000},
    {"health_bars", Kind::integer, "N", "How many bars of health (default: 1)", 1, 100},
    {"aggression", Kind::number, "X", "From 0, which waits between attacks, to 1, which presses (default: 0.5)", 0, 1},
    {"arena", Kind::symbol, "NAME", "One of the game's locations, such as dojo, moon or volcano"},
    {"music", Kind::path, "FILE", "A 16-bit WAV for the fight"},
    {"game_music", Kind::symbol, "NAME", "Or one of the game's tracks, such as fight8_final_boss"},
    {"sounds", Kind::sounds, "ON FILE",
     "A 16-bit WAV, played on attack, hurt, entrance, victory, defeat or a move's name; repeat for more"},
    {"rounds", Kind::integer, "N", "The wins that are needed (default: 2)", 1, 100},
    {"round_time", Kind::integer, "S", "The seconds of a round (default: 99 for each health bar, up to 300)", 1, 86400},
    {"rules", Kind::choices, "LIST",
     "Some of no_punch, no_kick, no_ranged, no_magic, no_perks, inverted, hidden_health, regeneration and darkness", 0,
     0, "no_punch no_kick no_ranged no_magic no_perks inverted hidden_health regeneration darkness"},
    {"gems", Kind::integer, "N", "The winner's gems (default: 0)", 0, 1e6},
    {"experience", Kind::integer, "N", "The winner's experience (default: 0)", 0, 1e6},
    {"prize", Kind::off, "", "The winner does not get the boss's gear"},
    {"says", Kind::lines, "TEXT", "A line that the boss says before the fight; repeat for more"},
    {"says_beaten", Kind::lines, "TEXT", "And one for when they are first beaten"},
    {"player", Kind::choice, "WHO",
     "shadow fights the boss (the default), fighter plays as them, and both gives two battles", 0, 0,
     "shadow fighter both"}};

}  // namespace

SettingTable about_settings() { return about_rows; }
SettingTable boss_settings() { return boss_rows; }

SettingTable gear_settings() {
  static const std::string families = join(rig::weapon_family_names(), " ");
  static const std::string family_help =
      "Whose moves a weapon gets (default: the nearest): " + join(rig::weapon_family_names());
  static const Setting rows[] = {
      {"kind", Kind::choice, "", "", 0, 0, gear::kind_names},
      {"source", Kind::path, "", ""},
      {"title", Kind::text, "", ""},
      {"credit", Kind::text, "", ""},
      {"licence", Kind::text, "", ""},
      {"level", Kind::integer, "N", "", 1, 52},
      {"parts", Kind::lines, "PATTERN", "The meshes or materials that make the prop; repeat for more (default: all)"},
      {"family", Kind::choice, "NAME", family_help, 0, 0, families},
      {"hold", Kind::choice, "NAME", "one, two or paired (default: the family's)", 0, 0, rig::hold_names},
      {"grip", Kind::number, "X", "Where the leading hand is, from 0 at the butt to 1 at the tip", 0, 1},
      {"size", Kind::number, "X", "This many times the size that was found", 0.2, 3},
      {"flip", Kind::on, "", "Hold a weapon by its other end, or wear anything else back to front"},
      {"strength", Kind::integer, "N", "Its damage or defence (default: the game's for its level)", 0, 1e6},
      {"price", Kind::integer, "N", "In coins (default: about the game's for its level)", 0, 2e9},
      {"shop", Kind::off, "", "Do not sell it"},
      {"worn", Kind::off, "", "The mod's fighter does not wear or wield it"}};
  return rows;
}

std::string name_from(const std::string& source, const std::string& fallback) {
  const std::string stem = modfile::default_mod_id(moves::input_stem(source)).substr(std::string_view("local.").size());
  const bool has_letters = !modfile::name_from(moves::input_stem(source)).empty();
  const std::string name = has_letters ? modfile::name_from(stem[0] < 'a' ? fallback + "_" + stem : stem) : "";
  return name.empty() || is_one_of(name, reserved_names) ? fallback : name;
}

std::string title_from(const std::string& source) {
  std::string title(trim(replace_all(replace_all(moves::input_stem(source), "_", " "), "*", "")));
  if (!modfile::title_fault(title).empty()) return "Imported Gear";
  if (title[0] >= 'a' && title[0] <= 'z') title[0] = static_cast<char>(title[0] - 'a' + 'A');
  return title;
}

std::string_view style_text(std::string_view name) {
  if (is_one_of(name, style_names)) return embedded_file(fmt::format("{}_style.json", name));
  const auto names = words(style_names);
  const Strings known(names.begin(), names.end());
  refuse("move.name"_code, {}, fmt::format("there is no built-in style '{}'", name),
         suggest(name, known, "they are " + join(known)));
}

std::string move_list_named(const std::string& name) {
  if (file_extension(name) == ".json") return name;
  const std::string style =
      lower(name.substr(name.starts_with(moves::builtin_prefix) ? moves::builtin_prefix.size() : 0));
  style_text(style);
  return std::string(moves::builtin_prefix) + style;
}

}  // namespace charpipe::project
