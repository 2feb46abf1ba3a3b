// A mod's files, whether in a folder, a ZIP or memory.
#pragma once

#include <functional>

#include "charpipe/base/diagnostics.hpp"
#include "charpipe/base/files.hpp"

namespace charpipe::modfile {

/// Cheap to copy; a copy keeps what it reads from alive.
struct Tree {
  std::string root;         ///< Put before a path to name it in messages.
  std::string folder_name;  ///< What the mod's id must equal; empty for a ZIP.
  std::vector<FileEntry> entries;
  std::function<std::string(const std::string& path)> read_entry;

  const FileEntry* find(std::string_view path) const;
  std::string label(const std::string& path) const { return join_path(root, path); }
  /// Refuses a file over `limit` without reading it.
  std::string read(const std::string& path, std::size_t limit) const;
};

/// First finishes or undoes a build that was cut short.
Tree folder_tree(const std::string& folder);
/// Files that are about to become `folder`.
Tree memory_tree(FileSet files, const std::string& folder);

/// Checks a ZIP by the rules of the game's installer. Nothing is unpacked to disk, and only entries that are asked
/// for are held in memory. Refuses a ZIP that cannot be read safely at all.
Tree zip_tree(std::string bytes, const std::string& file, Diagnostics& diagnostics);
/// The same bytes for the same files, all inside `wrapper`.
std::string write_zip(const FileSet& files, const std::string& wrapper);

/// Whether a path is a ZIP by its name.
bool is_zip_path(const std::string& path);
/// A folder or a ZIP.
Tree open_tree(const std::string& path, Diagnostics& diagnostics);

}  // namespace charpipe::modfile
