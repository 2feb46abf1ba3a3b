// What a blow does in the game, worked out from how it moves.
#pragma once

#include <span>

#include "charpipe/base/text.hpp"
#include "charpipe/motion/motion.hpp"
#include "charpipe/rig/sidecar.hpp"

namespace charpipe::motion {

using rig::Attack;

Attack attack_of(const Blow& blow);

/// The largest X by which `target` can be moved and still come within `radius` of `blow`; minus infinity if it never
/// does. Both are segments with Z = 0.
double farthest_touch(std::array<Vec3, 2> blow, std::array<Vec3, 2> target, double radius);

/// The farthest that an opponent in guard can stand, facing us, for any of the edges to touch their hit capsules in
/// any of the poses: the X of their pelvis. Empty if the edges pass over or under them. As in the picture that the
/// game draws, depth is ignored.
std::optional<double> farthest_contact(std::span<const rig::Pose> poses, const Strings& edges);

}  // namespace charpipe::motion
