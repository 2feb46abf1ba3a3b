#include "batch.hpp"
#include "charpipe/convert/authored.hpp"
#include "charpipe/moves/move_settings.hpp"
#include "charpipe/validation/validate.hpp"
#include "export.hpp"
#include "move_options.hpp"

namespace charpipe::cli {
namespace {

std::string default_output(const std::string& source) {
  const std::string stem = moves::input_stem(source);
  // Every export calls its points frames.json, so they go by their folder.
  return (stem == "frames" && parent_folder(source) != "." ? file_name(parent_folder(source))
                                                           : replace_all(stem, ".frames", "")) +
         ".bytes";
}

std::string output_for(const std::string& source, const Arguments& arguments) {
  std::string output = arguments.text("--output", default_output(source));
  if (file_extension(output) != ".bytes")
    wrong_usage(fmt::format("--output must end in .bytes, which '{}' does not", output));
  require_not_input({output, rig::sidecar_path(output)}, {source});
  if (const std::string sidecar = rig::sidecar_path(output);
      path_exists(sidecar) && is_character_sidecar(read_file(sidecar)))
    refuse("output.exists"_code, {sidecar}, "this is the sidecar of an exported character", "choose another --output");
  return output;
}

void report_written(const std::string& output, const rig::Clip& clip, Report& report) {
  const double seconds = (clip.sample_count() - 1) / rig::ticks_per_second;
  report.result.set("output", output);
  report.result.set("sidecar", rig::sidecar_path(output));
  report.result.set("frames", clip.sample_count());
  report.result.set("seconds", rounded(seconds, 4));
  report.lines.insert(report.lines.begin(), fmt::format("Wrote {} and {}: {} samples, {:.2f} s", output,
                                                        rig::sidecar_path(output), clip.sample_count(), seconds));
}

void bake_keys(const std::string& source, const std::string& output, const rig::Rig& rig, const Arguments& arguments,
               Report& report) {
  moves::Sources sources(load_options(arguments));
  sources.fighter = [&] {
    Diagnostics found;
    rig::Model model =
        validation::validate_loose_files({arguments.text("--rig"), {}, arguments.all("--skin")}, found).model;
    if (found.has_errors()) report.diagnostics.absorb(found);
    report.diagnostics.stop_on_errors();
    return model;
  };
  const moves::MadeMove move =
      moves::make_move(arguments.text("--name"), move_settings_of(arguments, source), rig, sources, report.diagnostics);
  write_files(moves::clip_files(move, rig, output));
  describe_move(move, report);
  report_written(output, move.clip, report);
}

void forbid_move_options(const Arguments& arguments, std::string_view allowed) {
  for (const Option& option : move_options()) {
    const std::string_view name = split(option.names, ',').back();
    if (!is_one_of(name, allowed))
      arguments.forbid(name, "to sampled points, which are baked as they are; retarget cleans a baked clip up");
  }
  arguments.forbid("--skin", "to sampled points");
}

void write_clip(const rig::Clip& clip, const rig::Rig& rig, const std::string& output, Report& report) {
  FileSet files;
  const std::string& bytes = files[output] = clip.encode();
  files[rig::sidecar_path(output)] = rig::write_sidecar(rig, bytes);
  write_files(files);
  report_written(output, clip, report);
}

void bake_scene(const std::string& source, const Arguments& arguments, Report& report) {
  const std::string folder = arguments.text("--output");
  const bool is_whole = !folder.empty() && file_extension(folder) != ".bytes";
  if (is_one_of(file_extension(folder), ".json .glb .gltf .bvh .xml .modelz .zip .blend"))
    wrong_usage(fmt::format("--output must be a .bytes or a folder, not '{}'", folder),
                "bake a .bytes, then export that");
  forbid_move_options(arguments, is_whole ? "--action --force" : "--action");
  if (!is_whole) arguments.forbid("--modelz", "unless --output is a folder");
  if (is_whole && path_exists(folder) && !arguments.has("--force"))
    refuse("output.exists"_code, {folder}, "this already exists",
           "choose another --output, or write the export's files again with --force");
  const convert::BakedScene baked = convert::bake_scene(source,
                                                        {arguments.text("--rig"), arguments.text("--action"), is_whole,
                                                         arguments.has("--modelz"), load_options(arguments)},
                                                        report.diagnostics);
  if (!is_whole) return write_clip(baked.clip, baked.rig, output_for(source, arguments), report);
  convert::write_whole_export(baked, folder);
  Strings written;
  for (const auto& file : baked.files) written.push_back(join_path(folder, file.first));
  report.result = Json::object({{"output", folder},
                                {"files", written},
                                {"frames", baked.clip.sample_count()},
                                {"skin_meshes", baked.skin_meshes},
                                {"skin_vertices", baked.skin_vertices}});
  report.say("Wrote {}: the body and a clip of {} samples", folder, baked.clip.sample_count());
  if (baked.skin_vertices > 0)
    report.say("  skin  {} vertices, from {}", baked.skin_vertices, join_some(baked.skin_meshes));
  report.say("Watch it in {}", join_path(folder, "preview.html"));
}

void bake_one(const Arguments& arguments, Report& report) {
  const std::string source = report.subject = arguments.required("--source");
  const moves::InputKind kind = moves::identify(source);
  if (kind == moves::InputKind::capture || kind == moves::InputKind::character_scene)
    wrong_usage(fmt::format("'{}' is a take, which bake does not read", source), "use charpipe retarget");
  if (kind == moves::InputKind::editor_scene) return bake_scene(source, arguments, report);
  arguments.forbid("--modelz", "except to an authoring scene");
  if (arguments.has("--into")) {
    arguments.forbid("--skin", "together with --into: the mod has its own");
    run_into(arguments, move_settings_of(arguments, source), report);
    return;
  }
  const std::string output = output_for(source, arguments);
  const rig::Rig rig = rig::load_rig(arguments.text("--rig"), report.diagnostics);
  report.diagnostics.stop_on_errors();
  if (is_keyed(kind)) return bake_keys(source, output, rig, arguments, report);
  forbid_move_options(arguments, "");
  write_clip(rig::bake_frames_file(source, rig.model), rig, output, report);
}

void run_bake(const Arguments& arguments, Report& report) {
  if (!is_batch(arguments)) return bake_one(arguments, report);
  arguments.forbid("--into --name", "to a batch; a move list adds many moves to a mod");
  if (file_extension(arguments.text("--output")) == ".bytes")
    wrong_usage("with several sources, --output is the folder for their clips");
  // *.json also matches the schema that `moves --copy` leaves beside the moves.
  Arguments own = arguments;
  std::erase_if(own.given["--source"], [](const std::string& source) { return source.ends_with(".schema.json"); });
  if (own.given["--source"].empty()) wrong_usage("there is only a schema here, and no move to bake");
  run_batch(own, report, bake_one, default_output);
}

}  // namespace

Command bake_command() {
  std::vector<Option> options{
      {"SOURCE,--source", "FILE",
       "A keyed move, builtin:NAME, a frames.json, or an authoring scene (.glb, .fbx, .blend)", true, "Options", true},
      {"--output", "PATH",
       "The .bytes to write (default: named after the source), or a folder: for a scene's whole export, or the clips "
       "of several sources"},
      output_folder_option,
      {"--modelz", "", "With a folder: write the models compressed"},
      {"--skin", "FILE", "The skin that a lying body is measured on (default: a plain body)", true},
      rig_option,
      blender_option,
      outside_option};
  for (Option& option : move_options()) options.push_back(std::move(option));
  return {"bake",
          "Bake a keyed move, sampled points or an authoring scene into a 60 fps clip",
          options,
          {"bake builtin:uppercut --into local.ninja --key Up+Punch --damage 0.15 --hit-move knockdown",
           "bake my_kick.json --windup 0.25 --output kick.bytes",
           "bake --rig body.xml --source frames.json --output authored.bytes", "bake scene.blend --output package"},
          run_bake};
}

}  // namespace charpipe::cli
