// The gear of a recipe.
#include <set>

#include "charpipe/moves/move_settings.hpp"
#include "charpipe/project/recipe.hpp"
#include "move_lists.hpp"

namespace charpipe::project {

std::string wielded(const Json& gear) {
  std::string found;
  for (const std::string& id : gear.keys()) {
    if (gear[id]["kind"].text() == "weapon" && gear[id]["worn"].boolean(true)) found = id;
  }
  return found;
}

Json all_gear(const Recipe& recipe, const std::string& recipe_file) {
  Json gear = recipe.gear;
  // Of each kind the fighter wears the last.
  std::set<std::string> kinds;
  for (int i = gear.size() - 1; i >= 0 && !recipe.source.empty(); --i) {
    if (gear[i]["worn"].boolean(true) && !kinds.insert(gear[i]["kind"].text()).second)
      gear.set(recipe.gear.keys()[i], moves::overlaid(gear[i], Json::object({{"worn", false}})));
  }
  for (const std::string& file : wielded(gear).empty() ? recipe.move_lists : Strings()) {
    const Json list = read_move_list(file, recipe_file);
    if (!list.has("weapon")) continue;
    const Json item = Json::object({{"kind", "weapon"}, {"source", list["weapon"]}, {"shop", false}});
    gear.set("style_weapon", moves::with_paths_from(item, parent_folder(file)));
  }
  return gear;
}

void set_gear(Recipe& recipe, const std::string& id, const Json& settings) {
  const bool is_worn = settings["worn"].boolean(true);
  recipe.gear = moves::overlaid(recipe.gear, Json::object({{id, {}}}));
  recipe.gear.set(id, settings);
  if (!is_worn || recipe.source.empty() || absolute_path(settings["source"].text()) != absolute_path(recipe.source))
    return;
  for (const std::string& pattern : settings["parts"].texts()) {
    std::erase(recipe.character.include, pattern);
    if (std::ranges::count(recipe.character.exclude, pattern) == 0) recipe.character.exclude.push_back(pattern);
  }
}

}  // namespace charpipe::project
