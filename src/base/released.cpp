// What base/system.hpp keeps for programs that were written for charpipe 0.1. Nothing here uses it.
#ifdef _WIN32
#include <windows.h>
#else
#include <dlfcn.h>
#endif

#include "charpipe/base/diagnostics.hpp"
#include "charpipe/base/system.hpp"

namespace charpipe {

void* library_symbol(const char* library, const char* symbol) {
#ifdef _WIN32
  const HMODULE handle = LoadLibraryA(library);
  void* found = handle == nullptr ? nullptr : reinterpret_cast<void*>(GetProcAddress(handle, symbol));
#else
  void* handle = dlopen(library, RTLD_LAZY);
  void* found = handle == nullptr ? nullptr : dlsym(handle, symbol);
#endif
  if (found == nullptr) cannot_run("system.library"_code, {library}, "this library cannot be loaded");
  return found;
}

void move_to_another_core(std::thread& /*thread*/) {}

std::shared_ptr<const char> map_file(const std::string& /*path*/, std::size_t /*size*/) { return nullptr; }

}  // namespace charpipe
