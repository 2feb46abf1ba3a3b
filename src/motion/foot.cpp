#include "charpipe/motion/foot.hpp"

#include "charpipe/motion/signal.hpp"
#include "charpipe/rig/skeleton.hpp"

namespace charpipe::motion {
namespace {

using namespace rig;

/// A foot as in the guard, in its own axes and from its ankle.
struct Shape {
  Vec3 heel, ball, tip, edge;
  Vec3 toe_axis;  ///< A positive turn about it lifts the toes.
  Mat3 flat;
};

const Shape& shape_of(int side) {
  static const auto shapes = [] {
    std::array<Shape, 2> both;
    for (const int s : sides) {
      const Mat3& axes = guard_posture().legs[s].axes;
      const auto local = [&](Pair pair) {
        return in_axes(axes, guard_pose()[pair[s]] - guard_pose()[point::ankle[s]]);
      };
      both[s] = {local(point::heel),
                 local(point::toe),
                 local(point::toe_tip),
                 local(point::toe_side),
                 unit(local(point::toe_side) - local(point::toe)) * (s == left ? -1 : 1),
                 rotation(y_axis, -heading_of(cross(y_axis, axes.c))) * axes};
    }
    return both;
  }();
  return shapes[side];
}

}  // namespace

std::array<Vec3, 4> sole_of(const LimbPosture& leg, int side) {
  const Shape& shape = shape_of(side);
  const Mat3 curl = rotation(shape.toe_axis, leg.curl_radians - guard_posture().legs[side].curl_radians);
  const Affine foot{leg.axes, leg.end};
  return {foot * shape.heel, foot * shape.ball, foot * (shape.ball + curl * (shape.tip - shape.ball)),
          foot * shape.edge};
}

Vec3 ball_of(const LimbPosture& leg, int side) { return leg.end + leg.axes * shape_of(side).ball; }

double lowest_of_sole(const LimbPosture& leg, int side) {
  const auto sole = sole_of(leg, side);
  return std::min({sole[0].y, sole[1].y, sole[2].y, sole[3].y});
}

double planted_height(int side) { return guard_pose()[point::toe[side]].y; }
const Mat3& flat_foot(int side) { return shape_of(side).flat; }

FootAngles angles_of(const LimbPosture& leg, int side) {
  // The axis across the foot still gives a heading when the toes point straight down.
  const Vec3 forward = unit(cross(y_axis, leg.axes.c), x_axis), along = leg.axes * in_axes(flat_foot(side), x_axis);
  return {heading_of(forward), std::atan2(-along.y, dot(along, forward))};
}

void stand_on_ball(LimbPosture& leg, int side, Vec3 ball, FootAngles angles, double tipped) {
  constexpr double roll = radians(13), least_heel_lift = radians(10), toe_lift = radians(14);
  const Shape& shape = shape_of(side);
  const double heel_lift = std::max(angles.heel_lift, tipped * least_heel_lift);
  leg.axes = rotation(y_axis, angles.heading) * rotation(x_axis, tipped * (side == left ? roll : -roll)) * shape.flat *
             rotation(shape.toe_axis, -heel_lift);
  leg.curl_radians = guard_posture().legs[side].curl_radians + heel_lift + tipped * toe_lift;
  leg.end = ball - leg.axes * shape.ball;
}

void bend_toes(LimbPosture& leg, int side) {
  const double lift = std::asin(std::clamp(-leg.axes.a.y, 0.0, 1.0));
  leg.curl_radians = guard_posture().legs[side].curl_radians + lift * (1 - smoothstep(4, 18, ball_of(leg, side).y));
}

}  // namespace charpipe::motion
