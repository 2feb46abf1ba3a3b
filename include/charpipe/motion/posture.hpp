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

void move_by(Posture& posture, Vec3 offset);
/// Turned about the origin.
Posture turned(Posture posture, const Mat3& turn);
constexpr Vec3 across_the_middle(Vec3 v) { return {v.x, v.y, -v.z}; }
/// Reflected in Z = 0, with left and right exchanged.
Posture mirrored(Posture posture);

/// Between postures that are close, such as neighbouring frames.
Posture interpolate(const Posture& from, const Posture& to, double share);
/// Between postures that may be far apart: each part turns against the one that it hangs from, and limbs swing on
/// arcs. `turn_radians` is how far the pelvis's heading changes, which says which way round it goes.
Posture blend(const Posture& from, const Posture& to, double share, double turn_radians);
/// `posture` with a share of the change from one posture to another added.
Posture shifted(Posture posture, const Posture& from, const Posture& to, double share);

Vec3 shoulder_of(const Posture& posture, int side);
Vec3 hip_of(const Posture& posture, int side);

struct TwoBones {
  Vec3 middle, end;
};
/// Two bones of `bone_length` each, from `root` toward the limb's target. They never stretch.
TwoBones solve_limb(Vec3 root, const LimbPosture& limb, double bone_length);
inline constexpr double arm_bone_length = 45, leg_bone_length = 60;

}  // namespace charpipe::motion
