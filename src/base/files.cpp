// The paths and reading of base/files.hpp.
#include "charpipe/base/files.hpp"

#include <algorithm>
#include <cerrno>
#include <filesystem>
#include <fstream>

#include "charpipe/base/diagnostics.hpp"
#include "charpipe/base/text.hpp"
#include "native_files.hpp"

namespace charpipe {
namespace fs = std::filesystem;
namespace {

constexpr std::size_t parser_padding = 128;

fs::path resolved(const std::string& path) {
  std::error_code error;
  const fs::path absolute = fs::absolute(native(path.empty() ? "." : path), error);
  const fs::path real = fs::weakly_canonical(absolute, error);
  const fs::path result = error ? absolute.lexically_normal() : real;
  return result.has_filename() ? result : result.parent_path();
}

[[noreturn]] void cannot_read(const std::string& path, std::error_code error) {
  if (error == std::errc::no_such_file_or_directory) cannot_run("file.missing"_code, {path}, "no such file or folder");
  cannot_run("file.read"_code, {path}, "cannot read this: " + error.message());
}

}  // namespace

fs::path native(std::string_view path) { return std::u8string(path.begin(), path.end()); }

std::string from_native(const fs::path& path) {
  const std::u8string text = path.generic_u8string();
  return {text.begin(), text.end()};
}

std::error_code last_error() { return {errno, std::generic_category()}; }

bool path_exists(const std::string& path) {
  std::error_code error;
  return fs::exists(fs::symlink_status(native(path), error));
}

bool is_folder(const std::string& path) {
  std::error_code error;
  return fs::is_directory(native(path), error);
}

std::string join_path(const std::string& folder, const std::string& name) {
  return folder == "." ? name : from_native(native(folder) / native(name));
}

std::string file_name(const std::string& path) {
  const std::string name = from_native(native(path).filename());
  return name.empty() || name == "." || name == ".." ? from_native(resolved(path).filename()) : name;
}

std::string file_stem(const std::string& path) { return from_native(native(path).stem()); }
std::string file_extension(std::string_view path) { return lower(from_native(native(path).extension())); }

std::string with_extension(const std::string& path, std::string_view extension) {
  return from_native(native(path).replace_extension()).append(extension);
}

std::string parent_folder(const std::string& path) {
  fs::path parent = native(path);
  if (!parent.has_filename()) parent = parent.parent_path();
  return parent.has_parent_path() ? from_native(parent.parent_path()) : ".";
}

std::string absolute_path(const std::string& path) { return from_native(resolved(path)); }

std::string relative_path(const std::string& path, const std::string& folder) {
  return from_native(resolved(path).lexically_proximate(resolved(folder)));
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
    entries.push_back({from_native(item->path().lexically_relative(native(folder))),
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
    names.push_back(from_native(item->path().filename()));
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

}  // namespace charpipe
