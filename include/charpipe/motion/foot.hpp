// The sole of a foot, whose ball is what stands and pivots on the floor.
#pragma once

#include "charpipe/motion/posture.hpp"

namespace charpipe::motion {

/// A point of a sole that is lower than this touches the floor, and must not slide.
inline constexpr double floor_contact_height = 2.5;

/// Heel, ball, toe tip and the outer edge of the ball.
std::array<Vec3, 4> sole_of(const LimbPosture& leg, int side);
Vec3 ball_of(const LimbPosture& leg, int side);
double lowest_of_sole(const LimbPosture& leg, int side);
/// How high the ball of a planted foot is: as in the guard.
double planted_height(int side);
/// A foot's axes, flat on the floor and pointing along +X.
const Mat3& flat_foot(int side);

struct FootAngles {
  double heading = 0;
  double heel_lift = 0;  ///< Negative with the toes up.
};
FootAngles angles_of(const LimbPosture& leg, int side);

/// Stands a foot on its ball, with the toes flat on the floor. At a `tipped` of 1 all but the ball is clear of the
/// floor, so that the foot can turn.
void stand_on_ball(LimbPosture& leg, int side, Vec3 ball, FootAngles angles, double tipped);
/// Bends the toes of a foot that is near the floor with its heel up.
void bend_toes(LimbPosture& leg, int side);

}  // namespace charpipe::motion
