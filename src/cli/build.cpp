#include "charpipe/mod/build.hpp"

#include "command.hpp"

namespace charpipe::cli {
namespace {

void run(const Arguments& arguments, Report& report) {
  const std::string folder = report.subject = arguments.required("MOD");
  const mod::Built built = mod::rebuild(folder, arguments.has("--force"), load_options(arguments), report.diagnostics);
  report.result = Json::object({{"output", folder}, {"changed", built.changed}, {"import", built.report}});
  built.changed.empty() ? report.say("{} is up to date", folder)
                        : report.say("Rebuilt {}: {}", folder, join(built.changed));
}

}  // namespace

Command build_command() {
  return {"build",
          "Make an imported mod again from its recipe, charpipe.json",
          {{"MOD", "DIR", "The mod's folder"},
           {"--force", "", "Overwrite generated files that were edited by hand"},
           blender_option,
           outside_option},
          {"build local.ninja"},
          run};
}

}  // namespace charpipe::cli
