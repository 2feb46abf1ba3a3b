// Which limb each node of a model follows, so that left and right can be told apart in a silhouette.
#pragma once

#include "charpipe/rig/model.hpp"

namespace charpipe::render {

/// 0 is the trunk and all that follows no one limb; then the left arm, the right arm, the left leg and the right leg.
inline constexpr int limb_count = 5;

/// One for each node.
std::vector<int> limbs_of(const rig::Model& model);
/// The limbs from the farthest to the nearest in the game's view. `pose` may have more nodes than `limbs`.
std::vector<int> limbs_by_depth(const std::vector<int>& limbs, const rig::Pose& pose);

}  // namespace charpipe::render
