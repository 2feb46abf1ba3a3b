// Exporters leave a body or its clothes unskinned when a modifier or a parent was all that moved them.
#pragma once

#include "charpipe/fit/character.hpp"

namespace charpipe::fit {

/// Puts on the skeleton each mesh that is off it but lies around its bones, or that `include` names. Such a mesh has no
/// weights, and gets them as any unweighted vertex does.
void attach_loose_meshes(source::Scene& scene, const CharacterOptions& options, Diagnostics& diagnostics);

}  // namespace charpipe::fit
