#include "charpipe/render/preview.hpp"

#include "batch.hpp"
#include "charpipe/base/desktop.hpp"
#include "charpipe/base/parallel.hpp"
#include "charpipe/preview/shows.hpp"
#include "charpipe/project/build.hpp"
#include "pictures.hpp"
#include "preview_cel.hpp"

namespace charpipe::cli {
namespace {

std::optional<preview::Pairing> pairing_of(const Arguments& arguments) {
  if (!arguments.has("--paired") && !arguments.has("--versus") && !arguments.has("--reaction")) {
    arguments.forbid("--power --unguarded", "without --paired");
    return std::nullopt;
  }
  arguments.forbid("--stills", "to a paired preview");
  return preview::Pairing{{},
                          arguments.text("--reaction"),
                          arguments.number("--power", 0, 2),
                          arguments.text("--versus"),
                          arguments.has("--unguarded")};
}

std::optional<preview::Mixing> mixing_of(const Arguments& arguments) {
  if (!arguments.has("--flinch")) arguments.forbid("--flinch-at --flinch-weight", "without --flinch");
  const bool has_several = arguments.has("--then") || arguments.all("--animation").size() > 1;
  if (!has_several) arguments.forbid("--cross-fade", "to a single clip: name the next one with --then");
  if (!arguments.has("--then") && !arguments.has("--cross-fade") && !arguments.has("--flinch")) return std::nullopt;
  if (!arguments.has("--clip") && !arguments.has("--animation"))
    wrong_usage("--then and --flinch need a clip to start with", "name it with --clip or --animation");
  arguments.forbid("--paired --versus --reaction", "to a sequence or a flinch, which the game's rules cannot play");
  preview::Mixing mixing{arguments.all("--then")};
  mixing.fade_seconds = arguments.number("--cross-fade", 0, 5).value_or(mixing.fade_seconds);
  mixing.flinch = arguments.text("--flinch");
  mixing.flinch_seconds = arguments.number("--flinch-at", 0, 600);
  mixing.flinch_weight = arguments.number("--flinch-weight", 0, 2).value_or(mixing.flinch_weight);
  return mixing;
}

std::vector<render::Show> load_shows(const Arguments& arguments, Report& report) {
  const preview::ShowOptions options{arguments.text("--warrior"),
                                     arguments.text("--clip"),
                                     arguments.all("--equipment"),
                                     arguments.all("--animation"),
                                     arguments.integer("--mid-frames", 0, rig::most_mid_frames),
                                     pairing_of(arguments),
                                     load_options(arguments),
                                     mixing_of(arguments)};
  if (arguments.has("--clip")) arguments.forbid("--animation", "together with --clip");
  if (!arguments.has("--animation") && !options.mixing)
    arguments.forbid("--mid-frames", "without --animation: a mod's moves state their own");
  const Strings mods = mods_named(arguments);
  if (mods.empty()) {
    arguments.forbid("--clip --warrior", "without a mod");
    return {preview::show_of_files(arguments.text("--rig"), arguments.all("--skin"), options, report.diagnostics)};
  }
  arguments.forbid("--skin", "to a mod, which names its own");
  const validation::Game game{rig::load_rig(arguments.text("--rig"), report.diagnostics)};
  report.diagnostics.stop_on_errors();
  std::vector<std::optional<render::Show>> made(mods.size());
  std::vector<Diagnostics> found(mods.size());
  std::vector<ExitStatus> statuses(mods.size());
  parallel_for(size_of(mods), [&](int i) {
    statuses[i] = run_guarded([&] { made[i] = preview::show_of_mod(mods[i], game, options, found[i]); }, found[i]);
    project::warn_if_outdated(mods[i], options.load, found[i]);
  });
  std::vector<render::Show> shows;
  for (int i = 0; i < size_of(mods); ++i) {
    report.diagnostics.absorb(found[i], mods.size() > 1 ? mods[i] : "");
    if (std::optional<render::Show>& show = made[i]) shows.push_back(std::move(*show));
  }
  const ExitStatus worst = std::ranges::max(statuses);
  if (shows.empty()) throw Failure(worst, {});
  report.has_failed = worst != ExitStatus::done;
  report.could_run = worst != ExitStatus::could_not_run;
  return shows;
}

std::string stem_of_mod(const std::string& mod) { return modfile::is_zip_path(mod) ? file_stem(mod) : file_name(mod); }

std::string default_output(const Arguments& arguments) {
  const Strings mods = mods_named(arguments);
  if (mods.size() != 1) return mods.empty() ? "preview.html" : "roster.png";
  return stem_of_mod(mods[0]) + ".html";
}

void preview_one(const Arguments& arguments, Report& report) {
  const std::string output = arguments.text("--output", default_output(arguments)), kind = file_extension(output);
  if (mods_named(arguments).size() > 1 && kind != ".png")
    wrong_usage("several mods make a roster, which is a .png", "for a file of each, give --output-dir");
  if (!arguments.has("MOD") && !arguments.has("--rig") && !arguments.has("--skin") && !arguments.has("--equipment") &&
      !arguments.has("--animation"))
    wrong_usage("there is nothing to preview", "name a mod, or give --skin or --animation");
  for (const char* flag : {"--animation", "--then", "--flinch"}) require_not_input({output}, arguments.all(flag));
  const render::PreviewOptions options = picture_options(arguments, output);
  const std::vector<render::Show> shows = load_shows(arguments, report);
  write_picture(output, shows, options, report.diagnostics);
  if (arguments.has("--open") && !open_document(output))
    report.diagnostics.warning("preview.not-opened"_code, {output}, "no program could be started to show this");
  Strings clips;
  for (const render::Act& act : shows[0].acts) clips.push_back(act.name);
  clips.resize(kind == ".html" ? clips.size() : 1);
  report.result = Json::object({{"output", output}, {"clips", clips}});
  if (const render::Act& act = shows[0].acts[0]; act.reaction) {
    report.result.set("pair", Json::object({{"reaction", act.reaction->act->name},
                                            {"opponent_x", rounded(act.reaction->pelvis_x, 2)},
                                            {"contact_frame", act.reaction->start_tick}}));
  }
  Json& frame_data = report.result.set("frame_data", Json::array());
  for (int i = 0; i < size_of(clips); ++i) {
    const fight::FrameData frames = render::frame_data(shows[0].acts[i]);
    if (frames.blows.empty()) continue;
    frame_data.push(Json::object({{"clip", clips[i]},
                                  {"startup", frames.startup()},
                                  {"active", frames.active()},
                                  {"recovery", frames.recovery()}}));
  }
  report.say("Wrote {}: {}", output, shows.size() > 1 ? counted(shows.size(), "fighter") : join_some(clips));
}

void run_preview(const Arguments& arguments, Report& report) {
  if (preview_cel_if_asked(arguments, report)) return;
  if (!arguments.has("--output-dir")) arguments.forbid("--as", "without --output-dir");
  if (!arguments.has("MOD")) arguments.forbid("--output-dir", "without a mod");
  if (!arguments.has("--output-dir")) return preview_one(arguments, report);
  arguments.forbid("--open", "together with --output-dir");
  const std::string extension = "." + arguments.choice("--as", "html png gif json");
  picture_options(arguments, join_path(arguments.text("--output-dir"), "any" + extension));
  run_each({"MOD", mods_named(arguments), [&](const std::string& mod) { return stem_of_mod(mod) + extension; }},
           arguments, report, preview_one);
}

}  // namespace

Command preview_command() {
  return with_cel_options(
      {"preview",
       "Draw a fighter as the game will: a page, a contact sheet, a movie or numbers",
       {{"MOD", "PATH", "A mod's folder or ZIP; several, or a folder of them, make a roster", true},
        {"--output", "FILE", "A .html (the default), .png, .gif or .json"},
        {"--output-dir", "DIR", "Draw each mod by itself, into this folder"},
        {"--as", "KIND", "What is drawn there: html (the default), png, gif or json"},
        {"--open", "", "Show the result in your browser or picture viewer"},
        {"--clip", "NAME", "One of the mod's own moves"},
        {"--warrior", "ID", "Which of the mod's fighters (default: the first)"},
        {"--animation", "FILE",
         "Any .bytes clip, capture, keyed move or builtin:NAME; repeat to list several on a page", true},
        {"--then", "NAME", "Play this next: a move of the mod, a built-in one or a file; repeat for more", true},
        {"--cross-fade", "S", "How long each clip takes to fade into the next (default: 0.15)"},
        {"--flinch", "NAME", "Add this reaction to the upper body while the clip plays, such as head_hit"},
        {"--flinch-at", "S", "When it starts (default: a third of the way through)"},
        {"--flinch-weight", "X", "How much of it is added, 0 to 2 (default: 1)"},
        {"--paired", "", "Play the attack at an idle opponent, by the game's fight rules"},
        {"--unguarded", "", "The opponent does not block"},
        {"--versus", "MOD", "The opponent (default: the fighter's double)"},
        {"--reaction", "NAME",
         "Try this reaction instead of the game's choice: a move of the mod, a built-in one or a file"},
        {"--power", "X", "How big a keyed reaction is, 0 to 2"},
        {"--mid-frames", "N",
         "Its ticks between samples, 0 to 8 (default: from its sidecar, else 0; the game's clips use 2)"},
        rig_option,
        blender_option,
        outside_option,
        skin_option,
        {"--equipment", "FILE", "A weapon, armor or helmet model to draw too", true},
        {"--facing", "SIDE", "right or left"},
        {"--stills", "", "Pose each stored sample alone: no interpolation, springs at rest"},
        {"--view", "NAME", "game, front, back, top, three-quarter, or all for eight"},
        {"--classes", "", "Colour body, cloth, hair and accessories"},
        {"--frames", "LIST", "A sheet's samples, such as 0,8,12"},
        {"--steps", "N", "Or this many, evenly spaced (default: 12)"},
        {"--slow-motion", "TIMES", "Play a movie this much slower around the blow"},
        {"--no-phase-bar", "", "Leave the timeline out of a movie"}},
       {"preview local.ninja", "preview local.ninja --animation kick.bytes --mid-frames 2 --output kick.gif",
        "preview local.ninja --clip uppercut --versus local.knight --output duel.gif",
        "preview local.ninja --animation builtin:step_forward --then jab --flinch head_hit --output mixed.gif",
        "preview local.ninja --view all --classes --output check.png",
        "preview local.ninja local.knight --output roster.png", "preview Mods --output-dir sheets --as png"},
       run_preview});
}

}  // namespace charpipe::cli
