// What differs between operating systems: processes, the terminal, the environment.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <system_error>
#include <thread>
#include <vector>

namespace charpipe {

struct ProcessOptions {
  double timeout_seconds = 60;
  std::size_t memory_limit_bytes = 0;    ///< 0 for none.
  std::string folder;                    ///< The working folder; empty keeps ours.
  std::vector<std::string> environment;  ///< NAME=value settings laid over ours.
  /// 0 for none. Unlike the timeout, it is not reached sooner on a busy machine.
  int processor_limit_seconds = 0;
  /// Is shown all of the standard output so far, whenever it grows, and perhaps on another thread.
  std::function<void(const std::string& output)> on_output;
};

struct ProcessResult {
  enum class End { exited, crashed, timed_out };
  End end = End::exited;
  int status = 0;  ///< 127 when the program could not be started.
  std::string output, errors;
  bool succeeded() const { return end == End::exited && status == 0; }
};

/// Runs a program given by its path, with no shell and no standard input. It ends if we do.
ProcessResult run_process(const std::vector<std::string>& arguments, const ProcessOptions& options = {});
/// For a program's start: prepares the console, and returns the arguments after its name, in UTF-8.
std::vector<std::string> start_program(int count, char** arguments);
std::string own_executable();
/// The path of a program on PATH or in its usual install folders; empty if there is none.
std::string find_program(const std::string& name);
/// A value for PATH that has this folder, then only the system's own.
std::string system_path_from(const std::string& folder);
std::string environment_variable(const char* name);
bool errors_go_to_terminal();
/// A clock that any thread can read: the processor seconds that the calling thread has used.
std::function<double()> own_thread_clock();
/// Renames a file unless something has the new name.
std::error_code rename_without_replacing(const std::string& from, const std::string& to);
/// Makes two paths trade places in one step. Returns false where that cannot be done.
bool exchange_paths(const std::string& first, const std::string& second);

/// Waits until no other charpipe holds the folder, and holds it while the result lives. Where the file system has no
/// locks, it holds nothing.
using FolderLock = std::shared_ptr<void>;
FolderLock lock_folder(const std::string& folder);
/// Calls `use` while holding the folder, but only if it is certain that nobody else does.
void if_folder_is_free(const std::string& folder, const std::function<void()>& use);

// Kept for programs that were written for charpipe 0.1.

/// A function of a shared library, which is loaded on first use and stays loaded. Throws a Failure if it is absent.
void* library_symbol(const char* library, const char* symbol);
/// Does nothing: the system places threads.
void move_to_another_core(std::thread& thread);
/// Always null, which tells the caller to read the file.
std::shared_ptr<const char> map_file(const std::string& path, std::size_t size);

}  // namespace charpipe
