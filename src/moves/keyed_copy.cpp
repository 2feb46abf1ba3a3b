#include "charpipe/moves/keyed_copy.hpp"

#include "charpipe/base/scratch_folder.hpp"
#include "charpipe/motion/keying.hpp"
#include "charpipe/motion/posing.hpp"
#include "charpipe/motion/signal.hpp"
#include "charpipe/motion/weapon_hold.hpp"
#include "charpipe/rig/skeleton.hpp"

namespace charpipe::moves {
namespace {

constexpr double cm_per_unit = 100 * rig::metres_per_unit;

/// Effects and shakes at their times in the clip, and on the side that they have ended up on.
void copy_cues(const MoveScript& script, MoveSettings& settings) {
  const auto add = [&](auto& cues, auto cue, std::optional<int> sample) {
    if (sample) cue.seconds = motion::key_seconds(*sample * (script.mid_frames + 1));
    (cues ? *cues : cues.emplace()).push_back(std::move(cue));
  };
  for (const TimedAction& action : script.actions) {
    if (action.is_footstep) continue;
    if (const auto* effect = std::get_if<EffectCue>(&action.what)) add(settings.game_effects, *effect, action.sample);
    if (const auto* shake = std::get_if<ShakeCue>(&action.what)) add(settings.shakes, *shake, action.sample);
  }
}

/// The cut, the pace and the hit-stop are in the keys by now. What is left says what the move does in a fight.
Json settings_for_keys(const MadeMove& move, const std::vector<rig::Pose>& poses, const motion::Posture& stance) {
  // As the timeline has it: a blow is still landing for this long after its hold.
  constexpr double follow_through_seconds = 0.03, least_width_seconds = 0.01;
  constexpr std::string_view kept =
      "raw loop plant floor clearance stance cancel role hears weapon key damage active edges hit_type hit_move "
      "impulse swing_sound hit_sounds sounds footsteps footstep_effect block priority ai ai_like credit licence";
  MoveSettings own;
  std::vector<motion::Hit>& hits = own.hits.emplace();
  for (const motion::Blow& blow : move.blows)
    hits.push_back({motion::key_seconds(blow.frame), blow.strike.limb, blow.strike.technique});
  own.hold = 0;
  if (!move.blows.empty()) {
    const double held = (move.blows[0].last_active + 1 - move.blows[0].frame) / rig::ticks_per_second;
    own.holdwidth = std::max(least_width_seconds, rounded(held - follow_through_seconds, 2));
  }
  if (!move.script.loops && !(motion::stands_in(poses.front(), stance) && motion::stands_in(poses.back(), stance)))
    own.blend = false;
  if (!move.script.controls.empty()) own.key = join(move.script.controls, "+");
  for (const SoundCue& cue : move.settings.events.value_or(std::vector<SoundCue>())) {
    if (!own.events) own.events.emplace();
    const auto frame = std::ranges::lower_bound(move.source_seconds, cue.seconds) - move.source_seconds.begin();
    own.events->push_back({motion::key_seconds(std::min(static_cast<int>(frame), size_of(poses) - 1)), cue.sound});
  }
  copy_cues(move.script, own);
  Json settings = settings_json(own);
  const Json given = settings_json(move.settings);
  for (const std::string& key : given.keys()) {
    if (is_one_of(key, kept)) settings.set(key, given[key]);
  }
  if (move.script.weapon) settings.set("weapon", move.script.weapon->subtype);
  return settings;
}

/// An end that is the stance with a weapon in hand becomes the stance itself, since baking gives it the weapon again.
std::vector<rig::Pose> with_bare_ends(std::vector<rig::Pose> poses, const motion::Posture& stance,
                                      const rig::Weapon& weapon) {
  constexpr double same_pose_units = 1;
  const rig::Pose armed = motion::holding(motion::to_points(stance), weapon);
  for (rig::Pose* end : {&poses.front(), &poses.back()}) {
    if (motion::pose_distance(*end, armed) > same_pose_units) continue;
    motion::Posture there = stance;
    motion::move_by(there, motion::level((*end)[rig::point::pivot] - stance.pivot));
    *end = motion::to_points(there);
  }
  return poses;
}

std::string text_in(const std::string& folder, const Json& head, const Json& settings, const Json& keys) {
  Json move = head;
  move.set("settings", with_paths_relative_to(settings, folder));
  move.set("end", keys["end"]);
  move.set("keys", keys["keys"]);
  return motion::keyed_move_text(move);
}

void measure_copy(const std::vector<rig::Pose>& poses, KeyedCopy& copy) {
  const rig::Clip& baked = copy.baked.clip;
  const std::span<const int> points = motion::compared_points();
  for (int frame = 0; frame < size_of(poses); ++frame) {
    for (const int point : points) {
      const double cm =
          cm_per_unit * distance(poses[frame][point], baked.at(std::min(frame, baked.sample_count() - 1), point));
      copy.mean_cm += cm / (size_of(poses) * size_of(points));
      if (cm <= copy.worst_cm) continue;
      copy.worst_cm = cm;
      copy.worst_point = rig::point_name(point);
      copy.worst_frame = frame;
    }
  }
}

void warn_if_far(const MadeMove& move, const KeyedCopy& copy, double tolerance_cm, Diagnostics& diagnostics) {
  // What keys cannot say, such as a shrug, is worth about this much at any tolerance.
  constexpr double inexpressible_cm = 15;
  if (copy.worst_cm > tolerance_cm + inexpressible_cm) {
    diagnostics.warning("move.keys-far"_code, {},
                        fmt::format("the keys put {} {:.0f} cm from where the move has it, at frame {}",
                                    copy.worst_point, copy.worst_cm, copy.worst_frame));
  }
  for (int i = 0; i < std::min(size_of(move.measures), size_of(copy.baked.measures)); ++i) {
    const motion::Measure& measure = copy.baked.measures[i];
    if (measure.passes() || !move.measures[i].passes() ||
        (measure.name == "ends" && copy.baked.settings.blend == false))
      continue;
    diagnostics.warning("move.keys-far"_code, {},
                        fmt::format("the keys fail the {} check, which the move passes: {:.2f} {} at frame {}",
                                    measure.name, measure.value, measure.what, measure.frame));
  }
}

}  // namespace

KeyedCopy keyed_copy(const MadeMove& move, const std::string& folder, double tolerance_cm,
                     const source::LoadOptions& load, Diagnostics& diagnostics) {
  constexpr double longest_seconds = 10;
  if (move.measures.empty())
    refuse("rig.not-standard"_code, {}, "keys move the standard skeleton's 67 points, and this rig differs");
  if (const double seconds = (move.frames().sample_count() - 1) / rig::ticks_per_second; seconds > longest_seconds) {
    refuse("move.length"_code, {},
           fmt::format("the move lasts {:.1f} s, and keys are made for at most {} s", seconds, longest_seconds));
  }
  std::vector<rig::Pose> poses = move.frames().poses();
  const Vec3 start = poses[0][rig::point::pivot];
  for (rig::Pose& pose : poses) {
    for (Vec3& point : pose) point -= Vec3{start.x, 0, start.z};
  }
  motion::KeyingOptions options{tolerance_cm / cm_per_unit};
  for (const motion::Blow& blow : move.blows) options.blow_frames.push_back(blow.frame);
  options.stance = move.stance.value_or(options.stance);
  if (move.script.weapon) options.aims = {true, move.script.weapon->hold == rig::Hold::paired};
  const std::vector<rig::Pose> keyed =
      move.script.weapon ? with_bare_ends(poses, options.stance, *move.script.weapon) : poses;
  const Json keys = motion::keys_for(keyed, options), settings = settings_for_keys(move, keyed, options.stance);
  const Json head = Json::object(
      {{"version", 1},
       {"description", fmt::format("From {}, {:.2f} to {:.2f} s, within {:g} cm", move.report["source"].text(),
                                   move.report["from"].number(), move.report["to"].number(), tolerance_cm)}});

  KeyedCopy copy;
  copy.text = text_in(folder, head, settings, keys);
  copy.key_count = keys["keys"].size();
  const ScratchFolder scratch;
  const std::string trial = scratch / "keys.json";
  write_file(trial, text_in(parent_folder(trial), head, settings, keys));
  Sources sources(load);
  Diagnostics of_the_trial;
  copy.baked = make_move(move.script.id, {trial}, rig::standard_rig(), sources, of_the_trial);
  measure_copy(poses, copy);
  warn_if_far(move, copy, tolerance_cm, diagnostics);
  return copy;
}

bool is_keyed_move_text(const std::string& text) {
  Diagnostics not_json;
  Json json;
  attempt(not_json, [&] { json = Json::parse(text, ""); });
  return json.has("version") && (json["keys"].is_array() || json["effects"].is_array());
}

}  // namespace charpipe::moves
