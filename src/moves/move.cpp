#include "charpipe/moves/move.hpp"

#include "charpipe/motion/weapon_hold.hpp"
#include "charpipe/moves/attack_window.hpp"
#include "charpipe/moves/game_rate.hpp"
#include "charpipe/moves/move_settings.hpp"
#include "charpipe/moves/pace.hpp"
#include "charpipe/rig/skeleton.hpp"
#include "charpipe/tracking/performance.hpp"
#include "layered_take.hpp"
#include "move_parts.hpp"
#include "timeline_actions.hpp"

namespace charpipe::moves {
namespace {

using S = MoveSettings;

std::optional<std::vector<motion::Hit>> hits_of(const MoveSettings& settings) {
  if (!settings.hits && settings.strikes.value_or(true)) return std::nullopt;
  std::vector<motion::Hit> hits = settings.hits.value_or(std::vector<motion::Hit>());
  for (motion::Hit& hit : hits) hit.limb = settings.limb ? motion::parse_limb(*settings.limb) : hit.limb;
  return hits;
}

void require_agreement(const MoveSettings& settings) {
  const auto exclude = [&](bool applies, SettingField field, SettingFields others) {
    if (applies) forbid(settings, others, "together with " + flag_of(field));
  };
  exclude(settings.strike.has_value(), &S::strike, {&S::start, &S::end, &S::from, &S::to});
  exclude(settings.raw == true, &S::raw, {&S::guard, &S::intro, &S::outro});
  exclude(settings.loop == true, &S::loop, {&S::guard, &S::intro, &S::outro, &S::other_lead});
  exclude(settings.hit_move.has_value(), &S::hit_move, {&S::hit_type});
  exclude(settings.active.has_value(), &S::active, {&S::windup, &S::contact});
  if (!settings.strikes.value_or(true) && (settings.hits || settings.strike))
    refuse("move.settings"_code, {}, "--no-strikes does not apply together with --hit or --strike");
  if (settings.limb && !settings.hits)
    refuse("move.settings"_code, {}, "--limb does not apply without --hit",
           "add --hit with the second at which the blow lands");
  if (!settings.guard) forbid(settings, {&S::guard_at, &S::guard_action}, "without --guard");
}

motion::Posture load_stance(const MoveSettings& settings, Sources& sources, Strings& inputs, Diagnostics& diagnostics) {
  MoveSettings of_stance{*settings.guard};
  // The stance is often another moment of the same take.
  if (settings.guard == settings.source)
    of_stance = {.source = settings.source,
                 .action = settings.action,
                 .armature = settings.armature,
                 .skeleton = settings.skeleton,
                 .mapping = settings.mapping,
                 .fps = settings.fps,
                 .mid_frames = settings.mid_frames,
                 .person = settings.person,
                 .slow_motion = settings.slow_motion};
  if (settings.guard_action) of_stance.action = settings.guard_action;
  const LoadedTake loaded = load_take(of_stance, rig::standard_skeleton(), sources, diagnostics);
  inputs.insert(inputs.end(), loaded.inputs.begin(), loaded.inputs.end());
  const double seconds = settings.guard_at.value_or(0);
  // People copy the end from a report that gives it to two decimals.
  constexpr double rounding_seconds = 0.011;
  if (seconds > loaded.take.end_seconds + rounding_seconds) {
    refuse("move.cut"_code, {settings.guard.value_or("")},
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
bool takes_game_pace(const LayeredTake& loaded, const motion::MotionOptions& options, motion::Limb striking) {
  const MoveSettings& settings = loaded.settings;
  const auto is_captured = [](const motion::Take& take) { return take.origin == motion::Take::Origin::capture; };
  const bool is_captured_attack =
      settings.damage && (is_captured(loaded.take) || (!striking.is_foot && is_captured(loaded.of_arms())));
  return (settings.pace ? settings.pace == "game" : is_captured_attack) && !options.raw && !options.loop &&
         !is_any_set(settings,
                     {&S::speed, &S::windup, &S::contact, &S::recovery, &S::cancel, &S::active, &S::intro, &S::outro});
}

/// Makes the motion again, and returns the frame at which its attack opens.
int bring_to_game_pace(motion::Motion& motion, const LayeredTake& loaded, motion::MotionOptions options,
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
    motion = loaded.perform(options, already_reported);
    if (entry_step_of(rig::Clip(motion.poses)) <= longest_entry_step) break;
  }
  if (pace.falls_short) {
    diagnostics.warning("move.slow"_code, {},
                        fmt::format("the first blow comes {:.2f} s into the cut, too late to bring to the game's pace",
                                    natural.blows[0].frame / rig::ticks_per_second));
  }
  return pace.opening_frame;
}

/// The game hangs a single weapon on the left hand, so a take that swings it with the right is mirrored.
bool swings_with_the_right(const motion::Motion& motion, const LayeredTake& loaded, const rig::Weapon& weapon) {
  return weapon.hold != rig::Hold::paired && !loaded.settings.mirror &&
         loaded.of_arms().origin != motion::Take::Origin::keys && !motion.blows.empty() &&
         !motion.blows[0].strike.limb.is_foot && motion.blows[0].strike.limb.side == rig::right;
}

MadeMove make(const std::string& name, const LayeredTake& loaded, const rig::Rig& rig, Sources& sources,
              Diagnostics& diagnostics) {
  const MoveSettings& settings = loaded.settings;
  require_agreement(settings);
  const bool is_standard = rig::has_standard_points(rig.model);
  if (!is_standard && !loaded.bound) {
    refuse("rig.not-standard"_code, {rig.model.documents[0].file},
           "without bindings, a take is put on the standard skeleton's 67 points, and this rig differs");
  }
  MadeMove move;
  if (loaded.take.is_still && !loaded.take.keyed_seconds && !loaded.upper && !loaded.added) {
    // Whoever names a held pose may want it as an idle.
    diagnostics.report(settings.action ? Severity::warning : Severity::error, "take.no-motion"_code,
                       {settings.source, 0, loaded.take.action}, "nothing moves in this take");
    if (!settings.action) diagnostics.stop_on_errors();
  }
  move.inputs = loaded.inputs;
  motion::MotionOptions options = motion_options(settings);
  options.raw = options.raw || loaded.bound;
  options.stance = loaded.stance;
  const std::optional<rig::Weapon> weapon = weapon_of(settings, sources);
  if (loaded.bound) forbid(settings, {&S::weapon, &S::exaggerate, &S::other_lead}, "to bindings without --clean");
  if (settings.guard) options.stance = load_stance(settings, sources, move.inputs, diagnostics);
  motion::Motion motion = is_standard ? loaded.perform(options, diagnostics) : motion::Motion{};
  if (weapon && swings_with_the_right(motion, loaded, *weapon)) {
    options.mirror = true;
    Diagnostics already_reported;
    motion = loaded.perform(options, already_reported);
    diagnostics.note("move.weapon"_code, {},
                     "the take swings with the right hand, so it is mirrored: the game's weapons are in the left");
  }
  std::optional<int> opening_frame;
  if (!motion.blows.empty() && takes_game_pace(loaded, options, motion.blows[0].strike.limb))
    opening_frame = bring_to_game_pace(motion, loaded, options, diagnostics);
  if (settings.speed && settings.damage && !settings.pace && loaded.take.origin == motion::Take::Origin::capture)
    diagnostics.note("move.own-pace"_code, {},
                     "--speed counts from the performer's pace, not from the game's quicker one");
  if (weapon && loaded.of_arms().origin != motion::Take::Origin::keys && !options.raw) {
    if (const double turn = motion::aim_weapon(motion, *weapon); turn > radians(10))
      diagnostics.note("move.weapon"_code, {},
                       fmt::format("the wrist is turned by {:.0f} degrees, so that the weapon meets the opponent",
                                   turn / radians(1)));
  }
  if (loaded.footage)
    tracking::warn_of_doubts(*loaded.footage, motion.source_seconds.front(), motion.source_seconds.back(), diagnostics);
  if (is_standard) warn_if_unlike_its_role(settings, motion, diagnostics);
  move.clip = loaded.bound.value_or(rig::Clip());
  for (int i = 0; loaded.bound && i < size_of(motion.poses); ++i) motion.poses[i] = move.clip.pose(i);
  rig::Pose stance =
      options.stance || weapon ? motion::to_points(options.stance.value_or(motion::guard_posture())) : rig::Pose{};
  if (weapon) {
    for (rig::Pose& pose : motion.poses) pose = motion::holding(pose, *weapon);
    stance = motion::holding(stance, *weapon);
  }
  if (!loaded.bound) move.clip = rig::Clip(motion.poses);
  move.contract = options.contract;
  move.ends_alike = options.loop || !stance.empty();
  if (is_standard) {
    move.measures = motion::measure_motion(motion.poses, {options.loop, 0, stance, settings.role == "defeat"});
    warn_of_failures(move.measures, options, diagnostics);
  }
  move.script = derive_script(name, settings, motion, move.clip, opening_frame, rig.model, weapon, diagnostics);
  add_timeline(settings, motion, options.mirror, move.script);
  if (is_any_set(settings, {&S::footsteps, &S::footstep_effect}) &&
      std::ranges::none_of(move.script.actions, &TimedAction::is_footstep))
    diagnostics.warning("move.no-footstep"_code, {}, "no foot comes down in this move, so it has no footsteps");
  if (move.contract.cancel && !move.script.controls.empty())
    move.contract.cancel = std::max(*move.contract.cancel, fight::tap_life_ticks / rig::ticks_per_second);
  move.settings = settings;
  move.stance = loaded.stance;
  move.blows = motion.blows;
  move.source_seconds = motion.source_seconds;
  move.footage = loaded.footage;
  move.is_mirrored = options.mirror;
  move.report = move_report(move, loaded, motion);
  move.report.set("pace", opening_frame ? "game" : "natural");
  if (weapon)
    move.report.set("grip_error_cm",
                    rounded(100 * rig::metres_per_unit * motion::grip_error(motion.poses, *weapon), 2));
  return move;
}

}  // namespace

motion::MotionOptions motion_options(const MoveSettings& settings) {
  motion::MotionOptions options{settings.strike, settings.from, settings.to, hits_of(settings)};
  options.speed = settings.speed.value_or(1);
  options.hurts = settings.damage.has_value();
  options.mirror = settings.mirror.value_or(options.mirror);
  options.in_place = settings.in_place.value_or(options.in_place);
  options.loop = settings.loop.value_or(options.loop);
  options.raw = settings.raw.value_or(options.raw);
  options.turn = settings.turn.value_or(options.turn);
  options.plant = settings.plant.value_or(options.plant);
  options.floor = settings.floor.value_or(options.floor);
  options.clearance = settings.clearance.value_or(options.clearance);
  options.guard = settings.blend.value_or(options.guard);
  options.hold = settings.hold.value_or(options.hold);
  options.hold_width = settings.holdwidth.value_or(options.hold_width);
  options.exaggeration = settings.exaggerate.value_or(1);
  options.other_lead = settings.other_lead.value_or(false);
  options.intro = settings.intro;
  options.outro = settings.outro;
  options.contract = {settings.windup, settings.contact, settings.recovery, settings.cancel};
  return options;
}

MadeMove make_move(const std::string& name, const MoveSettings& settings, const rig::Rig& rig, Sources& sources,
                   Diagnostics& diagnostics) {
  LayeredTake loaded = load_layered_take(settings, rig.model, sources, diagnostics);
  // A keyed move names the family that it was drawn for; a fighter swings it with what they have.
  if (loaded.settings.weapon && !settings.weapon && sources.weapon) loaded.settings.weapon = "own";
  MadeMove move;
  blaming(settings.source, diagnostics, [&](Diagnostics& found) {
    loaded.settings = with_role_defaults(loaded.settings, settings);
    move = make(name, loaded, rig, sources, found);
  });
  return move;
}

}  // namespace charpipe::moves
