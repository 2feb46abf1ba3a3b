#include "charpipe/project/install.hpp"

#include <set>

#include "charpipe/base/folder_update.hpp"
#include "charpipe/modfile/ids.hpp"

namespace charpipe::project {
namespace {

/// Lists what was installed, with the digest of each file. The game reads nothing in a mod's root but mod.toml.
constexpr const char* receipt_name = ".charpipe-installed.json";
/// The game looks for mods only directly in Mods.
constexpr const char* shelf_name = ".charpipe-replaced";

FileSet files_with_receipt(const Package& package) {
  Diagnostics checked_before;
  const modfile::Tree tree = modfile::zip_tree(package.zip, package.id, checked_before);
  FileSet files;
  Json digests = Json::object();
  for (const FileEntry& entry : tree.entries)
    digests.set(entry.path, sha256(files[entry.path] = tree.read_entry(entry.path)));
  files[receipt_name] = Json::object({{"version", 1}, {"files", digests}}).dump(2) + "\n";
  return files;
}

/// Refuses if a file that is not as we left it would be lost.
std::vector<FileChange> changes_to(const std::string& folder, const FileSet& files, Strings& out_extra) {
  const std::string receipt = join_path(folder, receipt_name);
  if (is_link(folder) || !path_exists(receipt))
    refuse("install.foreign"_code, {folder}, "this is already there, and charpipe did not install it");
  Json earlier = Json::parse(read_file(receipt, 16 * mebibyte), receipt)["files"];
  // Where case is ignored, a name that differs only in that is the same file, and must not be removed as an old one.
  std::set<std::string> kept;
  for (const auto& file : files) {
    const std::string on_disk = relative_path(join_path(folder, file.first), folder);
    kept.insert(lower(on_disk) == lower(file.first) ? on_disk : file.first);
    if (!earlier.has(file.first) && earlier.has(on_disk)) earlier.set(file.first, Json(earlier[on_disk]));
  }
  for (const FileEntry& entry : list_files(folder)) {
    if (!kept.contains(entry.path) && !earlier.has(entry.path)) out_extra.push_back(entry.path);
  }
  std::vector<FileChange> changes;
  const auto change = [&](const std::string& path, std::optional<std::string> bytes) {
    const std::string state = file_state(join_path(folder, path));
    if (state == (bytes ? sha256(*bytes) : "")) return;
    if (!state.empty() && state != earlier[path].text() && path != receipt_name)
      refuse("install.foreign"_code, {join_path(folder, path)}, "this was edited or added after the mod was installed");
    changes.push_back({path, state, std::move(bytes)});
  };
  for (const std::string& path : earlier.keys()) {
    if (!files.contains(path) && !kept.contains(relative_path(join_path(folder, path), folder)) &&
        modfile::zip_path_fault(path).empty())
      change(path, std::nullopt);
  }
  for (const auto& [path, bytes] : files) change(path, bytes);
  return changes;
}

std::string set_aside(const std::string& folder) {
  const std::string shelf = join_path(parent_folder(folder), shelf_name);
  std::string place;
  for (int number = 1; place.empty() || path_exists(place); ++number)
    place = join_path(shelf, fmt::format("{}-{}", file_name(folder), number));
  move_path(folder, place);
  return place;
}

}  // namespace

Installed install_package(const Package& package, const std::string& mods_folder, bool force) {
  Installed installed{join_path(mods_folder, package.id)};
  const FileSet files = files_with_receipt(package);
  if (path_exists(installed.folder)) {
    const FolderLock lock = hold_folder(installed.folder);
    std::vector<FileChange> changes;
    bool is_foreign = false;
    try {
      changes = changes_to(installed.folder, files, installed.extra);
    } catch (const Failure& failure) {
      if (!force || failure.status != ExitStatus::refused) throw;
      is_foreign = true;
    }
    if (is_foreign || (force && !installed.extra.empty())) {
      installed = {.folder = installed.folder, .set_aside = set_aside(installed.folder)};
      changes.clear();
    }
    if (!changes.empty()) change_files(installed.folder, changes);
    for (const FileChange& change : changes) installed.changed.push_back(change.path);
    std::erase(installed.changed, receipt_name);
    if (installed.set_aside.empty()) return installed;
  }
  write_new_folder(installed.folder, files);
  installed.changed = package.files;
  return installed;
}

}  // namespace charpipe::project
