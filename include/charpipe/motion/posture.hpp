// A pose of the standard skeleton as rigid parts and limb targets. Any posture gives points with native edge
// lengths, so postures are what get edited and blended.
#pragma once

#include "charpipe/rig/points.hpp"

namespace charpipe::motion {

struct LimbPosture {
  Vec3 end;   ///< The wrist or ankle. A target out of reach straightens the limb toward it.
  Vec3 bend;  ///< The way that the elbow or knee points.
  /// A hand's axes: wrist to knuckles, then toward the thumb. A foot's: heel to toe, then toward the ankle.
  Mat3 axes;
  double curl_radians = 0;  ///< The knuckles' bend toward the palm, or the toes' bend upward.
};

struct Posture {
  Vec3 pivot;
  Mat3 pelvis, stomach, chest, head;  ///< Axes: up along the part, forward, left.
  Vec3 neck;                          ///< Direction.
  std::array<Vec3, 2> clavicles;      ///< Directions.
  std::array<LimbPosture, 2> arms, legs;
};

inline constexpr double fist_radians = radians(88);

Posture to_posture(const rig::Pose& standard_pose);
/// All 67 points, derived ones included.
rig::Pose to_points(const Posture& posture);
const Posture& guard_posture();

/// Limbs swing on arcs about their roots; a foot that is on the floor at both ends steps.
Posture blend(const Posture& from, const Posture& to, double share);

Vec3 shoulder_of(const Posture& posture, int side);
Vec3 hip_of(const Posture& posture, int side);

struct TwoBones {
  Vec3 middle, end;
};
/// Two bones of `bone_length` each, from `root` toward the limb's target. They never stretch.
TwoBones solve_limb(Vec3 root, const LimbPosture& limb, double bone_length);
inline constexpr double arm_bone_length = 45, leg_bone_length = 60;

}  // namespace charpipe::motion
