#include "charpipe/rig/bake.hpp"

#include "charpipe/rig/files.hpp"
#include "command.hpp"

namespace charpipe::cli {
namespace {

void run(const Arguments& arguments, Report& report) {
  const std::string source = report.subject = arguments.required("--source");
  const std::string output = arguments.text("--output", replace_all(file_stem(source), ".frames", "") + ".bytes");
  if (file_extension(output) != ".bytes")
    wrong_usage(fmt::format("--output must end in .bytes, which '{}' does not", output));
  for (const std::string& written : {output, rig::sidecar_path(output)}) {
    if (absolute_path(written) == absolute_path(source))
      wrong_usage(fmt::format("writing '{}' would replace the source", written), "choose another --output");
  }
  const rig::Rig rig = rig::load_rig(arguments.text("--rig"), report.diagnostics);
  report.diagnostics.stop_on_errors();
  const rig::Clip clip = rig::bake_frames_json(read_file(source), rig.model, source);
  FileSet files;
  const std::string& bytes = files[output] = clip.encode();
  files[rig::sidecar_path(output)] = rig::write_sidecar(rig, bytes);
  write_files(files);
  const double seconds = (clip.sample_count() - 1) / rig::ticks_per_second;
  report.result = Json::object({{"output", output},
                                {"sidecar", rig::sidecar_path(output)},
                                {"frames", clip.sample_count()},
                                {"seconds", rounded(seconds, 4)}});
  report.say("Wrote {} and {}: {} samples, {:.2f} s", output, rig::sidecar_path(output), clip.sample_count(), seconds);
}

}  // namespace

Command bake_command() {
  return {"bake",
          "Bake sampled points (frames.json) into a 60 fps clip with its sidecar",
          {{"SOURCE,--source", "FILE", "A frames.json, at 1 to 240 fps"},
           {"--output", "FILE", "The .bytes to write (default: named after the source)"},
           rig_option},
          {"bake frames.json --output kick.bytes", "bake --rig body.xml --source frames.json --output authored.bytes"},
          run};
}

}  // namespace charpipe::cli
