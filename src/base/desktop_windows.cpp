#include "windows.hpp"
// These need what windows.h declares.
#include <shellapi.h>
#include <shlobj.h>

#include <algorithm>
#include <array>
#include <cstdio>

#include "charpipe/base/desktop.hpp"
#include "charpipe/base/files.hpp"
#include "charpipe/base/system.hpp"
#include "charpipe/base/text.hpp"

namespace charpipe {
namespace {

bool is_console(HANDLE handle) {
  DWORD mode = 0;
  return GetConsoleMode(handle, &mode) != 0;
}

/// OneDrive moves the desktop and the documents out of the user's profile.
std::string shell_folder(int id) {
  std::array<wchar_t, MAX_PATH> path{};
  SHGetFolderPathW(nullptr, id, nullptr, SHGFP_TYPE_CURRENT, path.data());
  return narrow(path.data());
}

/// Of a folder such as "Blender 4.10".
std::vector<int> version_in(const std::string& folder) {
  const std::string number = folder.substr(folder.rfind(' ') + 1);
  std::vector<int> parts;
  for (const std::string_view part : split(number, '.')) parts.push_back(parse_integer(part).value_or(0));
  return parts;
}

}  // namespace

bool print_to(Stream stream, std::string_view bytes) {
  const HANDLE handle = GetStdHandle(stream == Stream::output ? STD_OUTPUT_HANDLE : STD_ERROR_HANDLE);
  DWORD written = 0;
  if (bytes.empty()) return true;
  if (!is_console(handle))
    return WriteFile(handle, bytes.data(), static_cast<DWORD>(bytes.size()), &written, nullptr) != 0 &&
           written == bytes.size();
  const std::wstring text = wide(bytes);
  return WriteConsoleW(handle, text.data(), static_cast<DWORD>(text.size()), &written, nullptr) != 0;
}

bool has_own_window() {
  DWORD process = 0;
  return is_console(GetStdHandle(STD_INPUT_HANDLE)) && is_console(GetStdHandle(STD_OUTPUT_HANDLE)) &&
         GetConsoleProcessList(&process, 1) == 1;
}

bool open_document(const std::string& path) { return open_address(replace_all(absolute_path(path), "/", "\\")); }

bool open_address(const std::string& address) {
  const std::wstring file = wide(address);
  CoInitializeEx(nullptr, COINIT_APARTMENTTHREADED | COINIT_DISABLE_OLE1DDE);  // Some viewers are started through COM.
  SHELLEXECUTEINFOW request{.cbSize = sizeof request,
                            .fMask = SEE_MASK_NOASYNC | SEE_MASK_FLAG_NO_UI,
                            .lpFile = file.c_str(),
                            .nShow = SW_SHOWNORMAL};
  return ShellExecuteExW(&request) != 0;
}

// Windows does both unless it is told otherwise.
void claim_port(std::uintptr_t) {}

std::string user_data_folder() {
  const std::string local = environment_variable("LOCALAPPDATA");
  return local.empty() ? "" : join_path(local, "charpipe");
}

Strings usual_program_folders() {
  Strings folders{shell_folder(CSIDL_DESKTOPDIRECTORY), shell_folder(CSIDL_PERSONAL)};
  for (const auto& [variable, below] : {std::pair{"USERPROFILE", ""},
                                        {"USERPROFILE", "/Downloads"},
                                        {"USERPROFILE", "/Games"},
                                        {"LOCALAPPDATA", ""},
                                        {"LOCALAPPDATA", "/Programs"},
                                        {"ProgramFiles", ""},
                                        {"ProgramFiles(x86)", ""},
                                        {"SystemDrive", "/"},
                                        {"SystemDrive", "/Games"}}) {
    if (const std::string root = environment_variable(variable); !root.empty()) folders.push_back(root + below);
  }
  return folders;
}

std::string program_in_environment(const std::string& folder, const std::string& name) {
  return join_path(folder, (name == "python" ? "" : "Library/bin/") + name + ".exe");
}

std::string path_for_environment(const std::string& folder) {
  return system_path_from(replace_all(folder + ";" + join_path(folder, "Library/bin"), "/", "\\"));
}

Strings find_programs(const std::string& name) {
  const std::string on_path = replace_all(environment_variable("PATH"), "\"", "");
  const auto listed = split(on_path, ';');
  Strings folders(listed.begin(), listed.end()), found;
  for (const char* variable : {"ProgramFiles", "ProgramFiles(x86)"}) {
    const std::string root = environment_variable(variable), installs = root + "/Blender Foundation";
    Strings versions = is_folder(installs) ? list_names(installs) : Strings{};
    std::ranges::sort(versions, std::greater(), version_in);
    for (const std::string& version : versions) folders.push_back(join_path(installs, version));
    folders.push_back(root + "/Steam/steamapps/common/Blender");
  }
  for (const std::string& folder : folders) {
    if (std::string path = join_path(folder, name + ".exe"); !folder.empty() && path_exists(path))
      found.push_back(path);
  }
  return found;
}

}  // namespace charpipe
