// VRM's tables in a file whose meshes have been dropped, moved or multiplied.
#pragma once

#include "charpipe/base/json.hpp"

namespace charpipe::source {

/// A node of the written file that has a mesh.
struct MeshHolder {
  int node = 0, mesh = 0, morph_targets = 0;
};
/// For each node of the scene, those that hold its meshes: none, itself, or its levels of detail.
using MeshHolders = std::vector<std::vector<MeshHolder>>;

/// The file's "extensions", from Scene::vrm_tables. Every row about a mesh is given once for each of its holders.
/// Bones, materials, textures and images keep their indices, so rows about those are left as they are.
Json renumbered_vrm_extensions(const Json& tables, const MeshHolders& holders);

}  // namespace charpipe::source
