// Keeping a weapon in the hands, and out of the floor.
#pragma once

#include <span>

#include "charpipe/motion/motion.hpp"
#include "charpipe/motion/posture.hpp"
#include "charpipe/rig/weapons.hpp"

namespace charpipe::motion {

/// The axes of the weapon in a hand: toward the tip, toward the cutting edge, and across.
Mat3 weapon_axes(const Mat3& hand_axes, int side);
Mat3 hand_axes_for(const Mat3& weapon_axes, int side);

/// Turns the wrist around each blow of a hand, until the weapon points at the opponent as it lands: a take made with
/// another grip, or with none, would strike with the handle. Returns the largest turn in radians.
double aim_weapon(Motion& motion, const rig::Weapon& weapon);
/// A single weapon is in the left hand. Both frames then get its points, so that it stays there when the game mirrors
/// the move, and the right hand of a two-handed hold is put on the grip.
rig::Pose holding(const rig::Pose& pose, const rig::Weapon& weapon);
/// The farthest, in units, that a hand which should be on the weapon is from its place.
double grip_error(std::span<const rig::Pose> poses, const rig::Weapon& weapon);

}  // namespace charpipe::motion
