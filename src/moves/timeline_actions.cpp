#include "timeline_actions.hpp"

#include "charpipe/motion/footfalls.hpp"
#include "charpipe/rig/clip.hpp"

namespace charpipe::moves {
namespace {

/// Where a second of the source has ended up.
int sample_of_cue(double seconds, std::string_view what, const motion::Motion& motion, const MoveScript& script) {
  // A cue may be about a frame outside the cut.
  constexpr double frame_seconds = 0.02;
  const std::vector<double>& times = motion.source_seconds;
  if (!times.empty() && (seconds < times.front() - frame_seconds || seconds > times.back() + frame_seconds)) {
    refuse("move.cut"_code, {},
           fmt::format("the {} at {:.2f} s is outside the cut, which runs from {:.2f} to {:.2f} s", what, seconds,
                       times.front(), times.back()));
  }
  const int frame =
      times.empty() ? static_cast<int>(std::lround(seconds * rig::ticks_per_second)) : motion.frame_of(seconds);
  return std::min(frame, script.samples - 2);
}

void add_sounds(const MoveSettings& settings, const motion::Motion& motion, MoveScript& script) {
  constexpr int most_swings = 24, swing_lead_frames = 5;
  const bool usual = settings.sounds.value_or(true) && script.hurts();
  const std::string swing = settings.swing_sound ? *settings.swing_sound
                            : !usual             ? ""
                            : script.is_kick     ? "snd_swish3"
                                                 : "snd_swish1";
  for (int i = 0; i < std::min(most_swings, size_of(script.attacks)) && !swing.empty(); ++i)
    script.sounds[std::max(0, script.attacks[i].from - swing_lead_frames)].push_back(swing);
  if (usual) script.cry_at = std::max(0, script.attacks[0].from - swing_lead_frames);
  script.hit_sounds = settings.hit_sounds || !usual ? settings.hit_sounds.value_or(Strings())
                      : script.is_kick              ? Strings{"snd_hit2", "snd_hit4", "snd_hit6"}
                                                    : Strings{"snd_hit1", "snd_hit3", "snd_hit5"};
  for (const auto& [seconds, sound] : settings.events.value_or(std::vector<SoundCue>()))
    script.sounds[sample_of_cue(seconds, "sound", motion, script)].push_back(sound);
}

std::optional<int> moment_of_cue(std::optional<double> seconds, std::string_view what, const motion::Motion& motion,
                                 const MoveScript& script) {
  if (seconds) return std::max(script.first_frame, sample_of_cue(*seconds, what, motion, script));
  if (!script.hurts()) {
    refuse("move.settings"_code, {}, fmt::format("the {} waits for a hit, but the move is harmless", what),
           "give it --damage, or give a second of the take instead of 'hit'");
  }
  return std::nullopt;
}

std::string on_the_other_side(const std::string& part) {
  return part.starts_with("left_") ? replace_all(part, "left_", "right_") : replace_all(part, "right_", "left_");
}

void add_footsteps(const MoveSettings& settings, const motion::Motion& motion, MoveScript& script) {
  if (!settings.footsteps && !settings.footstep_effect) return;
  if (motion.poses.empty())
    refuse("rig.not-standard"_code, {}, "footsteps are found on the standard skeleton, and this rig differs");
  std::optional<int> last_heard;
  for (const motion::Footfall& footfall : motion::find_footfalls(motion.poses)) {
    const int sample = std::max(script.first_frame, std::min(footfall.frame, script.samples - 2));
    // Both feet of a landing make one sound.
    constexpr int same_landing_frames = 3;
    if (settings.footsteps && (!last_heard || sample - *last_heard >= same_landing_frames)) {
      script.actions.push_back({sample, *settings.footsteps, true});
      last_heard = sample;
    }
    if (settings.footstep_effect)
      script.actions.push_back({sample, EffectCue{{}, *settings.footstep_effect, foot_name(footfall.side)}, true});
  }
}

std::string_view node_of_part(std::string_view part) {
  using namespace rig::point;
  // In the order of effect_places.
  constexpr std::array points{knuckles[0], knuckles[1], toe[0], toe[1], elbow[0], elbow[1],
                              knee[0],     knee[1],     head,   chest,  pivot};
  const auto names = words(effect_places);
  return rig::point_name(points.at(std::find(names.begin(), names.end(), part) - names.begin()));
}

Json action_json(const Strings& sounds) {
  return Json::object({{"sound", sounds.size() == 1 ? Json(sounds[0]) : Json(sounds)}});
}

Json action_json(const EffectCue& cue) {
  Json effect = Json::object({{"name", cue.sequence}, {"core_sequence", cue.sequence}});
  if (cue.scale) effect.set("scale", *cue.scale);
  if (cue.speed) effect.set("time_scale", *cue.speed);
  if (cue.is_behind) effect.set("on_background", true);
  effect.set("position", Json::object({{"node", node_of_part(cue.part)}, {"player", "Me"}}));
  if (cue.follows) effect.set("follow", true);
  return Json::object({{"effect", effect}});
}

Json action_json(const ShakeCue& cue) {
  // The two axes swing at different rates, so that the picture does not just slide along one line.
  constexpr double sideways_amplitude = 6, upward_amplitude = 10, sideways_frequency = 1, upward_frequency = 0.7;
  constexpr double usual_seconds = 0.3;
  const long ticks = std::lround(cue.duration_seconds.value_or(usual_seconds) * rig::ticks_per_second);
  return Json::object({{"shake", Json::object({{"effect_time", std::max(1L, ticks)},
                                               {"amplitude_x", rounded(sideways_amplitude * cue.strength, 3)},
                                               {"amplitude_y", rounded(upward_amplitude * cue.strength, 3)},
                                               {"frequency_x", sideways_frequency},
                                               {"frequency_y", upward_frequency}})}});
}

void require_room(const MoveScript& script) {
  constexpr int most_actions = 64;
  const Json timeline = timeline_of(script);
  int count = 0;
  for (const Json& moment : timeline.items()) count += moment.is_array() ? moment.size() : 1;
  if (count <= most_actions) return;
  refuse("move.timeline-full"_code, {},
         fmt::format("the move has {} sounds, effects and shakes, and the game allows {}", count, most_actions));
}

}  // namespace

std::string foot_name(int side) { return fmt::format("{}_foot", rig::side_name(side)); }

void add_timeline(const MoveSettings& settings, const motion::Motion& motion, bool is_mirrored, MoveScript& script) {
  add_sounds(settings, motion, script);
  add_footsteps(settings, motion, script);
  for (EffectCue cue : settings.game_effects.value_or(std::vector<EffectCue>())) {
    if (is_mirrored) cue.part = on_the_other_side(cue.part);
    script.actions.push_back({moment_of_cue(cue.seconds, "effect", motion, script), cue});
  }
  for (const ShakeCue& cue : settings.shakes.value_or(std::vector<ShakeCue>()))
    script.actions.push_back({moment_of_cue(cue.seconds, "shake", motion, script), cue});
  require_room(script);
}

Json timeline_of(const MoveScript& script) {
  std::map<int, std::vector<Json>> by_sample;
  std::vector<Json> on_strike;
  for (const auto& [sample, names] : script.sounds) {
    for (const std::string& name : names) by_sample[sample].push_back(action_json(Strings{name}));
  }
  // The game plays whichever is for the fighter's own voice.
  for (const auto& [voice, mark] : {std::pair{"Male", "m"}, {"MaleLow", "low"}, {"Female", "f"}}) {
    if (script.cry_at)
      by_sample[*script.cry_at].push_back(
          Json::object({{"play_sound", fmt::format("snd_{}_pl_attack1", mark)}, {"voice", voice}}));
  }
  if (script.hurts() && !script.hit_sounds.empty()) on_strike.push_back(Json::object({{"sound", script.hit_sounds}}));
  for (const TimedAction& action : script.actions) {
    (action.sample ? by_sample[*action.sample] : on_strike)
        .push_back(std::visit([](const auto& what) { return action_json(what); }, action.what));
  }
  const auto one_or_all = [](const std::vector<Json>& all) { return all.size() == 1 ? all[0] : Json::array(all); };
  Json timeline;
  for (const auto& [sample, all] : by_sample) timeline.set(fmt::format("[{}]", sample), one_or_all(all));
  if (!on_strike.empty()) timeline.set("strike", one_or_all(on_strike));
  return timeline;
}

}  // namespace charpipe::moves
