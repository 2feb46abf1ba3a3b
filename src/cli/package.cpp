#include "charpipe/project/package.hpp"

#include "batch.hpp"
#include "charpipe/modfile/ids.hpp"
#include "charpipe/project/build.hpp"

namespace charpipe::cli {
namespace {

void package_folder(const Arguments& arguments, Report& report) {
  arguments.forbid("--animation --skin --clip --mod-id --title --mid-frames --playable --modelz",
                   "when packaging a mod's folder");
  const std::string folder = report.subject = arguments.text("MOD");
  if (arguments.has("--output") && !modfile::is_zip_path(arguments.text("--output")))
    wrong_usage("--output must name a .zip file");
  validation::Game game;
  game.skeleton = rig::load_rig(arguments.text("--rig"), report.diagnostics, &game.equipment);
  const project::Package package = project::package_mod(folder, game, report.diagnostics);
  project::warn_if_outdated(folder, load_options(arguments), report.diagnostics);
  stop_if_strict(arguments, report);
  const std::string output = arguments.text("--output", package.id + ".zip");
  write_file(output, package.zip);
  report.result =
      Json::object({{"output", output}, {"id", package.id}, {"files", package.files}, {"sha256", sha256(package.zip)}});
  report.say("Wrote {}: {}, {} KiB. Install it with Mods > Install ZIP.", output, counted(package.files.size(), "file"),
             package.zip.size() / 1024 + 1);
}

void package_loose(const Arguments& arguments, Report& report) {
  if (!arguments.has("--animation"))
    wrong_usage("there is nothing to package", "name a mod's folder, or give --animation with the loose files");
  project::LooseMod loose{.title = arguments.text("--title", "Character Preview"),
                          .rig = arguments.text("--rig"),
                          .skins = arguments.all("--skin"),
                          .animation = arguments.text("--animation"),
                          .mid_frames = arguments.integer("--mid-frames", 0, rig::most_mid_frames).value_or(0),
                          .playable = arguments.has("--playable"),
                          .modelz = arguments.has("--modelz")};
  loose.id =
      arguments.text("--mod-id", arguments.has("--output") ? file_name(arguments.text("--output"))
                                                           : modfile::default_mod_id(file_stem(loose.animation)));
  const Strings clips = arguments.all("--clip");
  for (std::size_t i = 0; i + 3 < clips.size(); i += 4) {
    loose.clips.push_back({clips[i], clips[i + 1], clips[i + 3],
                           parse_integer_argument("MID_FRAMES of --clip", clips[i + 2], 0, rig::most_mid_frames)});
  }
  const std::string folder = arguments.text("--output", loose.id);
  require_new_folder(folder);
  const FileSet files = project::package_loose_files(loose, folder, report.diagnostics);
  stop_if_strict(arguments, report);
  write_new_folder(folder, files);
  report.result = Json::object({{"output", folder}, {"id", loose.id}});
  report.say("Wrote {}: {} and {}", folder, counted(loose.clips.size() + 1, "move"),
             counted(loose.skins.size(), "skin"));
}

void run_package(const Arguments& arguments, Report& report) {
  if (!arguments.has("MOD")) arguments.forbid("--output-dir", "to loose files");
  if (!is_pack(arguments))
    return arguments.has("MOD") ? package_folder(arguments, report) : package_loose(arguments, report);
  if (modfile::is_zip_path(arguments.text("--output")))
    wrong_usage("several mods make a ZIP each", "name a folder for them with --output-dir");
  Strings mods = mods_named(arguments);
  const Strings named = arguments.all("MOD");
  std::erase_if(mods, [&](const std::string& mod) {
    if (!modfile::is_zip_path(mod) || std::ranges::count(named, mod) > 0) return false;
    report.diagnostics.note("pack.skipped"_code, {mod}, "this is a ZIP already");
    return true;
  });
  run_each({"MOD", mods, [](const std::string& mod) { return file_name(mod) + ".zip"; }}, arguments, report,
           package_folder);
}

}  // namespace

Command package_command() {
  return {"package",
          "Validate a mod and write its ZIP, or make a preview mod from loose files",
          {{"MOD", "DIR", "The mod's folder; or several, or a folder of them", true},
           output_folder_option,
           {"--output", "PATH", "The ZIP (default: <id>.zip), or for loose files the new mod's folder"},
           rig_option,
           skin_option,
           {"--animation", "FILE", "Loose files: the clip that Punch plays"},
           {"--mid-frames", "N", "Its ticks between samples, 0 to 8 (default: 0)"},
           {"--clip", "NAME KEY MID_FRAMES FILE", "Another clip, on a control of its own", true},
           {"--mod-id", "ID", "Default: the name of --output"},
           {"--title", "TEXT", "1 to 80 characters"},
           {"--playable", "", "Play as the fighter, not only against it"},
           {"--modelz", "", "Write the models compressed"}},
          {"package local.ninja", "package Mods --output-dir dist",
           "package --rig body.xml --skin skin.xml --animation kick.bytes --output local.kick --playable"},
          run_package};
}

}  // namespace charpipe::cli
