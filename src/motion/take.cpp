#include "charpipe/base/text.hpp"
#include "charpipe/source/load.hpp"
#include "observation.hpp"

namespace charpipe::motion {
namespace {

/// For files that give times alone: the rate at which their closest keys would be neighbouring frames.
double rate_of_keys(const source::Animation& animation) {
  constexpr double blender_default = 24;
  // Closer keys than at 240 a second do not count as frames.
  constexpr double shortest_frame_seconds = 1 / 241.0, whole_rate_tolerance_share = 0.01;
  constexpr int least_frames_per_second = 15;
  double closest = HUGE_VAL;
  for (const source::Track& track : animation.tracks) {
    for (std::size_t i = 1; i < track.seconds.size(); ++i) {
      if (const double gap = track.seconds[i] - track.seconds[i - 1]; gap > shortest_frame_seconds)
        closest = std::min(closest, gap);
    }
  }
  const double whole = std::round(1 / closest);
  return whole >= least_frames_per_second && std::abs(whole * closest - 1) < whole_rate_tolerance_share
             ? whole
             : blender_default;
}

/// Exporters add takes whose keys are all alike.
bool is_in_motion(const source::Scene& scene, const source::Animation& animation) {
  // Of a unit quaternion, about half a degree; of a place, as a share of the skeleton's size.
  constexpr double least_change = 0.004;
  Box skeleton;
  for (const source::Node& node : scene.nodes) skeleton.add(node.parts.translation);
  return std::any_of(animation.tracks.begin(), animation.tracks.end(), [&](const source::Track& track) {
    const std::size_t per_key = track.values.size() / track.seconds.size();
    const double least =
        track.path == source::Track::Path::translation ? least_change * skeleton.diagonal() : least_change;
    for (std::size_t at = per_key; at < track.values.size(); ++at) {
      if (std::abs(track.values[at] - track.values[at % per_key]) > least) return true;
    }
    return false;
  });
}

const source::Animation& find_action(const source::Scene& scene, const std::string& wanted) {
  Strings names;
  std::vector<const source::Animation*> alike;
  for (const source::Animation& animation : scene.animations) {
    if (animation.name == wanted || (wanted.empty() && scene.animations.size() == 1)) return animation;
    names.push_back(animation.name);
    // FBX puts the armature's name in front, and Blender's glTF puts it behind.
    const std::string name = lower(animation.name);
    if (name == lower(wanted) || name.ends_with("|" + lower(wanted)) ||
        (scene.format == "Blender" && name.starts_with(lower(wanted) + "_")))
      alike.push_back(&animation);
  }
  if (names.empty())
    refuse("take.no-motion"_code, {},
           scene.format == "ASF" ? "this is a skeleton, and holds no motion" : "the file holds no animation",
           scene.format == "ASF" ? "give charpipe the .amc file that goes with it" : "");
  if (wanted.empty()) {
    const auto moves = [&](const source::Animation& animation) { return is_in_motion(scene, animation); };
    const auto moving = std::count_if(scene.animations.begin(), scene.animations.end(), moves);
    if (moving == 1) return *std::find_if(scene.animations.begin(), scene.animations.end(), moves);
    if (moving == 0)
      refuse("take.no-motion"_code, {}, "nothing moves in any of the file's actions: " + join_some(names, 80));
  }
  if (wanted.empty())
    refuse("take.action"_code, {}, fmt::format("the file has {} actions: {}", names.size(), join_some(names, 80)));
  if (alike.empty()) {
    refuse("take.action"_code, {},
           fmt::format("there is no action '{}'; the file has {}", wanted, join_some(names, 80)),
           suggest(wanted, names));
  }
  return **std::min_element(alike.begin(), alike.end(),
                            [](const auto* a, const auto* b) { return a->name.size() < b->name.size(); });
}

}  // namespace

Posture Take::at(double seconds) const {
  const double place = std::clamp((seconds - start_seconds) * rate(), 0.0, count() - 1.0);
  const int index = std::min(static_cast<int>(place), count() - 2);
  return interpolate(postures[index], postures[index + 1], place - index);
}

Clock choose_action(const source::Scene& scene, const TakeOptions& options) {
  const source::Animation& animation = find_action(scene, options.action);
  const double file_rate = animation.frames_per_second > 0 ? animation.frames_per_second : rate_of_keys(animation);
  const Clock clock{animation, file_rate, options.frames_per_second.value_or(file_rate),
                    is_one_of(scene.format, "BVH FBX C3D AMC") ? 1 : 0};
  if (!(clock.duration() > 1e-4) || (animation.tracks.empty() && scene.markers.empty()))
    refuse("take.no-motion"_code, {"", 0, animation.name}, "this is a single pose, not a motion");
  return clock;
}

int sample_count(const Take& take, double source_rate) {
  const double rate = take.end_seconds > source::long_take_seconds ? source::long_take_rate
                      : source_rate >= 60 && source_rate <= 120    ? source_rate
                                                                   : 120;
  const double steps = std::round((take.end_seconds - take.start_seconds) * rate);
  if (!(steps < source::most_take_frames)) {
    refuse("limit.exceeded"_code, {},
           fmt::format("at {:.0f} seconds, the take is over the limit of {} frames", take.end_seconds,
                       source::most_take_frames));
  }
  return std::max(1, static_cast<int>(steps)) + 1;
}

Take make_take(const source::Scene& scene, const TakeOptions& options, Diagnostics& diagnostics) {
  const Clock clock = choose_action(scene, options);
  Take take{.end_seconds = clock.duration(), .action = clock.animation.name, .source_rate = clock.rate};
  take.title = clock.animation.name;
  take.is_still = scene.markers.empty() && !is_in_motion(scene, clock.animation);
  Observation observation;
  std::optional<source::Scene> whole;
  try {
    observation =
        (scene.markers.empty() ? observe_skeleton : observe_markers)(scene, clock, options, take, diagnostics);
  } catch (const Failure& failure) {
    Unseen unseen;
    whole = failure.diagnostic.code == "roles.missing" ? with_other_half(scene, options, unseen) : std::nullopt;
    if (!whole) throw;
    observation = observe_skeleton(*whole, clock, options, take, diagnostics);
    observation.unseen = unseen;
  }
  const Unseen unseen = observation.unseen;
  transfer(std::move(observation), take);
  // An animator's snap looks like a jerk, but comes at a lower rate or with a mesh.
  remove_glitches(take, scene.meshes.empty() && clock.rate >= 60, diagnostics);
  hold_in_guard(unseen, take, diagnostics);
  return take;
}

Take native_take(std::vector<Posture> postures, double rate, Take::Origin origin) {
  Take take{std::move(postures)};
  take.end_seconds = (take.count() - 1) / rate;
  for (const Posture& posture : take.postures) take.source_ankles.push_back({posture.legs[0].end, posture.legs[1].end});
  take.origin = origin;
  take.action = "take";
  take.source_rate = rate;
  return take;
}

}  // namespace charpipe::motion
