#include "charpipe/convert/loose_move.hpp"
#include "charpipe/moves/keyed_copy.hpp"
#include "charpipe/moves/reports.hpp"
#include "charpipe/rig/files.hpp"
#include "move_options.hpp"
#include "review.hpp"

namespace charpipe::cli {
namespace {

/// Before any work, so that a refusal leaves nothing half done.
void check_keys_output(const Arguments& arguments, const Strings& inputs) {
  const std::string output = arguments.required("--keys-out");
  if (file_extension(output) != ".json")
    wrong_usage(fmt::format("--keys-out must end in .json, which '{}' does not", output));
  for (const std::string& input : inputs) {
    if (!input.empty() && absolute_path(input) == absolute_path(output))
      wrong_usage(fmt::format("writing '{}' would replace what the move is made from", output),
                  "choose another --keys-out");
  }
  if (!path_exists(output)) return;
  if (is_folder(output) || !moves::is_keyed_move_text(read_file(output)))
    refuse("output.exists"_code, {output}, "this is not a keyed move, so it is never replaced",
           "choose another --keys-out");
  if (!arguments.has("--force"))
    refuse("output.exists"_code, {output}, "this keyed move already exists, and may hold your work",
           "choose another --keys-out, or replace it with --force");
}

void write_keys(const moves::MadeMove& move, double tolerance_cm, const Arguments& arguments, Report& report) {
  const std::string output = arguments.text("--keys-out");
  const moves::KeyedCopy copy =
      moves::keyed_copy(move, parent_folder(output), tolerance_cm, load_options(arguments), report.diagnostics);
  check_keys_output(arguments, move.inputs);
  stop_if_strict(arguments, report);
  write_file(output, copy.text);
  report.say("Wrote {}: {}", output, counted(copy.key_count, "key"));
  report.say("  baked again, its joints are {:.1f} cm from the move's in the mean, and {:.1f} at worst ({}, frame {})",
             copy.mean_cm, copy.worst_cm, copy.worst_point, copy.worst_frame);
  if (!move.script.attacks.empty()) report.say("  frames  {}", to_string(moves::frame_data_of(copy.baked)));
  report.say("Edit it, and watch it with: charpipe preview --animation {}", output);
  Json keys = Json::object({{"output", output},
                            {"count", copy.key_count},
                            {"tolerance_cm", tolerance_cm},
                            {"mean_cm", rounded(copy.mean_cm, 2)},
                            {"worst_cm", rounded(copy.worst_cm, 2)},
                            {"worst_point", copy.worst_point},
                            {"worst_frame", copy.worst_frame}});
  for (const char* member : {"samples", "hits", "startup", "active", "recovery", "checks"}) {
    if (copy.baked.report.has(member)) keys.set(member, copy.baked.report[member]);
  }
  report.result.set("keys", std::move(keys));
}

moves::MadeMove run_on_its_own(const Arguments& arguments, const moves::MoveSettings& settings, Report& report) {
  if (arguments.has("--output")) require_new_folder(arguments.required("--output"));
  const rig::Rig rig = rig::load_rig(arguments.text("--rig"), report.diagnostics);
  report.diagnostics.stop_on_errors();
  moves::Sources sources(load_options(arguments));
  moves::MadeMove move = moves::make_move(arguments.text("--name"), settings, rig, sources, report.diagnostics);
  if (arguments.has("--keys-out") && !arguments.has("--output")) {
    report.say("Made '{}'", move.script.id);
    describe_move(move, report);
    return move;
  }
  const std::string folder = arguments.text("--output", move.script.id);
  write_new_folder(folder, convert::files_on_their_own(move, rig, report.diagnostics));
  report.say("Wrote {}", join_path(folder, "retargeted.bytes"));
  describe_move(move, report);
  report.result.set("output", folder);
  report.say("Watch it in {}", join_path(folder, "preview.html"));
  return move;
}

void review_the_move(const moves::MadeMove& move, const Arguments& arguments, Report& report) {
  rig::Model fighter = arguments.has("--into")
                           ? review::fighter_with(move.script.id, arguments.text("--into"), arguments.text("--warrior"))
                           : rig::standard_rig().model;
  deliver_review(review::review_move(move, std::move(fighter), report.diagnostics), arguments, report);
}

void run_retarget(const Arguments& arguments, Report& report) {
  const std::string source = report.subject = arguments.required("--source");
  const bool writes_keys = arguments.has("--keys-out");
  if (!writes_keys) arguments.forbid("--keys-tolerance", "without --keys-out");
  const double tolerance_cm = arguments.number("--keys-tolerance", 1, 50).value_or(moves::usual_key_tolerance_cm);
  Arguments of_the_move = arguments;
  if (writes_keys && !arguments.has("--into")) of_the_move.given.erase("--force");
  const moves::MoveSettings settings = move_settings_of(of_the_move, source);
  if (writes_keys)
    check_keys_output(arguments, {source, settings.guard.value_or(""), settings.stance.value_or(""),
                                  settings.upper_body.value_or(""), settings.additive.value_or("")});
  if (!moves::is_footage(moves::identify(source))) arguments.forbid("--review", "except to a video or landmarks");
  if (arguments.has("--review")) review::require_review_folder(arguments.required("--review"));
  const moves::MadeMove move =
      arguments.has("--into") ? run_into(arguments, settings, report) : run_on_its_own(arguments, settings, report);
  if (writes_keys) write_keys(move, tolerance_cm, arguments, report);
  if (arguments.has("--review")) review_the_move(move, arguments, report);
}

}  // namespace

Command retarget_command() {
  std::vector<Option> options{
      {"TAKE,--source", "FILE", "A video, or a .bvh, .c3d, .glb, .gltf, .vrma, .fbx, .dae, .blend or .bytes"},
      {"--output", "DIR", "A new folder for the clip and its preview (default: the move's name)"},
      {"--keys-out", "FILE", "Write it as a keyed move to edit, a .json; --force replaces an earlier one"},
      {"--keys-tolerance", "CM", "How far a joint may stray between those keys (default: 5); more gives fewer"},
      {"--review", "DIR", "For a video or landmarks: pictures and tables of the move beside the footage"},
      rig_option,
      blender_option,
      outside_option};
  for (Option& option : move_options()) options.push_back(std::move(option));
  return {"retarget",
          "Turn a capture or an animation into a clean move",
          options,
          {"retarget karate.bvh --strike 2 --into local.ninja --name roundhouse --key Kick --damage 0.12",
           "retarget boxing.c3d --from 3.1 --to 4.2 --hit 3.46 --mirror --output cross",
           "retarget karate.bvh --strike 2 --keys-out roundhouse.json",
           "retarget kick.mp4 --into local.ninja --damage 0.1 --review kick-review",
           "retarget hero.fbx --action Idle --loop --output idle"},
          run_retarget};
}

}  // namespace charpipe::cli
