#include "charpipe/project/install.hpp"

#include "charpipe/project/build.hpp"
#include "command.hpp"

namespace charpipe::cli {
namespace {

void run_install(const Arguments& arguments, Report& report) {
  const std::string mod = report.subject = arguments.required("MOD");
  modfile::Tree tree = modfile::open_tree(mod, report.diagnostics);
  const project::Package package = project::package_tree(std::move(tree), {}, report.diagnostics);
  if (is_folder(mod)) project::warn_if_outdated(mod, load_options(arguments), report.diagnostics);
  const std::string mods = project::find_mods_folder(arguments.text("--game"), report.diagnostics);
  stop_if_strict(arguments, report);
  const std::string target = join_path(mods, package.id);
  if (is_within(mod, target) && absolute_path(mod) != absolute_path(target))
    wrong_usage(fmt::format("'{}' lies inside the folder that it would replace", mod), "move it elsewhere first");
  const project::Installed installed = absolute_path(mod) == absolute_path(target)
                                           ? project::Installed{target}
                                           : project::install_package(package, mods, arguments.has("--force"));
  report.result = Json::object({{"id", package.id}, {"output", installed.folder}, {"changed", installed.changed}});
  if (!installed.extra.empty()) {
    report.diagnostics.note("install.foreign"_code, {installed.folder},
                            "these files are not the mod's, and stay: " + join_some(installed.extra));
  }
  if (!installed.set_aside.empty()) {
    report.result.set("set_aside", installed.set_aside);
    report.say("Moved what was there to {}", installed.set_aside);
  }
  if (installed.changed.empty()) return report.say("{} is installed and up to date", installed.folder);
  report.say("Installed {}. In the game, choose Mods, then Apply & Restart.", installed.folder);
}

}  // namespace

Command install_command() {
  return {"install",
          "Validate a mod and put it in the game's Mods folder",
          {{"MOD", "PATH", "A mod's folder or ZIP"},
           {"--game", "DIR", "The game's folder or its Mods folder (default: CHARPIPE_GAME, else searched for)"},
           {"--force", "", "Move aside a folder of that name that charpipe did not install, or that was edited"}},
          {"install local.ninja", "install local.ninja.zip --game Games/Eclipse"},
          run_install};
}

}  // namespace charpipe::cli
