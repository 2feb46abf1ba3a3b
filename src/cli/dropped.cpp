#include "dropped.hpp"

#include "charpipe/base/files.hpp"
#include "charpipe/modfile/ids.hpp"
#include "charpipe/moves/input_kind.hpp"
#include "charpipe/project/recipe.hpp"

namespace charpipe::cli {

namespace {

/// The user chose neither name, so the first that is free or already ours is taken.
template <class IsOurs>
std::string name_beside(const std::string& path, const std::string& stem, std::string_view ending,
                        const IsOurs& is_ours) {
  const std::string folder = parent_folder(is_folder(path) ? absolute_path(path) : path);
  for (int number = 1;; ++number) {
    std::string name =
        join_path(folder, fmt::format("{}{}{}", stem, number == 1 ? "" : fmt::format("-{}", number), ending));
    bool is_usable = !path_exists(name);
    Diagnostics unreadable;
    if (!is_usable) attempt(unreadable, [&] { is_usable = is_ours(name); });
    if (is_usable) return name;
  }
}

}  // namespace

Strings dropped_files(const Strings& words) {
  const auto is_named = [&](const Command& command) { return command.name == words[0]; };
  if (words.empty() || std::ranges::any_of(all_commands(), is_named)) return {};
  Strings paths;
  for (const std::string& word : words) {
    const Strings found = files_matching(word);
    if (word.starts_with('-') || found.empty() || !path_exists(found[0])) return {};
    paths.insert(paths.end(), found.begin(), found.end());
  }
  return paths;
}

std::vector<Strings> commands_for_dropped(const std::string& path, bool opens_preview) {
  const auto preview = [&](const std::string& mod, const std::string& stem) {
    const auto is_our_page = [](const std::string& page) {
      return contains(read_file(page), R"(<meta name="generator" content="charpipe">)");
    };
    return Strings{"preview", mod, "--output", name_beside(path, stem, ".html", is_our_page),
                   opens_preview ? "--open" : "--open=false"};
  };
  const moves::InputKind kind = moves::identify(path);
  if (may_hold_character(kind)) {
    const auto is_its_mod = [&](const std::string& mod) {
      return absolute_path(project::read_recipe(mod).source) == absolute_path(path);
    };
    const std::string mod = name_beside(path, modfile::default_mod_id(file_stem(path)), "", is_its_mod);
    return {path_exists(mod) ? Strings{"build", mod} : Strings{"import", path, "--output", mod},
            preview(mod, file_name(mod))};
  }
  if (kind == moves::InputKind::mod_folder) return {{"validate", path}, preview(path, file_name(path))};
  if (kind == moves::InputKind::mod_zip) return {{"validate", path}, preview(path, file_stem(path))};
  return {{kind == moves::InputKind::other_folder ? "validate" : "inspect", path}};
}

}  // namespace charpipe::cli
