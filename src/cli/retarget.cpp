#include "charpipe/convert/loose_move.hpp"
#include "charpipe/rig/files.hpp"
#include "move_options.hpp"

namespace charpipe::cli {
namespace {

void run_retarget(const Arguments& arguments, Report& report) {
  const std::string source = report.subject = arguments.required("--source");
  const moves::MoveSettings settings = move_settings_of(arguments, source);
  if (arguments.has("--into")) return run_into(arguments, settings, report);
  if (arguments.has("--output")) require_new_folder(arguments.required("--output"));
  const rig::Rig rig = rig::load_rig(arguments.text("--rig"), report.diagnostics);
  report.diagnostics.stop_on_errors();
  moves::Sources sources(load_options(arguments));
  const moves::MadeMove move = moves::make_move(arguments.text("--name"), settings, rig, sources, report.diagnostics);
  const std::string folder = arguments.text("--output", move.script.id);
  write_new_folder(folder, convert::files_on_their_own(move, rig, report.diagnostics));
  report.say("Wrote {}", join_path(folder, "retargeted.bytes"));
  describe_move(move, report);
  report.result.set("output", folder);
  report.say("Watch it in {}", join_path(folder, "preview.html"));
}

}  // namespace

Command retarget_command() {
  std::vector<Option> options{
      {"TAKE,--source", "FILE", "A .bvh, .c3d, .glb, .gltf, .vrma, .fbx, .dae, .blend or .bytes"},
      {"--output", "DIR", "A new folder for the clip and its preview (default: the move's name)"},
      rig_option,
      blender_option,
      outside_option};
  for (Option& option : move_options()) options.push_back(std::move(option));
  return {"retarget",
          "Turn a capture or an animation into a clean move",
          options,
          {"retarget karate.bvh --strike 2 --into local.ninja --name roundhouse --key Kick --damage 0.12",
           "retarget boxing.c3d --from 3.1 --to 4.2 --hit 3.46 --mirror --output cross",
           "retarget hero.fbx --action Idle --loop --output idle"},
          run_retarget};
}

}  // namespace charpipe::cli
