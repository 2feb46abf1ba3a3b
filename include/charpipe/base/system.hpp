// What differs between operating systems: processes, the terminal, the environment.
#pragma once

#include <string>
#include <vector>

namespace charpipe {

struct ProcessOptions {
  double timeout_seconds = 60;
  std::size_t memory_limit_bytes = 0;    ///< 0 for none.
  std::string folder;                    ///< The working folder; empty keeps ours.
  std::vector<std::string> environment;  ///< NAME=value settings laid over ours.
};

struct ProcessResult {
  enum class End { exited, crashed, timed_out };
  End end = End::exited;
  int status = 0;  ///< 127 when the program could not be started.
  std::string output, errors;
  bool succeeded() const { return end == End::exited && status == 0; }
};

/// Runs a program given by its path, with no shell and no standard input.
ProcessResult run_process(const std::vector<std::string>& arguments, const ProcessOptions& options = {});
/// A function of a shared library, which is loaded on first use and stays loaded. Throws a Failure if it is absent.
void* library_symbol(const char* library, const char* symbol);
/// Sets the allocator up for a short run, whose time otherwise goes largely on page faults. For a program's start.
void prepare_heap();
std::string own_executable();
/// The path of a program on PATH or in its usual install folders; empty if there is none.
std::string find_program(const std::string& name);
std::string environment_variable(const char* name);
bool errors_go_to_terminal();
/// Makes two paths trade places in one step. Returns false where that cannot be done.
bool exchange_paths(const std::string& first, const std::string& second);

}  // namespace charpipe
