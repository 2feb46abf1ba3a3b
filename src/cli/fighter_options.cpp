#include "fighter_options.hpp"

#include "charpipe/project/recipe_settings.hpp"
#include "setting_options.hpp"

namespace charpipe::cli {
namespace {

std::string name_of(const Option& option) { return std::string(split(option.names, ',').back()); }

/// The others share their flags with the fighter, and mean the prop only when it is imported by itself.
project::SettingTable shaping_settings() { return project::gear_settings().subspan(project::shared_gear_settings); }

}  // namespace

std::vector<Option> boss_options() {
  constexpr const char* group = "The boss";
  std::vector<Option> options{
      {"--style", "NAME", "A whole set of moves: karate, boxer, brawler, sword, staff, or a move list of your own",
       false, group},
      {"--boss", "", "Make a boss with a portrait; --style and the options below do so too", false, group}};
  for (const moves::MoveSetting& setting : project::boss_settings()) options.push_back(option_for(setting, group));
  for (const moves::MoveSetting& setting : project::about_settings()) options.push_back(option_for(setting, "The mod"));
  return options;
}

std::vector<Option> gear_options() {
  std::vector<Option> options;
  for (const moves::MoveSetting& setting : shaping_settings()) options.push_back(option_for(setting, "Gear"));
  return options;
}

bool has_any(const Arguments& arguments, const std::vector<Option>& options) {
  return std::ranges::any_of(options, [&](const Option& option) { return arguments.has(name_of(option)); });
}

void forbid(const Arguments& arguments, const std::vector<Option>& options, std::string_view when) {
  for (const Option& option : options) arguments.forbid(name_of(option), when);
}

void apply_about_options(const Arguments& arguments, project::Recipe& recipe) {
  recipe.about = moves::overlaid(recipe.about, settings_of(arguments, project::about_settings()));
}

void apply_boss_options(const Arguments& arguments, project::Recipe& recipe) {
  Json given = moves::with_paths_from(settings_of(arguments, project::boss_settings()), ".");
  if (given.has("music") != given.has("game_music")) given.set(given.has("music") ? "game_music" : "music", {});
  if (given.size() > 0 || arguments.has("--boss") || arguments.has("--style"))
    recipe.boss = moves::overlaid(recipe.boss, given);
  if (!arguments.has("--style")) return;
  const std::string style = project::move_list_named(arguments.text("--style"));
  std::erase_if(recipe.move_lists, [&](const std::string& list) {
    return list.starts_with(moves::builtin_prefix) || list.ends_with("_style.json") ||
           absolute_path(list) == absolute_path(style);
  });
  recipe.move_lists.insert(recipe.move_lists.begin(), style);
}

Json gear_of(const Arguments& arguments, const std::string& kind, const std::string& source) {
  return moves::with_paths_from(
      moves::overlaid(Json::object({{"kind", kind}, {"source", source}}), settings_of(arguments, shaping_settings())),
      ".");
}

void describe_gear(const Json& row, const std::string& folder, Report& report) {
  const Json& weapon = row["weapon"];
  const std::string& hold = weapon["hold"].text();
  report.say("  {:<10}{}: {} of {} vertices, {:.1f}% overlap; see {}", row["kind"].text(), row["id"].text(),
             row["vertices"].integer(), row["full_vertices"].integer(), 100 * row["overlap"].number(),
             join_path(folder, "gear/" + row["id"].text() + ".png"));
  if (weapon.is_null()) return;
  report.say("            {}, {}, {:.2f} m long: {}", weapon["family"].text(),
             hold == "paired" ? "one in each hand" : hold + "-handed", row["metres"].number(), row["reason"].text());
}

}  // namespace charpipe::cli
