#include "recipe_file.hpp"

#include "charpipe/moves/move_settings.hpp"

namespace charpipe::project {
namespace {

/// `fresh`, with each path spelt as `old` spells it in the same place, if both lead to one file.
Json with_paths_as_in(const Json& old, const Json& fresh, const std::string& folder, bool is_path = false) {
  if (fresh.is_string()) {
    const bool is_same = is_path && old.is_string() && path_from(folder, old.text()) == path_from(folder, fresh.text());
    return is_same ? old : fresh;
  }
  if (fresh.size() == 0) return fresh;
  Json kept;
  for (int i = 0; i < fresh.size(); ++i) {
    if (fresh.is_array()) {
      kept.push(with_paths_as_in(old[i], fresh[i], folder, is_path));
    } else {
      const std::string& key = fresh.keys()[i];
      kept.set(key, with_paths_as_in(old[key], fresh[i], folder,
                                     is_one_of(key, "rig move_lists") || is_one_of(key, moves::path_keys)));
    }
  }
  return kept;
}

}  // namespace

RecipeFile::RecipeFile(std::string mod_folder) : folder_(std::move(mod_folder)) {
  const std::string file = join_path(folder_, recipe_name);
  if (is_folder(folder_) && !path_exists(file))
    refuse("recipe.missing"_code, {folder_}, fmt::format("there is no {} here", recipe_name));
  state_ = file_state(file);
  bytes_ = read_file(file, 16 * mebibyte);
}

std::optional<FileChange> RecipeFile::change_to(const Recipe& recipe) const {
  const Json old = Json::parse(bytes_, recipe_name), fresh = Json::parse(write_recipe(recipe, folder_), recipe_name);
  const Json spelt = with_paths_as_in(old, fresh, folder_);
  Json json;
  if (old.has("$schema")) json.set("$schema", old["$schema"]);
  for (const std::string& key : spelt.keys()) json.set(key, spelt[key]);
  if (json == old) return std::nullopt;
  if (is_link(join_path(folder_, recipe_name))) {
    refuse("build.link"_code, {join_path(folder_, recipe_name)}, "the recipe is a link, and is not changed through it",
           "put the recipe itself in the mod; fighters can share a move list instead");
  }
  const std::string text = json.dump(2) + "\n";
  // This is the reverse of reading it as Latin-1, so text in any code page comes back as the bytes that it was.
  return FileChange{recipe_name, state_, is_in_a_code_page(bytes_) ? escaped_above(0xFF, text) : text};
}

}  // namespace charpipe::project
