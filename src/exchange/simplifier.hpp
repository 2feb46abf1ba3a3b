// Choosing fewer triangles over the vertices that some meshes already have.
#pragma once

#include "charpipe/source/scene.hpp"

namespace charpipe::exchange {

/// All the meshes are simplified together, so those that meet stay joined, and the triangles go where they matter.
/// No triangle passes from one mesh to another or across a seam of its texture.
class Simplifier {
 public:
  /// The meshes must outlive this.
  Simplifier(std::vector<const source::Mesh*> meshes, const std::vector<Affine>& node_to_world);

  /// The faces of each mesh, which can be none. It stops short of `triangles` rather than move the surface by more
  /// than `error_share` of the whole's size. `pinned` has a flag for each vertex of each mesh, and those stay.
  std::vector<std::vector<source::Face>> faces(int triangles, double error_share,
                                               const std::vector<std::vector<bool>>& pinned) const;

 private:
  /// Vertices of one mesh that differ at most in their normals and tangents.
  struct Point {
    int mesh = 0;
    std::vector<int> vertices;
  };
  source::Face face_at(const unsigned* points) const;

  std::vector<const source::Mesh*> meshes_;
  std::vector<Point> points_;
  std::vector<float> places_;
  std::vector<unsigned> corners_;
};

}  // namespace charpipe::exchange
