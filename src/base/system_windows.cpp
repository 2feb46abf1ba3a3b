#include "windows.hpp"
// These need what windows.h declares.
#include <fcntl.h>
#include <io.h>
#include <shellapi.h>

#include <array>
#include <chrono>
#include <cstdio>
#include <map>
#include <thread>

#include "charpipe/base/diagnostics.hpp"
#include "charpipe/base/files.hpp"
#include "charpipe/base/system.hpp"
#include "charpipe/base/text.hpp"

namespace charpipe {
namespace {

constexpr LONGLONG clock_ticks_per_second = 10'000'000;

/// By the C runtime's rule: backslashes are doubled only before a quote.
std::wstring command_line(const Strings& arguments) {
  std::string line;
  for (const std::string& argument : arguments) {
    line += line.empty() ? "\"" : " \"";
    std::size_t slashes = 0;
    for (const char c : argument) {
      if (c == '"') line.append(slashes + 1, '\\');
      slashes = c == '\\' ? slashes + 1 : 0;
      line += c;
    }
    line.append(slashes, '\\').push_back('"');
  }
  return wide(line);
}

std::wstring environment_block(const Strings& settings) {
  std::map<std::string, std::string> by_name;
  const auto add = [&](const std::string& setting) {
    by_name[lower(setting.substr(0, setting.find('=', 1)))] = setting;
  };
  wchar_t* const own = GetEnvironmentStringsW();
  for (const wchar_t* entry = own; *entry != L'\0'; entry += std::wcslen(entry) + 1) add(narrow(entry));
  FreeEnvironmentStringsW(own);
  for (const std::string& setting : settings) add(setting);
  std::wstring block;
  for (const auto& entry : by_name) block.append(wide(entry.second)).push_back(L'\0');
  return block;
}

/// One of a child's output streams, which a thread reads to its end.
struct Capture {
  Handle reading = owned(nullptr), writing = owned(nullptr);
  std::thread reader;

  explicit Capture(std::string& text, const std::function<void(const std::string&)>& on_growth = {}) {
    SECURITY_ATTRIBUTES inherited{sizeof inherited, nullptr, TRUE};
    HANDLE read_end = nullptr, write_end = nullptr;
    CreatePipe(&read_end, &write_end, &inherited, 0);
    reading = owned(read_end);
    writing = owned(write_end);
    reader = std::thread([read_end, &text, on_growth] {
      std::array<char, 1 << 16> buffer{};
      for (DWORD size = 0; ReadFile(read_end, buffer.data(), buffer.size(), &size, nullptr) != 0;) {
        text.append(buffer.data(), size);
        if (on_growth) on_growth(text);
      }
    });
  }
  ~Capture() {
    writing.reset();
    reader.join();
  }
};

/// A job limits the child's memory and time, and ends it when we end.
Handle make_job(const ProcessOptions& options) {
  Handle job = owned(CreateJobObjectW(nullptr, nullptr));
  JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits{};
  limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE |
                                            JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION |
                                            (options.memory_limit_bytes > 0 ? JOB_OBJECT_LIMIT_PROCESS_MEMORY : 0) |
                                            (options.processor_limit_seconds > 0 ? JOB_OBJECT_LIMIT_PROCESS_TIME : 0);
  limits.BasicLimitInformation.PerProcessUserTimeLimit.QuadPart =
      options.processor_limit_seconds * clock_ticks_per_second;
  limits.ProcessMemoryLimit = options.memory_limit_bytes;
  SetInformationJobObject(job.get(), JobObjectExtendedLimitInformation, &limits, sizeof limits);
  return job;
}

/// Only the child's own pipes are handed down; another thread may be starting another child.
bool start(const Strings& arguments, const ProcessOptions& options, std::array<HANDLE, 2> pipes,
           PROCESS_INFORMATION& child) {
  SIZE_T size = 0;
  InitializeProcThreadAttributeList(nullptr, 1, 0, &size);
  std::vector<char> storage(size);
  STARTUPINFOEXW startup{};
  startup.StartupInfo.cb = sizeof startup;
  startup.StartupInfo.dwFlags = STARTF_USESTDHANDLES;
  startup.StartupInfo.hStdOutput = pipes[0];
  startup.StartupInfo.hStdError = pipes[1];
  startup.lpAttributeList = reinterpret_cast<LPPROC_THREAD_ATTRIBUTE_LIST>(storage.data());
  InitializeProcThreadAttributeList(startup.lpAttributeList, 1, 0, &size);
  UpdateProcThreadAttribute(startup.lpAttributeList, 0, PROC_THREAD_ATTRIBUTE_HANDLE_LIST, pipes.data(), sizeof pipes,
                            nullptr, nullptr);
  std::wstring line = command_line(arguments), environment = environment_block(options.environment);
  const bool started =
      CreateProcessW(wide(arguments[0]).c_str(), line.data(), nullptr, nullptr, TRUE,
                     CREATE_SUSPENDED | CREATE_NO_WINDOW | CREATE_UNICODE_ENVIRONMENT | EXTENDED_STARTUPINFO_PRESENT,
                     environment.data(), options.folder.empty() ? nullptr : wide(options.folder).c_str(),
                     &startup.StartupInfo, &child) != 0;
  DeleteProcThreadAttributeList(startup.lpAttributeList);
  return started;
}

/// Returns false if time ran out or an interrupt came first.
bool wait_for(HANDLE process, double timeout_seconds) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::duration<double>(timeout_seconds);
  while (WaitForSingleObject(process, 20) == WAIT_TIMEOUT) {
    if (std::chrono::steady_clock::now() >= deadline || is_interrupted()) return false;
  }
  return true;
}

}  // namespace

ProcessResult run_process(const std::vector<std::string>& arguments, const ProcessOptions& options) {
  constexpr DWORD first_exception_code = 0xC0000000;
  const InterruptGuard until_the_child_is_gone;
  ProcessResult result{.status = 127};
  {
    const Capture output(result.output, options.on_output), errors(result.errors);
    const Handle job = make_job(options);
    if (PROCESS_INFORMATION child{}; start(arguments, options, {output.writing.get(), errors.writing.get()}, child)) {
      const Handle process = owned(child.hProcess), thread = owned(child.hThread);
      AssignProcessToJobObject(job.get(), process.get());
      ResumeThread(thread.get());
      const bool in_time = wait_for(process.get(), options.timeout_seconds);
      DWORD code = 0;
      GetExitCodeProcess(process.get(), &code);
      using End = ProcessResult::End;
      const bool is_over_limit =
          !in_time || code == ERROR_NOT_ENOUGH_QUOTA || code == 0xC0000044;  // STATUS_QUOTA_EXCEEDED
      result.end = is_over_limit ? End::timed_out : code >= first_exception_code ? End::crashed : End::exited;
      result.status = result.end == End::exited ? static_cast<int>(code) : -1;
      // It must have let go of its files before the caller removes them.
      TerminateJobObject(job.get(), 1);
      WaitForSingleObject(process.get(), 5000);
    }
  }
  return result;
}

std::vector<std::string> start_program(int /*count*/, char** /*arguments*/) {
  _setmode(_fileno(stdout), _O_BINARY);
  int count = 0;
  wchar_t** const words = CommandLineToArgvW(GetCommandLineW(), &count);
  Strings arguments;
  for (int i = 1; i < count; ++i) arguments.push_back(narrow(words[i]));
  LocalFree(words);
  return arguments;
}

std::string own_executable() {
  std::wstring path(32768, L'\0');
  path.resize(GetModuleFileNameW(nullptr, path.data(), static_cast<DWORD>(path.size())));
  return absolute_path(narrow(path));
}

std::string system_path_from(const std::string& folder) {
  return folder + ";" + environment_variable("SystemRoot") + "\\System32";
}

std::string environment_variable(const char* name) {
  const wchar_t* value = _wgetenv(wide(name).c_str());
  return value == nullptr ? "" : narrow(value);
}

std::function<double()> own_thread_clock() {
  const std::shared_ptr<void> thread(OpenThread(THREAD_QUERY_LIMITED_INFORMATION, FALSE, GetCurrentThreadId()),
                                     CloseHandle);
  return [thread] {
    FILETIME started{}, ended{}, kernel{}, user{};
    GetThreadTimes(thread.get(), &started, &ended, &kernel, &user);
    return static_cast<double>(std::bit_cast<LONGLONG>(kernel) + std::bit_cast<LONGLONG>(user)) /
           clock_ticks_per_second;
  };
}

bool errors_go_to_terminal() {
  const HANDLE console = GetStdHandle(STD_ERROR_HANDLE);
  DWORD mode = 0;
  return GetConsoleMode(console, &mode) != 0 && SetConsoleMode(console, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING) != 0;
}

}  // namespace charpipe
