// The nodes of a skin that blend dual quaternions, arranged for the processor. The sums are those of Blend.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "charpipe/skin/dual_quaternion.hpp"

namespace charpipe::skin {

class RigidNodes {
 public:
  /// A dual quaternion's numbers in a row, real part first.
  using Map = std::array<double, 8>;
  static Map flattened(const DualQuat& map) {
    return {map.real.w, map.real.v.x, map.real.v.y, map.real.v.z, map.dual.w, map.dual.v.x, map.dual.v.y, map.dual.v.z};
  }
  struct Part {
    int map;
    double weight;
  };

  bool empty() const { return groups_.empty(); }
  void add(int node, Vec3 rest_point, std::span<const Part> parts);
  /// With `is_flat`, every Z is 0.
  void place(std::span<const Map> maps, bool is_flat, std::span<Vec3> pose) const;

 private:
  /// Those with one number of influences, so that their loop has no branch to mispredict.
  struct Group {
    std::vector<int> nodes;
    std::array<std::vector<double>, 3> rest_points;  ///< By axis.
    std::vector<Part> parts;
  };
  std::vector<Group> groups_;
};

}  // namespace charpipe::skin
