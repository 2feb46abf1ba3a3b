#include "charpipe/base/desktop.hpp"
#include "charpipe/studio/server.hpp"
#include "command.hpp"
#include "output.hpp"

namespace charpipe::cli {
namespace {

void run_studio(const Arguments& arguments, Report& report) {
  const bool is_json = arguments.choice("--format", "text json") == "json" || arguments.has("--json");
  report.subject = arguments.text("MOD");
  const studio::ServerOptions options{report.subject, arguments.integer("--port", 0, 65535).value_or(0),
                                      arguments.text("--game"), load_options(arguments)};
  // It never returns, so the report is printed as soon as there is something to say.
  studio::serve(options, [&](const std::string& url) {
    report.result.set("url", url);
    report.say("The studio is at {}", url);
    report.say("Every change is saved as you make it. Press Ctrl-C here to stop.");
    if (!arguments.has("--no-open") && !open_address(url))
      report.diagnostics.note("preview.not-opened"_code, {}, "no browser could be started",
                              "open the address yourself");
    if (!print_report(report, ExitStatus::done, is_json ? Format::json : Format::text))
      cannot_run("file.write"_code, {}, "the studio's address cannot be printed");
  });
}

}  // namespace

Command studio_command() {
  return {"studio",
          "See, drag and play a mod in your browser, and save each change to its recipe",
          {{"MOD", "DIR", "The mod's folder (default: none, until you drop a model on the page)"},
           {"--port", "N", "The port on 127.0.0.1 (default: 0, which takes a free one)"},
           {"--no-open", "", "Only print the address, and start no browser"},
           {"--game", "DIR", "The game's folder, for the Install button (default: CHARPIPE_GAME, else searched for)"},
           blender_option,
           outside_option},
          {"studio", "studio local.ninja", "studio local.ninja --port 0 --no-open --json"},
          run_studio};
}

}  // namespace charpipe::cli
