// The paths and reading of base/files.hpp.
#include "charpipe/base/files.hpp"

#include <algorithm>
#include <cerrno>
#include <filesystem>
#include <fstream>
#include <memory>

#include "charpipe/base/diagnostics.hpp"
#include "charpipe/base/text.hpp"
#include "file_system.hpp"

namespace charpipe {
namespace fs = std::filesystem;
namespace {

constexpr std::size_t parser_padding = 128;

fs::path resolved(const std::string& path) {
  const fs::path result = os::parsed(os::real_path(path.empty() ? "." : path));
  return result.has_filename() ? result : result.parent_path();
}

/// MinGW's library does not know a network path for an absolute one.
bool is_absolute(const std::string& path) {
  return os::parsed(path).is_absolute() || os::text_of(os::parsed(path)).starts_with("//");
}

/// A name like that of the first part of the path that is missing. Empty if there is none.
std::string spelling_hint_for(const std::string& path) {
  const std::string folder = parent_folder(path);
  if (!is_folder(folder)) return folder.size() < path.size() ? spelling_hint_for(folder) : "";
  Strings names;
  if (os::list(folder, names)) return {};
  std::ranges::sort(names);
  return suggest(file_name(path), names);
}

[[noreturn]] void cannot_read(const std::string& path, std::error_code error) {
  if (error == std::errc::no_such_file_or_directory)
    cannot_run("file.missing"_code, {path}, "no such file or folder", spelling_hint_for(path));
  cannot_run("file.read"_code, {path}, "cannot read this: " + error.message());
}

void add_files(const std::string& folder, const std::string& below, std::vector<FileEntry>& entries) {
  for (const std::string& name : list_names(below.empty() ? folder : join_path(folder, below))) {
    const std::string path = below.empty() ? name : join_path(below, name);
    const os::Kind kind = os::kind_of(join_path(folder, path));
    if (kind == os::Kind::folder) add_files(folder, path, entries);
    // An editor's temporary file may have gone since it was listed.
    if (kind == os::Kind::folder || kind == os::Kind::none) continue;
    FileEntry& entry = entries.emplace_back(FileEntry{path, 0, kind != os::Kind::file});
    if (kind == os::Kind::file && os::get_size(join_path(folder, path), entry.size)) entries.pop_back();
  }
}

}  // namespace

std::error_code last_error() { return {errno, std::generic_category()}; }

bool path_exists(const std::string& path) { return os::kind_of(path) != os::Kind::none; }
bool is_link(const std::string& path) { return os::kind_of(path) == os::Kind::link; }
bool is_folder(const std::string& path) { return os::kind_behind_links(path) == os::Kind::folder; }

std::string join_path(const std::string& folder, const std::string& name) {
  return folder == "." || is_absolute(name) ? name : os::text_of(os::parsed(folder) / os::parsed(name));
}

std::string file_name(const std::string& path) {
  const std::string name = os::text_of(os::parsed(path).filename());
  return name.empty() || name == "." || name == ".." ? os::text_of(resolved(path).filename()) : name;
}

std::string file_stem(const std::string& path) { return os::text_of(os::parsed(path).stem()); }
std::string file_extension(std::string_view path) { return lower(os::text_of(os::parsed(path).extension())); }

std::string with_extension(const std::string& path, std::string_view extension) {
  return os::text_of(os::parsed(path).replace_extension()).append(extension);
}

std::string parent_folder(const std::string& path) {
  fs::path parent = os::parsed(path);
  if (!parent.has_filename()) parent = parent.parent_path();
  return parent.has_parent_path() ? os::text_of(parent.parent_path()) : ".";
}

std::string absolute_path(const std::string& path) { return os::text_of(resolved(path)); }

std::string relative_path(const std::string& path, const std::string& folder) {
  // A link to a file keeps its own name: it may be pointed at another, and the files beside it belong to it.
  const bool is_linked_file = is_link(path) && !is_folder(path);
  const fs::path target = is_linked_file ? resolved(parent_folder(path)) / os::parsed(file_name(path)) : resolved(path);
  return os::text_of(target.lexically_proximate(resolved(folder)));
}

std::string path_from(const std::string& folder, const std::string& path) {
  const std::string slashed = replace_all(path, "\\", "/");
  return relative_path(join_path(folder, slashed), ".");
}

bool is_within(const std::string& path, const std::string& folder) {
  const fs::path relative = resolved(path).lexically_relative(resolved(folder));
  return !relative.empty() && *relative.begin() != "..";
}

Strings files_matching(const std::string& pattern) {
  if (pattern.find_first_of("*?") == std::string::npos || path_exists(pattern)) return {pattern};
  const std::string folder = parent_folder(pattern);
  Strings found;
  for (const std::string& parent : files_matching(folder)) {
    for (const std::string& name : is_folder(parent) ? list_names(parent) : Strings{}) {
      if (matches_glob(file_name(pattern), name) && !name.starts_with('.')) found.push_back(join_path(parent, name));
    }
  }
  return found;
}

bool is_device_name(std::string_view name) {
  const std::string stem = lower(name.substr(0, name.find('.')));
  return is_one_of(stem, "con prn aux nul") ||
         (stem.size() == 4 && is_one_of(stem.substr(0, 3), "com lpt") && stem[3] >= '1' && stem[3] <= '9');
}

std::vector<FileEntry> list_files(const std::string& folder) {
  std::vector<FileEntry> entries;
  add_files(folder, "", entries);
  std::ranges::sort(entries, {}, &FileEntry::path);
  return entries;
}

std::vector<std::string> list_names(const std::string& folder) {
  std::vector<std::string> names;
  if (const std::error_code error = os::list(folder, names)) cannot_read(folder, error);
  std::sort(names.begin(), names.end());
  return names;
}

std::uintmax_t file_size(const std::string& path) {
  std::uintmax_t size = 0;
  if (const std::error_code error = os::get_size(path, size)) cannot_read(path, error);
  return size;
}

std::string read_file(const std::string& path, std::size_t limit) {
  require_size_within(file_size(path), limit, path);
  return read_file_start(path, limit);
}

std::string read_file_start(const std::string& path, std::size_t count) {
  const std::size_t size = std::min<std::uintmax_t>(file_size(path), count);
  std::string bytes;
  bytes.reserve(size + parser_padding);
  bytes.resize(size);
  std::ifstream stream(os::stream_path(path), std::ios::binary);
  if (!stream.read(bytes.data(), static_cast<std::streamsize>(size))) cannot_read(path, last_error());
  return bytes;
}

std::function<std::string()> read_in_pieces(const std::string& path, std::size_t piece_bytes) {
  require_size_within(file_size(path), gibibyte, path);
  const auto stream = std::make_shared<std::ifstream>(os::stream_path(path), std::ios::binary);
  if (!*stream) cannot_read(path, last_error());
  return [=] {
    std::string piece(piece_bytes, '\0'), rest_of_line;
    piece.resize(stream->read(piece.data(), static_cast<std::streamsize>(piece_bytes)).gcount());
    if (std::getline(*stream, rest_of_line)) piece.append(rest_of_line).append(stream->eof() ? "" : "\n");
    if (stream->bad()) cannot_read(path, last_error());
    return piece;
  };
}

}  // namespace charpipe
