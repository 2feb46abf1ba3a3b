#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <sys/resource.h>
#ifdef __linux__
#include <sys/auxv.h>
#include <sys/prctl.h>
#endif
#ifdef __APPLE__
#include <crt_externs.h>
#include <mach-o/dyld.h>
#include <mach/mach.h>
#define environ (*_NSGetEnviron())
#endif
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <chrono>
#include <csignal>
#include <cstdio>
#include <cstdlib>

#include "charpipe/base/diagnostics.hpp"
#include "charpipe/base/files.hpp"
#include "charpipe/base/interrupts.hpp"
#include "charpipe/base/system.hpp"
#include "charpipe/base/text.hpp"

#ifdef CHARPIPE_SANITIZED
/// Assimp leaks its parse tree when a file is damaged. It runs in a process that then ends.
extern "C" const char* __lsan_default_suppressions() { return "leak:libassimp"; }
#endif

namespace charpipe {
namespace {

/// A sanitizer has a heap of its own, and reserves far more addresses than any limit allows.
#ifdef CHARPIPE_SANITIZED
constexpr bool is_sanitized = true;
#else
constexpr bool is_sanitized = false;
#endif

bool open_pipe(std::array<int, 2>& ends) {
#ifdef __APPLE__
  return pipe(ends.data()) == 0 && fcntl(ends[0], F_SETFD, FD_CLOEXEC) == 0 && fcntl(ends[1], F_SETFD, FD_CLOEXEC) == 0;
#else
  return pipe2(ends.data(), O_CLOEXEC) == 0;
#endif
}

std::vector<char*> as_c_strings(const Strings& texts) {
  std::vector<char*> pointers;
  for (const std::string& text : texts) pointers.push_back(const_cast<char*>(text.c_str()));
  pointers.push_back(nullptr);
  return pointers;
}

Strings environment_with(Strings settings) {
  const Strings overrides = settings;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view setting = *entry;
    bool overridden = false;
    for (const std::string& other : overrides)
      overridden |= other.starts_with(setting.substr(0, setting.find('=') + 1));
    if (!overridden) settings.emplace_back(setting);
  }
  return settings;
}

/// Runs between fork and exec, where only async-signal-safe calls are allowed.
[[noreturn]] void become(char** arguments, char** environment, const ProcessOptions& options, int output, int errors) {
#ifdef __linux__
  prctl(PR_SET_PDEATHSIG, SIGKILL);
#endif
  dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
  dup2(output, STDOUT_FILENO);
  dup2(errors, STDERR_FILENO);
  const rlimit no_core{0, 0}, memory{options.memory_limit_bytes, options.memory_limit_bytes};
  setrlimit(RLIMIT_CORE, &no_core);
  if (options.memory_limit_bytes != 0 && !is_sanitized) setrlimit(RLIMIT_AS, &memory);
  const auto seconds = static_cast<rlim_t>(options.processor_limit_seconds);
  if (const rlimit processor{seconds, seconds + 1}; seconds != 0) setrlimit(RLIMIT_CPU, &processor);
  if (options.folder.empty() || chdir(options.folder.c_str()) == 0) execve(arguments[0], arguments, environment);
  _exit(127);
}

/// Reads both pipes to their ends. Returns false if time ran out or an interrupt came first.
bool drain(std::array<pollfd, 2> pipes, const ProcessOptions& options, ProcessResult& result) {
  const auto start = std::chrono::steady_clock::now();
  std::array<char, 1 << 16> buffer{};
  while (pipes[0].fd >= 0 || pipes[1].fd >= 0) {
    const double left =
        options.timeout_seconds - std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    if (left <= 0 || is_interrupted()) return false;
    if (poll(pipes.data(), pipes.size(), std::min(static_cast<int>(left * 1000) + 1, 100)) <= 0) continue;
    for (std::size_t i = 0; i < pipes.size(); ++i) {
      if (pipes[i].revents == 0) continue;
      const ssize_t size = read(pipes[i].fd, buffer.data(), buffer.size());
      if (size > 0) (i == 0 ? result.output : result.errors).append(buffer.data(), size);
      if (size > 0 && i == 0 && options.on_output) options.on_output(result.output);
      if (size == 0 || (size < 0 && errno != EINTR)) pipes[i].fd = -1;
    }
  }
  return true;
}

}  // namespace

ProcessResult run_process(const std::vector<std::string>& arguments, const ProcessOptions& options) {
  const InterruptGuard until_the_child_is_gone;
  const Strings environment = environment_with(options.environment);
  std::vector<char*> argument_list = as_c_strings(arguments), environment_list = as_c_strings(environment);
  std::array<int, 2> output{-1, -1}, errors{-1, -1};
  const bool piped = open_pipe(output) && open_pipe(errors);
  const pid_t child = piped ? fork() : -1;
  if (child == 0) become(argument_list.data(), environment_list.data(), options, output[1], errors[1]);
  close(output[1]);
  close(errors[1]);

  ProcessResult result;
  const bool in_time = child > 0 && drain({{{output[0], POLLIN, 0}, {errors[0], POLLIN, 0}}}, options, result);
  close(output[0]);
  close(errors[0]);
  if (child < 0) cannot_run("system.process"_code, {arguments[0]}, "the system would not start another process");
  if (!in_time) kill(child, SIGKILL);
  int status = 0;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) continue;
  using End = ProcessResult::End;
  const bool is_over_limit = WIFSIGNALED(status) && WTERMSIG(status) == SIGXCPU;
  result.end = !in_time || is_over_limit ? End::timed_out : WIFEXITED(status) ? End::exited : End::crashed;
  result.status = WIFEXITED(status) ? WEXITSTATUS(status) : -1;
  return result;
}

std::vector<std::string> start_program(int count, char** arguments) {
  return {arguments + std::min(count, 1), arguments + count};
}

std::string own_executable() {
#ifdef __APPLE__
  std::array<char, 4096> path{};
  std::uint32_t size = path.size();
  _NSGetExecutablePath(path.data(), &size);
  return absolute_path(path.data());
#else
  // A bare container has no /proc.
  const char* const started_as =
      reinterpret_cast<const char*>(getauxval(AT_EXECFN));  // NOLINT(performance-no-int-to-ptr)
  return absolute_path(path_exists("/proc/self/exe") ? "/proc/self/exe" : started_as);
#endif
}

std::string system_path_from(const std::string& folder) { return folder + ":/usr/bin:/bin"; }

std::string environment_variable(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

std::function<double()> own_thread_clock() {
#ifdef __APPLE__
  return [thread = pthread_mach_thread_np(pthread_self())] {
    thread_basic_info_data_t used{};
    mach_msg_type_number_t size = THREAD_BASIC_INFO_COUNT;
    thread_info(thread, THREAD_BASIC_INFO, reinterpret_cast<thread_info_t>(&used), &size);
    return used.user_time.seconds + used.user_time.microseconds / 1e6;
  };
#else
  clockid_t clock = CLOCK_PROCESS_CPUTIME_ID;
  pthread_getcpuclockid(pthread_self(), &clock);
  return [clock] {
    timespec used{};
    clock_gettime(clock, &used);
    return static_cast<double>(used.tv_sec) + static_cast<double>(used.tv_nsec) / 1e9;
  };
#endif
}

bool errors_go_to_terminal() { return isatty(STDERR_FILENO) != 0; }

}  // namespace charpipe
