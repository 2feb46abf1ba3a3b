// Mixing poses of the standard points without bending or shortening a bone.
#pragma once

#include "charpipe/motion/posture.hpp"
#include "charpipe/skin/visual_rig.hpp"

namespace charpipe::motion {

/// The game's own clips can have the labels of left and right exchanged. Poses are given in the order of playing.
void put_sides_right(rig::Pose& pose, skin::SideMemory& memory);

/// Limbs swing on arcs, and a foot that is on the floor in both poses goes straight. Whatever a posture cannot say of
/// the two, such as a weapon's turn in the hand, is mixed too, so a `share` of 0 or 1 gives that pose.
rig::Pose pose_between(const rig::Pose& from, const rig::Pose& to, double share);

/// `posture`, with `weight` times the change from `reference` to `layer` added above the pelvis.
Posture with_upper_change(Posture posture, const Posture& reference, const Posture& layer, double weight);
/// The same for points.
rig::Pose with_upper_change(const rig::Pose& pose, const Posture& reference, const Posture& layer, double weight);

}  // namespace charpipe::motion
