#include <fcntl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>

#include "charpipe/base/desktop.hpp"
#include "charpipe/base/files.hpp"
#include "charpipe/base/system.hpp"
#include "charpipe/base/text.hpp"

namespace charpipe {

bool print_to(Stream stream, std::string_view bytes) {
  std::FILE* const file = stream == Stream::output ? stdout : stderr;
  return std::fwrite(bytes.data(), 1, bytes.size(), file) == bytes.size() && std::fflush(file) == 0;
}

bool has_own_window() { return false; }

bool open_document(const std::string& path) { return open_address(absolute_path(path)); }

bool open_address(const std::string& address) {
#ifdef __APPLE__
  const std::string opener = find_program("open");
#else
  const std::string opener = find_program("xdg-open");
#endif
  const pid_t child = opener.empty() ? -1 : fork();
  if (child == 0) {
    setsid();
    for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO})
      dup2(open("/dev/null", O_RDWR | O_CLOEXEC), stream);
    execl(opener.c_str(), opener.c_str(), address.c_str(), nullptr);
    _exit(127);
  }
  // The opener fails quickly, but may run for as long as the viewer does.
  constexpr int looks = 100, pause_microseconds = 10'000;
  int status = 0;
  for (int look = 0; child > 0 && look < looks && waitpid(child, &status, WNOHANG) == 0; ++look)
    usleep(pause_microseconds);
  return child > 0 && status == 0;
}

void claim_port(std::uintptr_t socket) {
  const int yes = 1;
  setsockopt(static_cast<int>(socket), SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes);
}

std::string user_data_folder() {
  const std::string stated = environment_variable("XDG_DATA_HOME"), home = environment_variable("HOME");
  return !stated.empty() ? join_path(stated, "charpipe") : home.empty() ? "" : join_path(home, ".local/share/charpipe");
}

Strings usual_program_folders() {
  Strings folders{"/opt", "/Applications"};
  if (const std::string home = environment_variable("HOME"); !home.empty()) {
    for (const char* name : {".", "Games", "Desktop", "Downloads", "Documents", "Applications", ".local/share"})
      folders.push_back(join_path(home, name));
  }
  return folders;
}

std::string program_in_environment(const std::string& folder, const std::string& name) {
  return join_path(folder, "bin/" + name);
}

std::string path_for_environment(const std::string& folder) { return system_path_from(join_path(folder, "bin")); }

Strings find_programs(const std::string& name) {
  const std::string folders = environment_variable("PATH") +
                              ":/usr/bin:/usr/local/bin:/snap/bin:/Applications/Blender.app/Contents/MacOS:/opt/" +
                              name;
  Strings found;
  for (const std::string_view folder : split(folders, ':')) {
    const std::string path = join_path(std::string(folder), name);
    if (!folder.empty() && access(path.c_str(), X_OK) == 0 && !is_folder(path)) found.push_back(path);
  }
  return found;
}

}  // namespace charpipe
