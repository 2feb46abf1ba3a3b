#pragma once

#include <optional>

#include "charpipe/source/scene.hpp"

namespace charpipe::anatomy {

/// The pose that `meshes` were bound in, recovered from their inverse bind matrices. Empty when it is the stored
/// pose anyway, or when the matrices do not describe the same skeleton.
std::optional<std::vector<Affine>> recover_bind_pose(const source::Scene& scene, const std::vector<int>& meshes,
                                                     const std::vector<Affine>& stored);

}  // namespace charpipe::anatomy
