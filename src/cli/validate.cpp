#include "charpipe/validation/validate.hpp"

#include <mutex>

#include "charpipe/project/build.hpp"
#include "charpipe/validation/check_cloth.hpp"
#include "charpipe/validation/check_motion.hpp"
#include "move_options.hpp"

namespace charpipe::cli {
namespace {

void summarise(Report& report) {
  const Diagnostics& found = report.diagnostics;
  const int errors = found.count(Severity::error), warnings = found.count(Severity::warning),
            notes = found.count(Severity::note);
  report.result.set("errors", errors);
  report.result.set("warnings", warnings);
  report.result.set("notes", notes);
  report.say("{}, {}, {}", counted(errors, "error"), counted(warnings, "warning"), counted(notes, "note"));
}

Json to_json(const std::vector<validation::MeasuredClip>& clips) {
  Json rows = Json::array();
  for (const validation::MeasuredClip& clip : clips)
    rows.push(Json::object({{"file", clip.file}, {"checks", motion::to_json(clip.measures)}}));
  return rows;
}

/// The worst clip of each check. Returns all of them, for the JSON report.
Json describe_cloth(const std::vector<validation::FighterCloth>& fighters, Report& report) {
  Json rows = Json::array();
  for (const validation::FighterCloth& cloth : fighters) {
    if (cloth.clips.empty()) continue;
    rows.push(validation::to_json(cloth));
    const validation::ClothReport& first = cloth.clips[0].second;
    report.say("  Cloth{}{}: {} in {}", cloth.fighter.empty() ? "" : " of ", cloth.fighter,
               counted(first.spring_count, "spring"), counted(cloth.clips.size(), "clip"));
    for (int i = 0; i < size_of(first.measures); ++i) {
      const auto& [clip, worst] = cloth.worst_clip(i);
      const validation::ClothMeasure& measure = worst.measures[i];
      const bool is_nil = measure.value < 0.005;
      report.say("    {:<7}{:<9}{:7.2f} {}{}", measure.name, validation::to_string(measure.verdict()), measure.value,
                 measure.what, is_nil ? "" : fmt::format(" ({}, tick {}, {})", clip, measure.tick, measure.place));
    }
  }
  return rows;
}

validation::FighterCloth check_loose_cloth(const rig::Model& fighter, const Strings& clip_files,
                                           std::optional<int> mid_frames, Diagnostics& diagnostics) {
  std::vector<rig::Clip> clips(clip_files.size());
  std::vector<validation::ClothTrial> trials(clips.size());
  for (int i = 0; i < size_of(clips); ++i) {
    clips[i] = rig::read_clip_file(clip_files[i]);
    trials[i] = {clip_files[i], &clips[i], {{mid_frames.value_or(rig::read_sidecar(clip_files[i]).mid_frames)}}};
  }
  return validation::check_cloth(fighter, "", trials, diagnostics);
}

void validate_loose(const validation::LooseFiles& files, const Arguments& arguments, Report& report) {
  const rig::Model model = validation::validate_loose_files(files, report.diagnostics).model;
  report.result = Json::object(
      {{"nodes", model.nodes.size()}, {"edges", model.expanded_edge_count()}, {"clips", files.clips.size()}});
  report.say("Checked {}, {} and {}", counted(model.nodes.size(), "node"), counted(model.expanded_edge_count(), "edge"),
             counted(files.clips.size(), "clip"));
  if (!arguments.has("--motion")) return;
  const std::optional<int> mid_frames = arguments.integer("--mid-frames", 0, rig::most_mid_frames);
  const auto measured = validation::check_motion(files.clips, arguments.has("--loop"), mid_frames, report.diagnostics);
  report.result.set("motion", to_json(measured));
  for (const validation::MeasuredClip& clip : measured) {
    report.say("{}", clip.file);
    describe_measures(clip.measures, report);
  }
  std::vector<validation::FighterCloth> cloth;
  if (!files.skins.empty() && !report.diagnostics.has_errors())
    cloth.push_back(check_loose_cloth(model, files.clips, mid_frames, report.diagnostics));
  report.result.set("cloth", describe_cloth(cloth, report));
}

void validate_mods(const Strings& paths, const Arguments& arguments, Report& report) {
  validation::Game game;
  std::string rig = arguments.text("--rig");
  if (arguments.has("--game")) game.catalog = validation::read_catalog(arguments.required("--game"));
  if (const auto models = game.catalog.names.find("gamedata/models/");
      rig.empty() && models != game.catalog.names.end() && models->second.contains("mdl_skeleton"))
    rig = validation::game_root(arguments.text("--game"));
  game.skeleton = rig::load_rig(rig, report.diagnostics, &game.equipment);
  report.diagnostics.stop_on_errors();
  Json mods = Json::array();
  arguments.forbid("--loop --mid-frames", "to a mod, whose moves state their own");
  const source::LoadOptions load = load_options(arguments);
  std::map<std::string, std::vector<validation::FighterCloth>> cloth_by_path;
  std::mutex cloth_mutex;
  const auto check_more = [&](const validation::CheckedMod& checked, validation::Verdict& verdict) {
    if (arguments.has("--motion")) verdict.details = to_json(validation::check_motion(checked, verdict.diagnostics));
    if (arguments.has("--motion") && !verdict.diagnostics.has_errors()) {
      auto cloth = validation::check_cloth(checked, verdict.diagnostics);
      const std::lock_guard lock(cloth_mutex);
      cloth_by_path[verdict.path] = std::move(cloth);
    }
    project::warn_if_outdated(verdict.path, load, verdict.diagnostics);
  };
  for (const validation::Verdict& verdict : validation::validate_paths(paths, game, check_more)) {
    const bool valid = passes(verdict.diagnostics, arguments);
    report.diagnostics.absorb(verdict.diagnostics, verdict.path);
    report.could_run = report.could_run && verdict.could_run;
    Json& row = mods.push(Json::object({{"path", verdict.path}, {"id", verdict.id}, {"ok", valid}}));
    if (!verdict.details.is_null()) row.set("motion", verdict.details);
    report.say("{}  {}", valid ? "ok    " : "FAILED", verdict.path);
    if (arguments.has("--motion")) row.set("cloth", describe_cloth(cloth_by_path[verdict.path], report));
  }
  report.result.set("mods", mods);
}

void run_validate(const Arguments& arguments, Report& report) {
  validation::LooseFiles loose{arguments.text("--rig"), arguments.all("--equipment"), arguments.all("--skin"),
                               arguments.all("--animation")};
  Strings mods;
  for (const std::string& path : arguments.all("PATH")) {
    const moves::InputKind kind = moves::identify(path);
    if (kind == moves::InputKind::game_model)
      wrong_usage(fmt::format("say whether {} is a body or a skin", path),
                  fmt::format("write --rig {0} or --skin {0}", path));
    (kind == moves::InputKind::clip ? loose.clips : mods).push_back(path);
  }
  const bool has_loose = !loose.skins.empty() || !loose.clips.empty() || !loose.equipment.empty() ||
                         (mods.empty() && arguments.has("--rig"));
  if (!has_loose && mods.empty())
    wrong_usage("there is nothing to validate", "name a mod's folder or ZIP, or give --rig, --skin or --animation");
  if (has_loose && !mods.empty()) wrong_usage("mods and loose files cannot be validated in one run");
  if (has_loose) arguments.forbid("--game", "to loose files; --rig takes the game's folder");
  if (!arguments.has("--motion")) arguments.forbid("--loop --mid-frames", "without --motion");
  std::erase_if(loose.clips, [&](const std::string& path) {
    if (path_exists(path)) return false;
    report.diagnostics.error("file.missing"_code, {path}, "no such file");
    report.could_run = false;
    return true;
  });
  has_loose ? validate_loose(loose, arguments, report) : validate_mods(mods, arguments, report);
  report.summarise = summarise;
}

}  // namespace

Command validate_command() {
  return {"validate",
          "Check mods or loose files by the game's rules, reporting every fault",
          {{"PATH", "PATH", "A mod's folder, a ZIP, or a folder of those", true},
           {"--game", "DIR", "The game's folder or a checkout of it, to check the ids and the mods that these use"},
           rig_option,
           skin_option,
           {"--equipment", "FILE", "A weapon, armor or helmet model worn under the skins", true},
           {"--animation", "FILE", "A .bytes clip; its sidecar is checked if there is one", true},
           {"--motion", "", "Also measure each clip's ends, foot drift, flips, floor, arms and edges, and the cloth"},
           {"--loop", "", "With --motion: these clips loop, so check the seam instead of the ends"},
           {"--mid-frames", "N", "With --motion: their ticks between samples (default: from the sidecar, else 0)"}},
          {"validate local.ninja.zip", "validate Mods --strict --format github",
           "validate --rig body.xml --skin skin.xml --animation kick.bytes"},
          run_validate};
}

}  // namespace charpipe::cli
