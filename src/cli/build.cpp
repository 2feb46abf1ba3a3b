#include "charpipe/project/build.hpp"

#include "batch.hpp"
#include "fighter_options.hpp"

namespace charpipe::cli {
namespace {

void build_one(const Arguments& arguments, Report& report) {
  const std::string folder = report.subject = arguments.required("MOD");
  project::BuildOptions options{arguments.has("--force"), arguments.has("--check"), arguments.all("--remove")};
  options.warrior = arguments.text("--warrior");
  if (options.remove.empty() && !has_any(arguments, boss_options()))
    arguments.forbid("--warrior", "without --remove or an option of the boss");
  if (!options.warrior.empty()) arguments.forbid("--player", "to a fighter of a ladder");
  if (options.check) arguments.forbid("--remove", "together with --check");
  if (options.check) forbid(arguments, boss_options(), "together with --check");
  if (has_any(arguments, boss_options())) {
    options.edit = [&](project::Recipe& recipe) {
      apply_about_options(arguments, recipe);
      apply_boss_options(arguments, project::fighter_named(recipe, options.warrior, folder));
    };
  }
  const project::Built built = project::rebuild(folder, options, load_options(arguments), report.diagnostics);
  report.result = Json::object({{"output", folder},
                                {"remade", built.remade},
                                {"changed", built.changed},
                                {"sources", built.sources},
                                {"import", built.report}});
  if (built.changed.empty()) report.say("{} is up to date", folder);
  if (!built.changed.empty() && !options.check) report.say("Rebuilt {}", folder);
  if (!built.sources.empty()) report.say("  read     {}", join(built.sources));
  if (built.changed.empty() || options.check) return;
  if (!built.remade.empty()) report.say("  made     {}", join(built.remade));
  if (!options.remove.empty()) report.say("  removed  {}", join(options.remove));
  report.say("  files    {}", join_some(built.changed, 12));
}

void run_build(const Arguments& arguments, Report& report) {
  if (!is_pack(arguments)) return build_one(arguments, report);
  arguments.forbid("--remove --warrior", "to several mods");
  Strings mods = mods_named(arguments);
  const Strings named = arguments.all("MOD");
  // A folder of mods may hold other people's too.
  std::erase_if(mods, [&](const std::string& mod) {
    if (path_exists(join_path(mod, project::recipe_name)) || std::ranges::count(named, mod) > 0) return false;
    report.diagnostics.note("pack.skipped"_code, {mod}, "this has no recipe, so it is left as it is");
    return true;
  });
  run_each({"MOD", mods}, arguments, report, build_one);
}

}  // namespace

Command build_command() {
  std::vector<Option> options{
      {"MOD", "DIR", "The mod's folder; or several, or a folder of them", true},
      {"--check", "", "Change nothing, and fail if the mod is out of date"},
      {"--remove", "NAME", "Take this move, gear or fighter out of the mod and its recipe; repeat for more", true},
      {"--warrior", "NAME", "--remove and the options of the boss are about this fighter of the ladder"},
      {"--force", "", "Overwrite generated files that were edited by hand"},
      blender_option,
      outside_option};
  for (Option& option : boss_options()) options.push_back(std::move(option));
  return {"build",
          "Bring a mod up to date with its recipe, charpipe.json, and its sources",
          options,
          {"build local.ninja", "build Mods --check", "build local.ninja --remove roundhouse",
           "build local.ninja --style karate --level 6"},
          run_build};
}

}  // namespace charpipe::cli
