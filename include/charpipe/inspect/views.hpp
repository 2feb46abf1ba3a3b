// A model and a weapon as data to draw and to point at.
#pragma once

#include "charpipe/inspect/sources.hpp"

namespace charpipe::inspect {

/// The meshes, bones, roles and springs, in the file's own space. Of a model that import would refuse, it gives as much
/// as can be told. A mesh's `positions` and `faces` are the base64 of 32-bit numbers, thinned if there are very many.
Json character_view(source::Scene scene, const fit::CharacterOptions& options);

/// The side of the weapon that `document` of the model holds: an X and a Y for each corner of its triangles, in lengths
/// of the weapon, with the butt at X = 0.
Json weapon_outline(const rig::Model& model, int document, const rig::Weapon& weapon);

/// Whether import could make a start on it as a fighter: it has a skin, or the shape of a humanoid.
bool may_be_a_fighter(source::Scene scene);

}  // namespace charpipe::inspect
