// .blend files, converted to glTF by the user's Blender.
#include "charpipe/base/embedded.hpp"
#include "charpipe/base/files.hpp"
#include "charpipe/base/json.hpp"
#include "charpipe/base/system.hpp"
#include "charpipe/base/text.hpp"
#include "readers.hpp"

namespace charpipe::source {
namespace {

std::string last_error_line(const ProcessResult& run) {
  if (run.end == ProcessResult::End::timed_out) return "it took too long";
  std::string found = "it gave no reason";
  const std::string log = decode_text(run.output + "\n" + run.errors);
  for (const std::string_view line : lines(log)) {
    if (contains(line, "Error") && !contains(line, "script failed")) found = trim(line);
  }
  return found;
}

}  // namespace

Scene read_blend(const std::string& path, const LoadOptions& options) {
  const std::string blender = options.blender.empty() ? find_program("blender") : options.blender;
  if (blender.empty() || !path_exists(blender) || is_folder(blender)) {
    cannot_run("source.blender-missing"_code, {path},
               blender.empty() ? "reading a .blend file needs Blender, and none was found"
                               : fmt::format("there is no Blender program at '{}'", blender));
  }
  const TemporaryFolder folder;
  write_file(folder / "convert.py", embedded_file("blend_to_gltf.py"));
  // A Blender built on the system's Python takes the first Python on PATH for its own, so that must be its neighbour.
  const std::string program = absolute_path(blender);
  const ProcessResult run = run_process(
      {program, "--background", "--factory-startup", "--disable-autoexec", absolute_path(path), "--python-exit-code",
       "1", "--python", folder / "convert.py", "--", folder / "scene.glb", options.tracks ? "tracks" : "names"},
      {.timeout_seconds = 600, .environment = {"PATH=" + parent_folder(program) + ":/usr/bin:/bin"}});
  if (!run.succeeded() || !path_exists(folder / "scene.glb")) {
    refuse("source.blender-failed"_code, {path},
           fmt::format("Blender could not convert the file: {:.200}", last_error_line(run)));
  }
  Scene scene = read_gltf(read_file(folder / "scene.glb"), path, options);
  scene.format = "Blender";
  const Json facts = Json::parse(read_file(folder / "scene.glb.json"), path);
  for (const std::string& name : options.tracks ? Strings{} : facts["actions"].texts())
    scene.animations.push_back({name});
  for (Animation& animation : scene.animations) animation.frames_per_second = facts["fps"].number();
  return scene;
}

}  // namespace charpipe::source
