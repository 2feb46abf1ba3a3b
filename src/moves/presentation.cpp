#include "charpipe/moves/presentation.hpp"

#include "charpipe/motion/footfalls.hpp"
#include "timeline_actions.hpp"

namespace charpipe::moves {
namespace {

using EventKind = PresentationEvent::Kind;
using Events = std::vector<PresentationEvent>;

double seconds_of_frame(int frame) { return frame / rig::ticks_per_second; }

/// A trail covers the fast part of the swing, and lasts until the blow is over.
void add_trails(const motion::Motion& motion, Events& events) {
  constexpr int longest_lead_frames = 18, least_lead_frames = 3;
  constexpr double trailing_share_of_peak = 0.3;
  std::map<std::string, int> last_off;
  for (const motion::Blow& blow : motion.blows) {
    const int earliest = std::max(0, blow.frame - longest_lead_frames);
    const auto tip = [&](int frame) { return blow.strike.limb.tip_in(motion::to_posture(motion.poses[frame])); };
    std::vector<double> speeds;
    for (int frame = earliest; frame < blow.frame; ++frame) speeds.push_back(distance(tip(frame), tip(frame + 1)));
    const auto peak = std::max_element(speeds.begin(), speeds.end());
    auto first = peak;
    while (first != speeds.begin() && *(first - 1) > trailing_share_of_peak * *peak) --first;
    const int swings_from = earliest + static_cast<int>(first - speeds.begin());
    const double on = seconds_of_frame(std::max(0, std::min(swings_from, blow.frame - least_lead_frames)));
    const double off = seconds_of_frame(std::min(std::max(blow.last_active, blow.frame) + 1, motion.last_frame()));
    const std::string part = to_string(blow.strike.limb);
    // Blows of one limb that run into each other share a trail.
    if (last_off.contains(part) && events[last_off[part]].clip_seconds >= on) {
      events[last_off[part]].clip_seconds = std::max(events[last_off[part]].clip_seconds, off);
      continue;
    }
    events.push_back({EventKind::trail_on, on, "", part});
    last_off[part] = size_of(events);
    events.push_back({EventKind::trail_off, off, "", part});
  }
}

/// At its sample, or with none at each blow that lands.
void add_scripted(PresentationEvent event, std::optional<int> sample, const motion::Motion& motion,
                  const MoveScript& script, Events& events) {
  event.needs_contact = !sample;
  std::vector<int> frames;
  if (sample) frames.push_back(std::min(*sample * (script.mid_frames + 1), motion.last_frame()));
  for (int i = 0; !sample && i < size_of(motion.blows); ++i) frames.push_back(motion.blows[i].frame);
  for (const int frame : frames) {
    event.clip_seconds = seconds_of_frame(frame);
    events.push_back(event);
  }
}

Events events_of_script(const motion::Motion& motion, const MoveScript& script, const MoveSettings& settings) {
  Events events;
  add_trails(motion, events);
  const Strings step_sounds = settings.footsteps.value_or(Strings{""});
  int steps = 0;
  for (const motion::Footfall& footfall : motion::find_footfalls(motion.poses)) {
    events.push_back({EventKind::footstep, seconds_of_frame(footfall.frame),
                      step_sounds[steps++ % size_of(step_sounds)], foot_name(footfall.side), footfall.strength});
  }
  const auto add = [&](const PresentationEvent& event, std::optional<int> sample) {
    add_scripted(event, sample, motion, script, events);
  };
  for (const auto& [sample, names] : script.sounds) {
    for (const std::string& name : names) add({EventKind::sound, 0, name}, sample);
  }
  if (script.hurts() && !script.hit_sounds.empty()) add({EventKind::sound, 0, script.hit_sounds[0]}, std::nullopt);
  for (const TimedAction& action : script.actions) {
    if (const auto* effect = std::get_if<EffectCue>(&action.what))
      add({EventKind::effect, 0, effect->sequence, effect->part}, action.sample);
    if (const auto* shake = std::get_if<ShakeCue>(&action.what))
      add({EventKind::camera_shake, 0, "", "", shake->strength}, action.sample);
  }
  // A quarter of an opponent's health is a hard blow.
  constexpr double hard_damage = 0.25;
  if (const double damage = script.damage.value_or(0); damage > 0 && !settings.shakes)
    add({EventKind::camera_shake, 0, "", "", std::min(1.0, damage / hard_damage)}, std::nullopt);
  std::stable_sort(events.begin(), events.end(), [](const PresentationEvent& a, const PresentationEvent& b) {
    return a.clip_seconds < b.clip_seconds;
  });
  return events;
}

/// Sample i is at frame i times the ticks of a sample, with straight lines between.
template <class Value, class Between>
std::vector<Value> on_every_frame(const std::vector<Value>& samples, int ticks, const Between& between) {
  std::vector<Value> frames;
  frames.reserve(samples.size() * ticks);
  for (int frame = 0; frame < (size_of(samples) - 1) * ticks; ++frame)
    frames.push_back(between(samples[frame / ticks], samples[frame / ticks + 1], 1.0 * (frame % ticks) / ticks));
  if (!samples.empty()) frames.push_back(samples.back());
  return frames;
}

std::vector<motion::Strike> strikes_of_clip(const motion::Motion& motion, const rig::Sidecar& sidecar,
                                            const Json& report) {
  std::vector<motion::Strike> strikes;
  for (const Json& hit : report["hits"].items()) {
    if (const auto limb = motion::parse_limb(hit["limb"].text())) strikes.push_back({hit["time"].number(), *limb});
  }
  if (!report.is_null()) return strikes;
  std::vector<motion::Posture> postures;
  postures.reserve(motion.poses.size());
  for (const rig::Pose& pose : motion.poses) postures.push_back(motion::to_posture(pose));
  motion::Take take = motion::native_take(std::move(postures), rig::ticks_per_second, motion::Take::Origin::clip);
  declare_blows(sidecar, sidecar.mid_frames, take);
  return motion::find_strikes(take);
}

}  // namespace

std::string_view to_string(PresentationEvent::Kind kind) {
  return std::array{"trail_on", "trail_off", "sound", "effect", "footstep", "camera_shake"}[static_cast<int>(kind)];
}

std::vector<PresentationEvent> presentation_of(const MadeMove& move) {
  if (move.measures.empty()) return {};
  return events_of_script({move.frames().poses(), move.source_seconds, move.blows}, move.script, move.settings);
}

std::vector<PresentationEvent> presentation_of(const rig::Clip& clip, const rig::Sidecar& sidecar, const Json& report) {
  constexpr int usual_active_frames = 4;
  if (clip.node_count() != rig::point::count || clip.sample_count() < 2) return {};
  const int ticks = sidecar.mid_frames + 1;
  motion::Motion motion{on_every_frame(clip.poses(), ticks, [](rig::Pose from, const rig::Pose& to, double share) {
    for (int point = 0; point < size_of(from); ++point) from[point] = lerp(from[point], to[point], share);
    return from;
  })};
  MoveScript script;
  script.samples = size_of(motion.poses);
  for (const rig::Attack& attack : sidecar.attacks)
    script.attacks.push_back({attack.from * ticks, (attack.to + 1) * ticks - 1});
  for (const motion::Strike& strike : strikes_of_clip(motion, sidecar, report)) {
    const int frame = static_cast<int>(
        std::lround(std::clamp<double>(strike.seconds * rig::ticks_per_second, 0, motion.last_frame())));
    motion::Blow& blow = motion.blows.emplace_back(motion::Blow{strike, frame, frame, frame + usual_active_frames});
    for (const rig::Attack& attack : script.attacks) {
      if (attack.from <= frame && frame <= attack.to) blow.last_active = attack.to;
    }
  }
  MoveSettings settings;
  if (report["source_seconds"].size() == clip.sample_count() && report["settings"].is_object()) {
    check_move_settings(report["settings"], "retarget.json", "/settings");
    settings = parse_move_settings(report["settings"]);
    std::vector<double> source_seconds;
    for (const Json& seconds : report["source_seconds"].items()) source_seconds.push_back(seconds.number());
    motion.source_seconds = on_every_frame(
        source_seconds, ticks, [](double from, double to, double share) { return std::lerp(from, to, share); });
    script.damage = report["damage"].maybe_number();
    script.is_kick = !motion.blows.empty() && motion.blows[0].strike.limb.is_foot;
    add_timeline(settings, motion, report["mirrored"].boolean(), script);
  }
  return events_of_script(motion, script, settings);
}

Json presentation_json(const std::vector<PresentationEvent>& events) {
  Json list = Json::array();
  for (const PresentationEvent& event : events) {
    Json& row = list.push(Json::object({{"time", rounded(event.clip_seconds, 4)}, {"event", to_string(event.kind)}}));
    if (!event.name.empty()) row.set("name", event.name);
    if (!event.part.empty()) row.set("part", event.part);
    if (event.strength) row.set("strength", rounded(*event.strength, 2));
    if (event.needs_contact) row.set("needs_contact", true);
  }
  return list;
}

}  // namespace charpipe::moves
