#include <algorithm>

#include "charpipe/base/files.hpp"
#include "charpipe/base/system.hpp"
#include "charpipe/base/text.hpp"
#include "file_system.hpp"
#include "windows.hpp"

namespace charpipe {
namespace {

/// For the calls that first say how much room their answer needs.
template <class Call>
std::wstring answer_of(const Call& call) {
  std::wstring text(call(nullptr, 0), L'\0');
  text.resize(std::min<std::size_t>(text.size(), call(text.data(), static_cast<DWORD>(text.size()))));
  return text;
}

std::wstring full_path(const std::string& path) {
  const std::wstring given = wide(path);
  return answer_of([&](wchar_t* text, DWORD size) { return GetFullPathNameW(given.c_str(), size, text, nullptr); });
}

/// The form that has no limit of 260 characters.
std::wstring extended(const std::string& path) {
  const std::wstring full = full_path(path);
  if (full.empty() || full.starts_with(LR"(\\?\)") || full.starts_with(LR"(\\.\)")) return full;
  return full.starts_with(LR"(\\)") ? LR"(\\?\UNC)" + full.substr(1) : LR"(\\?\)" + full;
}

std::string ordinary(std::wstring_view path) {
  const std::string text = replace_all(narrow(path), "\\", "/");
  return text.starts_with("//?/UNC/") ? "/" + text.substr(7) : text.starts_with("//?/") ? text.substr(4) : text;
}

/// Enough to ask about a file, and in nobody's way.
Handle open_to_examine(const std::string& path, DWORD flags = 0) {
  return owned(CreateFileW(extended(path).c_str(), FILE_READ_ATTRIBUTES,
                           FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, nullptr, OPEN_EXISTING,
                           FILE_FLAG_BACKUP_SEMANTICS | flags, nullptr));
}

std::error_code last_windows_error() {
  using enum std::errc;
  switch (const DWORD code = GetLastError()) {
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND:
    case ERROR_INVALID_NAME:
    case ERROR_INVALID_DRIVE:
      return make_error_code(no_such_file_or_directory);
    case ERROR_FILE_EXISTS:
    case ERROR_ALREADY_EXISTS:
      return make_error_code(file_exists);
    case ERROR_SHARING_VIOLATION:
    case ERROR_LOCK_VIOLATION:
      return make_error_code(device_or_resource_busy);
    case ERROR_ACCESS_DENIED:
      return make_error_code(permission_denied);
    default:
      return {static_cast<int>(code), std::system_category()};
  }
}

/// Virus scanners and indexers hold new files open for a moment. Replacing an open file is "denied", not "busy".
template <class Call>
std::error_code patiently(const Call& call) {
  constexpr int tries = 20, pause_ms = 150;
  for (int tried = 1; call() == 0; ++tried) {
    const std::error_code error = last_windows_error();
    if (error != std::errc::device_or_resource_busy && error != std::errc::permission_denied) return error;
    if (tried == tries) return make_error_code(std::errc::device_or_resource_busy);
    Sleep(pause_ms);
  }
  return {};
}

std::wstring lock_name(const std::string& folder) { return wide("charpipe-" + sha256(lower(absolute_path(folder)))); }

}  // namespace

namespace os {

Kind kind_of(const std::string& path) {
  const DWORD attributes = GetFileAttributesW(extended(path).c_str());
  if (attributes == INVALID_FILE_ATTRIBUTES) return Kind::none;
  if ((attributes & FILE_ATTRIBUTE_REPARSE_POINT) != 0) {
    // OneDrive's files are reparse points too, but only links and junctions stand for another name.
    FILE_ATTRIBUTE_TAG_INFO tag{};
    const Handle file = open_to_examine(path, FILE_FLAG_OPEN_REPARSE_POINT);
    if (GetFileInformationByHandleEx(file.get(), FileAttributeTagInfo, &tag, sizeof tag) == 0 || tag.ReparseTag == 0 ||
        IsReparseTagNameSurrogate(tag.ReparseTag))
      return Kind::link;
  }
  return (attributes & FILE_ATTRIBUTE_DIRECTORY) != 0 ? Kind::folder : Kind::file;
}

Kind kind_behind_links(const std::string& path) {
  if (const Kind kind = kind_of(path); kind != Kind::link) return kind;
  BY_HANDLE_FILE_INFORMATION facts{};
  if (GetFileInformationByHandle(open_to_examine(path).get(), &facts) == 0) return Kind::none;
  return (facts.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY) != 0 ? Kind::folder : Kind::file;
}

std::string link_target(const std::string& path) { return real_path(path); }

std::string real_path(const std::string& path) {
  std::string full = ordinary(full_path(path));
  for (std::size_t end = full.size(); end != std::string::npos && end > 1; end = full.rfind('/', end - 1)) {
    // "C:" alone would mean the current folder of that drive.
    const Handle file = open_to_examine(full.substr(0, end) + (full[end - 1] == ':' ? "/" : ""));
    if (!file) continue;
    const std::string real = ordinary(
        answer_of([&](wchar_t* text, DWORD size) { return GetFinalPathNameByHandleW(file.get(), text, size, 0); }));
    return real.empty() ? full : real + full.substr(std::min(full.size(), end + (real.ends_with('/') ? 1 : 0)));
  }
  return full;
}

std::filesystem::path stream_path(const std::string& path) { return extended(path); }

std::error_code temporary_folder(std::string& out_path) {
  out_path = ordinary(answer_of([](wchar_t* text, DWORD size) { return GetTempPathW(size, text); }));
  return out_path.empty() ? last_windows_error() : std::error_code();
}

std::string name_fault(std::string_view name) {
  if (name.find_first_of(":<>\"|?*") != std::string_view::npos || has_control_character(name))
    return "Windows allows none of : < > \" | ? * in a name";
  if (name.ends_with('.') || name.ends_with(' ')) return "Windows allows no dot or space at the end of a name";
  return is_device_name(name) ? fmt::format("Windows reserves the name '{}'", name.substr(0, name.find('.'))) : "";
}

std::error_code get_size(const std::string& path, std::uintmax_t& out_size) {
  const Handle file = open_to_examine(path);
  BY_HANDLE_FILE_INFORMATION facts{};
  if (!file || GetFileInformationByHandle(file.get(), &facts) == 0) return last_windows_error();
  out_size = std::uintmax_t{facts.nFileSizeHigh} << 32 | facts.nFileSizeLow;
  return (facts.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY) != 0 ? make_error_code(std::errc::is_a_directory)
                                                                  : std::error_code();
}

std::error_code list(const std::string& folder, std::vector<std::string>& out_names) {
  WIN32_FIND_DATAW found{};
  const HANDLE search = FindFirstFileW(extended(folder + "/*").c_str(), &found);
  if (search == INVALID_HANDLE_VALUE) return last_windows_error();
  do {
    if (std::string name = narrow(found.cFileName); name != "." && name != "..") out_names.push_back(std::move(name));
  } while (FindNextFileW(search, &found) != 0);
  FindClose(search);
  return {};
}

std::error_code make_folder(const std::string& path) {
  return CreateDirectoryW(extended(path).c_str(), nullptr) != 0 ? std::error_code() : last_windows_error();
}

std::error_code rename(const std::string& from, const std::string& to) {
  const DWORD flags = kind_of(from) == Kind::folder ? 0 : MOVEFILE_REPLACE_EXISTING;
  return patiently([&] { return MoveFileExW(extended(from).c_str(), extended(to).c_str(), flags); });
}

std::error_code remove(const std::string& path) {
  const std::wstring name = extended(path);
  const DWORD attributes = GetFileAttributesW(name.c_str());
  if (attributes == INVALID_FILE_ATTRIBUTES) return last_windows_error();
  if ((attributes & FILE_ATTRIBUTE_READONLY) != 0)
    SetFileAttributesW(name.c_str(), attributes & ~FILE_ATTRIBUTE_READONLY);
  return patiently([&] {
    return (attributes & FILE_ATTRIBUTE_DIRECTORY) != 0 ? RemoveDirectoryW(name.c_str()) : DeleteFileW(name.c_str());
  });
}

/// A file here takes its permissions from its folder.
void copy_owner(const std::string& /*from*/, const std::string& /*to*/) {}
void copy_permissions(const std::string& /*from*/, const std::string& /*to*/) {}

std::filesystem::path parsed(std::string_view path) { return wide(path); }

std::string text_of(const std::filesystem::path& path) { return replace_all(narrow(path.native()), "\\", "/"); }

}  // namespace os

std::error_code rename_without_replacing(const std::string& from, const std::string& to) {
  return patiently([&] { return MoveFileExW(extended(from).c_str(), extended(to).c_str(), 0); });
}

bool exchange_paths(const std::string& /*first*/, const std::string& /*second*/) { return false; }

FolderLock lock_folder(const std::string& folder) {
  const HANDLE mutex = CreateMutexW(nullptr, FALSE, lock_name(folder).c_str());
  if (mutex == nullptr) return {};
  WaitForSingleObject(mutex, INFINITE);
  return {mutex, [](HANDLE held) {
            ReleaseMutex(held);
            CloseHandle(held);
          }};
}

void if_folder_is_free(const std::string& folder, const std::function<void()>& use) {
  // The mutex exists only while some process has it open.
  const HANDLE created = CreateMutexW(nullptr, TRUE, lock_name(folder).c_str());
  const bool is_free = created != nullptr && GetLastError() != ERROR_ALREADY_EXISTS;
  const Handle mutex = owned(created);
  if (!is_free) return;
  use();
  ReleaseMutex(created);
}

}  // namespace charpipe
