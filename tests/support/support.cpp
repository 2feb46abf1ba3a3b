#include "support.hpp"

#include <cstdio>
#include <set>

#include "charpipe/base/system.hpp"

namespace charpipe::test {

namespace {
bool skipped = false;
}

void skip(const char* reason) {
  skipped = true;
  std::printf("SKIPPED: %s\n", reason);
}

bool has_skipped() { return skipped; }

std::string project_path(const std::string& path) { return absolute_path(join_path(CHARPIPE_ROOT, path)); }
std::string shared_path(const std::string& path) { return project_path("../shared/" + path); }
std::string binary_path() { return absolute_path(CHARPIPE_BINARY); }

bool has_shared() {
  const bool present = is_folder(shared_path("conformance"));
  if (!present) skip("this test needs the reference material in ../shared");
  return present;
}

bool is_posix() {
  if (on_windows) skip("this needs links or a POSIX shell");
  return !on_windows;
}

bool has_program(const std::string& name) {
  const bool is_there = !find_program(name).empty();
  REQUIRE((is_there || on_windows));
  if (!is_there) skip(fmt::format("this needs {} for Windows", name).c_str());
  return is_there;
}

Diagnostic failure_of(const std::function<void()>& step) {
  try {
    step();
  } catch (const Failure& failure) {
    return failure.diagnostic;
  }
  return {};
}

std::string summary(const Diagnostics& diagnostics, bool with_notes) {
  std::set<std::string> lines;
  for (const Diagnostic& entry : diagnostics.all()) {
    if (with_notes || entry.severity != Severity::note)
      lines.insert(fmt::format("{} {}", to_string(entry.severity), entry.code));
  }
  return join({lines.begin(), lines.end()});
}

std::string edited(std::string text, std::string_view old_text, std::string_view new_text) {
  const std::size_t at = text.find(old_text);
  INFO("editing " << old_text);
  REQUIRE(at != std::string::npos);
  return text.replace(at, old_text.size(), new_text);
}

const Json& Outcome::diagnostic(std::string_view code) const {
  for (const Json& entry : json["diagnostics"].items()) {
    if (entry["code"].text() == code) return entry;
  }
  return json[""];
}

Outcome Workspace::run_plain(Strings arguments) const {
  arguments.insert(arguments.begin(), binary_path());
  const ProcessResult result = run_process(arguments, {.timeout_seconds = 200, .folder = path()});
  REQUIRE(result.end == ProcessResult::End::exited);
  return {result.status, result.output, result.errors};
}

Outcome Workspace::run(Strings arguments) const {
  arguments.emplace_back("--json");
  Outcome outcome = run_plain(std::move(arguments));
  outcome.json = Json::parse(outcome.output, "the report");
  REQUIRE(outcome.json["ok"].boolean() == (outcome.status == 0));
  UNSCOPED_INFO(outcome.json["diagnostics"].dump());
  return outcome;
}

std::string Workspace::gltf_errors(const Strings& names) const {
  const std::string validator = project_path("build/node_modules/gltf-validator");
  if (!path_exists(validator) && environment_variable("CI").empty()) {
    skip("the Khronos validator is not installed; tools/test installs it");
    return {};
  }
  if (!has_program("node")) return {};
  Strings command{find_program("node"), project_path("tests/support/validate_gltf.js"), validator};
  command.insert(command.end(), names.begin(), names.end());
  const ProcessResult run = run_process(command, {.timeout_seconds = 200, .folder = path()});
  INFO(run.errors);
  REQUIRE(run.succeeded());
  return run.output;
}

void Workspace::run_blender(const std::string& script) const {
  // The glTF add-on of Blender 3.4 uses an alias that NumPy 1.24 dropped.
  const std::string start =
      "import bpy, numpy, os\nnumpy.bool = bool\nbpy.ops.wm.read_factory_settings(use_empty=True)\n";
  const ProcessResult made = run_process(
      {find_program("blender"), "-b", "--factory-startup", "--python-exit-code", "1", "--python-expr", start + script},
      {.timeout_seconds = 200, .folder = path(), .environment = {"PATH=/usr/bin:/bin"}});
  INFO(made.output << made.errors);
  REQUIRE(made.succeeded());
}

}  // namespace charpipe::test
