// When feet are on the floor, and holding them there. After Kovar, Schreiner and Gleicher, "Footskate Cleanup for
// Motion Capture Editing" (2002), without their stretching of the leg.
#include "charpipe/motion/foot.hpp"
#include "charpipe/motion/signal.hpp"
#include "clean_up.hpp"
#include "limbs.hpp"

namespace charpipe::motion {
namespace {

Vec3 ball_in(const Frame& frame, int side) { return ball_of(frame.posture.legs[side], side); }

class Contacts {
 public:
  explicit Contacts(const Take& take) : take_(take) {}

  std::array<bool, 2> at(int index) const {
    if (take_.origin == Take::Origin::keys) return {is_exactly_planted(index, 0), is_exactly_planted(index, 1)};
    constexpr double floor_search_seconds = 0.4;
    // A captured floor is seldom level, so heights are taken from the lowest that a foot gets around this time.
    double floor = 7;
    for (double offset = -floor_search_seconds; offset <= floor_search_seconds; offset += 0.04)
      floor = std::min({floor, ball(after(index, offset), 0).y, ball(after(index, offset), 1).y});
    // A foot bears the body if the other is well above it, and then it is down however fast it moves.
    constexpr int lifted_foot_units = 12, highest_bearing_units = 8, highest_planted_units = 6;
    constexpr int fastest_planted_units_per_second = 70;
    std::array<bool, 2> planted{};
    for (const int s : rig::sides) {
      const double height = ball(index, s).y - std::max(floor, -4.0);
      const bool bears_the_body = ball(index, 1 - s).y > ball(index, s).y + lifted_foot_units;
      const bool is_down = height < (bears_the_body ? highest_bearing_units : highest_planted_units) &&
                           (bears_the_body || speed(index, s, 0.035) < fastest_planted_units_per_second);
      planted[s] = is_sole_down(index, s) && !skids(index, s) && (is_down || stands_on_a_step(index, s));
    }
    return planted;
  }

 private:
  int after(int index, double seconds) const { return take_.index_at(take_.seconds_of(index) + seconds); }
  /// With its height counted from that of a planted ball.
  Vec3 ball(int index, int side) const {
    const LimbPosture& leg = take_.postures[index].legs[side];
    return take_.source_ankles[index][side] + ball_of(leg, side) - leg.end - y_axis * planted_height(side);
  }
  double speed(int index, int side, double half_span) const {
    const int from = std::min(after(index, -half_span), take_.count() - 2),
              to = std::max(from + 1, after(index, half_span));
    return distance(ball(from, side), ball(to, side)) * take_.rate() / (to - from);
  }
  /// An animator's dodge carries the foot along with the body. Holding that foot would stop the dodge.
  bool skids(int index, int side) const {
    constexpr double half_span = 0.035, slowest_skid = 200;
    const int from = after(index, -half_span), to = after(index, half_span);
    const Vec3 foot = level(ball(to, side) - ball(from, side)),
               body = level(take_.postures[to].pivot - take_.postures[from].pivot);
    return std::min(length(foot), dot(body, unit(foot))) * take_.rate() > slowest_skid * (to - from);
  }
  bool is_sole_down(int index, int side) const {
    constexpr double most_roll_sine = 0.7, least_heel_lift_radians = radians(-25);
    constexpr double most_heel_lift_radians = radians(85);
    const LimbPosture& leg = take_.postures[index].legs[side];
    const double heel_lift = angles_of(leg, side).heel_lift;
    return std::abs(leg.axes.c.y) < most_roll_sine && heel_lift > least_heel_lift_radians &&
           heel_lift < most_heel_lift_radians;
  }
  /// Nothing hangs still in the air, so a foot that does is on a stair or a platform, which the arena lacks.
  bool stands_on_a_step(int index, int side) const {
    constexpr double half_span = 0.1;
    constexpr double most_drift_units = 2.5;
    constexpr int level_feet_units = 3, least_hip_height_units = 90;
    const auto is_near = [&](double offset) {
      return distance(ball(after(index, offset), side), ball(index, side)) < most_drift_units;
    };
    const bool is_lower = ball(index, side).y < ball(index, 1 - side).y + level_feet_units;
    const bool is_under_body = take_.postures[index].pivot.y - ball(index, side).y > least_hip_height_units;
    return is_lower && is_under_body && index > 0 && index + 1 < take_.count() && is_near(-half_span) &&
           is_near(half_span);
  }
  bool is_exactly_planted(int index, int side) const {
    constexpr double highest_units = 0.5;
    constexpr int fastest_units_per_second = 12;
    return is_sole_down(index, side) && ball(index, side).y < highest_units &&
           speed(index, side, 0.008) < fastest_units_per_second;
  }

  const Take& take_;
};

/// Draws a straight line across each gap between the known runs, and holds their ends.
void fill_gaps(std::vector<Vec3>& values, const std::vector<Run>& known) {
  for (int i = 0; i <= size_of(known) && !known.empty(); ++i) {
    const Run gap{i == 0 ? 0 : known[i - 1].last + 1, i == size_of(known) ? size_of(values) - 1 : known[i].first - 1};
    const Vec3 from = values[i == 0 ? gap.last + 1 : gap.first - 1];
    const Vec3 to = i == size_of(known) ? from : values[gap.last + 1];
    for (int frame = gap.first; frame <= gap.last; ++frame)
      values[frame] = lerp(from, to, (frame - gap.first + 1.0) / (gap.size() + 1));
  }
}

/// A run that is animated on the spot has a floor that moves steadily, also while both feet are in the air. Any
/// other fast slide is the animator's licence, and following it all would fling the body about.
void tame_slides(std::vector<Vec3>& slides, const std::vector<int>& standing) {
  constexpr double fastest_slip = 2.5, slowest_treadmill = 1.2;
  constexpr double steady_share_of_path = 0.85;
  Vec3 sum;
  double path = 0, frames = 0;
  for (int i = 0; i < size_of(slides); ++i) {
    sum += slides[i];
    path += length(slides[i]);
    frames += standing[i] > 0 ? 1 : 0;
  }
  const bool is_treadmill = length(sum) > slowest_treadmill * frames && length(sum) > steady_share_of_path * path;
  for (int i = 0; i < size_of(slides); ++i) {
    if (is_treadmill && standing[i] == 0) slides[i] = sum / frames;
    if (!is_treadmill) slides[i] = unit(slides[i]) * std::min(fastest_slip, length(slides[i]));
  }
}

/// Plants that are too brief go, and two with only a slip between them become one.
std::vector<Run> tidy_plants(const Frames& frames, int side, bool merges) {
  constexpr double slip = 7, lowest_step = 5;
  const int last = size_of(frames) - 1;
  std::vector<Run> plants;
  for (const Run run : runs_where(size_of(frames), [&](int i) { return frames[i].planted[side]; })) {
    if (run.size() < 3 && run.first > 0 && run.last < last) continue;
    bool slips = merges && !plants.empty();
    for (int i = slips ? plants.back().last : 0; slips && i <= run.first; ++i) {
      const Vec3 moved = ball_in(frames[i], side) - ball_in(frames[plants.back().last], side);
      slips = length(level(moved)) < slip && moved.y < lowest_step;
    }
    slips ? void(plants.back().last = run.last) : plants.push_back(run);
  }
  return plants;
}

/// A foot that creeps too far for one plant takes a step.
std::vector<Run> split_creeping(const Frames& frames, int side, const std::vector<Run>& plants, bool keep_ends) {
  constexpr double farthest_creep = 14;
  // A foot that is planted throughout has to step if the ends are kept and it is not in the same place at both.
  constexpr double same_place_units = 0.3;
  constexpr int step_frames = 6;
  std::vector<Run> result;
  for (Run run : plants) {
    const auto crept = [&](int i) {
      return length(level(ball_in(frames[i], side) - ball_in(frames[run.first], side)));
    };
    for (int i = run.first + step_frames + 2; i + 3 < run.last; ++i) {
      if (crept(i) < farthest_creep || i < run.first + step_frames + 2) continue;
      result.push_back({run.first, i - step_frames});
      run.first = i;
    }
    if (keep_ends && run.size() == size_of(frames) && crept(run.last) > same_place_units &&
        run.size() > 2 * step_frames) {
      result.push_back({0, run.last / 2 - step_frames / 2});
      run.first = run.last / 2 + step_frames / 2;
    }
    result.push_back(run);
  }
  return result;
}

void pin_foot(Frames& frames, int side, bool keep_ends) {
  constexpr double fade_frames = 14;
  const int count = size_of(frames);
  const std::vector<Run> plants = split_creeping(frames, side, tidy_plants(frames, side, !keep_ends), keep_ends);
  std::vector<Vec3> corrections(count);
  for (Frame& frame : frames) frame.planted[side] = false;
  for (const Run run : plants) {
    Vec3 spot;
    for (int i = run.first; i <= run.last; ++i) spot += ball_in(frames[i], side) / run.size();
    if (keep_ends && (run.first == 0 || run.last == count - 1))
      spot = ball_in(frames[run.first == 0 ? 0 : run.last], side);
    spot.y = planted_height(side);
    for (int i = run.first; i <= run.last; ++i) {
      frames[i].planted[side] = true;
      corrections[i] = spot - ball_in(frames[i], side);
    }
  }
  for (int k = 0; k < size_of(plants); ++k) {
    const int earlier = k == 0 ? -1 : plants[k - 1].last,
              later = k + 1 == size_of(plants) ? count : plants[k + 1].first;
    const auto fade = [&](int edge, int limit, int step) {
      const double span = std::min<double>(fade_frames, std::abs(limit - edge));
      for (int i = edge + step; i != limit && std::abs(i - edge) < span; i += step)
        corrections[i] += corrections[edge] * (1 - smoothstep(0, span, std::abs(i - edge)));
    };
    fade(plants[k].first, earlier, -1);
    fade(plants[k].last, later, 1);
  }
  for (int i = 0; i < count; ++i) {
    LimbPosture& leg = frames[i].posture.legs[side];
    aim(leg, hip_of(frames[i].posture, side), leg.end + corrections[i]);
  }
}

}  // namespace

std::vector<std::array<bool, 2>> find_contacts(const Take& take, const std::vector<double>& source_seconds) {
  const Contacts contacts(take);
  std::vector<std::array<bool, 2>> planted;
  planted.reserve(source_seconds.size());
  for (const double seconds : source_seconds) planted.push_back(contacts.at(take.index_at(seconds)));
  return planted;
}

void follow_standing_feet(Frames& frames) {
  const int count = size_of(frames);
  std::vector<Vec3> slides(count), drops(count);
  std::vector<int> standing(count);
  for (int i = 0; i < count; ++i) {
    const Frame &before = frames[std::max(i - 1, 0)], &now = frames[i];
    for (const int s : rig::sides) {
      if (!before.planted[s] || !now.planted[s]) continue;
      const double share = 1.0 / ++standing[i];
      slides[i] = lerp(slides[i], level(ball_in(now, s) - ball_in(before, s)), share);
      drops[i] = lerp(drops[i], y_axis * (ball_in(now, s).y - planted_height(s)), share);
    }
  }
  fill_gaps(drops, runs_where(count, [&](int i) { return standing[i] > 0; }));
  tame_slides(slides, standing);
  slides[0] = {};
  for (int i = 1; i < count; ++i) slides[i] += slides[i - 1];
  slides = smoothed(slides, 2);
  drops = smoothed(drops, 5);
  for (int i = 0; i < count; ++i) move_by(frames[i].posture, -slides[i] - drops[i]);
}

void pin_feet(Frames& frames, bool keep_ends) {
  for (const int s : rig::sides) pin_foot(frames, s, keep_ends);
}

}  // namespace charpipe::motion
