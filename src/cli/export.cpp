#include "export.hpp"

#include "character_options.hpp"
#include "charpipe/convert/exports.hpp"
#include "charpipe/moves/move_settings.hpp"
#include "charpipe/rig/files.hpp"
#include "move_options.hpp"

namespace charpipe::cli {
namespace {

bool is_written_by_us(const std::string& content) { return contains(content, R"("generator":"charpipe")"); }
bool is_authoring_scene(const std::string& content) {
  return is_written_by_us(content) && contains(content, "\"sf2_node\"");
}

/// Here --force is about the output, not about a move.
moves::MoveSettings clip_settings_of(Arguments arguments, const std::string& source) {
  arguments.given.erase("--force");
  return move_settings_of(arguments, source);
}

/// The reference poses are left to the sidecar.
Json layer_summaries(const Json& sidecar) {
  Json rows = Json::array();
  for (const Json& layer : sidecar["layers"].items()) {
    Json& row = rows.push(Json::object());
    for (const char* key : {"name", "of", "blend", "mask"}) row.set(key, layer[key]);
  }
  return rows;
}

std::string level_line(const Json& level) {
  std::string size =
      fmt::format("level {}: {}", level["level"].integer(), counted(level["triangles"].integer(), "triangle"));
  if (level["level"].integer() == 0) return size;
  return fmt::format("{}, off by {:.2f} mm on average and {:.1f} mm at worst; for a figure under {} pixels tall", size,
                     1000 * level["mean_error_metres"].number(), 1000 * level["worst_error_metres"].number(),
                     level["below_pixels"].integer());
}

void export_character(const std::string& source, const std::string& output, const Arguments& arguments,
                      Report& report) {
  if (moves::identify(source) == moves::InputKind::mod_zip)
    wrong_usage("a ZIP has no recipe, so its character's source is not known",
                "export the mod's folder, or the model itself");
  if (!is_one_of(file_extension(output), ".glb .vrm"))
    wrong_usage(fmt::format("a character's --output must end in .glb or .vrm, which '{}' does not", output));
  if (!arguments.has("--lods")) arguments.forbid("--lods-in-scene", "without --lods");
  arguments.forbid("--rig --model", "to a character");
  if (is_folder(source)) arguments.forbid(character_flags, "to a mod, whose recipe has its own");
  const std::string sidecar = rig::sidecar_path(output);
  if (path_exists(with_extension(output, ".bytes")) && path_exists(sidecar))
    wrong_usage(fmt::format("writing '{}' would replace the sidecar of a clip", sidecar), "choose another --output");
  convert::CharacterExport request{
      source,
      character_options_of(arguments),
      arguments.all("--clip"),
      clip_settings_of(arguments, ""),
      !arguments.has("--no-own-animations"),
      {arguments.integer("--lods", 0, exchange::most_coarser_levels).value_or(0), arguments.has("--lods-in-scene")},
      arguments.all("--upper-layer"),
      arguments.all("--additive-layer")};
  // These two are the character's.
  request.settings.armature.reset();
  request.settings.mapping.reset();
  for (const std::string& path : arguments.all("--animation")) request.clips.push_back(path);
  convert::ExportedCharacter made = convert::export_character(request, load_options(arguments), report.diagnostics);
  if (file_extension(output) == ".vrm" && made.sidecar["vrm"].is_null())
    wrong_usage("only a VRM that keeps its own skeleton can be written as a .vrm", "end --output in .glb");
  require_not_input({output, sidecar}, made.inputs);
  require_ours(sidecar, arguments, is_character_sidecar);
  require_ours(output, arguments,
               [&](const std::string& content) { return is_written_by_us(content) && path_exists(sidecar); });
  write_files({{output, std::move(made.glb)}, {sidecar, made.sidecar.dump(2) + "\n"}});
  report.result = Json::object({{"output", output},
                                {"files", Strings{output, sidecar}},
                                {"sidecar", sidecar},
                                {"clips", made.sidecar["clips"]},
                                {"layers", layer_summaries(made.sidecar)},
                                {"levels", made.sidecar["levels"]}});
  report.say("Wrote {} and {}", output, sidecar);
  for (const Json& clip : made.sidecar["clips"].items())
    report.say("  {}: {:.2f} s, {}", clip["name"].text(), clip["seconds"].number(),
               counted(clip["hits"].size(), "hit"));
  if (const int own = made.sidecar["own_animations"].size(); own > 0)
    report.say("  and {} of its own", counted(own, "animation"));
  for (const Json& layer : made.sidecar["layers"].items())
    report.say("  {}: {} layer on the {}", layer["name"].text(), layer["blend"].text(),
               replace_all(layer["mask"].text(), "_", " "));
  for (const Json& level : made.sidecar["levels"].items()) report.say("  {}", level_line(level));
}

void export_clip(const std::string& source, const std::string& rig_path, const std::string& output,
                 const Arguments& arguments, Report& report) {
  arguments.forbid("--model --clip --no-own-animations --exclude --include --auto-rig --joints --grow-cloth",
                   "to a clip or a rig");
  if (!is_one_of(file_extension(output), ".glb .blend .json .bvh"))
    wrong_usage(fmt::format("a clip's --output must end in .glb, .blend, .json or .bvh, which '{}' does not", output));
  require_not_input({output}, {source});
  if (!arguments.has("--force")) require_replaceable(output);
  if (is_one_of(file_extension(output), ".blend .glb")) require_ours(output, arguments, is_authoring_scene);
  const rig::Rig rig = rig::load_rig(rig_path, report.diagnostics);
  report.diagnostics.stop_on_errors();
  const moves::MoveSettings settings = clip_settings_of(arguments, source);
  if (const Strings flags = moves::flags_of(settings); source.empty() && !flags.empty())
    wrong_usage(fmt::format("{} does not apply without --animation", flags[0]));
  moves::Sources sources(load_options(arguments));
  const auto clips = source.empty() ? std::vector<convert::ExportedClip>(1)
                                    : convert::load_clips(settings, rig, sources, report.diagnostics);
  if (clips.size() > 1) refuse("take.action"_code, {source}, fmt::format("the file has {} actions", clips.size()));
  const exchange::PointClip& clip = clips[0].points;
  const std::string bytes = convert::export_clip(clip, rig, output, load_options(arguments));
  // A BVH has no place for its maker's name, but nothing else writes our skeleton just as we do.
  if (file_extension(output) == ".bvh") {
    require_ours(output, arguments, [&](const std::string& content) {
      return content.starts_with(bytes.substr(0, bytes.find("MOTION")));
    });
  }
  write_file(output, bytes);
  report.result = Json::object(
      {{"output", output}, {"files", Strings{output}}, {"frames", clip.poses.size()}, {"fps", clip.rate()}});
  report.say("Wrote {}: {}", output, clip.poses.empty() ? "one still pose" : counted(clip.poses.size(), "sample"));
  if (file_extension(output) == ".glb")
    report.say("In Blender, set the frame rate to 60 before importing it; or export a .blend, which is ready.");
}

void run_export(const Arguments& arguments, Report& report) {
  const std::string source = report.subject = arguments.text("--source"), output = arguments.required("--output");
  const moves::InputKind kind = moves::identify(source);
  if (may_hold_character(kind) || kind == moves::InputKind::mod_folder || kind == moves::InputKind::mod_zip)
    return export_character(source, output, arguments, report);
  arguments.forbid("--lods --lods-in-scene --upper-layer --additive-layer", "except to a character");
  const bool is_clip = is_only_motion(kind);
  if (arguments.all("--animation").size() > (is_clip ? 0U : 1U)) wrong_usage("only a character takes several clips");
  if (!is_clip && !source.empty()) arguments.forbid("--rig", "when the source is itself a rig");
  const std::string rig = is_clip || source.empty() ? arguments.text("--rig") : source;
  if (is_clip || arguments.has("--animation") || is_one_of(file_extension(output), ".glb .blend .json .bvh"))
    return export_clip(report.subject = is_clip ? source : arguments.text("--animation"), rig, output, arguments,
                       report);
  arguments.forbid("--clip --mid-frames", "to the game's models");
  export_models(report.subject = rig, output, arguments, report);
}

}  // namespace

Command export_command() {
  std::vector<Option> options{
      {"SOURCE,--source", "FILE", "A character model, a mod, a clip, a rig, or the game's archive or folder"},
      {"--output", "PATH",
       "A .glb, .vrm, .blend, .json or .bvh; for the game's models, a .xml, a .modelz or a new folder"},
      rig_option,
      {"--animation", "FILE", "The clip for an authoring scene, frames.json or BVH: native, keyed or captured", true},
      {"--clip", "FILE", "For a character: clips, patterns such as \"moves/*.bytes\", or a mod's moves", true,
       "Options", true},
      {"--no-own-animations", "", "Leave out the animations that the character's file has"},
      {"--lods", "N", "Add up to this many levels of detail, 0 to 6, each with about half the triangles"},
      {"--lods-in-scene", "", "Put every level in the scene, for an engine that does not read MSFT_lod"},
      {"--upper-layer", "NAME", "Also write this clip for the upper body alone; * and ? match anything", true},
      {"--additive-layer", "NAME", "Also write this clip as a change from its first pose, to add to other clips", true},
      {"--model", "NAME", "Only these models of the archive; * and ? match anything", true},
      {"--force", "", "Replace a file that charpipe did not write"},
      blender_option,
      outside_option};
  for (const Option& option : character_options()) options.push_back(option);
  for (Option& option : move_options()) {
    if (option.group != "Options" && option.group != "The attack" && !is_one_of(option.names, "--armature --mapping"))
      options.push_back(std::move(option));
  }
  return {
      "export",
      "Write a clip, a rig or a character for another editor or engine, or extract the game's models",
      options,
      {"export --animation kick.bytes --output scene.glb", "export --animation builtin:uppercut --output uppercut.bvh",
       "export ninja.vrm --clip \"moves/*.bytes\" --clip builtin:jab --output fighter.glb",
       "export local.ninja --output fighter.glb",
       "export ninja.vrm --lods 3 --clip builtin:head_hit --additive-layer head_hit --output fighter.glb",
       "export MODELS.tar.lz4 --model mdl_body --output body.xml"},
      run_export};
}

}  // namespace charpipe::cli
