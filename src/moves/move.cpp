#include "charpipe/moves/move.hpp"

#include "charpipe/moves/attack_window.hpp"
#include "charpipe/moves/game_rate.hpp"
#include "charpipe/moves/move_settings.hpp"
#include "charpipe/moves/pace.hpp"
#include "charpipe/rig/skeleton.hpp"
#include "move_parts.hpp"

namespace charpipe::moves {
namespace {

std::optional<std::vector<motion::Hit>> hits_of(const Json& settings) {
  if (!settings.has("hits") && settings["strikes"].boolean(true)) return std::nullopt;
  std::vector<motion::Hit> hits;
  for (const Json& hit : settings["hits"].items()) {
    hits.push_back({hit["time"].number(hit.number()),
                    motion::parse_limb((settings.has("limb") ? settings : hit)["limb"].text()),
                    motion::parse_technique(hit["kind"].text())});
  }
  return hits;
}

void require_agreement(const Json& settings) {
  const auto is_set = [&](std::string_view key) { return settings.has(key) && settings[key].boolean(true); };
  const auto exclude = [&](std::string_view key, std::string_view others) {
    for (const std::string_view other : words(others)) {
      if (!is_set(key) || !is_set(other)) continue;
      const auto flag = [](std::string_view name) { return "--" + replace_all(name, "_", "-"); };
      refuse("move.settings"_code, {}, fmt::format("{} does not apply together with {}", flag(other), flag(key)));
    }
  };
  exclude("strike", "start end from to");
  exclude("raw", "guard intro outro");
  exclude("loop", "guard intro outro");
  exclude("hit_move", "hit_type");
  exclude("active", "windup contact");
  if (!settings["strikes"].boolean(true) && (settings.has("hits") || settings.has("strike")))
    refuse("move.settings"_code, {}, "--no-strikes does not apply together with --hit or --strike");
  if (settings.has("limb") && !settings.has("hits"))
    refuse("move.settings"_code, {}, "--limb does not apply without --hit");
  if (settings.has("guard_at") && !settings.has("guard"))
    refuse("move.settings"_code, {}, "--guard-at does not apply without --guard");
}

motion::MotionOptions motion_options(const Json& settings) {
  motion::MotionOptions options{settings["strike"].maybe_integer(), settings["from"].maybe_number(),
                                settings["to"].maybe_number(), hits_of(settings)};
  options.speed = settings["speed"].number(1);
  options.hurts = settings.has("damage");
  for (const auto& [key, value] : {std::pair{"mirror", &options.mirror},
                                   {"in_place", &options.in_place},
                                   {"loop", &options.loop},
                                   {"raw", &options.raw},
                                   {"turn", &options.turn},
                                   {"blend", &options.guard},
                                   {"plant", &options.plant},
                                   {"floor", &options.floor},
                                   {"clearance", &options.clearance}})
    *value = settings[key].boolean(*value);
  options.hold = settings["hold"].number(options.hold);
  options.hold_width = settings["holdwidth"].number(options.hold_width);
  options.intro = settings["intro"].maybe_number();
  options.outro = settings["outro"].maybe_number();
  options.contract = {settings["windup"].maybe_number(), settings["contact"].maybe_number(),
                      settings["recovery"].maybe_number(), settings["cancel"].maybe_number()};
  return options;
}

motion::Posture load_stance(const Json& settings, Sources& sources, Strings& inputs, Diagnostics& diagnostics) {
  Json of_stance = Json::object({{"source", settings["guard"]}});
  // The stance is often another moment of the same take.
  for (const char* key : {"action", "armature", "mapping", "fps", "mid_frames"}) {
    if (settings["guard"] == settings["source"] && settings.has(key)) of_stance.set(key, settings[key]);
  }
  const LoadedTake loaded = load_take(of_stance, rig::standard_skeleton(), sources, diagnostics);
  inputs.insert(inputs.end(), loaded.inputs.begin(), loaded.inputs.end());
  const double seconds = settings["guard_at"].number(0);
  if (seconds > loaded.take.end_seconds + 0.011) {
    refuse("move.cut"_code, {settings["guard"].text()},
           fmt::format("there is no pose at {:.2f} s: this ends at {:.2f} s", seconds, loaded.take.end_seconds));
  }
  return motion::stance_from(loaded.take, seconds);
}

/// What was switched off is measured, but is no fault.
void warn_of_failures(std::vector<motion::Measure> measures, const motion::MotionOptions& options,
                      Diagnostics& diagnostics) {
  const auto was_asked_for = [&](std::string_view name) {
    if (is_one_of(name, "drift skate")) return options.plant;
    return name == "ends" ? options.guard : name == "floor" ? options.floor : name != "arms" || options.clearance;
  };
  std::erase_if(measures, [&](const motion::Measure& measure) { return options.raw || !was_asked_for(measure.name); });
  Diagnostics found;
  motion::report_measures(measures, "", found);
  for (Diagnostic warning : found.all()) {
    if (contains(warning.hint, "pass it through")) {
      warning.hint = options.in_place ? "a walk or run that is kept --in-place has to slide"
                                      : "look at that frame in a preview, and cut around it if it shows";
    }
    diagnostics.add(std::move(warning));
  }
}

/// Whatever states a timing of its own wins over the game's pace.
bool takes_game_pace(const LoadedTake& loaded, const motion::MotionOptions& options) {
  const Json& settings = loaded.settings;
  const bool is_captured_attack = loaded.take.origin == motion::Take::Origin::capture && settings.has("damage");
  return (settings.has("pace") ? settings["pace"].text() == "game" : is_captured_attack) && !options.raw &&
         !options.loop &&
         std::ranges::none_of(words("speed windup contact recovery cancel active intro outro"),
                              [&](std::string_view key) { return settings.has(key); });
}

/// Makes the motion again, and returns the frame at which its attack opens.
int bring_to_game_pace(motion::Motion& motion, const motion::Take& take, motion::MotionOptions options,
                       Diagnostics& diagnostics) {
  // The game's own punch jumps 29 units when it starts from its opening stance.
  constexpr double longest_entry_step = 28;
  constexpr int most_extra_frames = 2 * frames_per_sample;
  const motion::Motion natural = std::move(motion);
  Pace pace;
  for (int extra_frames = 0; extra_frames <= most_extra_frames; extra_frames += frames_per_sample) {
    pace = game_pace_for(natural, extra_frames);
    options.contract = pace.timing;
    options.step_in = options.plant ? pace.step_in : 0;
    Diagnostics already_reported;
    motion = motion::make_motion(take, options, already_reported);
    if (entry_step_of(rig::Clip(motion.poses)) <= longest_entry_step) break;
  }
  if (pace.falls_short) {
    diagnostics.warning("move.slow"_code, {},
                        fmt::format("the first blow comes {:.2f} s into the cut, too late to bring to the game's pace",
                                    natural.blows[0].frame / rig::ticks_per_second));
  }
  return pace.opening_frame;
}

MadeMove make(const std::string& name, const LoadedTake& loaded, const rig::Rig& rig, Sources& sources,
              Diagnostics& diagnostics) {
  const Json& settings = loaded.settings;
  require_agreement(settings);
  const bool is_standard = rig::has_standard_points(rig.model);
  if (!is_standard && !loaded.bound) {
    refuse("rig.not-standard"_code, {rig.model.documents[0].file},
           "without bindings, a take is put on the standard skeleton's 67 points, and this rig differs");
  }
  MadeMove move;
  move.inputs = loaded.inputs;
  motion::MotionOptions options = motion_options(settings);
  options.raw = options.raw || loaded.bound;
  if (settings.has("guard")) options.stance = load_stance(settings, sources, move.inputs, diagnostics);
  motion::Motion motion = is_standard ? motion::make_motion(loaded.take, options, diagnostics) : motion::Motion{};
  std::optional<int> opening_frame;
  if (!motion.blows.empty() && takes_game_pace(loaded, options))
    opening_frame = bring_to_game_pace(motion, loaded.take, options, diagnostics);
  move.clip = loaded.bound.value_or(rig::Clip());
  for (int i = 0; loaded.bound && i < size_of(motion.poses); ++i) motion.poses[i] = move.clip.pose(i);
  if (!loaded.bound) move.clip = rig::Clip(motion.poses);
  move.contract = options.contract;
  move.ends_alike = options.loop || options.stance;
  if (is_standard) {
    move.measures = motion::measure_motion(
        motion.poses, {options.loop, 0, options.stance ? motion::to_points(*options.stance) : rig::Pose{}});
    warn_of_failures(move.measures, options, diagnostics);
  }
  move.script = derive_script(name, settings, motion, move.clip, opening_frame, rig.model, diagnostics);
  if (move.contract.cancel && !move.script.controls.empty())
    move.contract.cancel = std::max(*move.contract.cancel, fight::tap_life_ticks / rig::ticks_per_second);
  move.report = move_report(move, loaded, motion);
  move.report.set("pace", opening_frame ? "game" : "natural");
  return move;
}

}  // namespace

MadeMove make_move(const std::string& name, const Json& settings, const rig::Rig& rig, Sources& sources,
                   Diagnostics& diagnostics) {
  const LoadedTake loaded = load_take(settings, rig.model, sources, diagnostics);
  MadeMove move;
  blaming(settings["source"].text(), diagnostics,
          [&](Diagnostics& found) { move = make(name, loaded, rig, sources, found); });
  return move;
}

}  // namespace charpipe::moves
