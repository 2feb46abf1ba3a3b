// From the fitted joints to a take. What joints cannot show, such as the roll of a fist, follows from how limbs bend.
#include "charpipe/motion/seen.hpp"
#include "fitting.hpp"

namespace charpipe::tracking {
namespace {

/// On a curve through the frames, since a blow often lands between two of them.
Joints joints_between(const Performance& performance, int frame, double seconds) {
  const Landmarks& times = performance.landmarks;
  const double span = times.seconds_of(frame + 1) - times.seconds_of(frame);
  const double t = (seconds - times.seconds_of(frame)) / span;
  Joints between;
  for (int j = 0; j < joint::count; ++j) {
    const auto slope = [&](int i) {
      const int before = std::max(0, i - 1), after = std::min(size_of(times.frames) - 1, i + 1);
      return (performance.in_world[after][j] - performance.in_world[before][j]) *
             (span / (times.seconds_of(after) - times.seconds_of(before)));
    };
    between[j] = lerp(performance.in_world[frame][j], performance.in_world[frame + 1][j], smoothstep(0, 1, t)) +
                 slope(frame) * (t * square(1 - t)) - slope(frame + 1) * (t * t * (1 - t));
  }
  return between;
}

motion::SeenLimb seen_arm(const Joints& at, int s, const Mat3& trunk) {
  motion::SeenLimb arm{at[joint::shoulder[s]], at[joint::elbow[s]], at[joint::wrist[s]]};
  const Vec3 along = unit(arm.end - arm.root), forearm = unit(arm.end - arm.middle);
  arm.usual_bend = cross(trunk.c, along) - trunk.b * 0.3;
  const Vec3 bend = reject(arm.middle - arm.root, along) + arm.usual_bend * 8;
  arm.axes = basis(forearm, cross(cross(bend, along), forearm));
  return arm;
}

/// `planted` is from 0 to 1.
motion::SeenLimb seen_leg(const Joints& at, int s, double planted) {
  motion::SeenLimb leg{at[joint::hip[s]], at[joint::knee[s]], at[joint::ankle[s]]};
  const Vec3 shin = unit(leg.middle - leg.end), hips_left = unit(at[joint::hip[0]] - at[joint::hip[1]]);
  Vec3 toes = unit(at[joint::toe[s]] - at[joint::heel[s]], cross(hips_left, shin));
  // A standing foot lies flat or has its heel up.
  toes.y -= planted * std::max(0.0, toes.y);
  const Vec3 left = unit(cross(lerp(shin, y_axis, planted), unit(toes)) + hips_left * (0.3 * (1 - planted)), hips_left);
  leg.usual_bend = cross(unit(leg.end - leg.root), left);
  leg.axes = basis(toes, cross(toes, left));
  return leg;
}

motion::Seen seen_body(const Joints& at, std::array<double, 2> planted) {
  const Mat3 trunk = trunk_axes(at);
  const Vec3 hips = middle_of(at, joint::hip), neck = middle_of(at, joint::shoulder), skull = middle_of(at, joint::ear);
  motion::Seen seen{lerp(hips, neck, motion::stomach_share), lerp(hips, neck, motion::chest_share), neck,
                    unit(at[joint::shoulder[0]] - at[joint::shoulder[1]], trunk.c)};
  const Vec3 up = unit(skull - neck) + trunk.a;
  Vec3 face = unit(at[joint::nose] - skull) + trunk.b * 0.2;
  // Seen from behind, the depth of a face is a guess, and a performer most likely looks across the picture.
  face.z *= 0.3;
  seen.head = basis(up, face);
  for (const int s : rig::sides) {
    seen.arms[s] = seen_arm(at, s, trunk);
    seen.legs[s] = seen_leg(at, s, planted[s]);
  }
  return seen;
}

}  // namespace

motion::Take make_take(const Performance& performance) {
  const Landmarks& landmarks = performance.landmarks;
  const int frames = size_of(landmarks.frames);
  motion::Take take{
      .start_seconds = landmarks.seconds_of(0), .end_seconds = landmarks.seconds_of(frames - 1), .action = "take"};
  take.source_rate = std::round(100 * (frames - 1) / (take.end_seconds - take.start_seconds)) / 100;
  std::array<std::vector<double>, 2> planted;
  for (const int s : rig::sides) {
    for (const auto& feet : performance.planted) planted[s].push_back(feet[s] ? 1 : 0);
    planted[s] = motion::smoothed(planted[s], 2);
  }
  motion::Observation observation{std::vector<motion::Seen>(motion::sample_count(take, take.source_rate)), y_axis,
                                  true};
  for (int i = 0, frame = 0; i < size_of(observation.frames); ++i) {
    const double seconds = std::lerp(take.start_seconds, take.end_seconds, i / (size_of(observation.frames) - 1.0));
    while (frame + 2 < frames && landmarks.seconds_of(frame + 1) <= seconds) ++frame;
    const double share =
        (seconds - landmarks.seconds_of(frame)) / (landmarks.seconds_of(frame + 1) - landmarks.seconds_of(frame));
    const auto planted_now = [&](int s) { return std::lerp(planted[s][frame], planted[s][frame + 1], share); };
    observation.frames[i] = seen_body(joints_between(performance, frame, seconds), {planted_now(0), planted_now(1)});
  }
  motion::transfer(std::move(observation), take);
  return take;
}

}  // namespace charpipe::tracking
