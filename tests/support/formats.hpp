// The sample as other tools would save it. Its nodes must be unturned at rest.
#pragma once

#include "charpipe/source/scene.hpp"

namespace charpipe::test {

struct FbxOptions {
  bool binary = false;
  int version = 7400;
  Vec3 geometric_translation;  ///< It is taken out of the vertices, so nothing moves.
  Vec3 pre_rotation_degrees;   ///< On every bone, with an equal PostRotation and keys that make up for both.
  Vec3 shape_offset;           ///< A shape key that moves all of the first mesh.
  double shape_percent = 0;
};
std::string to_fbx(const source::Scene& scene, const FbxOptions& options = {});

std::string to_pmx(const source::Scene& scene);
/// It keeps two weights of each vertex.
std::string to_pmd(const source::Scene& scene);
std::string to_xps(const source::Scene& scene, bool binary);
/// The model, or with an animation that alone. Z is up.
std::string to_smd(const source::Scene& scene, const source::Animation* animation = nullptr);

/// A VMD in which the right foot's IK bone goes up 8 units and forward 7 by frame 10, and is back by frame 20.
std::string kicking_vmd();
/// A root and two bones, each 2 long, that hang down; the second has its axes turned a right angle about Y.
std::string two_bone_asf();
/// Two frames. In the second the root is 1 up, and the second bone is turned a right angle about its own X.
std::string two_bone_amc();

/// A square picture whose left half is clear.
std::string half_clear_tga();

/// About X, then Y, then Z.
Vec3 to_euler_radians(const Mat3& turn);

}  // namespace charpipe::test
