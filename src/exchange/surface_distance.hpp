// How far points are from a surface of triangles.
#pragma once

#include "charpipe/source/scene.hpp"

namespace charpipe::exchange {

class SurfaceDistance {
 public:
  SurfaceDistance(const std::vector<Vec3>& positions, const std::vector<source::Face>& faces);
  /// Infinite if there are no faces.
  double operator()(Vec3 point) const;
  bool is_within(Vec3 point, double limit) const;

 private:
  using Triangle = std::array<Vec3, 3>;
  // A branch covers a range of triangles, and its children, at 2 * branch + 1 and + 2, cover a half each.
  void divide(std::size_t branch, int first, int end);
  void search(std::size_t branch, int first, int end, Vec3 point, double& least) const;

  std::vector<Triangle> triangles_;
  std::vector<Box> boxes_;
};

}  // namespace charpipe::exchange
