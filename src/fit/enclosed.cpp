// Small parts that can never be on the outline.
#include "one_body.hpp"
#include "stages.hpp"

namespace charpipe::fit {
namespace {

using anatomy::Surface;
using Corners = std::array<Vec3, 3>;

/// Whether the line from `point` along `axis` passes through a triangle: forward if `is_forward`, else backward.
bool is_in_the_way(const Corners& corners, Vec3 point, int axis, bool is_forward) {
  const int u = (axis + 1) % 3, v = (axis + 2) % 3;
  const Vec3 a = corners[0] - point, b = corners[1] - point, c = corners[2] - point;
  const Vec3 shares{b[u] * c[v] - b[v] * c[u], c[u] * a[v] - c[v] * a[u], a[u] * b[v] - a[v] * b[u]};
  const double total = shares.x + shares.y + shares.z;
  if (total == 0 || shares.x * total < 0 || shares.y * total < 0 || shares.z * total < 0) return false;
  return (dot(shares, {a[axis], b[axis], c[axis]}) * total > 0) == is_forward;
}

bool overlap(const Box& a, const Box& b) {
  return a.low.x <= b.high.x && a.high.x >= b.low.x && a.low.y <= b.high.y && a.high.y >= b.low.y &&
         a.low.z <= b.high.z && a.high.z >= b.low.z;
}

/// The triangles of all surfaces in a tree of boxes. A box is halved only when a search first enters it, so a dense
/// body with a few small parts does not pay for a whole tree.
class TriangleTree {
 public:
  explicit TriangleTree(const std::vector<Surface>& surfaces) {
    for (const Surface& surface : surfaces) {
      for (const source::Face& face : surface.faces) {
        Box box;
        for (const int corner : face) box.add(surface.positions[corner]);
        triangles_.push_back({&surface, &face, box});
      }
    }
    add_node(0, size_of(triangles_));
  }

  /// Whether `accepts(surface, corners)` holds for some triangle whose box meets `region`.
  template <class Accepts>
  bool any_in(const Box& region, const Accepts& accepts, int node = 0) {
    constexpr int most_in_a_leaf = 8;
    if (!overlap({nodes_[node].lows.low, nodes_[node].highs.high}, region)) return false;
    const int first = nodes_[node].first, end = nodes_[node].end;
    if (end - first > most_in_a_leaf) {
      const int lower = halves_of(node);
      return any_in(region, accepts, lower) || any_in(region, accepts, lower + 1);
    }
    return std::any_of(triangles_.begin() + first, triangles_.begin() + end, [&](const Triangle& triangle) {
      return overlap(triangle.box, region) && accepts(*triangle.surface, triangle.corners());
    });
  }

 private:
  struct Triangle {
    const Surface* surface;
    const source::Face* face;
    Box box;

    Corners corners() const {
      return {surface->positions[(*face)[0]], surface->positions[(*face)[1]], surface->positions[(*face)[2]]};
    }
  };
  struct Node {
    int first, end;   ///< Its triangles.
    Box lows, highs;  ///< Of the low and of the high corners of their boxes.
    int halves = -1;  ///< The first of two nodes in a row, once it has been halved.
  };

  void add_node(int first, int end) {
    Node node{first, end};
    for (int i = first; i < end; ++i) {
      node.lows.add(triangles_[i].box.low);
      node.highs.add(triangles_[i].box.high);
    }
    nodes_.push_back(node);
  }

  int halves_of(int node) {
    if (nodes_[node].halves >= 0) return nodes_[node].halves;
    const int first = nodes_[node].first, end = nodes_[node].end, middle = first + (end - first) / 2;
    // By whichever side of their boxes differs most: unlike their centres, that also parts triangles that overlap.
    const Vec3 lows = nodes_[node].lows.size(), highs = nodes_[node].highs.size();
    const bool by_low = largest_magnitude(lows) >= largest_magnitude(highs);
    const Vec3 size = by_low ? lows : highs;
    const int axis = size.x >= std::max(size.y, size.z) ? 0 : size.y >= size.z ? 1 : 2;
    std::nth_element(triangles_.begin() + first, triangles_.begin() + middle, triangles_.begin() + end,
                     [&](const Triangle& a, const Triangle& b) {
                       return by_low ? a.box.low[axis] < b.box.low[axis] : a.box.high[axis] < b.box.high[axis];
                     });
    nodes_[node].halves = size_of(nodes_);
    add_node(first, middle);
    add_node(middle, end);
    return nodes_[node].halves;
  }

  std::vector<Triangle> triangles_;
  std::vector<Node> nodes_;
};

bool is_small(const Surface& surface) {
  constexpr double largest_share_of_body = 0.25;
  return surface.bounds.diagonal() < largest_share_of_body * working_size;
}

/// Teeth, tongues and eyeballs are small, and walled in on all six sides by parts that move with them.
bool is_enclosed(const Surface& surface, TriangleTree& triangles, const LeftOut& left_out) {
  constexpr double farthest_wall_share_of_body = 0.15, least_walled_share_of_samples = 0.85;
  const double reach = farthest_wall_share_of_body * working_size;
  const auto has_wall = [&](Vec3 point, int axis, bool is_forward) {
    Box line{point, point};
    if (is_forward) {
      line.high[axis] = surface.bounds.high[axis] + reach;
    } else {
      line.low[axis] = surface.bounds.low[axis] - reach;
    }
    return triangles.any_in(line, [&](const Surface& other, const Corners& corners) {
      return &other != &surface && !left_out.contains(other.mesh) && is_in_the_way(corners, point, axis, is_forward);
    });
  };
  int samples = 0, walled = 0;
  for (std::size_t i = 0; i < surface.positions.size(); i += surface.positions.size() / 48 + 1, ++samples) {
    int sides = 0;
    while (sides < 6 && has_wall(surface.positions[i], sides / 2, sides % 2 == 1)) ++sides;
    walled += sides == 6 ? 1 : 0;
  }
  return walled >= least_walled_share_of_samples * samples;
}

}  // namespace

LeftOut find_enclosed(const std::vector<Surface>& surfaces) {
  LeftOut left_out;
  if (std::none_of(surfaces.begin(), surfaces.end(), is_small)) return left_out;
  TriangleTree triangles(surfaces);
  for (const Surface& surface : surfaces) {
    if (is_small(surface) && is_enclosed(surface, triangles, left_out))
      left_out[surface.mesh] = "enclosed by other meshes";
  }
  return left_out;
}

}  // namespace charpipe::fit
