#include "dropped.hpp"

#include "charpipe/base/files.hpp"
#include "charpipe/modfile/ids.hpp"
#include "charpipe/moves/input_kind.hpp"

namespace charpipe::cli {

bool are_dropped_files(const Strings& words) {
  const auto is_named = [&](const Command& command) { return command.name == words[0]; };
  const auto is_path = [](const std::string& word) { return !word.starts_with('-') && path_exists(word); };
  return !words.empty() && std::ranges::none_of(all_commands(), is_named) && std::ranges::all_of(words, is_path);
}

std::vector<Strings> commands_for_dropped(const std::string& path, bool opens_preview) {
  const auto beside = [&](const std::string& name) {
    return join_path(parent_folder(is_folder(path) ? absolute_path(path) : path), name);
  };
  const auto preview = [&](const std::string& mod, const std::string& name) {
    return Strings{"preview", mod, "--output", beside(name + ".html"), opens_preview ? "--open" : "--open=false"};
  };
  const moves::InputKind kind = moves::identify(path);
  if (may_hold_character(kind)) {
    const std::string id = modfile::default_mod_id(file_stem(path));
    return {{"import", path, "--output", beside(id)}, preview(beside(id), id)};
  }
  if (kind == moves::InputKind::mod_folder) return {{"validate", path}, preview(path, file_name(path))};
  if (kind == moves::InputKind::mod_zip) return {{"validate", path}, preview(path, file_stem(path))};
  return {{kind == moves::InputKind::other_folder ? "validate" : "inspect", path}};
}

}  // namespace charpipe::cli
