#include "charpipe/project/editing.hpp"

#include "charpipe/moves/action_roles.hpp"
#include "charpipe/moves/controls.hpp"
#include "charpipe/rig/skeleton.hpp"
#include "recipe_file.hpp"

namespace charpipe::project {
namespace {

Json changed_at(const Json& json, const Json& path, int depth, const Json& value) {
  if (depth == path.size()) return value;
  const Json& step = path[depth];
  const bool is_index = json.is_array() && step.integer() >= 0 && step.integer() < json.size();
  if (!is_index && !(step.is_string() && (json.is_object() || json.is_null())))
    refuse("json.value"_code, {}, fmt::format("there is nothing at {} to change", path.dump()));
  Json inner = changed_at(is_index ? json[step.integer()] : json[step.text()], path, depth + 1, value);
  if (is_index) {
    std::vector<Json> items = json.items();
    inner.is_null() ? void(items.erase(items.begin() + step.integer()))
                    : void(items[step.integer()] = std::move(inner));
    return Json::array(std::move(items));
  }
  if (inner.is_null() && json.is_null()) return json;
  // Other members that are null stay: in a mapping, that says something.
  Json changed = Json::object();
  for (int i = 0; i < json.size(); ++i) {
    if (json.keys()[i] != step.text() || !inner.is_null()) changed.set(json.keys()[i], json[i]);
  }
  if (!inner.is_null()) changed.set(step.text(), std::move(inner));
  return changed;
}

void add_named_files(const Json& json, bool is_path, const std::string& folder, std::set<std::string>& files) {
  if (is_path && !json.text().empty() && !json.text().starts_with(moves::builtin_prefix))
    files.insert(absolute_path(path_from(folder, json.text())));
  for (int i = 0; i < json.size(); ++i) {
    const std::string key = json.is_object() ? json.keys()[i] : "";
    // The keys of this table are patterns, and its values are classes.
    const auto is_a_class = [](const Json& value) { return anatomy::parse_surface_class(value.text()).has_value(); };
    if (key == "surfaces" && std::ranges::all_of(json[i].items(), is_a_class) && json.has("springs")) continue;
    add_named_files(
        json[i], json.is_array() ? is_path : is_one_of(key, moves::path_keys) || is_one_of(key, "rig move_lists over"),
        folder, files);
  }
}

/// Of a file with several, the plainest attack.
std::optional<std::string> first_action_of(const source::Scene& scene) {
  if (scene.animations.size() < 2) return std::nullopt;
  std::vector<moves::ActionRole> roles = moves::suggest_roles(scene, {});
  if (roles.empty()) return scene.animations[0].name;
  return std::ranges::min(roles, {},
                          [](const moves::ActionRole& each) {
                            return std::tuple(each.role != "attack", each.role.empty(), each.is_armed, each.rank);
                          })
      .action;
}

}  // namespace

Json editable_settings(Recipe recipe, const std::string& folder) {
  recipe.parts.clear();
  recipe.file_digests.clear();
  recipe.hidden_folders.clear();
  return moves::overlaid(Json::parse(write_recipe(recipe, folder), recipe_name),
                         Json::object({{"built", {}}, {"files", {}}}));
}

void set_settings(Recipe& recipe, const Json& settings, const std::string& folder) {
  Recipe fresh = parse_recipe(settings.dump(), folder);
  require_folder_name(fresh.id, folder);
  fresh.parts = std::move(recipe.parts);
  fresh.file_digests = std::move(recipe.file_digests);
  fresh.hidden_folders = std::move(recipe.hidden_folders);
  recipe = std::move(fresh);
}

void edit_recipe(const std::string& folder, const std::function<void(Recipe&)>& edit) {
  const FolderLock lock = hold_folder(folder);
  const RecipeFile stored(folder);
  Recipe recipe = parse_recipe(stored.bytes(), folder);
  edit(recipe);
  if (const auto change = stored.change_to(recipe)) change_files(folder, {*change});
}

Json with_changes(Json json, const Json& changes) {
  constexpr int deepest = 8;
  for (const Json& change : changes.items()) {
    if (!change["path"].is_array() || change["path"].size() == 0 || change["path"].size() > deepest)
      refuse("json.value"_code, {}, fmt::format("expected a change with a path of 1 to {} steps", deepest));
    json = changed_at(json, change["path"], 0, change["value"]);
  }
  return json;
}

std::set<std::string> named_files(const Json& settings, const std::string& folder) {
  std::set<std::string> files;
  add_named_files(settings, false, folder, files);
  return files;
}

std::string free_key(const Json& moves, bool is_kick) {
  std::set<Strings> taken;
  for (const Json& move : moves.items()) {
    const Json settings = with_keyed_settings(move);
    if (settings.has("key") && lower(settings["key"].text()) != "none" && !settings.has("after"))
      taken.insert(moves::read_controls(settings["key"].text(), {}));
    // Such a move has the plain button of its limb.
    if (!settings.has("key") && (!settings.has("role") || settings["role"].text() == "attack"))
      taken.insert({Strings{"Punch"}, Strings{"Kick"}});
  }
  for (const char* button : {is_kick ? "Kick" : "Punch", is_kick ? "Punch" : "Kick", "Magic", "Ranged"}) {
    for (const char* way :
         {"", "Forward+", "Up+", "Down+", "Back+", "Up-Forward+", "Down-Forward+", "Up-Back+", "Down-Back+"}) {
      if (std::string key = std::string(way) + button; !taken.contains(moves::read_controls(key, {}))) return key;
    }
  }
  refuse("move.key"_code, {}, "every single key has a move already", "remove a move, or give one a double tap");
}

std::string free_name(const std::string& wanted, const Json& taken) {
  std::string name = wanted;
  for (int number = 2; taken.has(name); ++number) name = fmt::format("{}_{}", wanted.substr(0, 40), number);
  return name;
}

moves::MoveSettings first_move_of(const std::string& source, const Json& moves, const source::LoadOptions& load) {
  constexpr double usual_damage = 0.1;
  Diagnostics said_later;
  moves::Sources sources(load);
  moves::MoveSettings settings{source};
  const moves::InputKind kind = moves::identify(source);
  if (has_actions(kind)) settings.action = first_action_of(sources.scene(source, said_later));
  const moves::LoadedTake loaded = moves::load_take(settings, rig::standard_skeleton(), sources, said_later);
  const moves::MoveSettings& own = loaded.settings;
  std::vector<motion::Strike> strikes;
  if (!own.hits) strikes = motion::find_strikes(loaded.take);
  for (const motion::Hit& hit : own.hits.value_or(std::vector<motion::Hit>()))
    strikes.push_back({hit.seconds, hit.limb.value_or(motion::Limb())});
  const auto best = std::ranges::max_element(strikes, {}, &motion::Strike::confidence);
  if (best != strikes.end() && !is_keyed(kind)) settings.strike = static_cast<int>(best - strikes.begin()) + 1;
  if (best != strikes.end() && !own.damage && own.role.value_or("attack") == "attack") settings.damage = usual_damage;
  // A block or a dodge should not take an attack's button.
  const bool keeps_its_key = strikes.empty() && own.key && std::ranges::none_of(moves.items(), [&](const Json& other) {
                               return with_keyed_settings(other)["key"].text() == own.key;
                             });
  if (own.role.value_or("attack") == "attack" && lower(own.key.value_or("")) != "none" && !own.loop.value_or(false))
    settings.key = keeps_its_key ? own.key : free_key(moves, best != strikes.end() && best->limb.is_foot);
  return settings;
}

}  // namespace charpipe::project
