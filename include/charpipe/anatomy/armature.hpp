// One skeleton of a scene, in the pose that the character is measured in.
#pragma once

#include "charpipe/base/diagnostics.hpp"
#include "charpipe/source/scene.hpp"

namespace charpipe::anatomy {

struct Bone {
  std::string name;
  int node = -1;  ///< -1 for a joint that we made up.
  int parent = -1;
  std::vector<int> children;
  Vec3 position;
  double weight = 0;          ///< The number of vertices that it moves, by share.
  double subtree_weight = 0;  ///< The same with everything below it.
  Vec3 centroid;              ///< Of the vertices that it moves; its position if there are none.
};

struct Armature {
  std::string name;
  std::vector<Bone> bones;  ///< Parents before children.
  std::vector<Affine> node_to_world;
  bool uses_bind_pose = false;    ///< The stored pose differed, and the bind pose could be trusted.
  std::vector<int> bone_of_node;  ///< The bone that each node is or hangs from; -1 outside the skeleton.
  std::vector<int> meshes;        ///< Those that it deforms or carries.
  bool is_skinned = false;

  /// Whether `ancestor` is strictly above `bone`.
  bool is_above(int ancestor, int bone) const;
  /// The lowest bone at or above both; -1 if they are not connected.
  int junction(int a, int b) const;
  /// The bone and all below it, parents first.
  std::vector<int> subtree(int bone) const;
  /// Whether the bone moves any vertex, itself or through others. Without meshes, every bone counts.
  bool deforms(int bone) const { return meshes.empty() || bones[bone].subtree_weight > 0; }
  /// A name that find_bone resolves to this bone alone: its own, or a path where that is shared.
  std::string unique_name(int bone) const;
  /// Every bone that a name, a path ("parent/name") or "nodes[i]" could mean.
  std::vector<int> find_bone(const std::string& wanted) const;
};

/// Picks the skeleton called `name` or that moves the mesh called so, or with no name the one that deforms the most
/// vertices. A scene with no skin is one skeleton of all its nodes.
Armature find_armature(const source::Scene& scene, const std::string& name, Diagnostics& diagnostics);

}  // namespace charpipe::anatomy
