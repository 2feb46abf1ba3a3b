// Giving bones and weights to a model that has no skin.
#pragma once

#include "charpipe/fit/complete.hpp"

namespace charpipe::fit {

/// Leaves a scene alone whose nodes already move it as a body does. Otherwise it is rigged: on its own bones if they
/// lie in the mesh, from its parts if it is built of them, or else from its shape. Only for the last is a fitting
/// returned.
std::optional<anatomy::Fitting> rig_if_needed(source::Scene& scene, const CharacterOptions& options,
                                              Diagnostics& diagnostics);

}  // namespace charpipe::fit
