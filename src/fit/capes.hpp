// A cape that is in one mesh with the body.
#pragma once

#include "charpipe/anatomy/bare.hpp"

namespace charpipe::fit {

/// Moves each loose piece that hangs down the back, from the shoulders to below the hips, to a mesh called a cape.
/// Returns whether there was any. The scene's meshes are in world space, and `shown` are some of them.
bool part_capes(source::Scene& scene, const std::vector<anatomy::Surface>& shown, const anatomy::Fitting& fitting);

}  // namespace charpipe::fit
