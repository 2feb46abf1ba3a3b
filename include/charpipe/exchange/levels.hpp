// Levels of detail: coarser copies of a character's meshes on its one skeleton.
#pragma once

#include <span>

#include "charpipe/source/scene.hpp"

namespace charpipe::exchange {

inline constexpr int most_coarser_levels = 6;

struct LevelOptions {
  int coarser_levels = 0;
  /// Puts every level in the scene, for an engine that goes by the names. Otherwise MSFT_lod alone leads to them.
  bool in_scene = false;
};

/// Lengths are in the scene's world space. Errors are distances between a surface and its full self, both ways round.
struct Level {
  int triangles = 0, vertices = 0;
  double worst_error = 0, mean_error = 0;
  std::string worst_surface;
  std::vector<int> nodes;
};

struct Levels {
  std::vector<Level> levels;  ///< The full one first. There are fewer than were asked for if the meshes give out.
  /// Meshes that no joint carries. Their levels have to be in the scene, where they are marked as hidden.
  std::vector<std::string> hidden_in_scene;
};

/// Puts the shown meshes on nodes whose names end in "_LOD0", and adds levels with about half the triangles each.
/// `poses` are node-to-world transforms. Errors are measured in all of them, and the first, which should bend every
/// joint, guides the simplifier. The scene has been conformed to glTF.
Levels add_levels(source::Scene& scene, std::span<const std::vector<Affine>> poses, const LevelOptions& options);

}  // namespace charpipe::exchange
