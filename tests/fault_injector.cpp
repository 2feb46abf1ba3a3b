// Preloaded into charpipe by tests. Just before the call number FAULT_STEP that changes a file, it runs the shell
// command FAULT_COMMAND; if that fails, so does the call. With FAULT_NO_EXCHANGE, the file system cannot exchange two
// files.
#include <dlfcn.h>
#include <sys/types.h>

#include <atomic>
#include <cerrno>
#include <cstdlib>

namespace {

std::atomic<int> steps = 0;

template <class Result, class... Arguments>
Result call(const char* name, bool counts, Arguments... arguments) {
  const char* step = std::getenv("FAULT_STEP");
  if (counts && step != nullptr && ++steps == std::strtol(step, nullptr, 10)) {
    unsetenv("LD_PRELOAD");
    if (std::system(std::getenv("FAULT_COMMAND")) != 0) {
      errno = EIO;
      return -1;
    }
  }
  return reinterpret_cast<Result (*)(Arguments...)>(dlsym(RTLD_NEXT, name))(arguments...);
}

}  // namespace

extern "C" {

int mkdir(const char* path, mode_t mode) { return call<int>("mkdir", true, path, mode); }
int remove(const char* path) { return call<int>("remove", true, path); }
int unlinkat(int folder, const char* path, int flags) { return call<int>("unlinkat", true, folder, path, flags); }
int rename(const char* from, const char* to) { return call<int>("rename", true, from, to); }
ssize_t write(int file, const void* bytes, size_t size) { return call<ssize_t>("write", file > 2, file, bytes, size); }
ssize_t writev(int file, const void* pieces, int count) {
  return call<ssize_t>("writev", file > 2, file, pieces, count);
}

int renameat2(int from_folder, const char* from, int to_folder, const char* to, unsigned flags) {
  constexpr unsigned exchange = 2;
  if (flags == exchange && std::getenv("FAULT_NO_EXCHANGE") != nullptr) {
    errno = EINVAL;
    return -1;
  }
  return call<int>("renameat2", true, from_folder, from, to_folder, to, flags);
}
}
