#include "reconcile.hpp"

namespace charpipe::project {

namespace {

/// Empty for a missing file. A checkout that turned our line ends into CRLF has edited nothing.
std::string digest_on_disk(const std::string& file) {
  if (!path_exists(file)) return {};
  const std::string bytes = read_file(file);
  const bool has_crlf = is_one_of(file_extension(file), ".lua .toml .md .json .xml") && contains(bytes, "\r\n");
  return has_crlf ? sha256(replace_all(bytes, "\r\n", "\n")) : sha256(bytes);
}

}  // namespace

Changes reconcile(const std::string& folder, const Digests& before, const Digests& after, FileSet made, bool force,
                  Diagnostics& diagnostics) {
  Digests wanted = after;
  for (const auto& file : before) wanted.try_emplace(file.first);
  Changes changes;
  for (const auto& [path, digest] : wanted) {
    const std::string file = join_path(folder, path), on_disk = digest_on_disk(file);
    const std::string earlier = before.contains(path) ? before.at(path) : "";
    if (on_disk == digest) continue;
    const bool is_edited = !on_disk.empty() && on_disk != earlier;
    const bool can_restore = digest.empty() || made.contains(path);
    if (is_edited && digest == earlier && !(force && can_restore)) {
      diagnostics.note("build.edited"_code, {file}, "your edits to this file are kept",
                       "--force puts the generated file back");
    } else if (is_edited && !force) {
      diagnostics.error("build.edited"_code, {file},
                        earlier.empty() ? "a generated file would replace this one of your own"
                                        : "this file has to change, but it holds your own edits");
    } else if (can_restore) {
      digest.empty() ? changes.removed.push_back(path) : void(changes.written[path] = std::move(made[path]));
    }
  }
  return changes;
}

modfile::Tree changed_tree(const std::string& folder, const Changes& changes) {
  modfile::Tree tree = modfile::folder_tree(folder);
  std::erase_if(tree.entries, [&](const FileEntry& entry) {
    return changes.written.contains(entry.path) ||
           std::count(changes.removed.begin(), changes.removed.end(), entry.path) > 0;
  });
  for (const auto& [path, bytes] : changes.written) tree.entries.push_back({path, bytes.size()});
  std::sort(tree.entries.begin(), tree.entries.end(),
            [](const FileEntry& a, const FileEntry& b) { return a.path < b.path; });
  tree.read_entry = [written = changes.written, from_disk = tree.read_entry](const std::string& path) {
    return written.contains(path) ? written.at(path) : from_disk(path);
  };
  return tree;
}

}  // namespace charpipe::project
