#include "charpipe/skin/visual_rig.hpp"

namespace charpipe::skin {
namespace {

using namespace rig;

bool sides_are_exchanged(const StandardPose& p, int base, int top, int front, Pair tested, bool started, bool before) {
  constexpr double hysteresis = 0.15;
  const Vec3 up = unit(p[top] - p[base], y_axis);
  const Vec3 forward = unit(reject(p[front] - p[base], up), z_axis);
  const double side = dot(cross(up, forward), unit(p[tested[left]] - p[tested[right]]));
  return started && std::abs(side) <= hysteresis ? before : side < 0;
}

struct Limb {
  int upper, lower;  ///< Segments.
  Vec3 bend_hint;
};

Vec3 solve_middle_joint(const StandardPose& native, const StandardPose& joints, const Proportions& proportions,
                        const Limb& limb) {
  const int root = segments[limb.upper].start, middle = segments[limb.upper].end, end = segments[limb.lower].end;
  const double a = proportions.lengths[limb.upper], b = proportions.lengths[limb.lower];
  const double reach = distance(joints[end], joints[root]);
  if (reach < epsilon) return joints[root] + unit(native[middle] - native[root]) * a;
  const Vec3 direction = unit(joints[end] - joints[root]);
  if (reach >= a + b) return joints[root] + direction * (reach * a / (a + b));

  const double span = std::max(reach, std::abs(a - b) + 0.0001);
  const double along = (a * a - b * b + span * span) / (2 * span);
  const Vec3 native_bend = reject(native[middle] - native[root], unit(native[end] - native[root]));
  const Vec3 hint = unit(limb.bend_hint);
  const Vec3 last_resort = unit(reject(hint, direction), unit({direction.y, -direction.x, 0}, x_axis));
  const Vec3 side = unit(reject(native_bend + hint * (0.02 * (a + b)), direction), last_resort);
  return joints[root] + direction * along + side * std::sqrt(std::max(0.0, a * a - along * along));
}

double hand_twist(const StandardPose& native, const Mat3& axes, const Rest& rest, int side) {
  const std::optional<double>& rest_roll = rest.twist_degrees[side];
  if (!rest_roll) return 0;
  const Vec3 direction = rest.directions[segment::hand[side]], axis = unit(axes * direction);
  const Vec3 reference = reject(axes * perpendicular(direction), axis);
  const Vec3 across = reject(native[point::knuckles_side[side]] - native[point::knuckles[side]], axis);
  if (length(across) < 1 || length(reference) < epsilon) return 0;
  const double turn = degrees(signed_angle(reference, across, axis)) - *rest_roll;
  return radians(std::clamp(turn - 360 * std::floor((turn + 180) / 360), -150.0, 150.0));
}

Hand solve_hand(const StandardPose& native, const Rest& rest, int side, Mat3& axes) {
  Hand hand{hand_twist(native, axes, rest, side)};
  axes = rotation(unit(axes * rest.directions[segment::hand[side]]), hand.twist_radians) * axes;
  const Vec3 palm = unit(native[point::knuckles[side]] - native[point::wrist[side]]);
  const Vec3 fingers = unit(native[point::fingertips[side]] - native[point::knuckles[side]]);
  if (length(cross(palm, fingers)) < epsilon) return hand;
  hand.curl_share =
      std::clamp((degrees(angle_between(palm, fingers)) - rest.curl_degrees[side].value_or(0)) / 75, 0.0, 1.0);
  hand.curl_axis = unit(in_axes(axes, unit(cross(palm, fingers))));
  return hand;
}

}  // namespace

void correct_sides(StandardPose& native, SideMemory& memory) {
  using namespace point;
  memory = {true,
            sides_are_exchanged(native, chest, neck, chest_front, shoulder, memory.started, memory.arms_exchanged),
            sides_are_exchanged(native, pivot, stomach, pelvis_front, hip, memory.started, memory.legs_exchanged)};
  const auto exchange = [&](std::initializer_list<Pair> pairs) {
    for (const Pair pair : pairs) std::swap(native[pair[left]], native[pair[right]]);
  };
  if (memory.arms_exchanged) exchange({shoulder, elbow, wrist, fingertips, knuckles, knuckles_side});
  if (memory.legs_exchanged) exchange({hip, knee, ankle, heel, toe_tip});
}

StandardPose solve_joints(const StandardPose& native, const Proportions& proportions) {
  const auto span = [&](int index) { return native[segments[index].end] - native[segments[index].start]; };
  double leg_shortfall = 0;
  for (const int index : {segment::thigh[left], segment::shin[left], segment::thigh[right], segment::shin[right]}) {
    leg_shortfall += (length(span(index)) - proportions.lengths[index]) / 2;
  }
  StandardPose joints{};
  joints[point::pivot] = native[point::pivot] + unit(native[point::pivot] - native[point::neck]) * leg_shortfall;
  const auto follow = [&](int index) {
    joints[segments[index].end] = joints[segments[index].start] + unit(span(index)) * proportions.lengths[index];
  };
  for (int index = segment::pelvis; index <= segment::head; ++index) follow(index);
  for (const int s : sides) {
    for (const int pinned : {point::wrist[s], point::ankle[s], point::heel[s]}) joints[pinned] = native[pinned];
    for (const int index : {segment::clavicle[s], segment::hip[s], segment::hand[s], segment::foot[s]}) follow(index);
    joints[point::elbow[s]] = solve_middle_joint(
        native, joints, proportions,
        {segment::upper_arm[s], segment::forearm[s], native[point::chest] - native[point::chest_front]});
    joints[point::knee[s]] =
        solve_middle_joint(native, joints, proportions,
                           {segment::thigh[s], segment::shin[s], native[point::pelvis_front] - native[point::pivot]});
  }
  return joints;
}

Frames solve_frames(const StandardPose& native, const StandardPose& joints, const Rest& rest) {
  const Vec3 face = native[point::head_front] - native[point::head];
  const std::array fronts{native[point::pelvis_front] - native[point::pivot],
                          native[point::stomach_front] - native[point::stomach],
                          native[point::chest_front] - native[point::chest], face, face};
  Frames frames;
  for (int index = 0; index < segment::framed_count; ++index) {
    Affine& frame = frames.segments[index];
    frame.origin = joints[segments[index].start];
    const int side = segment::side_of_arm(index);
    const Vec3 span =
        (segment::is_hand(index) ? native[point::knuckles[side]] : joints[segments[index].end]) - frame.origin;
    if (index <= segment::head) {
      frame.axes = basis(span, fronts[index]);
    } else if (segment::is_limb(index)) {
      const Mat3& parent = frames.segments[segment::parent_of_limb(index)].axes;
      frame.axes = parent * swing(rest.directions[index], unit(in_axes(parent, unit(span)), rest.directions[index]));
      if (segment::is_hand(index)) frames.hands[side] = solve_hand(native, rest, side, frame.axes);
    } else {
      frame.axes = basis(span, joints[point::ankle[index - segment::foot[left]]] - frame.origin);
    }
  }
  return frames;
}

Affine finger_fold(const Hand& hand, int curl_level, const std::array<Vec3, 3>& pivots) {
  constexpr std::array full_curl_degrees{90.0, 100.0, 70.0};
  Affine fold;
  for (int level = 0; level < curl_level; ++level) {
    const Mat3 turn = rotation(hand.curl_axis, radians(hand.curl_share * full_curl_degrees[level]));
    fold = fold * Affine{turn, pivots[level] - turn * pivots[level]};
  }
  return fold;
}

Affine step_spring(const Spring& spring, const Affine& parent, SpringState& state) {
  constexpr Vec3 gravity_per_tick{0, -0.33, 0};
  const Vec3 origin = parent * spring.head;
  const Vec3 goal = origin + parent.axes * spring.direction * spring.length;
  if (!state.started || distance(origin, state.previous_origin) > 3 * spring.length) {
    state = {true, goal, goal, origin};
    return {parent.axes, origin};
  }
  const Vec3 drifted = state.tip + (state.tip - state.previous_tip) * spring.damping + gravity_per_tick;
  const Vec3 offset = lerp(drifted, goal, spring.stiffness) - origin;
  state = {true, length(offset) < epsilon ? goal : origin + unit(offset) * spring.length, state.tip, origin};
  return {parent.axes * swing(spring.direction, in_axes(parent.axes, unit(state.tip - origin))), origin};
}

}  // namespace charpipe::skin
