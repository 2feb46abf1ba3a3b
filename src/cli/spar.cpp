#include "batch.hpp"
#include "charpipe/fight/trials.hpp"
#include "charpipe/modfile/ids.hpp"
#include "charpipe/preview/fights.hpp"
#include "charpipe/sparring/reports.hpp"
#include "pictures.hpp"
#include "spar_text.hpp"

namespace charpipe::cli {
namespace {

/// Ten minutes; a round lasts 99 seconds.
constexpr int most_ticks = 36000;

fight::KeyPresses presses_of(const Arguments& arguments, const std::string& option) {
  fight::KeyPresses presses;
  for (const std::string& given : arguments.all(option)) {
    const std::string spaced = replace_all(given, ",", " ");
    for (const std::string_view text : words(spaced)) {
      const std::optional<fight::KeyPress> press = fight::parse_key_press(text);
      if (press && press->to_tick < most_ticks) {
        presses.push_back(*press);
        continue;
      }
      const auto controls = words(modfile::control_names);
      wrong_usage(fmt::format("{} takes TICK:KEY or FROM-TO:KEY, with ticks in order and under {}, not '{}'", option,
                              most_ticks, text),
                  suggest(split(text, ':').back(), {controls.begin(), controls.end()},
                          fmt::format("write one key at a time, as in {0} 4-12:Forward {0} 10:Punch", option)));
    }
  }
  return presses;
}

void play_exchange(const Arguments& arguments, const sparring::Match& match, const fight::Setup& setup,
                   Report& report) {
  const int ticks = arguments.has("--ticks") ? arguments.integer("--ticks", 1, most_ticks).value_or(0)
                                             : sparring::natural_length_ticks(setup);
  for (const fight::KeyPresses& presses : setup.keys) {
    for (const fight::KeyPress& press : presses) {
      if (press.from_tick >= ticks)
        report.diagnostics.warning("spar.key-late"_code, {},
                                   fmt::format("{} comes after the last tick, {}", to_string(press), ticks - 1));
    }
  }
  const std::string output = arguments.text("--output");
  preview::Recorder recorder(setup);
  const auto record = [&](const fight::Fight& fight) {
    if (!output.empty()) recorder.add(fight);
  };
  report.result = sparring::exchange_report(match, setup, ticks, record, report.diagnostics);
  describe_exchange(report);
  if (output.empty()) return;
  render::PreviewOptions options = picture_options(arguments, output);
  options.facing_left = false;
  write_picture(output, {preview::show_of_fight(match, recorder.finish())}, options, report.diagnostics);
  report.result.set("output", output);
  report.say("Wrote {}", output);
}

void spar_one(const Arguments& arguments, Report& report) {
  const std::string path = report.subject = arguments.required("MOD");
  const std::array keys{presses_of(arguments, "--keys"), presses_of(arguments, "--opponent-keys")};
  const bool is_exchange = arguments.has("--keys") || arguments.has("--opponent-keys") || arguments.has("--ticks");
  if (arguments.has("--bouts")) arguments.forbid("--keys --opponent-keys --ticks --move", "together with --bouts");
  if (!is_exchange) arguments.forbid("--output", "without --keys or --ticks: only an exchange is drawn");
  if (is_exchange) arguments.forbid("--move", "together with keys, which choose the moves");
  if (arguments.has("--output")) {
    picture_options(arguments, arguments.text("--output"));
  } else {
    arguments.forbid("--steps --slow-motion --no-phase-bar", "without --output");
  }
  const std::optional<double> distance = arguments.number("--distance", 0, fight::widest_distance);
  const std::optional<int> bouts = arguments.integer("--bouts", 1, 10000);

  const sparring::Corner own = sparring::open_corner(path, arguments.text("--warrior"), report.diagnostics);
  const bool is_double = !arguments.has("--opponent") && !arguments.has("--opponent-warrior");
  const sparring::Corner other = is_double
                                     ? own
                                     : sparring::open_corner(arguments.text("--opponent", path),
                                                             arguments.text("--opponent-warrior"), report.diagnostics);
  const auto readied = [&](const sparring::Corner& corner, const std::string& weapon_option) {
    return sparring::armed(arguments.has("--even") ? sparring::evened(corner) : corner, arguments.text(weapon_option),
                           report.diagnostics);
  };
  const sparring::Match match(
      readied(own, "--weapon"), readied(other, "--opponent-weapon"),
      arguments.has("--mod-only") ? fight::Company::mod_only : fight::Company::with_the_games_moves);
  fight::Setup setup = match.setup();
  setup.distance = distance.value_or(setup.distance);
  setup.facing = arguments.choice("--facing", "right left") == "left" ? -1 : 1;
  setup.keys = keys;
  setup.unguarded[fight::opponent] = arguments.has("--unguarded");
  setup.seed = arguments.integer("--seed", 0, 1'000'000'000).value_or(1);
  if (is_exchange) return play_exchange(arguments, match, setup, report);
  if (bouts) {
    report.result = sparring::bouts_report(match, setup, *bouts, report.diagnostics);
    return describe_bouts(report);
  }
  arguments.forbid("--unguarded --seed", "to cards");
  const sparring::CardOptions options{
      setup.facing, distance ? std::optional<int>(std::lround(*distance)) : std::nullopt, arguments.text("--move")};
  report.result.set("cards", sparring::cards_report(match, options, report.diagnostics));
  describe_cards(report);
}

void run_spar(const Arguments& arguments, Report& report) {
  if (!is_pack(arguments)) return spar_one(arguments, report);
  arguments.forbid("--output", "to several mods");
  run_each({"MOD", mods_named(arguments)}, arguments, report, spar_one);
}

}  // namespace

Command spar_command() {
  return {"spar",
          "Play a mod's moves by the game's fight rules: each move's card, one exchange, or whole bouts",
          {{"MOD", "PATH", "A mod's folder or ZIP; or several, or a folder of them", true},
           {"--keys", "KEY", "The player's TICK:KEY or FROM-TO:KEY, such as 10:Punch; repeat for more", true},
           {"--opponent-keys", "KEY", "The opponent's; Forward is the way that each faces at the start", true},
           {"--distance", "UNITS", "Pelvis to pelvis at the start (default: 200)"},
           {"--facing", "SIDE", "The player's: right or left"},
           {"--ticks", "N", "How many to play, at 60 a second (default: until both are idle again)"},
           {"--output", "FILE", "Draw the exchange: a .html, .png, .gif or .json"},
           {"--opponent", "MOD", "Another mod's fighter (default: the fighter's double)"},
           {"--mod-only", "", "Leave out the stand-ins for the game's own moves"},
           {"--even", "", "Leave out levels, attributes and extra health bars"},
           {"--unguarded", "", "The opponent never blocks"},
           {"--move", "NAME", "Only this move's card"},
           {"--bouts", "N", "Play this many rounds with both sides choosing at random"},
           {"--seed", "S", "For bouts, and for ties of priority (default: 1)"},
           {"--warrior", "ID", "Which of the mod's fighters (default: the first)"},
           {"--opponent-warrior", "ID", "Likewise for the opponent"},
           {"--weapon", "SUBTYPE", "The weapon that the player's locks see, such as Katana (default: Fists)"},
           {"--opponent-weapon", "SUBTYPE", "Likewise for the opponent"},
           {"--steps", "N", "A sheet's pictures (default: 12)"},
           {"--slow-motion", "TIMES", "Play a movie this much slower around the player's blows"},
           {"--no-phase-bar", "", "Leave the timeline out of a movie"}},
          {"spar local.ninja", "spar local.ninja --distance 170 --keys 4-12:Up --keys 10:Punch --output duel.gif",
           "spar local.ninja --keys 10:Punch --opponent-keys 10:Kick",
           "spar local.ninja --opponent local.knight --bouts 100"},
          run_spar};
}

}  // namespace charpipe::cli
