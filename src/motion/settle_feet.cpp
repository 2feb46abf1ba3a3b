// How a foot lies while it is planted, and how high it is carried while it is not.
#include "charpipe/motion/foot.hpp"
#include "charpipe/motion/signal.hpp"
#include "clean_up.hpp"
#include "limbs.hpp"

namespace charpipe::motion {
namespace {

/// A stretch of a plant in which the foot does not turn.
struct Rest {
  Run frames;
  double heading;
};

std::vector<Rest> find_rests(const std::vector<double>& headings, Run plant) {
  constexpr double widest_wobble = radians(20), fastest_turn = radians(12);
  constexpr double same_heading_radians = 0.02;
  constexpr int shortest_rest = 7, rest_at_an_end = 3;
  const int last_frame = size_of(headings) - 1;
  std::vector<Rest> rests;
  // The clip's own ends keep their headings exactly, so they are taken first, each as far as it will go.
  const auto extent = [&](int from, int step, int limit) {
    int to = from;
    double low = headings[from], high = low;
    for (; to != limit; to += step) {
      low = std::min(low, headings[to + step]);
      high = std::max(high, headings[to + step]);
      if (high - low > widest_wobble && std::abs(to - from) + 1 >= rest_at_an_end) break;
    }
    return to;
  };
  const bool starts = plant.first == 0, ends = plant.last == last_frame;
  const int middle = (plant.first + plant.last) / 2;
  if (starts && ends && extent(0, 1, last_frame) == last_frame &&
      std::abs(headings[0] - headings[last_frame]) < same_heading_radians)
    return {{plant, headings[0]}};
  const int closing =
      ends ? extent(last_frame, -1, starts ? std::min(middle + 1, last_frame) : plant.first) : plant.last + 1;
  for (int first = plant.first; first < closing;) {
    const Run run{first, extent(first, 1, closing - 1)};
    double mean = 0;
    for (int i = run.first; i <= run.last; ++i) mean += headings[i] / run.size();
    const bool is_rest = first == 0 || run.size() >= std::min(shortest_rest, plant.size());
    if (is_rest) rests.push_back({run, first == 0 ? headings[0] : mean});
    first = is_rest ? run.last + 1 : first + 1;
  }
  if (ends) rests.push_back({{closing, last_frame}, headings[last_frame]});
  for (int k = 1; k < size_of(rests); ++k) {
    Run &before = rests[k - 1].frames, &after = rests[k].frames;
    const double needed = std::max(5.0, std::abs(rests[k].heading - rests[k - 1].heading) / fastest_turn);
    while (after.first - before.last < needed && std::max(before.size(), after.size()) > rest_at_an_end)
      before.size() > after.size() ? --before.last : ++after.first;
  }
  return rests;
}

void settle_plant(Frames& frames, int side, Run plant, std::vector<double>& headings) {
  constexpr double tipping_frames = 3;
  for (int i = plant.first; i <= plant.last; ++i)
    headings[i] =
        unwrapped(angles_of(frames[i].posture.legs[side], side).heading, i > plant.first ? headings[i - 1] : 0);
  const std::vector<Rest> rests = find_rests(headings, plant);
  auto next = rests.begin();
  for (int i = plant.first; i <= plant.last; ++i) {
    if (next != rests.end() && i > next->frames.last) ++next;
    LimbPosture& leg = frames[i].posture.legs[side];
    const double lift = angles_of(leg, side).heel_lift;
    FootAngles angles{headings[i], std::min(lift, radians(70)) * smoothstep(radians(3), radians(14), lift)};
    double tipped = 1;
    if (next != rests.end() && i >= next->frames.first) {
      const Run rest = next->frames;
      const double span = std::clamp(rest.size() - 1.0, 1.0, tipping_frames);
      angles.heading = next->heading;
      tipped = std::max(rest.first > plant.first ? 1 - smoothstep(0, span, i - rest.first) : 0,
                        rest.last < plant.last ? 1 - smoothstep(0, span, rest.last - i) : 0);
    } else if (!rests.empty()) {
      const Rest &before = next == rests.begin() ? *next : *(next - 1), &after = next == rests.end() ? before : *next;
      const int from = i > before.frames.last ? before.frames.last : before.frames.first;
      const int to = &after == &before ? from : after.frames.first;
      angles.heading += std::lerp(before.heading - headings[from], after.heading - headings[to],
                                  from == to ? 0 : smoothstep(from, to, i));
    }
    stand_on_ball(leg, side, ball_of(leg, side), angles, tipped);
  }
}

/// What planting changed about a foot's angle wears off in the air on either side.
void carry_into_the_air(Frames& frames, int side, int edge, int step, const Mat3& change) {
  constexpr int fade_frames = 6;
  for (int k = 1, i = edge + step; k < fade_frames && i > 0 && i + 1 < size_of(frames) && !frames[i].planted[side];
       ++k, i += step) {
    LimbPosture& leg = frames[i].posture.legs[side];
    const Vec3 ball = ball_of(leg, side);
    leg.axes = slerp(change, Mat3{}, smoothstep(0, fade_frames, k)) * leg.axes;
    leg.end += ball - ball_of(leg, side);
  }
}

void lift_free_foot(Frames& frames, int side) {
  constexpr double least_clearance = floor_contact_height + 0.4, lift_per_unit_of_speed = 0.8, most_lift = 5;
  const int count = size_of(frames);
  std::vector<Vec3> lifts(count);
  for (int i = 0; i < count; ++i) {
    if (frames[i].planted[side]) continue;
    LimbPosture& leg = frames[i].posture.legs[side];
    bend_toes(leg, side);
    const Vec3 stride =
        frames[std::min(i + 1, count - 1)].posture.legs[side].end - frames[std::max(i - 1, 0)].posture.legs[side].end;
    const double wanted = least_clearance + std::min(most_lift, lift_per_unit_of_speed * length(level(stride)) / 2);
    lifts[i].y = std::max(0.0, wanted - lowest_of_sole(leg, side));
  }
  lifts = smoothed(lifts, 2);
  for (int i = 0; i < count; ++i) {
    LimbPosture& leg = frames[i].posture.legs[side];
    if (!frames[i].planted[side]) leg.end.y += std::max(lifts[i].y, least_clearance - lowest_of_sole(leg, side));
  }
}

/// The least move of the pelvis that brings both planted ankles within `reach` of their hips, and folds neither leg
/// through itself.
Vec3 move_into_reach(const Frame& frame, double reach) {
  constexpr double tightest_fold = 24;
  Vec3 offset;
  for (int round = 0; round < 30; ++round) {
    for (const int s : rig::sides) {
      const Vec3 leg = frame.posture.legs[s].end - hip_of(frame.posture, s) - offset;
      if (frame.planted[s] && length(leg) > reach) offset += unit(leg) * (length(leg) - reach);
      if (length(leg) < tightest_fold) offset -= unit(leg, -y_axis) * (tightest_fold - length(leg));
    }
    if (offset == Vec3{}) break;
  }
  return offset;
}

}  // namespace

void move_body(Frame& frame, Vec3 offset) {
  const std::array<LimbPosture, 2> legs = frame.posture.legs;
  move_by(frame.posture, offset);
  for (const int s : rig::sides) {
    const double carried = frame.planted[s] ? 0 : smoothstep(8, 50, lowest_of_sole(legs[s], s));
    aim(frame.posture.legs[s], hip_of(frame.posture, s), legs[s].end + offset * carried);
  }
}

void settle_feet(Frames& frames) {
  std::vector<double> headings(frames.size());
  for (const int s : rig::sides) {
    for (const Run plant : runs_where(size_of(frames), [&](int i) { return frames[i].planted[s]; })) {
      const auto axes = [&](int i) { return frames[i].posture.legs[s].axes; };
      const Mat3 landing = axes(plant.first), leaving = axes(plant.last);
      settle_plant(frames, s, plant, headings);
      carry_into_the_air(frames, s, plant.first, -1, axes(plant.first) * transpose(landing));
      carry_into_the_air(frames, s, plant.last, 1, axes(plant.last) * transpose(leaving));
    }
    lift_free_foot(frames, s);
  }
}

void keep_feet_in_reach(Frames& frames) {
  // A knee snaps as it locks, so the gentle pass stops short of that.
  constexpr double comfortable = 2 * leg_bone_length - 1.4, furthest = 2 * leg_bone_length - 0.1;
  std::vector<Vec3> offsets;
  offsets.reserve(frames.size());
  for (const Frame& frame : frames) offsets.push_back(move_into_reach(frame, comfortable));
  offsets = eased(offsets, 4);
  for (int i = 0; i < size_of(frames); ++i) {
    move_body(frames[i], offsets[i]);
    move_body(frames[i], move_into_reach(frames[i], furthest));
    for (const int s : rig::sides) {
      LimbPosture& leg = frames[i].posture.legs[s];
      const Vec3 hip = hip_of(frames[i].posture, s);
      const double reach = std::lerp(comfortable, furthest, smoothstep(15, 50, lowest_of_sole(leg, s)));
      if (!frames[i].planted[s] && distance(leg.end, hip) > reach) leg.end = hip + unit(leg.end - hip) * reach;
    }
  }
}

}  // namespace charpipe::motion
