// Finds the floor from the feet. What is left of the camera's motion, and any error in the performer's distance,
// shows as planted feet that drift, and is taken out.
#include "fitting.hpp"

namespace charpipe::tracking {
namespace {

using Planted = std::vector<std::array<bool, 2>>;

double sole_height(const Joints& at, int side) { return std::min(at[joint::heel[side]].y, at[joint::toe[side]].y); }
double lower_sole(const Joints& at) { return std::min(sole_height(at, 0), sole_height(at, 1)); }
Vec3 foot_centre(const Joints& at, int side) { return midpoint(at[joint::ankle[side]], at[joint::toe[side]]); }

/// A foot is planted if it is still in the picture for a while, and not well above the other.
Planted find_planted(const std::vector<Joints>& body, const Sightings& seen) {
  constexpr double fastest_units_per_second = 55, shortest_seconds = 0.1;
  // An error in depth makes the farther foot seem higher.
  const double highest_units = 6 + seen.depth_error / 2;
  const int count = seen.count(), reach = seen.frames_in(0.06);
  Planted planted(count);
  for (const int s : rig::sides) {
    const auto is_down = [&](int i) {
      const int from = std::max(0, i - reach), to = std::min(count - 1, i + reach);
      const auto speed = [&](int j) {
        return length(reject(body[to][j] - body[from][j], unit(body[i][j]))) / (seen.seconds[to] - seen.seconds[from]);
      };
      return std::min(speed(joint::toe[s]), speed(joint::heel[s])) < fastest_units_per_second &&
             sole_height(body[i], s) < std::min(lower_sole(body[i]) + highest_units, middle_of(body[i], joint::hip).y);
    };
    for (const motion::Run run : motion::runs_where(count, is_down)) {
      for (int i = run.first; i <= run.last; ++i) planted[i][s] = run.size() >= seen.frames_in(shortest_seconds);
    }
  }
  return planted;
}

/// Three things tell which way is up: phones are held nearly level, planted feet are level with each other, and over
/// time a body's weight is above its feet.
Vec3 find_up(const std::vector<Joints>& body, const Planted& planted, const Sightings& seen) {
  // Up is (roll, 1, pitch). These are the typical errors of each kind of evidence.
  const double usual_roll = 0.03, usual_pitch = 0.25, balance = 0.07, level_units = 1 + seen.depth_error / 3;
  Mat3 normal{{1 / square(usual_roll), 0, 0}, y_axis, {0, 0, 1 / square(usual_pitch)}};
  Vec3 right;
  const auto add = [&](Vec3 factors, double wanted, double weight) {
    normal.a += factors * (factors.x * weight);
    normal.c += factors * (factors.z * weight);
    right += factors * (wanted * weight);
  };
  const double share = 1.0 / seen.count();
  for (int i = 0; i < seen.count(); ++i) {
    const Joints& at = body[i];
    if (!planted[i][0] && !planted[i][1]) continue;
    const Vec3 weight =
        middle_of(at, joint::hip) * 0.45 + middle_of(at, joint::shoulder) * 0.35 + middle_of(at, joint::knee) * 0.2;
    const Vec3 rise = weight - midpoint(foot_centre(at, planted[i][0] ? 0 : 1), foot_centre(at, planted[i][1] ? 1 : 0));
    if (rise.y < motion::leg_bone_length) continue;
    add(x_axis, rise.x / rise.y, share / square(balance));
    add(z_axis, rise.z / rise.y, share / square(balance));
    const Vec3 apart = at[joint::toe[0]] - at[joint::toe[1]];
    if (planted[i][0] && planted[i][1]) add(motion::level(apart), -apart.y, share / square(level_units));
  }
  return unit(inverse(normal) * right + y_axis);
}

/// The height of the ground under each frame. It is carried straight across a jump, so a leap from a wall becomes
/// one on the level.
std::vector<double> ground_heights(const std::vector<Joints>& body, const Planted& planted, const Sightings& seen) {
  constexpr double longest_flight_seconds = 1.3;
  const int count = seen.count();
  std::vector<double> lowest(count), ground(count);
  std::vector<bool> is_known(count, true);
  for (int i = 0; i < count; ++i) {
    ground[i] = lower_sole(body[i]);
    lowest[i] = std::min_element(body[i].begin(), body[i].end(), [](Vec3 a, Vec3 b) { return a.y < b.y; })->y;
  }
  // With no foot still for longer than anyone can fly, the lowest that the body gets must be the ground.
  const std::vector<double> low_tide = running_percentile(lowest, seen.frames_in(0.35), 0.1);
  for (const motion::Run run : motion::runs_where(count, [&](int i) { return !planted[i][0] && !planted[i][1]; })) {
    const bool is_flight = run.size() < std::min(count, seen.frames_in(longest_flight_seconds));
    for (int i = run.first; i <= run.last; ++i) {
      is_known[i] = !is_flight;
      ground[i] = low_tide[i];
    }
  }
  bridge_gaps(ground, [&](int i) { return is_known[i]; });
  for (int i = 0; i < count; ++i) ground[i] = std::min(ground[i], lowest[i]);
  return motion::smoothed(ground, seen.frames_in(0.1));
}

/// How far the planted feet have drifted over the floor by each frame.
std::vector<Vec3> drift_of(const std::vector<Joints>& body, const Planted& planted, const Sightings& seen) {
  std::vector<Vec3> drift(seen.count());
  for (int i = 1; i < seen.count(); ++i) {
    Vec3 step;
    int feet = 0;
    for (const int s : rig::sides) {
      if (!planted[i][s] || !planted[i - 1][s]) continue;
      step += motion::level(body[i][joint::toe[s]] - body[i - 1][joint::toe[s]]);
      ++feet;
    }
    drift[i] = drift[i - 1] + step / std::max(1, feet);
  }
  return motion::smoothed(drift, seen.frames_in(0.15));
}

/// Moves a foot, and bends the knee to suit.
void shift_foot(Joints& at, int s, Vec3 shift) {
  const Vec3 hip = at[joint::hip[s]], ankle = at[joint::ankle[s]];
  const Vec3 bend = unit(reject(at[joint::knee[s]] - hip, unit(ankle - hip)) + trunk_axes(at).b);
  const motion::TwoBones leg = motion::solve_limb(hip, {ankle + shift, bend}, motion::leg_bone_length);
  at[joint::knee[s]] = leg.middle;
  for (const int j : {joint::ankle[s], joint::heel[s], joint::toe[s]}) at[j] += leg.end - ankle;
}

/// Brings a planted foot down to the floor, and steadies it there.
void settle_foot(std::vector<Joints>& body, const Planted& planted, int s, const Sightings& seen) {
  constexpr double unnoticed_units = 3;  // The usual clean-up takes a foot the rest of the way.
  std::vector<Vec3> shifts(seen.count());
  for (const motion::Run run : motion::runs_where(seen.count(), [&](int i) { return planted[i][s]; })) {
    std::vector<Vec3> toes, to_ankles;
    for (int i = run.first; i <= run.last; ++i) {
      toes.push_back(body[i][joint::toe[s]]);
      to_ankles.push_back(body[i][joint::ankle[s]] - toes.back());
    }
    // A foot can turn on its toes much faster than it can slide.
    toes = motion::smoothed(toes, seen.frames_in(0.25));
    to_ankles = motion::smoothed(to_ankles, seen.frames_in(0.1));
    for (int i = run.first; i <= run.last; ++i) {
      shifts[i] = toes[i - run.first] + to_ankles[i - run.first] - body[i][joint::ankle[s]];
      shifts[i].y = std::min(shifts[i].y, unnoticed_units - sole_height(body[i], s));
    }
  }
  // The shift fades out after the foot lifts, and in before it lands.
  const std::vector<Vec3> eased = motion::smoothed(shifts, seen.frames_in(0.07));
  for (int i = 0; i < seen.count(); ++i) {
    const bool stays = planted[std::max(0, i - 1)][s] && planted[i][s] && planted[std::min(seen.count() - 1, i + 1)][s];
    if (eased[i] != Vec3{}) shift_foot(body[i], s, stays ? shifts[i] : eased[i]);
  }
}

}  // namespace

std::vector<std::array<bool, 2>> put_on_ground(std::vector<Joints>& body, const Sightings& sightings) {
  const Mat3 upright = swing(find_up(body, find_planted(body, sightings), sightings), y_axis);
  for (Joints& at : body) {
    for (Vec3& place : at) place = upright * place;
  }
  Planted planted = find_planted(body, sightings);
  const std::vector<double> ground = ground_heights(body, planted, sightings);
  const std::vector<Vec3> drift = drift_of(body, planted, sightings);
  const Vec3 start = motion::level(middle_of(body[0], joint::hip));
  for (int i = 0; i < sightings.count(); ++i) {
    for (Vec3& place : body[i]) place -= start + drift[i] + y_axis * ground[i];
  }
  for (const int s : rig::sides) settle_foot(body, planted, s, sightings);
  return planted;
}

}  // namespace charpipe::tracking
