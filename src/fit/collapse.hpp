// Edge collapse by quadric error, summed over example poses (Mohr and Gleicher 2003)
// and weighted by how often the surface lies on the outline. Only coverage is ever seen, so nothing is done to
// keep the surface a manifold, and any budget can be met. It goes in rounds, so that edges can be costed on all cores:
// each round collapses the cheapest edges that share no vertex.
#pragma once

#include "outlines.hpp"
#include "quadrics.hpp"

namespace charpipe::fit {

class Collapser {
 public:
  /// `exposure` is per vertex; `poses` are bent_pose_count that between them bend every joint.
  Collapser(SkinMesh mesh, const std::vector<double>& exposure, std::vector<RegionPose> poses);
  /// Carries on from the last call, and returns the mesh as it then stands.
  SkinMesh collapse_to(int max_vertices);

 private:
  struct Vertex {
    std::vector<int> faces;
    bool has_changed = true;  ///< Since its edges were costed.
  };
  struct Candidate {
    float cost;
    int a, b;
    bool counts_tearing = false;
    bool operator<(const Candidate& other) const {
      return cost != other.cost ? cost < other.cost : a != other.a ? a < other.a : b < other.b;
    }
  };
  /// What costing an edge reads, kept together.
  struct Surface {
    Quadric at_rest;
    double exposure = 0;
    int rigid_region = -1;  ///< Set while all that has merged here, and all around it, follows that one region.
    int main_region = 0;
    PosedQuadric bent;
  };
  struct Merge {
    Vec3 position;
    double along = 0;  ///< From one end toward the other, for the weights.
    double cost = 0;
  };

  void add_planes(int stance, const std::vector<Vec3>& positions, const std::vector<std::array<int, 2>>& borders);
  void cost_changed_edges();
  /// Or raises its cost, for a later round.
  void try_collapse(Candidate& edge);
  Merge plan(int a, int b) const;
  double tearing_cost(int a, int b) const;
  void join_faces(int a, int b);
  void merge_surfaces(int a, int b);
  void neighbours(int vertex, std::vector<int>& found) const;

  SkinMesh mesh_;
  std::vector<RegionPose> poses_;
  std::vector<Vertex> vertices_;
  std::vector<Surface> surfaces_;                        ///< By vertex.
  std::vector<std::array<PosedVector, 3>> region_axes_;  ///< In the bent poses.
  std::vector<Candidate> candidates_;
  std::vector<std::array<int, 2>> joined_;  ///< In this round.
  int live_vertices_;
};

}  // namespace charpipe::fit
