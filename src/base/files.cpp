#include "charpipe/base/files.hpp"

#include <algorithm>
#include <cerrno>
#include <filesystem>
#include <fstream>
#include <list>
#include <random>

#include "charpipe/base/diagnostics.hpp"
#include "charpipe/base/system.hpp"
#include "charpipe/base/text.hpp"

namespace charpipe {
namespace fs = std::filesystem;
namespace {

constexpr std::size_t parser_padding = 128;

fs::path native(std::string_view path) { return std::u8string(path.begin(), path.end()); }

std::string utf8(const fs::path& path) {
  const std::u8string text = path.generic_u8string();
  return {text.begin(), text.end()};
}

fs::path resolved(const std::string& path) {
  std::error_code error;
  const fs::path absolute = fs::absolute(native(path.empty() ? "." : path), error);
  const fs::path real = fs::weakly_canonical(absolute, error);
  const fs::path result = error ? absolute.lexically_normal() : real;
  return result.has_filename() ? result : result.parent_path();
}

std::error_code last_error() { return {errno, std::generic_category()}; }

[[noreturn]] void cannot_write(const std::string& path, std::error_code error) {
  cannot_run("file.write"_code, {path}, "cannot write here: " + error.message());
}

[[noreturn]] void cannot_read(const std::string& path, std::error_code error) {
  if (error == std::errc::no_such_file_or_directory) cannot_run("file.missing"_code, {path}, "no such file or folder");
  cannot_run("file.read"_code, {path}, "cannot read this: " + error.message());
}

void create_folders(const std::string& folder, const std::string& blamed) {
  std::error_code error;
  fs::create_directories(native(folder), error);
  if (error) cannot_write(blamed, error);
}

void write_in_place(const std::string& path, std::string_view bytes, const std::string& blamed) {
  create_folders(parent_folder(path), blamed);
  std::ofstream stream(native(path), std::ios::binary);
  stream.write(bytes.data(), static_cast<std::streamsize>(bytes.size()));
  stream.close();
  if (!stream) cannot_write(blamed, last_error());
}

void rename_path(const std::string& from, const std::string& to) {
  std::error_code error;
  fs::rename(native(from), native(to), error);
  if (error) cannot_write(to, error);
}

void replace_files(const std::map<std::string, std::string_view>& files) {
  std::list<TemporaryFolder> stages;
  for (const auto& [path, bytes] : files) {
    if (is_folder(path)) cannot_write(path, std::make_error_code(std::errc::is_a_directory));
    create_folders(parent_folder(path), path);
    write_in_place(stages.emplace_back(parent_folder(path)) / "file", bytes, path);
  }
  auto stage = stages.begin();
  for (const auto& file : files) rename_path(*stage++ / "file", file.first);
}

}  // namespace

bool path_exists(const std::string& path) {
  std::error_code error;
  return fs::exists(fs::symlink_status(native(path), error));
}

bool is_folder(const std::string& path) {
  std::error_code error;
  return fs::is_directory(native(path), error);
}

std::string join_path(const std::string& folder, const std::string& name) {
  return folder == "." ? name : utf8(native(folder) / native(name));
}

std::string file_name(const std::string& path) {
  const std::string name = utf8(native(path).filename());
  return name.empty() || name == "." || name == ".." ? utf8(resolved(path).filename()) : name;
}

std::string file_stem(const std::string& path) { return utf8(native(path).stem()); }
std::string file_extension(std::string_view path) { return lower(utf8(native(path).extension())); }

std::string with_extension(const std::string& path, std::string_view extension) {
  return utf8(native(path).replace_extension()).append(extension);
}

std::string parent_folder(const std::string& path) {
  fs::path parent = native(path);
  if (!parent.has_filename()) parent = parent.parent_path();
  return parent.has_parent_path() ? utf8(parent.parent_path()) : ".";
}

std::string absolute_path(const std::string& path) { return utf8(resolved(path)); }

std::string relative_path(const std::string& path, const std::string& folder) {
  return utf8(resolved(path).lexically_proximate(resolved(folder)));
}

std::string path_from(const std::string& folder, const std::string& path) {
  const std::string slashed = replace_all(path, "\\", "/");
  return relative_path(native(slashed).is_absolute() ? slashed : join_path(folder, slashed), ".");
}

bool is_within(const std::string& path, const std::string& folder) {
  const fs::path relative = resolved(path).lexically_relative(resolved(folder));
  return !relative.empty() && *relative.begin() != "..";
}

std::vector<FileEntry> list_files(const std::string& folder) {
  std::vector<FileEntry> entries;
  std::error_code error;
  for (fs::recursive_directory_iterator item(native(folder), error), end; !error && item != end;
       item.increment(error)) {
    const fs::file_status status = item->symlink_status(error);
    if (fs::is_directory(status)) continue;
    entries.push_back({utf8(item->path().lexically_relative(native(folder))),
                       fs::is_regular_file(status) ? item->file_size(error) : 0, !fs::is_regular_file(status)});
  }
  if (error) cannot_read(folder, error);
  std::sort(entries.begin(), entries.end(), [](const FileEntry& a, const FileEntry& b) { return a.path < b.path; });
  return entries;
}

std::vector<std::string> list_names(const std::string& folder) {
  std::vector<std::string> names;
  std::error_code error;
  for (fs::directory_iterator item(native(folder), error), end; !error && item != end; item.increment(error)) {
    names.push_back(utf8(item->path().filename()));
  }
  if (error) cannot_read(folder, error);
  std::sort(names.begin(), names.end());
  return names;
}

std::uintmax_t file_size(const std::string& path) {
  std::error_code error;
  const std::uintmax_t size = fs::file_size(native(path), error);
  if (error) cannot_read(path, error);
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
  std::ifstream stream(native(path), std::ios::binary);
  if (!stream.read(bytes.data(), static_cast<std::streamsize>(size))) cannot_read(path, last_error());
  return bytes;
}

void write_file(const std::string& path, std::string_view bytes) { replace_files({{path, bytes}}); }
void write_files(const FileSet& files) { replace_files({files.begin(), files.end()}); }

void require_new_folder(const std::string& folder) {
  if (path_exists(folder)) refuse("output.exists"_code, {folder}, "this already exists, and is never replaced");
}

void write_new_folder(const std::string& folder, const FileSet& files) {
  require_new_folder(folder);
  create_folders(parent_folder(folder), folder);
  // Staged one level down, so that the game never takes an unfinished folder for a mod.
  const TemporaryFolder stage(parent_folder(folder));
  create_folders(stage / "new", folder);
  for (const auto& [path, bytes] : files) write_in_place(join_path(stage / "new", path), bytes, folder);
  // Another run may get there first, at any moment up to the rename itself.
  require_new_folder(folder);
  std::error_code error;
  fs::rename(native(stage / "new"), native(folder), error);
  if (error) require_new_folder(folder);
  if (error) cannot_write(folder, error);
}

void update_folder(const std::string& folder, const FileSet& written, const std::vector<std::string>& removed) {
  const std::string real = absolute_path(folder);
  // Exchanging the folder that a shell is standing in would leave that shell in the old, deleted one.
  if (!is_within(".", real)) {
    const TemporaryFolder stage(parent_folder(real));
    std::error_code error;
    fs::copy(native(real), native(stage / "new"),
             fs::copy_options::recursive | fs::copy_options::create_hard_links | fs::copy_options::copy_symlinks,
             error);
    for (const std::string& path : removed) {
      if (!error) fs::remove(native(stage / ("new/" + path)), error);
    }
    for (const auto& [path, bytes] : written) {
      if (!error) write_file(stage / ("new/" + path), bytes);
    }
    if (!error && exchange_paths(stage / "new", real)) return;
  }
  std::map<std::string, std::string_view> by_full_path;
  for (const auto& [path, bytes] : written) by_full_path[join_path(folder, path)] = bytes;
  replace_files(by_full_path);
  for (const std::string& path : removed) {
    std::error_code error;
    if (fs::remove(native(join_path(folder, path)), error); error) cannot_write(join_path(folder, path), error);
  }
}

TemporaryFolder::TemporaryFolder(const std::string& parent) {
  std::error_code error;
  const std::string home = parent.empty() ? utf8(fs::temp_directory_path(error)) : parent;
  std::random_device random;
  while (!error) {
    path_ = join_path(home, fmt::format(".charpipe-{:08x}{:08x}", random(), random()));
    if (fs::create_directory(native(path_), error)) return;
  }
  cannot_write(home, error);
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  fs::remove_all(native(path_), ignored);
}

}  // namespace charpipe
