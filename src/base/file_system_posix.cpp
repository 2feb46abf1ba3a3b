#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <tuple>

#include "charpipe/base/files.hpp"
#include "charpipe/base/system.hpp"
#include "file_system.hpp"

namespace charpipe {

namespace os {
namespace fs = std::filesystem;
namespace {

Kind kind_from(fs::file_status status) {
  if (fs::is_symlink(status)) return Kind::link;
  if (fs::is_directory(status)) return Kind::folder;
  return fs::is_regular_file(status) ? Kind::file : fs::exists(status) ? Kind::other : Kind::none;
}

std::error_code outcome_of(int status) { return status == 0 ? std::error_code() : last_error(); }

}  // namespace

Kind kind_of(const std::string& path) {
  std::error_code ignored;
  return kind_from(fs::symlink_status(path, ignored));
}

Kind kind_behind_links(const std::string& path) {
  std::error_code ignored;
  return kind_from(fs::status(path, ignored));
}

std::string link_target(const std::string& path) {
  std::error_code ignored;
  return fs::read_symlink(path, ignored);
}

std::string real_path(const std::string& path) {
  std::error_code error;
  const fs::path absolute = fs::absolute(path, error), real = fs::weakly_canonical(absolute, error);
  return error ? absolute.lexically_normal() : real;
}

fs::path stream_path(const std::string& path) { return path; }

std::error_code temporary_folder(std::string& out_path) {
  std::error_code error;
  out_path = fs::temp_directory_path(error);
  return error;
}

std::string name_fault(std::string_view /*name*/) { return {}; }

std::error_code get_size(const std::string& path, std::uintmax_t& out_size) {
  std::error_code error;
  out_size = fs::file_size(path, error);
  return error;
}

std::error_code list(const std::string& folder, std::vector<std::string>& out_names) {
  std::error_code error;
  for (fs::directory_iterator item(folder, error), end; !error && item != end; item.increment(error))
    out_names.push_back(item->path().filename());
  return error;
}

std::error_code make_folder(const std::string& path) { return outcome_of(mkdir(path.c_str(), 0777)); }
std::error_code rename(const std::string& from, const std::string& to) {
  return outcome_of(std::rename(from.c_str(), to.c_str()));
}
std::error_code remove(const std::string& path) { return outcome_of(std::remove(path.c_str())); }

void copy_owner(const std::string& from, const std::string& to) {
  struct stat old = {};
  if (lstat(from.c_str(), &old) == 0) std::ignore = lchown(to.c_str(), old.st_uid, old.st_gid);
}

void copy_permissions(const std::string& from, const std::string& to) {
  std::error_code ignored;
  if (const fs::file_status old = fs::status(from, ignored); fs::is_regular_file(old))
    fs::permissions(to, old.permissions(), ignored);
}

fs::path parsed(std::string_view path) { return path; }
std::string text_of(const fs::path& path) { return path.generic_string(); }

}  // namespace os

std::error_code rename_without_replacing(const std::string& from, const std::string& to) {
#ifdef __APPLE__
  if (renamex_np(from.c_str(), to.c_str(), RENAME_EXCL) == 0) return {};
#else
  if (renameat2(AT_FDCWD, from.c_str(), AT_FDCWD, to.c_str(), RENAME_NOREPLACE) == 0) return {};
#endif
  // Network and FAT file systems may not know the flag.
  const bool is_unsupported = errno == EINVAL || errno == ENOSYS || errno == ENOTSUP;
  if (is_unsupported && path_exists(to)) return std::make_error_code(std::errc::file_exists);
  if (is_unsupported && rename(from.c_str(), to.c_str()) == 0) return {};
  return {errno, std::generic_category()};
}

bool exchange_paths(const std::string& first, const std::string& second) {
#ifdef __APPLE__
  return renamex_np(first.c_str(), second.c_str(), RENAME_SWAP) == 0;
#else
  return renameat2(AT_FDCWD, first.c_str(), AT_FDCWD, second.c_str(), RENAME_EXCHANGE) == 0;
#endif
}

FolderLock lock_folder(const std::string& folder) {
  // The run that held it may have put another folder in its place, and then that one must be locked.
  for (;;) {
    const int descriptor = open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (descriptor < 0) return {};
    FolderLock lock(nullptr, [descriptor](void* /*nothing*/) { close(descriptor); });
    struct stat held {
    }, named{};
    if (flock(descriptor, LOCK_EX) != 0 || fstat(descriptor, &held) != 0 || stat(folder.c_str(), &named) != 0 ||
        held.st_ino == named.st_ino)
      return lock;
  }
}

void if_folder_is_free(const std::string& folder, const std::function<void()>& use) {
  const int descriptor = open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
  if (descriptor < 0) return;
  const FolderLock lock(nullptr, [descriptor](void* /*nothing*/) { close(descriptor); });
  if (flock(descriptor, LOCK_EX | LOCK_NB) == 0) use();
}

}  // namespace charpipe
