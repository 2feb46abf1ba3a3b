// The writing half of base/files.hpp.
#include <fstream>
#include <list>
#include <random>

#include "charpipe/base/diagnostics.hpp"
#include "charpipe/base/scratch_folder.hpp"
#include "charpipe/base/text.hpp"
#include "file_system.hpp"

namespace charpipe {
namespace {

std::string or_temporary(std::string parent) {
  if (!parent.empty()) return parent;
  if (const std::error_code error = os::temporary_folder(parent)) cannot_write("the folder for temporary files", error);
  return parent;
}

std::string create_unique_folder(const std::string& parent, std::string_view prefix) {
  for (std::random_device random;;) {
    std::string path = join_path(parent, fmt::format("{}{:08x}{:08x}", prefix, random(), random()));
    const std::error_code error = os::make_folder(path);
    if (!error) return path;
    if (error != std::errc::file_exists) cannot_write(parent, error);
  }
}

void remove_abandoned_folders(const std::string& parent, std::string_view prefix) {
  Strings names;
  if (os::list(parent, names)) return;
  for (const std::string& name : names) {
    if (name.starts_with(prefix))
      if_folder_is_free(join_path(parent, name), [&] { remove_whole(join_path(parent, name)); });
  }
}

void require_possible_name(const std::string& path) {
  const std::string name = os::text_of(os::parsed(path).filename());
  if (const std::string fault = name == "." || name == ".." ? "" : os::name_fault(name); !fault.empty())
    cannot_run("file.name"_code, {path}, fault);
}

void write_in_place(const std::string& path, std::string_view bytes, const std::string& blamed) {
  create_folders(parent_folder(path), blamed);
  require_possible_name(path);
  std::ofstream stream(os::stream_path(path), std::ios::binary);
  stream.write(bytes.data(), static_cast<std::streamsize>(bytes.size()));
  stream.close();
  if (!stream) cannot_write(blamed, last_error());
}

void replace_files(const std::map<std::string, std::string_view>& files) {
  std::list<ScratchFolder> stages;
  for (const auto& [path, bytes] : files) {
    require_possible_name(path);
    create_folders(parent_folder(path), path);
    write_replacement(stages.emplace_back(parent_folder(path)) / "file", bytes, path);
  }
  auto stage = stages.begin();
  for (const auto& file : files) {
    if (const std::error_code error = os::rename(*stage++ / "file", file.first)) cannot_write(file.first, error);
  }
}

}  // namespace

void cannot_write(const std::string& path, std::error_code error) {
  if (error == std::errc::device_or_resource_busy)
    cannot_run("file.in-use"_code, {path}, "another program has this open, or it is write-protected");
  cannot_run("file.write"_code, {path}, "cannot write here: " + decode_text(error.message()));
}

void create_folders(const std::string& folder, const std::string& blamed) {
  if (is_folder(folder)) return;
  require_possible_name(folder);
  if (const std::string parent = parent_folder(folder); parent.size() < folder.size()) create_folders(parent, blamed);
  if (const std::error_code error = os::make_folder(folder); error && !is_folder(folder))
    cannot_write(blamed, error == std::errc::file_exists ? std::make_error_code(std::errc::not_a_directory) : error);
}

std::error_code remove_whole(const std::string& path) {
  const os::Kind kind = os::kind_of(path);
  if (Strings names; kind == os::Kind::folder && !os::list(path, names)) {
    for (const std::string& name : names) {
      if (const std::error_code error = remove_whole(join_path(path, name))) return error;
    }
  }
  return kind == os::Kind::none ? std::error_code() : os::remove(path);
}

void write_replacement(const std::string& path, std::string_view bytes, const std::string& target) {
  if (is_folder(target)) cannot_write(target, std::make_error_code(std::errc::is_a_directory));
  write_in_place(path, bytes, target);
  os::copy_owner(target, path);
  os::copy_permissions(target, path);
}

void write_file(const std::string& path, std::string_view bytes) { replace_files({{path, bytes}}); }
void write_files(const FileSet& files) { replace_files({files.begin(), files.end()}); }

void move_path(const std::string& from, const std::string& to) {
  create_folders(parent_folder(to), to);
  if (const std::error_code error = rename_without_replacing(from, to)) cannot_write(from, error);
}

void require_new_folder(const std::string& folder) {
  require_possible_name(folder);
  if (path_exists(folder)) refuse("output.exists"_code, {folder}, "this already exists, and is never replaced");
}

void write_new_folder(const std::string& folder, const FileSet& files) {
  write_new_folder(folder, files, scratch_prefix);
}

void write_new_folder(const std::string& folder, const FileSet& files, std::string_view stage_prefix) {
  require_new_folder(folder);
  create_folders(parent_folder(folder), folder);
  // Staged one level down, so that the game never takes an unfinished folder for a mod.
  const ScratchFolder stage(parent_folder(folder), stage_prefix);
  create_folders(stage / "new", folder);
  for (const auto& [path, bytes] : files) write_in_place(join_path(stage / "new", path), bytes, folder);
  // Another run may get there first, at any moment up to the rename itself.
  require_new_folder(folder);
  const std::error_code error = os::rename(stage / "new", folder);
  if (error) require_new_folder(folder);
  if (error) cannot_write(folder, error);
}

TemporaryFolder::TemporaryFolder(const std::string& parent)
    : path_(create_unique_folder(or_temporary(parent), ".charpipe-")) {}

TemporaryFolder::~TemporaryFolder() { remove_whole(path_); }

ScratchFolder::ScratchFolder(const std::string& parent, std::string_view prefix) {
  const std::string home = or_temporary(parent);
  remove_abandoned_folders(home, prefix);
  // Until it is locked, another run may take it for an abandoned one.
  do {
    path_ = create_unique_folder(home, prefix);
    lock_ = lock_folder(path_);
  } while (!path_exists(path_));
}

ScratchFolder::~ScratchFolder() { remove_whole(path_); }

}  // namespace charpipe
