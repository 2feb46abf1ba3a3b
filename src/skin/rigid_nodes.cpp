#include "rigid_nodes.hpp"

namespace charpipe::skin {
namespace {

/// Nodes go a block at a time, with each number in a row of its own, so that the compiler can do several at once.
constexpr int block_size = 64;
template <std::size_t Rows>
using Block = std::array<std::array<double, block_size>, Rows>;

void sum_maps(std::span<const RigidNodes::Map> maps, const RigidNodes::Part* parts, int influences, int count,
              Block<8>& sums) {
  for (int i = 0; i < count; ++i, parts += influences) {
    const RigidNodes::Map& first = maps[parts->map];
    RigidNodes::Map sum;
    for (int k = 0; k < 8; ++k) sum[k] = first[k] * parts->weight;
    for (int part = 1; part < influences; ++part) {
      const RigidNodes::Map& next = maps[parts[part].map];
      const double likeness = (first[0] * next[0] + first[2] * next[2]) + (first[1] * next[1] + first[3] * next[3]);
      const double weight = likeness < 0 ? -parts[part].weight : parts[part].weight;
      for (int k = 0; k < 8; ++k) sum[k] += next[k] * weight;
    }
    for (int k = 0; k < 8; ++k) sums[k][i] = sum[k];
  }
}

}  // namespace

void RigidNodes::add(int node, Vec3 rest_point, std::span<const Part> parts) {
  groups_.resize(std::max(groups_.size(), parts.size()));
  Group& group = groups_[parts.size() - 1];
  group.nodes.push_back(node);
  for (int axis = 0; axis < 3; ++axis) group.rest_points[axis].push_back(rest_point[axis]);
  group.parts.insert(group.parts.end(), parts.begin(), parts.end());
}

void RigidNodes::place(std::span<const Map> maps, bool is_flat, std::span<Vec3> pose) const {
  Block<8> sums{};
  Block<4> placed{};  // The last row has each sum's size.
  for (int influences = 1; influences <= size_of(groups_); ++influences) {
    const Group& group = groups_[influences - 1];
    for (int first = 0; first < size_of(group.nodes); first += block_size) {
      const int count = std::min(block_size, size_of(group.nodes) - first);
      sum_maps(maps, &group.parts[static_cast<std::size_t>(first) * influences], influences, count, sums);
      const double *x = &group.rest_points[0][first], *y = &group.rest_points[1][first],
                   *z = &group.rest_points[2][first];
      for (int i = 0; i < count; ++i) {
        const DualQuat sum{{sums[0][i], {sums[1][i], sums[2][i], sums[3][i]}},
                           {sums[4][i], {sums[5][i], sums[6][i], sums[7][i]}}};
        placed[3][i] = dot(sum.real, sum.real);
        const Vec3 place = carried(sum, placed[3][i], {x[i], y[i], z[i]});
        placed[0][i] = place.x;
        placed[1][i] = place.y;
        placed[2][i] = place.z;
      }
      for (int i = 0; i < count; ++i) {
        pose[group.nodes[first + i]] = placed[3][i] < vanishing_size_squared
                                           ? Vec3{}
                                           : Vec3{placed[0][i], placed[1][i], is_flat ? 0 : placed[2][i]};
      }
    }
  }
}

}  // namespace charpipe::skin
