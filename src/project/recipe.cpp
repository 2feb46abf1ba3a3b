#include "charpipe/project/recipe.hpp"

#include "charpipe/base/folder_update.hpp"
#include "charpipe/modfile/ids.hpp"
#include "charpipe/modfile/manifest.hpp"
#include "charpipe/moves/move_settings.hpp"
#include "charpipe/project/recipe_settings.hpp"
#include "generated_files.hpp"
#include "hidden_folders.hpp"
#include "recipe_file.hpp"

namespace charpipe::project {
namespace {

/// One object of the recipe, with checked access to its members.
class Section {
 public:
  Section(const Json& json, const std::string& file, std::string path)
      : json_(json), file_(file), path_(std::move(path)) {
    if (!json.is_null() && !json.is_object()) fail("", "an object in { }");
  }
  const Section& only(std::string_view known) const {
    if (!json_.is_null()) require_known_keys(json_, known, file_, path_);
    return *this;
  }
  Section operator[](const std::string& key) const { return {json_[key], file_, path_ + "/" + key}; }
  const Json& json() const { return json_; }
  const std::string& file() const { return file_; }
  const std::string& path() const { return path_; }
  /// Checked against the table, with its paths resolved.
  Json settings(SettingTable table) const {
    moves::check_settings(table, json_, file_, path_);
    return moves::with_paths_from(json_, parent_folder(file_));
  }

  std::string text(const std::string& key, const std::string& fallback = {}) const {
    if (json_.has(key) && !json_[key].is_string()) fail(key, "text in quotes");
    return json_.has(key) ? json_[key].text() : fallback;
  }
  Strings texts(const std::string& key) const {
    if (json_.has(key) && (!json_[key].is_array() || size_of(json_[key].texts()) != json_[key].size()))
      fail(key, "a list of names");
    return json_[key].texts();
  }
  bool flag(const std::string& key, bool fallback) const {
    if (json_.has(key) && json_[key].kind() != Json::Kind::boolean) fail(key, "true or false");
    return json_[key].boolean(fallback);
  }
  std::optional<double> number(const std::string& key, double low, double high) const {
    if (!json_.has(key)) return std::nullopt;
    if (!(json_[key].number(NAN) >= low && json_[key].number() <= high))
      fail(key, fmt::format("a number from {} to {}", low, high));
    return json_[key].number();
  }
  [[noreturn]] void fail(const std::string& key, std::string_view expected) const {
    refuse("json.value"_code, {file_, 0, key.empty() ? path_ : path_ + "/" + key},
           fmt::format("expected {}", expected));
  }

 private:
  const Json& json_;
  const std::string& file_;
  std::string path_;
};

fit::CharacterOptions read_options(const Section& character, const std::string& file) {
  fit::CharacterOptions options{character.text("armature")};
  if (character.json().has("mapping")) options.mapping = anatomy::parse_mapping(character.json()["mapping"], file);
  options.exclude = character.texts("exclude");
  options.include = character.texts("include");
  const Section surfaces = character["surfaces"], springs = character["springs"];
  for (const std::string& pattern : surfaces.json().keys()) {
    const auto kind = anatomy::parse_surface_class(surfaces.text(pattern));
    if (!kind) surfaces.fail(pattern, "body, cloth, hair, accessory or outline");
    options.surface_classes.emplace_back(pattern, *kind);
  }
  for (const std::string& pattern : springs.json().keys()) {
    fit::SpringSetting setting;
    if (springs.json()[pattern].is_object()) {
      const Section constants = springs[pattern];
      setting = {true, constants.only("stiffness damping").number("stiffness", 0, 1),
                 constants.number("damping", 0, 1)};
    } else {
      setting.swings = springs.flag(pattern, true);
    }
    options.springs.emplace_back(pattern, setting);
  }
  options.auto_rig = character.flag("auto_rig", false);
  if (character.json().has("joints"))
    options.joint_hints = anatomy::parse_joint_hints(character.json()["joints"], file, "/character/joints");
  options.grow_cloth = character.flag("grow_cloth", false);
  options.character = character.text("character");
  options.texture_alpha = character.flag("texture_alpha", true);
  // A recipe from before this setting keeps the build that its fighter has.
  options.proportions = character.json()["proportions"].text() == "auto"
                            ? std::nullopt
                            : std::optional(character.number("proportions", 0, 1).value_or(0));
  options.fingers = character.flag("fingers", true);
  options.twist = character.flag("twist", true);
  options.leg_room = character.flag("leg_room", true);
  options.stature = character.number("stature", 0.5, 1.5).value_or(1);
  return options;
}

Json text_or_null(const std::string& text) { return text.empty() ? Json() : Json(text); }

Json write_character(const Recipe& recipe, const std::string& mod_folder) {
  const fit::CharacterOptions& options = recipe.character;
  Json surfaces = Json::object(), springs = Json::object();
  for (const auto& [pattern, kind] : options.surface_classes) surfaces.set(pattern, to_string(kind));
  for (const auto& [pattern, setting] : options.springs) {
    Json constants;
    if (setting.stiffness) constants.set("stiffness", *setting.stiffness);
    if (setting.damping) constants.set("damping", *setting.damping);
    springs.set(pattern, constants.is_null() ? Json(setting.swings) : constants);
  }
  Json json =
      Json::object({{"source", relative_path(recipe.source, mod_folder)},
                    {"rig", recipe.rig.empty() ? Json() : Json(relative_path(recipe.rig, mod_folder))},
                    {"armature", text_or_null(options.armature)},
                    {"mapping", anatomy::to_json(options.mapping)},
                    {"auto_rig", options.auto_rig},
                    {"joints", anatomy::to_json(options.joint_hints)},
                    {"grow_cloth", options.grow_cloth},
                    {"max_vertices", recipe.reduction.max_vertices ? Json(*recipe.reduction.max_vertices) : Json()},
                    {"exclude", options.exclude},
                    {"include", options.include},
                    {"surfaces", surfaces},
                    {"springs", springs},
                    {"fingers", options.fingers},
                    {"twist", options.twist},
                    {"leg_room", options.leg_room},
                    {"stature", options.stature}});
  // A recipe that does not use these stays as it was.
  if (!options.character.empty()) json.set("character", options.character);
  if (options.proportions != 0)
    json.set("proportions", options.proportions ? Json(*options.proportions) : Json("auto"));
  if (!options.texture_alpha) json.set("texture_alpha", false);
  return json;
}

constexpr std::string_view fighter_keys = "title voice character credits move_lists moves gear boss";

Strings paths_in(const Section& section, const std::string& key, const std::string& mod_folder) {
  Strings paths = section.texts(key);
  for (std::string& path : paths) path = path.starts_with(moves::builtin_prefix) ? path : path_from(mod_folder, path);
  return paths;
}

Strings relative_paths(Strings paths, const std::string& mod_folder) {
  for (std::string& path : paths)
    path = path.starts_with(moves::builtin_prefix) ? path : relative_path(path, mod_folder);
  return paths;
}

Recipe read_fighter(const Section& top, const std::string& id, const std::string& mod_folder) {
  const Section character = top["character"], credits = top["credits"], gear = top["gear"];
  character.only(
      "source rig armature mapping max_vertices exclude include surfaces springs fingers twist leg_room stature "
      "auto_rig joints grow_cloth character proportions texture_alpha");
  const auto path_at = [&](const std::string& key) {
    return character.text(key).empty() ? "" : path_from(mod_folder, character.text(key));
  };
  Recipe recipe{id,
                top.text("title"),
                top.text("voice", "Male"),
                path_at("source"),
                path_at("rig"),
                read_options(character, top.file())};
  const bool is_only_gear = top.path().empty() && character.json().is_null() && gear.json().size() > 0;
  if (recipe.source.empty() && !is_only_gear) character.fail("source", "the path of a model");
  if (const auto budget = character.number("max_vertices", 3, fit::largest_vertex_budget))
    recipe.reduction.max_vertices = static_cast<int>(*budget);
  recipe.credit = credits.only("credit licence").text("credit");
  recipe.licence = credits.text("licence");
  recipe.move_lists = paths_in(top, "move_lists", mod_folder);
  recipe.moves = read_moves(top.json()["moves"], top.file());
  for (const std::string& name : gear.json().keys()) {
    const Json& item = recipe.gear.set(name, gear[name].settings(gear_settings()));
    if (!item.has("kind") || !item.has("source")) gear.fail(name, "a kind and a source");
  }
  if (top.json().has("boss")) recipe.boss = top["boss"].settings(boss_settings());
  return recipe;
}

/// What a recipe does not use is left out, so that one from before those keys stays as it was.
void write_fighter(const Recipe& recipe, const std::string& mod_folder, Json& json) {
  const auto each_relative = [&](const Json& by_name) {
    Json written = Json::object();
    for (const std::string& name : by_name.keys())
      written.set(name, moves::with_paths_relative_to(by_name[name], mod_folder));
    return written;
  };
  if (!recipe.source.empty()) json.set("character", write_character(recipe, mod_folder));
  json.set("credits",
           Json::object({{"credit", text_or_null(recipe.credit)}, {"licence", text_or_null(recipe.licence)}}));
  if (recipe.gear.size() > 0) json.set("gear", each_relative(recipe.gear));
  if (!recipe.boss.is_null()) json.set("boss", moves::with_paths_relative_to(recipe.boss, mod_folder));
  json.set("move_lists", relative_paths(recipe.move_lists, mod_folder));
  json.set("moves", each_relative(recipe.moves));
}

void require_title(const std::string& title, const Place& place) {
  if (const std::string fault = modfile::title_fault(title); !fault.empty())
    refuse("mod.title"_code, place, "the title cannot be used: " + fault);
}

void require_part_name(const std::string& name, const Place& place) {
  if (const std::string fault = modfile::move_name_fault(name); !fault.empty() || is_one_of(name, reserved_names))
    refuse("json.key"_code, place,
           fmt::format("'{}' cannot be used as a name: {}", name, fault.empty() ? "charpipe uses it" : fault),
           "choose another, with --name on the command line");
}

void check_fighter(const Recipe& recipe, const std::string& file, const std::string& path) {
  require_title(recipe.title, {file, 0, path.empty() ? "" : path + "/title"});
  if (!is_one_of(recipe.voice, "Male MaleLow Female"))
    refuse("json.value"_code, {file, 0, path + "/voice"}, "expected Male, MaleLow or Female");
  for (const std::string& id : recipe.gear.keys()) {
    const Place place{file, 0, fmt::format("{}/gear/{}", path, id)};
    require_part_name(id, place);
    const Json& item = recipe.gear[id];
    if (item.has("title")) require_title(item["title"].text(), place);
    if (item["kind"].text() == "weapon") continue;
    if (item.has("family") || item.has("hold") || item.has("grip"))
      refuse("json.key"_code, place, "only a weapon has a family, a hold and a grip", "leave those out");
    if (item["level"].integer() == 1) refuse("json.value"_code, place, "the game sells helms and armour from level 2");
  }
  if (recipe.boss.has("music") && recipe.boss.has("game_music"))
    refuse("json.key"_code, {file, 0, path + "/boss"}, "music and game_music exclude each other", "leave one out");
  if (!path.empty() && (recipe.boss.has("player") || !recipe.rig.empty()))
    refuse("json.key"_code, {file, 0, path}, "the player and the rig are the same for a whole ladder",
           "set them for the mod's own fighter");
}

}  // namespace

void check_recipe(const Recipe& recipe, const std::string& file) {
  if (const std::string fault = modfile::new_mod_id_fault(recipe.id); !fault.empty()) {
    refuse("mod.id"_code, {file}, fmt::format("'{}' cannot be a mod id: {}", recipe.id, fault),
           fmt::format("use an id such as {}; the mod's folder takes the same name",
                       modfile::default_mod_id(replace_all(lower(recipe.id), "local.", ""))));
  }
  check_fighter(recipe, file, "");
  for (const Recipe& rung : recipe.ladder) {
    require_part_name(rung.id, {file, 0, "/ladder/" + rung.id});
    check_fighter(rung, file, "/ladder/" + rung.id);
  }
  if (recipe.source.empty() && (!recipe.boss.is_null() || !recipe.ladder.empty())) {
    refuse("json.key"_code, {file}, "this mod has only gear, and no fighter to be its boss",
           "import the fighter as a new mod, and add the gear to that with --into");
  }
  for (const std::string& key : recipe.about.keys()) {
    const std::string& text = recipe.about[key].text();
    if (trim(text).empty() || has_control_character(text) || find_invalid_utf8(text) != std::string::npos)
      refuse("json.value"_code, {file, 0, "/" + key}, "expected one line of text");
    if (key == "mod_version" && !modfile::is_version(text))
      refuse("json.value"_code, {file, 0, "/" + key}, fmt::format("expected a version such as 1.2.0, not '{}'", text));
  }
}

void require_folder_name(const std::string& id, const std::string& folder) {
  if (file_name(folder) != id)
    refuse("mod.folder-name"_code, {folder},
           fmt::format("the game needs the folder to be named after the mod id, '{}'", id));
}

Recipe read_recipe(const std::string& mod_folder) {
  settle_folder(mod_folder);
  return parse_recipe(RecipeFile(mod_folder).bytes(), mod_folder);
}

Recipe parse_recipe(std::string text, const std::string& mod_folder) {
  const std::string file = join_path(mod_folder, recipe_name);
  std::map<std::string, std::string> hidden_folders;
  const Json json = with_folders_shown(Json::parse(std::move(text), file), hidden_folders);
  if (json["version"].integer() != 1)
    refuse("recipe.version"_code, {file, 0, "/version"}, "this recipe is not version 1");
  const Section top(json, file, ""), files = top["files"], ladder = top["ladder"];
  top.only(fmt::format("$schema version id modelz author mod_version description look_moves ladder built files {}",
                       fighter_keys));
  Recipe recipe = read_fighter(top, top.text("id"), mod_folder);
  recipe.hidden_folders = std::move(hidden_folders);
  recipe.modelz = top.flag("modelz", false);
  recipe.look_moves = top.flag("look_moves", false);
  for (const moves::MoveSetting& setting : about_settings()) {
    if (json.has(setting.key)) recipe.about.set(setting.key, top.text(std::string(setting.key)));
  }
  for (const std::string& name : ladder.json().keys())
    recipe.ladder.push_back(read_fighter(ladder[name].only(fighter_keys), name, mod_folder));
  for (const std::string& name : top["built"].json().keys()) {
    const Section part = top["built"][name];
    recipe.parts[name] = {part.text("fingerprint"), paths_in(part, "inputs", mod_folder)};
  }
  for (const std::string& path : files.json().keys()) {
    if (!part_of(path)) files.fail(path, "only files that charpipe generates; remove this entry");
    recipe.file_digests[path] = files.text(path);
  }
  check_recipe(recipe, file);
  return recipe;
}

Json character_settings(const Recipe& recipe) {
  Json settings = write_character(recipe, ".");
  for (const auto& [key, text] : {std::pair{"id", &recipe.id},
                                  {"title", &recipe.title},
                                  {"voice", &recipe.voice},
                                  {"credit", &recipe.credit},
                                  {"licence", &recipe.licence}})
    settings.set(key, *text);
  settings.set("modelz", recipe.modelz);
  return settings;
}

std::string write_recipe(const Recipe& recipe, const std::string& mod_folder) {
  Json json = Json::object({{"version", 1}, {"id", recipe.id}, {"title", recipe.title}});
  for (const std::string& key : recipe.about.keys()) json.set(key, recipe.about[key]);
  json.set("voice", recipe.voice);
  json.set("modelz", recipe.modelz);
  if (recipe.look_moves) json.set("look_moves", true);
  write_fighter(recipe, mod_folder, json);
  Json ladder, files = Json::object(), parts = Json::object();
  for (const Recipe& rung : recipe.ladder)
    write_fighter(rung, mod_folder, ladder.set(rung.id, Json::object({{"title", rung.title}, {"voice", rung.voice}})));
  if (!ladder.is_null()) json.set("ladder", ladder);
  for (const auto& [name, part] : recipe.parts)
    parts.set(name,
              Json::object({{"fingerprint", part.fingerprint}, {"inputs", relative_paths(part.inputs, mod_folder)}}));
  for (const auto& [path, digest] : recipe.file_digests) files.set(path, digest);
  json.set("built", parts);
  json.set("files", files);
  return with_folders_hidden(json, recipe.hidden_folders, mod_folder).dump(2) + "\n";
}

}  // namespace charpipe::project
