// Edge collapse by quadric error (Garland and Heckbert 1997), summed over example poses (Mohr and Gleicher 2003)
// and weighted by how often the surface lies on the outline. Only coverage is ever seen, so nothing is done to
// keep the surface a manifold, and any budget can be met.
#pragma once

#include <queue>

#include "outlines.hpp"

namespace charpipe::fit {

/// Weighted squared distance to a set of planes.
struct Quadric {
  double xx = 0, xy = 0, xz = 0, yy = 0, yz = 0, zz = 0;
  Vec3 linear;
  double constant = 0;

  static Quadric of_plane(Vec3 normal, Vec3 point, double weight);
  Quadric& operator+=(const Quadric& other);
  double operator()(Vec3 point) const;
  /// The point of least error, held near `anchor` along directions that the planes leave free.
  Vec3 minimum_near(Vec3 anchor) const;
};

class Collapser {
 public:
  /// `exposure` is per vertex; `poses` should bend every joint.
  Collapser(SkinMesh mesh, const std::vector<double>& exposure, std::vector<RegionPose> poses);
  /// Carries on from the last call, and returns the mesh as it then stands.
  SkinMesh collapse_to(int max_vertices);

 private:
  struct Vertex {
    std::vector<int> faces;
    double exposure = 0;
    int rigid_region = -1;  ///< Set while all that has merged here, and all around it, follows that one region.
    int version = 0;
  };
  struct Candidate {
    float cost;
    int a, b;
    int versions;  ///< Their sum when it was costed; negative once the cost includes what would be torn.
    bool operator<(const Candidate& other) const {
      return cost != other.cost ? cost > other.cost : a != other.a ? a > other.a : b > other.b;
    }
  };
  struct Merge {
    Vec3 position;
    anatomy::Shares shares;
  };

  void add_planes(int stance, const std::vector<Vec3>& positions, const std::vector<std::array<int, 2>>& borders);
  double plan(int a, int b, Merge& merge) const;
  double tearing_cost(int a, int b) const;
  void collapse(int a, int b, const Merge& merge);
  void neighbours(int vertex, std::vector<int>& found) const;

  SkinMesh mesh_;
  std::vector<RegionPose> poses_;
  std::vector<Vertex> vertices_;
  std::vector<std::vector<Quadric>> quadrics_;  ///< For the rest pose, then each of poses_; by vertex.
  std::priority_queue<Candidate> queue_;
  int live_vertices_;
};

}  // namespace charpipe::fit
