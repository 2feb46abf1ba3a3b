#include "charpipe/project/recipe.hpp"

#include "charpipe/base/folder_update.hpp"
#include "charpipe/modfile/ids.hpp"
#include "charpipe/moves/move_settings.hpp"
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

}  // namespace

void check_recipe(const Recipe& recipe, const std::string& file) {
  if (const std::string fault = modfile::new_mod_id_fault(recipe.id); !fault.empty()) {
    refuse("mod.id"_code, {file}, fmt::format("'{}' cannot be a mod id: {}", recipe.id, fault),
           fmt::format("use an id such as {}; the mod's folder takes the same name",
                       modfile::default_mod_id(replace_all(lower(recipe.id), "local.", ""))));
  }
  if (const std::string fault = modfile::title_fault(recipe.title); !fault.empty())
    refuse("mod.title"_code, {file}, "the title cannot be used: " + fault);
  if (!is_one_of(recipe.voice, "Male MaleLow Female"))
    refuse("json.value"_code, {file, 0, "/voice"}, "expected Male, MaleLow or Female");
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
  const Section top(json, file, ""), character = top["character"], credits = top["credits"], files = top["files"];
  top.only("$schema version id title voice modelz character credits move_lists moves built files");
  character.only(
      "source rig armature mapping max_vertices exclude include surfaces springs fingers twist leg_room stature "
      "auto_rig joints grow_cloth character proportions texture_alpha");
  const auto path_at = [&](const std::string& key) {
    return character.text(key).empty() ? "" : path_from(mod_folder, character.text(key));
  };
  const auto paths_in = [&](const Section& section, const std::string& key) {
    Strings paths = section.texts(key);
    for (std::string& path : paths) path = path_from(mod_folder, path);
    return paths;
  };
  Recipe recipe{top.text("id"),    top.text("title"), top.text("voice", "Male"),
                path_at("source"), path_at("rig"),    read_options(character, file)};
  if (recipe.source.empty()) character.fail("source", "the path of a model");
  if (const auto budget = character.number("max_vertices", 3, fit::largest_vertex_budget))
    recipe.reduction.max_vertices = static_cast<int>(*budget);
  recipe.hidden_folders = std::move(hidden_folders);
  recipe.modelz = top.flag("modelz", false);
  recipe.credit = credits.only("credit licence").text("credit");
  recipe.licence = credits.text("licence");
  recipe.move_lists = paths_in(top, "move_lists");
  recipe.moves = read_moves(json["moves"], file);
  for (const std::string& name : top["built"].json().keys()) {
    const Section part = top["built"][name];
    recipe.parts[name] = {part.text("fingerprint"), paths_in(part, "inputs")};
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
  const auto relative = [&](Strings paths) {
    for (std::string& path : paths) path = relative_path(path, mod_folder);
    return paths;
  };
  Json files = Json::object(), moves = Json::object(), parts = Json::object();
  for (const std::string& name : recipe.moves.keys())
    moves.set(name, moves::with_paths_relative_to(recipe.moves[name], mod_folder));
  for (const auto& [name, part] : recipe.parts)
    parts.set(name, Json::object({{"fingerprint", part.fingerprint}, {"inputs", relative(part.inputs)}}));
  for (const auto& [path, digest] : recipe.file_digests) files.set(path, digest);
  const Json json = Json::object(
      {{"version", 1},
       {"id", recipe.id},
       {"title", recipe.title},
       {"voice", recipe.voice},
       {"modelz", recipe.modelz},
       {"character", write_character(recipe, mod_folder)},
       {"credits", Json::object({{"credit", text_or_null(recipe.credit)}, {"licence", text_or_null(recipe.licence)}})},
       {"move_lists", relative(recipe.move_lists)},
       {"moves", moves},
       {"built", parts},
       {"files", files}});
  return with_folders_hidden(json, recipe.hidden_folders, mod_folder).dump(2) + "\n";
}

}  // namespace charpipe::project
