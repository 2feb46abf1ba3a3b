// The writing half of base/files.hpp.
#include <fstream>
#include <list>
#include <random>

#include "charpipe/base/diagnostics.hpp"
#include "charpipe/base/scratch_folder.hpp"
#include "charpipe/base/text.hpp"
#include "native_files.hpp"

namespace charpipe {
namespace fs = std::filesystem;
namespace {

constexpr std::string_view scratch_prefix = ".charpipe-stage-";

std::string or_temporary(const std::string& parent) {
  std::error_code error;
  std::string folder = parent.empty() ? from_native(fs::temp_directory_path(error)) : parent;
  if (error) cannot_write("the folder for temporary files", error);
  return folder;
}

std::string create_unique_folder(const std::string& parent, std::string_view prefix) {
  std::error_code error;
  std::random_device random;
  while (!error) {
    std::string path = join_path(parent, fmt::format("{}{:08x}{:08x}", prefix, random(), random()));
    if (fs::create_directory(native(path), error)) return path;
  }
  cannot_write(parent, error);
}

void remove_whole(const std::string& path) {
  std::error_code ignored;
  fs::remove_all(native(path), ignored);
}

void remove_abandoned_scratch_folders(const std::string& parent) {
  std::error_code error;
  for (fs::directory_iterator item(native(parent), error), end; !error && item != end; item.increment(error)) {
    const std::string path = from_native(item->path());
    if (file_name(path).starts_with(scratch_prefix)) if_folder_is_free(path, [&] { remove_whole(path); });
  }
}

void write_in_place(const std::string& path, std::string_view bytes, const std::string& blamed) {
  create_folders(parent_folder(path), blamed);
  std::ofstream stream(native(path), std::ios::binary);
  stream.write(bytes.data(), static_cast<std::streamsize>(bytes.size()));
  stream.close();
  if (!stream) cannot_write(blamed, last_error());
}

void replace_files(const std::map<std::string, std::string_view>& files) {
  std::list<ScratchFolder> stages;
  for (const auto& [path, bytes] : files) {
    create_folders(parent_folder(path), path);
    write_replacement(stages.emplace_back(parent_folder(path)) / "file", bytes, path);
  }
  auto stage = stages.begin();
  for (const auto& file : files) {
    std::error_code error;
    fs::rename(native(*stage++ / "file"), native(file.first), error);
    if (error) cannot_write(file.first, error);
  }
}

}  // namespace

void cannot_write(const std::string& path, std::error_code error) {
  cannot_run("file.write"_code, {path}, "cannot write here: " + error.message());
}

void create_folders(const std::string& folder, const std::string& blamed) {
  std::error_code error;
  fs::create_directories(native(folder), error);
  if (error) cannot_write(blamed, error);
}

void write_replacement(const std::string& path, std::string_view bytes, const std::string& target) {
  if (is_folder(target)) cannot_write(target, std::make_error_code(std::errc::is_a_directory));
  write_in_place(path, bytes, target);
  std::error_code ignored;
  if (const fs::file_status old = fs::status(native(target), ignored); fs::is_regular_file(old))
    fs::permissions(native(path), old.permissions(), ignored);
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
  const ScratchFolder stage(parent_folder(folder));
  create_folders(stage / "new", folder);
  for (const auto& [path, bytes] : files) write_in_place(join_path(stage / "new", path), bytes, folder);
  // Another run may get there first, at any moment up to the rename itself.
  require_new_folder(folder);
  std::error_code error;
  fs::rename(native(stage / "new"), native(folder), error);
  if (error) require_new_folder(folder);
  if (error) cannot_write(folder, error);
}

TemporaryFolder::TemporaryFolder(const std::string& parent)
    : path_(create_unique_folder(or_temporary(parent), ".charpipe-")) {}

TemporaryFolder::~TemporaryFolder() { remove_whole(path_); }

ScratchFolder::ScratchFolder(const std::string& parent) {
  const std::string home = or_temporary(parent);
  remove_abandoned_scratch_folders(home);
  // Until it is locked, another run may take it for an abandoned one.
  do {
    path_ = create_unique_folder(home, scratch_prefix);
    lock_ = lock_folder(path_);
  } while (!path_exists(path_));
}

ScratchFolder::~ScratchFolder() { remove_whole(path_); }

}  // namespace charpipe
