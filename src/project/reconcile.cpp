#include "reconcile.hpp"

#include <algorithm>

namespace charpipe::project {

namespace {

/// A checkout that turned our line ends into CRLF has edited nothing.
std::string digest_on_disk(const std::string& file, const std::string& state) {
  if (!is_lower_alphanumeric(state) || !is_one_of(file_extension(file), ".lua .toml .md .json .xml")) return state;
  const std::string bytes = read_file(file);
  return contains(bytes, "\r\n") ? sha256(replace_all(bytes, "\r\n", "\n")) : state;
}

/// Whoever is about to be told of --force must know all that it would cost.
void report_kept(const std::string& file, bool is_at_risk, Diagnostics& diagnostics) {
  if (is_at_risk) {
    diagnostics.warning("build.edited"_code, {file}, "--force would overwrite your edits to this file too");
  } else {
    diagnostics.note("build.edited"_code, {file}, "your edits to this file are kept",
                     "charpipe build --force puts the generated file back");
  }
}

/// A build of charpipe 0.1 that was killed could leave these in the folders that the game indexes.
bool is_leftover(const std::string& path) {
  const std::string stage = file_name(parent_folder(path));
  return path.ends_with("/file") && matches_glob(".charpipe-????????????????", stage);
}

}  // namespace

Changes reconcile(const std::string& folder, const Digests& before, const Digests& after, FileSet made, Force force,
                  Diagnostics& diagnostics) {
  Digests wanted = after;
  for (const auto& file : before) wanted.try_emplace(file.first);
  Changes changes;
  Strings kept;
  bool is_refused = false;
  for (const auto& [path, digest] : wanted) {
    const std::string file = join_path(folder, path), state = file_state(file);
    if (state == digest) continue;
    const std::string on_disk = digest_on_disk(file, state), earlier = before.contains(path) ? before.at(path) : "";
    if (on_disk == digest) continue;
    const bool is_edited = !on_disk.empty() && on_disk != earlier;
    const bool can_restore = digest.empty() || made.contains(path);
    if (is_edited && digest == earlier && !(force.is_given && force.restores_all && can_restore)) {
      kept.push_back(file);
    } else if (is_edited && !force.is_given) {
      is_refused = true;
      diagnostics.error("build.edited"_code, {file},
                        earlier.empty() ? "a generated file would replace this one of your own"
                                        : "this file has to change, but it holds your own edits");
    } else if (can_restore) {
      if (is_edited) diagnostics.note("build.forced"_code, {file}, "--force discards your edits to this file");
      changes.push_back({path, state, digest.empty() ? std::nullopt : std::optional(std::move(made[path]))});
    }
  }
  for (const std::string& file : kept) report_kept(file, is_refused && force.restores_all, diagnostics);
  for (const FileEntry& entry : list_files(folder)) {
    if (is_leftover(entry.path)) changes.push_back({entry.path, file_state(join_path(folder, entry.path))});
  }
  return changes;
}

modfile::Tree changed_tree(const std::string& folder, const Changes& changes) {
  modfile::Tree tree = modfile::folder_tree(folder);
  FileSet written;
  for (const FileChange& change : changes) {
    std::erase_if(tree.entries, [&](const FileEntry& entry) { return entry.path == change.path; });
    if (!change.bytes) continue;
    written[change.path] = *change.bytes;
    tree.entries.push_back({change.path, change.bytes->size()});
  }
  std::ranges::sort(tree.entries, {}, &FileEntry::path);
  tree.read_entry = [written = std::move(written), from_disk = tree.read_entry](const std::string& path) {
    return written.contains(path) ? written.at(path) : from_disk(path);
  };
  return tree;
}

}  // namespace charpipe::project
