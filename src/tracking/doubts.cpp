// Footage that cannot work, or may not.
#include "charpipe/base/text.hpp"
#include "charpipe/motion/strikes.hpp"
#include "fitting.hpp"

namespace charpipe::tracking {
namespace {

constexpr double longest_bridge_seconds = 1, longest_unremarked_seconds = 0.25;

bool is_in_picture(const Landmark& point, const Landmarks& landmarks) {
  return point.confidence > 0 && point.x >= 0 && point.x <= landmarks.width && point.y >= 0 &&
         point.y <= landmarks.height;
}

/// One of a pair is often hidden behind the other.
bool shows_either(const Landmarks& landmarks, int frame, joint::Pair pair) {
  return std::ranges::any_of(pair, [&](int j) {
    const Landmark& point = landmarks.frames[frame].points[j];
    return is_in_picture(point, landmarks) && point.confidence >= least_sure_confidence;
  });
}

bool shows_trunk(const Landmarks& landmarks, int frame) {
  return shows_either(landmarks, frame, joint::shoulder) && shows_either(landmarks, frame, joint::hip);
}

double seconds_in(const Landmarks& landmarks, motion::Run run) {
  return landmarks.seconds_of(run.last) - landmarks.seconds_of(run.first);
}

/// The stretches in which something holds for long enough to matter, in words. Empty if there are none.
template <class Holds>
std::string stretches_where(const Landmarks& landmarks, double least_seconds, const Holds& holds) {
  Strings stretches;
  for (const motion::Run run : motion::runs_where(size_of(landmarks.frames), holds)) {
    if (seconds_in(landmarks, run) >= least_seconds)
      stretches.push_back(
          fmt::format("from {:.2f} to {:.2f} s", landmarks.seconds_of(run.first), landmarks.seconds_of(run.last)));
  }
  return join_some(stretches, 4);
}

void require_feet(const Landmarks& landmarks) {
  int with_trunk = 0, with_feet = 0;
  for (int i = 0; i < size_of(landmarks.frames); ++i) {
    with_trunk += shows_either(landmarks, i, joint::shoulder) ? 1 : 0;
    with_feet += shows_either(landmarks, i, joint::ankle) ? 1 : 0;
  }
  if (with_feet * 3 < with_trunk) {
    refuse("video.feet-unseen"_code, {},
           fmt::format("the feet are out of view in {} of {} frames, so there is no floor to stand on",
                       with_trunk - with_feet, with_trunk));
  }
}

/// Whether a limb is stretched out along the line of sight, away from the body.
bool points_at_camera(const Joints& at, const motion::Limb& limb) {
  constexpr double least_depth_share = 0.88, least_reach_share = 0.85;
  const auto joint_of = [&](joint::Pair arm, joint::Pair leg) { return at[(limb.is_foot ? leg : arm)[limb.side]]; };
  const Vec3 root = joint_of(joint::shoulder, joint::hip), middle = joint_of(joint::elbow, joint::knee),
             end = joint_of(joint::wrist, joint::ankle);
  return distance(root, end) > least_reach_share * (distance(root, middle) + distance(middle, end)) &&
         std::abs(unit(end - root).z) > least_depth_share;
}

/// Within 35 degrees of the line of sight, more of a blow is guessed than seen.
Strings blows_at_camera(const Performance& performance, double from_seconds, double to_seconds) {
  const motion::Take take = make_take(performance);
  Strings times;
  for (const motion::Strike& strike : motion::find_strikes(take)) {
    const motion::Posture posture = take.at(strike.seconds);
    const Vec3 way = unit(motion::level(strike.limb.tip_in(posture) - posture.pivot));
    if (strike.seconds >= from_seconds && strike.seconds <= to_seconds && std::abs(way.z) > std::cos(radians(35)))
      times.push_back(fmt::format("{:.2f} s", strike.seconds));
  }
  return times;
}

/// In pixels, over the joints of the limbs.
double mean_miss(const Performance& performance, int frame) {
  double sum = 0;
  for (int j = joint::shoulder[0]; j <= joint::ankle[1]; ++j) {
    const Landmark& point = performance.landmarks.frames[frame].points[j];
    if (point.confidence >= least_sure_confidence)
      sum += distance({point.x, point.y, 0}, performance.in_picture[frame][j]);
  }
  return sum / (joint::ankle[1] - joint::shoulder[0] + 1);
}

}  // namespace

void keep_usable_stretch(Landmarks& landmarks, Diagnostics& diagnostics) {
  require_feet(landmarks);
  std::vector<motion::Run> stretches;
  for (int i = 0; i < size_of(landmarks.frames); ++i) {
    if (!shows_trunk(landmarks, i) || !shows_either(landmarks, i, joint::ankle)) continue;
    const bool goes_on =
        !stretches.empty() && seconds_in(landmarks, {stretches.back().last, i}) <= longest_bridge_seconds;
    goes_on ? void(stretches.back().last = i) : stretches.push_back({i, i});
  }
  const auto longest =
      std::ranges::max_element(stretches, {}, [&](motion::Run run) { return seconds_in(landmarks, run); });
  if (longest == stretches.end() || longest->size() < 5 || seconds_in(landmarks, *longest) < 0.15)
    refuse("video.nobody"_code, {}, "no stretch of the footage shows a whole body");
  const auto is_lost = [&](int i) { return (i < longest->first || i > longest->last) && shows_trunk(landmarks, i); };
  if (const std::string lost = stretches_where(landmarks, 2 * longest_unremarked_seconds, is_lost); !lost.empty()) {
    diagnostics.warning("video.partly-used"_code, {},
                        fmt::format("the whole body is in view from {:.2f} to {:.2f} s, so the footage {} is left out",
                                    landmarks.seconds_of(longest->first), landmarks.seconds_of(longest->last), lost));
  }
  landmarks.frames = {landmarks.frames.begin() + longest->first, landmarks.frames.begin() + longest->last + 1};
  if (leg_pixels(landmarks) < 8) {
    refuse("video.small"_code, {}, fmt::format("the performer's legs are {:.1f} pixels long", leg_pixels(landmarks)),
           "landmarks are in pixels, not in shares of the picture");
  }
}

void warn_of_doubts(const Performance& performance, double from_seconds, double to_seconds, Diagnostics& diagnostics) {
  constexpr double least_leg_pixels = 60, largest_miss_share = 0.1;
  const Landmarks& landmarks = performance.landmarks;
  const double leg = leg_pixels(landmarks);
  const auto warn = [&](Code code, std::string_view what, double least_seconds, const auto& holds) {
    const std::string stretches = stretches_where(landmarks, least_seconds, [&](int i) {
      return landmarks.seconds_of(i) >= from_seconds && landmarks.seconds_of(i) <= to_seconds && holds(i);
    });
    if (!stretches.empty())
      diagnostics.warning(code, {}, fmt::format("{} {}, so the motion there is guessed", what, stretches));
  };
  if (leg < least_leg_pixels)
    diagnostics.warning("video.small"_code, {}, fmt::format("the performer's legs are only {:.0f} pixels long", leg));
  warn("video.gap"_code, "the performer is lost", longest_unremarked_seconds,
       [&](int i) { return !shows_trunk(landmarks, i); });
  warn("video.feet-unseen"_code, "a foot is out of view", 0.06, [&](int i) {
    const auto is_out = [&](int j) { return !is_in_picture(landmarks.frames[i].points[j], landmarks); };
    return shows_trunk(landmarks, i) && std::ranges::any_of(joint::ankle, is_out);
  });
  warn("video.unsure"_code, "the landmarks do not make a body", longest_unremarked_seconds / 2,
       [&](int i) { return mean_miss(performance, i) > largest_miss_share * leg; });
  if (const Strings blows = blows_at_camera(performance, from_seconds, to_seconds); !blows.empty()) {
    diagnostics.warning(
        "video.end-on"_code, {},
        fmt::format("a blow goes straight at the camera, or away from it, at {}, so its reach is guessed",
                    join_some(blows)));
    return;
  }
  warn("video.end-on"_code, "a limb points along the camera's line of sight", 0.03, [&](int i) {
    return std::ranges::any_of(
        motion::all_limbs, [&](const motion::Limb& limb) { return points_at_camera(performance.in_world[i], limb); });
  });
}

}  // namespace charpipe::tracking
