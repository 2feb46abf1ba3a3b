// Where an engine attaches weapons, props and effects, and how the hands hold a weapon.
#pragma once

#include <span>

#include "charpipe/fit/character.hpp"
#include "charpipe/motion/posture.hpp"

namespace charpipe::exchange {

struct Socket {
  std::string name;
  int bone = -1;  ///< One that the file has; -1 for a socket that stays with the character's root.
  Affine frame;   ///< At rest, in body space and native units.
};

/// In the middle of the closed fist, with X toward the knuckles and Y toward the thumb.
Socket fist_socket(const fit::Character& character, int side);
/// In the same place, with Y toward the weapon's tip and X toward its cutting edge.
Socket weapon_socket(const fit::Character& character, int side);
/// Those four, then the places for a shield, for what is carried on the back and hips, and for effects.
std::vector<Socket> sockets_of(const fit::Character& character);

/// How far toward the tip from the left hand a clip keeps the right, in native units. Empty if it does not keep it on
/// the left hand's weapon.
std::optional<double> support_hand_units(std::span<const motion::Posture> postures);
/// The farthest that the right weapon socket is from that place in an animation, in native units.
double support_gap_units(const source::Scene& scene, const fit::Character& character,
                         const source::Animation& animation, double support_units);

}  // namespace charpipe::exchange
