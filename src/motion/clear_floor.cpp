#include "charpipe/motion/foot.hpp"
#include "charpipe/motion/signal.hpp"
#include "charpipe/motion/strikes.hpp"
#include "clean_up.hpp"

namespace charpipe::motion {
namespace {

using namespace rig;

/// How far the trunk and head must rise to clear the floor with the flesh on them.
double trunk_shortfall(const Posture& posture, double flesh) {
  if (posture.pivot.y > 140) return 0;
  const Pose pose = to_points(posture);
  double shortfall = 0;
  for (const auto& [index, radius] : {std::pair{point::pivot, 11.0},
                                      {point::stomach, 11.0},
                                      {point::chest, 11.0},
                                      {point::neck, 7.0},
                                      {point::head, 11.0},
                                      {point::top, 3.0},
                                      {point::shoulder[0], 6.0},
                                      {point::shoulder[1], 6.0},
                                      {point::hip[0], 7.0},
                                      {point::hip[1], 7.0}})
    shortfall = std::max(shortfall, flesh * radius - pose[index].y);
  for (const Pair pair : {point::chest_side, point::stomach_side, point::head_side,
                          Pair{point::chest_front, point::stomach_front}, Pair{point::pelvis_front, point::head_front}})
    shortfall = std::max({shortfall, -pose[pair[0]].y, -pose[pair[1]].y});
  return shortfall;
}

/// An elbow or knee as a roll about its limb, from straight up.
struct Roll {
  Vec3 along, upward;
  double radians = 0, most_radians = pi;  ///< Past the second it is in the floor.

  Roll(const LimbPosture& limb, Vec3 root, double bone_length) {
    constexpr double radius = 4;
    const TwoBones bones = solve_limb(root, limb, bone_length);
    const Vec3 centre = midpoint(root, bones.end);
    along = unit(bones.end - root);
    upward = reject(y_axis, along);
    const double highest = distance(bones.middle, centre) * length(upward);
    if (bones.middle.y >= radius || highest < epsilon) return;
    radians = signed_angle(upward, limb.bend, along);
    most_radians = std::acos(std::clamp((radius - centre.y) / highest, -1.0, 1.0));
  }
  bool is_clear() const { return std::abs(radians) <= most_radians; }
};

/// Rolls a joint up until it is clear. One that would change sides through the floor goes over the top instead.
void raise_middle(Frames& frames, Limb which) {
  std::vector<Roll> rolls;
  rolls.reserve(frames.size());
  for (const Frame& frame : frames)
    rolls.emplace_back(which.in(frame.posture), which.root_in(frame.posture), which.length() / 2);
  for (int first = 0, last = 0; first < size_of(frames); first = ++last) {
    if (rolls[first].is_clear()) continue;
    while (last + 1 < size_of(frames) && !rolls[last + 1].is_clear()) ++last;
    for (int i = first; i <= last; ++i) {
      const double side = std::lerp(std::copysign(1, rolls[first].radians), std::copysign(1, rolls[last].radians),
                                    (i - first + 0.5) / (last - first + 1));
      Posture& posture = frames[i].posture;
      (which.is_foot ? posture.legs : posture.arms)[which.side].bend =
          rotation(rolls[i].along, side * rolls[i].most_radians) * unit(rolls[i].upward);
    }
  }
}

void raise_hand(Posture& posture, int s) {
  constexpr double longest_hand = 18, radius = 2;
  constexpr double tolerated_depth_units = 0.05;
  for (int round = 0; round < 4 && posture.arms[s].end.y < longest_hand + radius; ++round) {
    const Pose pose = to_points(posture);
    double lowest = HUGE_VAL;
    for (const Pair pair : {point::wrist, point::knuckles, point::knuckles_side, point::fingertips,
                            point::fingertips_side, point::finger_end})
      lowest = std::min(lowest, pose[pair[s]].y);
    if (lowest > radius - tolerated_depth_units) return;
    posture.arms[s].end = pose[point::wrist[s]] + y_axis * (radius - lowest);
  }
}

}  // namespace

void keep_trunk_above_floor(Frames& frames, bool with_flesh) {
  std::vector<Vec3> lifts;
  lifts.reserve(frames.size());
  for (const Frame& frame : frames) lifts.push_back(y_axis * trunk_shortfall(frame.posture, with_flesh ? 1 : 0));
  lifts = eased(lifts, 2);
  for (int i = 0; i < size_of(frames); ++i) {
    if (lifts[i].y > 0) move_body(frames[i], lifts[i]);
  }
}

void keep_limbs_above_floor(Frames& frames) {
  for (Frame& frame : frames) {
    Posture& posture = frame.posture;
    for (const int s : sides) {
      raise_hand(posture, s);
      posture.legs[s].end.y += std::max(0.0, -lowest_of_sole(posture.legs[s], s));
    }
  }
  for (const Limb limb : all_limbs) raise_middle(frames, limb);
}

void keep_weapons_above_floor(std::vector<Pose>& poses) {
  constexpr double kept_each_frame = 0.8;
  for (const int s : sides) {
    const int grip = point::weapon[s] + 1;
    const std::array tips{grip - 1, grip + 1, grip + 2};
    Mat3 tilt;
    for (int i = 0; i < size_of(poses); ++i) {
      Pose& pose = poses[i];
      tilt = slerp(Mat3{}, tilt, kept_each_frame * smoothstep(0, 8, size_of(poses) - 1 - i));
      for (int round = 0; round < 60; ++round) {
        const int tip = tips[round % tips.size()];
        const Vec3 arm = tilt * (pose[tip] - pose[grip]);
        if (pose[grip].y + arm.y >= 0) continue;
        const double rise =
            std::asin(std::clamp((0.5 - pose[grip].y) / length(arm), -1.0, 1.0)) - std::asin(unit(arm).y);
        tilt = rotation(unit(cross(arm, y_axis), z_axis), rise) * tilt;
      }
      for (const int tip : tips) pose[tip] = pose[grip] + tilt * (pose[tip] - pose[grip]);
    }
  }
}

}  // namespace charpipe::motion
