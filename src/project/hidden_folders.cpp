#include "hidden_folders.hpp"

#include <functional>

#include "charpipe/base/desktop.hpp"
#include "charpipe/moves/move_settings.hpp"

namespace charpipe::project {
namespace {

constexpr std::string_view alias_prefix = "$imported-";

std::string record_of(const std::string& alias) { return join_path(user_data_folder(), "folders/" + alias.substr(1)); }

Json with_paths(const Json& json, const std::function<std::string(const std::string&)>& change, bool is_path = false) {
  if (json.is_string()) return is_path ? Json(change(json.text())) : json;
  if (json.size() == 0) return json;
  Json changed;
  for (int i = 0; i < json.size(); ++i) {
    json.is_array()
        ? changed.push(with_paths(json[i], change, is_path))
        : changed.set(
              json.keys()[i],
              with_paths(json[i], change, json.keys()[i] == "inputs" || is_one_of(json.keys()[i], moves::path_keys)));
  }
  return changed;
}

/// What lies in or beside the mod is named without passing through any folder of the user's.
bool is_near(const std::string& file, const std::string& mod_folder) {
  return is_within(parent_folder(file), parent_folder(absolute_path(mod_folder)));
}

}  // namespace

void hide_folder_of(const std::string& source, const std::string& mod_folder, Recipe& recipe,
                    Diagnostics& diagnostics) {
  const std::string folder = absolute_path(parent_folder(source));
  const auto covers = [&](const auto& hidden) { return is_within(folder, hidden.second); };
  if (is_near(source, mod_folder) || std::ranges::any_of(recipe.hidden_folders, covers)) return;
  // Named after the source's content, since a digest of its path could be guessed. A copy elsewhere gets another name.
  std::string alias;
  for (std::string digest = sha256(read_file(source));; digest = sha256(digest)) {
    alias = fmt::format("{}{:.12}", alias_prefix, digest);
    if (!path_exists(record_of(alias)) || read_file(record_of(alias)) == folder) break;
  }
  recipe.hidden_folders[alias] = folder;
  Diagnostics failed;
  if (user_data_folder().empty() || !attempt(failed, [&] { write_file(record_of(alias), folder); })) {
    diagnostics.warning("file.write"_code, {user_data_folder()}, "the source's folder cannot be remembered here",
                        "before a rebuild, put its path in the recipe");
  }
}

Json with_folders_shown(const Json& json, std::map<std::string, std::string>& out_folders) {
  if (!contains(json.dump(), alias_prefix)) return json;
  return with_paths(json, [&](const std::string& path) {
    const std::string alias = path.substr(0, path.find('/'));
    const bool is_known = alias.starts_with(alias_prefix) && is_lower_alphanumeric(alias.substr(alias_prefix.size())) &&
                          !user_data_folder().empty() && path_exists(record_of(alias));
    return is_known ? (out_folders[alias] = read_file(record_of(alias), mebibyte)) + path.substr(alias.size()) : path;
  });
}

Json with_folders_hidden(const Json& json, const std::map<std::string, std::string>& folders,
                         const std::string& mod_folder) {
  return with_paths(json, [&](const std::string& path) {
    const std::string file = path_from(mod_folder, path);
    if (path.starts_with(moves::builtin_prefix) || is_near(file, mod_folder)) return path;
    for (const auto& [alias, folder] : folders) {
      if (is_within(parent_folder(file), folder)) return alias + "/" + relative_path(file, folder);
    }
    return path;
  });
}

}  // namespace charpipe::project
