// Clips as joint rotations, for engines that have skeletons rather than points.
#pragma once

#include "charpipe/exchange/authoring.hpp"
#include "charpipe/fit/character.hpp"
#include "charpipe/motion/posture.hpp"

namespace charpipe::exchange {

/// A clip on the standard points at 60 a second, as the game plays it, starting over the origin. Limbs that it has
/// labelled the wrong way round are put back.
std::vector<motion::Posture> postures_of(const PointClip& clip);

/// On a humanoid of native proportions that rests in a T-pose: centimetres, Y up, facing +Z.
std::string to_bvh(const std::vector<motion::Posture>& postures);

/// The clip on the character's own nodes. `character` was made from `scene`, with its legs left as they are.
source::Animation animate(const source::Scene& scene, const fit::Character& character, std::string name,
                          const std::vector<motion::Posture>& postures);

/// The same with the right hand kept on the left's weapon, `support_units` toward its tip, as far as the arms reach.
source::Animation animate(const source::Scene& scene, const fit::Character& character, std::string name,
                          const std::vector<motion::Posture>& postures, std::optional<double> support_units);

/// From the floor to the top of all but its props, at rest.
double height_units(const fit::Character& character);
double metres_per_native_unit(const fit::Character& character, const Affine& to_output);
Json vector_json(Vec3 vector);
/// Sets a row's "translation" and "rotation".
void describe_placement(const source::Transform& transform, Json& row);

/// What an engine would otherwise have to guess: axes, roles, surface classes and their looks, spring chains, sockets
/// and grips.
/// `to_output` is the transform that is put above the scene's roots.
Json describe_character(const source::Scene& scene, const fit::Character& character, const Affine& to_output);

}  // namespace charpipe::exchange
