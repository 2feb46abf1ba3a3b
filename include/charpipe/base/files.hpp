// Bounded reading and all-or-nothing writing. Paths are UTF-8 strings on every platform.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "charpipe/base/bytes.hpp"
#include "charpipe/base/interrupts.hpp"

namespace charpipe {

/// Files in memory: contents by relative path, with forward slashes.
using FileSet = std::map<std::string, std::string>;

bool path_exists(const std::string& path);
bool is_folder(const std::string& path);
bool is_link(const std::string& path);
std::string join_path(const std::string& folder, const std::string& name);
/// The last component; for "." or a trailing slash, the folder's real name.
std::string file_name(const std::string& path);
std::string file_stem(const std::string& path);
/// Lower case, with its dot; empty if there is none.
std::string file_extension(std::string_view path);
std::string with_extension(const std::string& path, std::string_view extension);
std::string parent_folder(const std::string& path);
std::string absolute_path(const std::string& path);
/// `path` as seen from `folder`, with forward slashes. Neither has to exist.
std::string relative_path(const std::string& path, const std::string& folder);
/// The reverse: a path that a file in `folder` holds, with either kind of slash, as the process can open it.
std::string path_from(const std::string& folder, const std::string& path);
/// Whether `path` lies in or below `folder` once links are followed.
bool is_within(const std::string& path, const std::string& folder);

/// The paths that match a pattern with * and ?, sorted; hidden ones are left out. A path that exists, or has no such
/// character, matches itself. Windows' shells leave this to the program.
std::vector<std::string> files_matching(const std::string& pattern);
/// Whether Windows takes a file of this name, such as con.txt, for a device.
bool is_device_name(std::string_view name);

struct FileEntry {
  std::string path;  ///< Relative, with forward slashes.
  std::uintmax_t size = 0;
  bool is_link = false;
};

/// Every file and link below `folder`, sorted. Links are not followed.
std::vector<FileEntry> list_files(const std::string& folder);
/// The names directly in `folder`, sorted.
std::vector<std::string> list_names(const std::string& folder);

std::uintmax_t file_size(const std::string& path);
/// The first `count` bytes, or all of a shorter file.
std::string read_file_start(const std::string& path, std::size_t count);
/// The result has a little spare capacity, which lets SIMD parsers read past its end.
std::string read_file(const std::string& path, std::size_t limit = gibibyte);
/// For a text too large to hold. Each call gives about `piece_bytes` more, ending with a line, and at last nothing.
std::function<std::string()> read_in_pieces(const std::string& path, std::size_t piece_bytes);
/// Creates missing folders, then replaces the file in one step.
void write_file(const std::string& path, std::string_view bytes);
/// Writes several files, given by full path; none is replaced until all are on disk.
void write_files(const FileSet& files);
/// Renames a file or folder to a path that is free, creating missing folders.
void move_path(const std::string& from, const std::string& to);
/// Refuses a path that is taken.
void require_new_folder(const std::string& folder);
/// The folder appears whole or not at all, and never replaces another.
void write_new_folder(const std::string& folder, const FileSet& files);

/// Writes and removes files in a folder, leaving the rest alone, as change_files in base/folder_update.hpp does.
void update_folder(const std::string& folder, const FileSet& written, const std::vector<std::string>& removed);

/// A new, uniquely named folder that is removed with its contents, even if the run is interrupted.
class TemporaryFolder {
 public:
  /// Inside `parent`, or by default the system's folder for temporary files.
  explicit TemporaryFolder(const std::string& parent = {});
  ~TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;

  const std::string& path() const { return path_; }
  std::string operator/(const std::string& name) const { return join_path(path_, name); }

 private:
  InterruptGuard guard_;
  std::string path_;
};

}  // namespace charpipe
