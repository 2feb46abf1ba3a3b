// Fewer vertices for the same moving outline.
#pragma once

#include <span>

#include "charpipe/fit/skin_mesh.hpp"

namespace charpipe::fit {

inline constexpr int default_vertex_cap = 3000, largest_vertex_budget = 3500;
/// A skin this size still loads as Shadow's look under the heaviest equipment.
inline constexpr int roomy_vertex_budget = 2350;

/// How a reduced skin's silhouette compares with the full mesh's, posed alike.
struct Fidelity {
  double mean_overlap = 1, worst_overlap = 1;  ///< Intersection over union.
  double mean_mismatched_area = 0;             ///< Square units.
  double worst_distance = 0;                   ///< Units.
  int worst_pose = 0;                          ///< The pose with that distance.

  bool is_excellent() const { return mean_overlap >= 0.995 && worst_distance <= 2; }
  bool is_poor() const { return mean_overlap < 0.97 || worst_distance > 8; }
};

/// In the game's view and by its own evaluation, on poses of the standard skeleton.
Fidelity measure_fidelity(const SkinMesh& full, const SkinMesh& reduced, const Binding& binding,
                          std::span<const rig::Pose> poses);

struct ReduceOptions {
  /// Without one: the roomy budget if fidelity is excellent there, else the default cap.
  std::optional<int> max_vertices;
};

struct Reduction {
  SkinMesh mesh;      ///< Never over the budget.
  Fidelity fidelity;  ///< On the stock poses, with each forearm twisted as one piece.
};

Reduction reduce(const SkinMesh& full, const Binding& binding, const ReduceOptions& options);

/// meshoptimizer alone, on positions: our coarse pass for very dense meshes, and the baseline to beat. It can stall
/// above `max_vertices`. Aiming `spare_vertices` lower saves it further passes.
SkinMesh simplify_by_position(const SkinMesh& mesh, int max_vertices, int spare_vertices = 0);

}  // namespace charpipe::fit
