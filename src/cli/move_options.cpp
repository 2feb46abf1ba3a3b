#include "move_options.hpp"

#include "charpipe/moves/move_settings.hpp"
#include "charpipe/moves/reports.hpp"
#include "charpipe/project/build.hpp"
#include "charpipe/project/recipe.hpp"
#include "charpipe/rig/skeleton.hpp"
#include "setting_options.hpp"

namespace charpipe::cli {
namespace {

std::string_view group_from(std::string_view key, std::string_view so_far) {
  return key == "action"       ? "The take"
         : key == "strike"     ? "The cut"
         : key == "speed"      ? "The motion"
         : key == "upper_body" ? "Layers"
         : key == "role"       ? "The role"
         : key == "key"        ? "The attack"
                               : so_far;
}

}  // namespace

std::vector<Option> move_options() {
  std::vector<Option> options{
      {"--into", "MOD", "Add the move to this mod and its recipe, or replace the one of its name"},
      {"--name", "NAME", "a-z, 0-9 and _ (default: from the technique or the file)"},
      {"--warrior", "NAME", "With --into: give it to this fighter of the ladder"},
      {"--force", "", "With --into: overwrite edited files that this move has to change"}};
  std::string_view group;
  for (const moves::MoveSetting& setting : moves::move_settings()) {
    group = group_from(setting.key, group);
    if (setting.key != "source") options.push_back(option_for(setting, group));
  }
  return options;
}

moves::MoveSettings move_settings_of(const Arguments& arguments, const std::string& source) {
  Json settings = settings_of(arguments, moves::move_settings());
  settings.set("source", source);
  if (arguments.has("--name")) project::require_move_name(arguments.text("--name"), {});
  if (arguments.has("--key") && lower(arguments.text("--key")) != "none")
    moves::parse_controls(arguments.text("--key"), {});
  if (!arguments.has("--into")) arguments.forbid("--force --warrior --hit-move --after --window", "without --into");
  return moves::parse_move_settings(settings);
}

moves::MadeMove run_into(const Arguments& arguments, const moves::MoveSettings& settings, Report& report) {
  arguments.forbid("--output", "together with --into");
  arguments.forbid("--rig", "together with --into: the mod's recipe names its rig");
  const std::string folder = arguments.required("--into");
  const project::Built built =
      project::add_move(folder, arguments.text("--name"), settings, arguments.has("--force"), load_options(arguments),
                        report.diagnostics, arguments.text("--warrior"));
  const moves::MoveScript& script = built.moves[0].script;
  const std::string keys = join(script.controls, "+"), &role = built.moves[0].report["role"].text();
  report.say("Added '{}' to {}, {}", script.id, folder,
             !script.after.empty() ? fmt::format("on {} after {}", keys, script.after)
             : !keys.empty()       ? "on " + keys
             : !role.empty()       ? "as its " + role
             : script.loops        ? "as its idle"
                                   : "as a reaction");
  describe_move(built.moves[0], report);
  report.result.set("output", folder);
  report.result.set("changed", built.changed);
  const std::string warrior = arguments.text("--warrior"), whose = warrior.empty() ? "" : " --warrior " + warrior,
                    name = warrior.empty() ? script.id : warrior + "." + script.id;
  report.say("Watch it with: charpipe preview {}{} --clip {}", folder, whose, name);
  if (script.hurts()) report.say("Test it with:  charpipe spar {}{} --move {}", folder, whose, name);
  return built.moves[0];
}

void describe_measures(const std::vector<motion::Measure>& measures, Report& report) {
  for (const motion::Measure& measure : measures) {
    if (!measure.applies) continue;
    const bool is_nil = !measure.is_least && measure.value < 0.005;
    report.say("  {:<8}{:<5}{:7.2f} {}{}", measure.name, measure.passes() ? "ok" : "OFF", measure.value, measure.what,
               is_nil ? "" : fmt::format(" ({}, frame {})", measure.point, measure.frame));
  }
}

void describe_move(const moves::MadeMove& move, Report& report) {
  const Json& made = report.result = moves::overlaid(move.report, Json::object({{"source_seconds", {}}}));
  if (made.has("from")) {
    report.say("  source  {:.2f} to {:.2f} s of {}, at {:g} fps", made["from"].number(), made["to"].number(),
               made["source"].text(), made["source_fps"].number());
  }
  report.say("  clip    {} samples, {:.2f} s; travels {:.2f} m", move.script.samples, made["seconds"].number(),
             rounded(made["travel"].number() * rig::metres_per_unit, 2) + 0.0);
  for (const Json& hit : made["hits"].items()) {
    report.say("  hit     {} with the {} at sample {} ({:.2f} s of the source)", hit["kind"].text(),
               replace_all(hit["limb"].text(), "_", " "), hit["frame"].integer(), hit["source_time"].number());
  }
  if (made.has("startup")) {
    const double reach = made["reach"].number();
    report.say("  frames  {}; reach {:.0f} units ({:.2f} m){}", to_string(moves::frame_data_of(move)), reach,
               reach * rig::metres_per_unit, made["pace"].text() == "game" ? "; at the game's pace" : "");
    const motion::Attack& attack = move.script.attacks[0];
    move.script.hurts() ? report.say("  attack  damage {}, {}, impulse {} {}, with {}", made["damage"].number(),
                                     move.script.hit_move.empty() ? attack.hit : move.script.hit_move, attack.impulse.x,
                                     attack.impulse.y, join(attack.edges, " "))
                        : report.say("  attack  harmless; --damage makes it hurt");
  }
  describe_measures(move.measures, report);
}

}  // namespace charpipe::cli
