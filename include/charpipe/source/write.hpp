// From a Scene to other tools' files.
#pragma once

#include "charpipe/source/load.hpp"

namespace charpipe::source {

/// Writes the scene as it is, with as many weight sets as it needs. Nodes, materials and textures keep their indices.
/// A lower level of detail that has no parent is left out of the file's scene, so viewers do not draw it.
std::string write_glb(const Scene& scene);
/// Mends what real files hold and glTF forbids: weights that do not sum to 1, normals and rotations that are not unit,
/// repeated joints and key times, and skins with no common root. Nodes keep their indices.
void conform_to_gltf(Scene& scene);
int morph_target_count(const Mesh& mesh);
/// Puts a new node above all the roots, apart from lower levels of detail.
void add_root(Scene& scene, std::string name, const Transform& transform);

/// A GLB as the user's Blender saves it, after `script` has arranged it. Failures are blamed on `path`.
std::string write_blend(std::string_view glb, std::string_view script, const std::string& path,
                        const LoadOptions& options);

/// Node 0 is the root and the only one that travels. Nodes come depth first, are unturned at rest, and a node that is
/// no joint is an end site. `frames` are node-to-world transforms.
std::string write_bvh(const std::vector<Node>& nodes, const std::vector<std::vector<Affine>>& frames,
                      double frames_per_second);
/// The angles about `order`'s axes, such as "ZXY", whose product from first to last is `turn`.
Vec3 euler_degrees(const Mat3& turn, std::string_view order);

}  // namespace charpipe::source
