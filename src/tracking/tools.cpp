#include "charpipe/tracking/tools.hpp"

#include "charpipe/base/desktop.hpp"
#include "charpipe/base/diagnostics.hpp"
#include "charpipe/base/embedded.hpp"
#include "charpipe/base/progress.hpp"
#include "charpipe/base/text.hpp"
#include "scripts.hpp"

namespace charpipe::tracking {
namespace {

constexpr std::array<const char*, 3> packages{"py-opencv=4.13.*=headless*", "ffmpeg>=7", "numpy"};
constexpr std::array<const char*, 6> script_names{"track_camera.py", "track_footage.py", "track_models.py",
                                                  "track_people.py", "track_setup.py",   "track_video.py"};
constexpr double longest_run_seconds = 4 * 3600;

std::string environment_folder() { return join_path(tools_folder(), "env"); }
/// It is written last, so a setup that was cut short is done again.
std::string stamp_file() { return join_path(tools_folder(), "ready.txt"); }
std::string stamp() { return join({packages.begin(), packages.end()}, "\n") + "\n"; }

bool are_tools_ready() {
  return path_exists(stamp_file()) && read_file(stamp_file()) == stamp() && path_exists(tool_called("python")) &&
         path_exists(tool_called("ffmpeg")) && is_folder(models_folder());
}

std::string last_words(const ProcessResult& run) {
  if (run.end == ProcessResult::End::timed_out) return "it took too long";
  const std::string log = decode_text(run.errors);
  const std::vector<std::string_view> said = lines(trim(log));
  return trim(log).empty() ? "it gave no reason" : fmt::format("{:.300}", trim(said.back()));
}

std::string find_package_manager() {
  for (const std::string& stated : {environment_variable("MAMBA_EXE"), environment_variable("CONDA_EXE")}) {
    if (path_exists(stated)) return stated;
  }
  for (const char* name : {"micromamba", "mamba", "conda"}) {
    if (std::string program = find_program(name); !program.empty()) return program;
  }
  cannot_run("video.installer-missing"_code, {},
             "the tracker is installed by micromamba, mamba or conda, and none was found");
}

void create_environment() {
  const std::string manager = find_package_manager();
  const bool exists = is_folder(join_path(environment_folder(), "conda-meta"));
  Strings command{manager, exists ? "install" : "create", "--yes", "--quiet", "--prefix", environment_folder()};
  command.insert(command.end(), {"--override-channels", "--channel", "conda-forge"});
  command.insert(command.end(), packages.begin(), packages.end());
  set_stage("installing ffmpeg and OpenCV from conda-forge");
  if (const ProcessResult run = run_process(command, {.timeout_seconds = longest_run_seconds}); !run.succeeded()) {
    cannot_run("video.tools-failed"_code, {tools_folder()},
               fmt::format("{} could not install the tracker: {}", file_name(manager), last_words(run)));
  }
}

}  // namespace

std::string tools_folder() {
  const std::string stated = environment_variable("CHARPIPE_TRACKER");
  return absolute_path(stated.empty() ? join_path(user_data_folder(), "tracker") : stated);
}

std::string tool_called(const std::string& name) { return program_in_environment(environment_folder(), name); }
std::string models_folder() { return join_path(tools_folder(), "models"); }

bool set_up_tools() {
  if (are_tools_ready()) return false;
  find_package_manager();
  write_file(stamp_file(), "");
  const FolderLock lock = lock_folder(tools_folder());
  create_environment();
  set_stage("fetching the models");
  run_script("track_setup.py", models_folder(), ScratchFolder(), tools_folder());
  write_file(stamp_file(), stamp());
  return true;
}

void require_tools(const std::string& video) {
  if (!are_tools_ready())
    cannot_run("video.tools-missing"_code, {video}, "a video needs the tracker, which is not set up");
}

std::string find_ffmpeg(const std::string& video) {
  std::string program = path_exists(tool_called("ffmpeg")) ? tool_called("ffmpeg") : find_program("ffmpeg");
  if (program.empty()) cannot_run("video.tools-missing"_code, {video}, "a video needs ffmpeg, and none was found");
  return program;
}

std::string tracker_digest() {
  std::string all = stamp();
  for (const char* name : script_names) all += embedded_file(name);
  return sha256(all);
}

void run_script(const std::string& name, const std::string& argument, const ScratchFolder& scratch,
                const std::string& subject) {
  for (const char* each : script_names) write_file(scratch / each, embedded_file(each));
  const auto show_stage = [](const std::string& output) {
    const std::string_view whole = std::string_view(output).substr(0, output.rfind('\n'));
    set_stage(std::string(trim(whole.substr(whole.rfind('\n') + 1))));
  };
  // The user's own Python settings and packages are kept out. Idle threads of numpy's would spin.
  const ProcessResult run =
      run_process({tool_called("python"), "-E", "-s", "-B", "-X", "utf8", scratch / name, argument},
                  {.timeout_seconds = longest_run_seconds,
                   .environment = {"PATH=" + path_for_environment(environment_folder()), "OPENBLAS_NUM_THREADS=1",
                                   "OMP_NUM_THREADS=1"},
                   .on_output = show_stage});
  if (!run.succeeded()) cannot_run("video.tools-failed"_code, {subject}, "the tracker stopped: " + last_words(run));
}

}  // namespace charpipe::tracking
