// The volume that a mesh encloses, as voxels.
#pragma once

#include <cstdint>

#include "charpipe/anatomy/bare.hpp"

namespace charpipe::anatomy {

/// One layer of voxels is centred on Z = 0, and the grid reaches equally far on both sides of it. Filled voxels never
/// touch its border.
class Solid {
 public:
  /// A voxel is inside if the surface lies in at least five of its six directions, which forgives a hole or an open
  /// hem, but does not fill an armpit (Dionne and de Lasa, "Geodesic voxel binding", 2013, vote likewise).
  Solid(const Soup& soup, double voxel_size);

  /// Joins loose pieces to the largest by threads of up to `widest_gap`, and removes the rest.
  void join_pieces(double widest_gap);
  /// The share of the voxels whose mirror image in Z = 0 is within one voxel of the solid.
  double symmetry() const;
  void keep_symmetric_part();
  /// Makes both sides like the one toward `sign` times Z.
  void copy_side(int sign);

  int cell_count() const { return size_of(filled); }
  int index(int x, int y, int z) const { return (y * size[2] + z) * size[0] + x; }
  std::array<int, 3> cell(int at) const { return {at % size[0], at / (size[0] * size[2]), at / size[0] % size[2]}; }
  /// The nearest along one axis, inside the border.
  int coordinate(int axis, double value) const;
  int index_of(Vec3 point) const {
    return index(coordinate(0, point.x), coordinate(1, point.y), coordinate(2, point.z));
  }
  Vec3 center(int at) const;
  int middle() const { return size[2] / 2; }
  /// Of the filled voxels.
  std::vector<int> cells() const;
  /// The filled voxel nearest a point, within `reach` voxels; -1 if there is none.
  int nearest_filled(Vec3 point, int reach) const;

  struct Seed {
    int at;
    double distance = 0;
  };
  /// The shortest way from the seeds through the solid to every voxel; infinite where there is none.
  std::vector<float> distances(const std::vector<Seed>& seeds) const;
  /// How deep each voxel lies below the surface.
  std::vector<float> depths() const;

  double step;
  Vec3 origin;  ///< The centre of the first voxel.
  std::array<int, 3> size{};
  std::vector<std::uint8_t> filled;

 private:
  void mark_triangle(Vec3 a, Vec3 b, Vec3 c);
  void fill_inside();
  bool is_mirrored(int at) const;
  std::array<int, 6> sides() const { return {-1, 1, -size[0], size[0], -size[0] * size[2], size[0] * size[2]}; }
};

}  // namespace charpipe::anatomy
