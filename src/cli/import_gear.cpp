// import PROP --weapon, --helm or --armor.
#include "character_options.hpp"
#include "charpipe/modfile/ids.hpp"
#include "charpipe/project/build.hpp"
#include "charpipe/project/recipe_settings.hpp"
#include "fighter_options.hpp"
#include "import.hpp"
#include "setting_options.hpp"

namespace charpipe::cli {

std::string gear_kind_of(const Arguments& arguments) {
  std::string found;
  for (const std::string kind : {"weapon", "helm", "armor"}) {
    if (!found.empty()) arguments.forbid("--" + kind, "together with --" + found);
    if (arguments.has("--" + kind)) found = kind;
  }
  return found;
}

void import_gear(const Arguments& arguments, Report& report) {
  const std::string kind = gear_kind_of(arguments), source = arguments.required("--source"),
                    when = "together with --" + kind;
  std::vector<Option> of_fighters = boss_options();
  std::erase_if(of_fighters,
                [](const Option& option) { return option.names == "--level" || option.group == "The mod"; });
  forbid(arguments, of_fighters, when);
  forbid(arguments, character_options(), when);
  arguments.forbid("--voice --max-vertices --clip --moves --wield --use-actions --list-actions --no-look-moves", when);
  Json item = moves::overlaid(gear_of(arguments, kind, source),
                              settings_of(arguments, project::gear_settings().first(project::shared_gear_settings)));
  const std::string name = item["parts"].size() == 1 ? item["parts"][0].text() : source;
  if (!item.has("title")) item.set("title", project::title_from(name));
  const std::string id = arguments.text("--name", project::name_from(name, kind));
  const std::string warrior = arguments.text("--warrior");
  std::string folder = arguments.text("--into");
  project::Built built;
  if (arguments.has("--into")) {
    const auto add = [&](project::Recipe& recipe) {
      apply_about_options(arguments, recipe);
      project::Recipe& owner = project::fighter_named(recipe, warrior, folder);
      if (owner.gear.has(id))
        report.diagnostics.note("gear.replaced"_code, {folder},
                                fmt::format("the earlier '{}' is replaced, and its settings with it", id));
      project::set_gear(owner, id, item);
    };
    built = project::rebuild(folder, {.force = arguments.has("--force"), .edit = add}, load_options(arguments),
                             report.diagnostics);
  } else {
    const project::Recipe named = recipe_of(arguments, folder);
    project::Recipe recipe{.id = named.id, .title = item["title"].text(), .rig = named.rig, .modelz = named.modelz};
    apply_about_options(arguments, recipe);
    project::set_gear(recipe, id, item);
    built = project::import_character(recipe, folder, load_options(arguments), report.diagnostics);
  }
  const bool is_a_rungs = built.ladder.has(warrior);
  const std::string pictures = is_a_rungs ? join_path(folder, "ladder/" + warrior) : folder;
  const Json& row = *std::ranges::find_if((is_a_rungs ? built.ladder[warrior] : built.report)["gear"].items(),
                                          [&](const Json& each) { return each["id"].text() == id; });
  const Strings reasons = row["doubts"].texts();
  report.result = Json::object({{"output", folder},
                                {"id", file_name(folder)},
                                {"preview", join_path(pictures, "gear/" + id + ".png")},
                                {"verdict", reasons.empty() ? "good" : "doubtful"},
                                {"reasons", reasons},
                                {"gear", row},
                                {"changed", built.changed}});
  arguments.has("--into") ? report.say("Added '{}' to {}", id, folder) : report.say("Wrote {}", folder);
  describe_gear(row, pictures, report);
  report.say("  verdict   {}", report.result["verdict"].text());
}

}  // namespace charpipe::cli
