// From a clip to the few keys that give it back.
#pragma once

#include <span>

#include "charpipe/base/json.hpp"
#include "charpipe/motion/posture.hpp"

namespace charpipe::motion {

struct KeyingOptions {
  /// How far a joint may stray from where a key on every frame would put it. At a blow it is a third of this.
  double tolerance_units = 0;
  std::vector<int> blow_frames;      ///< Each gets a key.
  Posture stance = guard_posture();  ///< What the keys lie over.
  std::array<bool, 2> aims{};        ///< For each hand, whether it points a weapon.
};

/// A frame's time as a keyed move gives it: to a hundredth of a second, which still tells the frames apart.
double key_seconds(int frame);
/// A keyed move with a version, an end and keys, for at least two standard poses at 60 a second.
Json keys_for(std::span<const rig::Pose> poses, const KeyingOptions& options);
/// Whether a pose is the stance, wherever it stands.
bool stands_in(const rig::Pose& pose, const Posture& stance);

/// The points by which a keyed move is compared with a clip: the head, the trunk, and each limb's joints and end.
std::span<const int> compared_points();

}  // namespace charpipe::motion
