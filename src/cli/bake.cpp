#include "charpipe/rig/bake.hpp"

#include "charpipe/mod/move_settings.hpp"
#include "charpipe/mod/validate.hpp"
#include "move_options.hpp"

namespace charpipe::cli {
namespace {

std::string output_for(const std::string& source, const Arguments& arguments) {
  const std::string stem =
      source.starts_with(mod::builtin_prefix) ? source.substr(mod::builtin_prefix.size()) : file_stem(source);
  std::string output = arguments.text("--output", replace_all(stem, ".frames", "") + ".bytes");
  if (file_extension(output) != ".bytes")
    wrong_usage(fmt::format("--output must end in .bytes, which '{}' does not", output));
  for (const std::string& written : {output, rig::sidecar_path(output)}) {
    if (absolute_path(written) == absolute_path(source))
      wrong_usage(fmt::format("writing '{}' would replace the source", written), "choose another --output");
  }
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
  mod::Sources sources(load_options(arguments));
  sources.fighter = [&] {
    Diagnostics found;
    rig::Model model = mod::validate_loose_files({arguments.text("--rig"), {}, arguments.all("--skin")}, found).model;
    if (found.has_errors()) report.diagnostics.absorb(found);
    report.diagnostics.stop_on_errors();
    return model;
  };
  const mod::MadeMove move =
      mod::make_move(arguments.text("--name"), move_settings_of(arguments, source), rig, sources, report.diagnostics);
  write_files(mod::clip_files(move, rig, output));
  describe_move(move, report);
  report_written(output, move.clip, report);
}

void run(const Arguments& arguments, Report& report) {
  const std::string source = report.subject = arguments.required("--source");
  if (arguments.has("--into")) {
    arguments.forbid("--skin", "together with --into: the mod has its own");
    return run_into(arguments, move_settings_of(arguments, source), report);
  }
  const std::string output = output_for(source, arguments);
  const rig::Rig rig = rig::load_rig(arguments.text("--rig"), report.diagnostics);
  report.diagnostics.stop_on_errors();
  if (mod::is_keyed_source(source)) return bake_keys(source, output, rig, arguments, report);
  for (const Option& option : move_options())
    arguments.forbid(split(option.names, ',').back(),
                     "to sampled points, which are baked as they are; retarget cleans them up");
  arguments.forbid("--skin", "to sampled points");
  const rig::Clip clip = rig::bake_frames_json(read_file(source), rig.model, source);
  FileSet files;
  const std::string& bytes = files[output] = clip.encode();
  files[rig::sidecar_path(output)] = rig::write_sidecar(rig, bytes);
  write_files(files);
  report_written(output, clip, report);
}

}  // namespace

Command bake_command() {
  std::vector<Option> options{
      {"SOURCE,--source", "FILE", "A keyed move, builtin:NAME, or a frames.json at 1 to 240 fps"},
      {"--output", "FILE", "The .bytes to write (default: named after the source)"},
      {"--skin", "FILE", "The skin that a lying body is measured on (default: a plain body)", true},
      rig_option,
      blender_option,
      outside_option};
  for (Option& option : move_options()) options.push_back(std::move(option));
  return {"bake",
          "Bake a keyed move, or sampled points, into a 60 fps clip",
          options,
          {"bake builtin:uppercut --into local.ninja --key Up+Punch --damage 0.15 --hit-move knockdown",
           "bake my_kick.json --windup 0.25 --output kick.bytes",
           "bake --rig body.xml --source frames.json --output authored.bytes"},
          run};
}

}  // namespace charpipe::cli
