// Poses described as changes to the guard, in native units and degrees.
#pragma once

#include <optional>
#include <string>

#include "charpipe/motion/posture.hpp"

namespace charpipe::motion {

/// About the world's axes, in this order.
struct Turn {
  double yaw = 0;    ///< To the fighter's left, which from the guard squares up to the opponent.
  double pitch = 0;  ///< Leaning toward the opponent.
  double roll = 0;   ///< Leaning toward the viewer.
};

struct LimbKey {
  std::optional<Vec3> target;  ///< In the world. Without one a hand rides the chest and a foot stays planted.
  std::optional<Vec3> bend;    ///< Where the elbow or knee points.
  /// From the guard's. Without one a hand, or a foot that has a target, keeps its angle to the limb.
  std::optional<Turn> turn;
  std::optional<double> closed;  ///< A hand: 0 open, 1 a fist.
};

struct PoseKey {
  Vec3 offset;  ///< Of the pelvis.
  Turn pelvis;
  Turn chest;  ///< On top of the pelvis's.
  Turn head;   ///< On top of the pelvis's lean; the head keeps its own heading.
  std::array<LimbKey, 2> hands, feet;
};

Posture pose_over_guard(const PoseKey& key);

struct NamedPose {
  std::string name;
  rig::Pose points;
};

/// Our own fight poses, the guard first: what previews show, and what reduction keeps the outline true in.
const std::vector<NamedPose>& stock_poses();
/// Asking for a name that is not among them is a bug and throws.
const rig::Pose& stock_pose(std::string_view name);

}  // namespace charpipe::motion
