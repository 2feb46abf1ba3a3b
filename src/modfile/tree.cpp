#include "charpipe/modfile/tree.hpp"
#include "charpipe/base/folder_update.hpp"

#include <algorithm>
#include <memory>

namespace charpipe::modfile {

const FileEntry* Tree::find(std::string_view path) const {
  const auto found =
      std::find_if(entries.begin(), entries.end(), [&](const FileEntry& entry) { return entry.path == path; });
  return found == entries.end() ? nullptr : &*found;
}

std::string Tree::read(const std::string& path, std::size_t limit) const {
  const FileEntry* entry = find(path);
  if (entry == nullptr) cannot_run("file.missing"_code, {label(path)}, "no such file");
  if (entry->is_link) refuse("asset.link"_code, {label(path)}, "this is a link, not a file");
  require_size_within(entry->size, limit, label(path));
  return read_entry(path);
}

Tree folder_tree(const std::string& folder) {
  settle_folder(folder);
  return {folder, file_name(folder), list_files(folder),
          [folder](const std::string& path) { return read_file(join_path(folder, path)); }};
}

Tree memory_tree(FileSet files, const std::string& folder) {
  Tree tree{folder, file_name(folder)};
  for (const auto& [path, bytes] : files) tree.entries.push_back({path, bytes.size()});
  tree.read_entry = [held = std::make_shared<FileSet>(std::move(files))](const std::string& path) {
    return held->at(path);
  };
  return tree;
}

bool is_zip_path(const std::string& path) { return file_extension(path) == ".zip" && !is_folder(path); }

Tree open_tree(const std::string& path, Diagnostics& diagnostics) {
  if (is_folder(path)) return folder_tree(path);
  if (path_exists(path) && !is_zip_path(path))
    cannot_run("usage"_code, {path}, "this is neither a mod's folder nor a .zip");
  return zip_tree(read_file(path), path, diagnostics);
}

}  // namespace charpipe::modfile
