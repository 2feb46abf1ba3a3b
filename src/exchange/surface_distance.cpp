#include "surface_distance.hpp"

namespace charpipe::exchange {
namespace {

constexpr int triangles_in_a_leaf = 4;

double squared_to_box(Vec3 point, const Box& box) {
  double sum = 0;
  for (int axis = 0; axis < 3; ++axis)
    sum += square(std::max({0.0, box.low[axis] - point[axis], point[axis] - box.high[axis]}));
  return sum;
}

double squared_to_triangle(Vec3 point, const std::array<Vec3, 3>& corners) {
  const Vec3 normal = cross(corners[1] - corners[0], corners[2] - corners[0]);
  bool is_over = dot(normal, normal) > 0;
  double to_edges = HUGE_VAL;
  for (int i = 0; i < 3; ++i) {
    const Vec3 edge = corners[(i + 1) % 3] - corners[i], offset = point - corners[i];
    is_over = is_over && dot(cross(edge, offset), normal) >= 0;
    const Vec3 gap = offset - edge * std::clamp(dot(offset, edge) / std::max(dot(edge, edge), 1e-300), 0.0, 1.0);
    to_edges = std::min(to_edges, dot(gap, gap));
  }
  return is_over ? std::min(to_edges, square(dot(point - corners[0], normal)) / dot(normal, normal)) : to_edges;
}

}  // namespace

SurfaceDistance::SurfaceDistance(const std::vector<Vec3>& positions, const std::vector<source::Face>& faces) {
  for (const auto& [a, b, c] : faces) triangles_.push_back({positions[a], positions[b], positions[c]});
  divide(0, 0, size_of(triangles_));
}

void SurfaceDistance::divide(std::size_t branch, int first, int end) {
  Box box;
  for (int i = first; i < end; ++i) {
    for (const Vec3 corner : triangles_[i]) box.add(corner);
  }
  boxes_.resize(std::max(boxes_.size(), branch + 1));
  boxes_[branch] = box;
  if (end - first <= triangles_in_a_leaf) return;
  const Vec3 size = box.size();
  const int axis = size.x >= std::max(size.y, size.z) ? 0 : size.y >= size.z ? 1 : 2, middle = (first + end) / 2;
  std::nth_element(triangles_.begin() + first, triangles_.begin() + middle, triangles_.begin() + end,
                   [&](const Triangle& a, const Triangle& b) {
                     return a[0][axis] + a[1][axis] + a[2][axis] < b[0][axis] + b[1][axis] + b[2][axis];
                   });
  divide(2 * branch + 1, first, middle);
  divide(2 * branch + 2, middle, end);
}

void SurfaceDistance::search(std::size_t branch, int first, int end, Vec3 point, double& least) const {
  if (end - first <= triangles_in_a_leaf) {
    for (int i = first; i < end; ++i) least = std::min(least, squared_to_triangle(point, triangles_[i]));
    return;
  }
  const std::array limits{first, (first + end) / 2, end};
  const std::array gaps{squared_to_box(point, boxes_[2 * branch + 1]), squared_to_box(point, boxes_[2 * branch + 2])};
  const int nearer = gaps[1] < gaps[0] ? 1 : 0;
  for (const int half : {nearer, 1 - nearer}) {
    if (gaps[half] < least) search(2 * branch + 1 + half, limits[half], limits[half + 1], point, least);
  }
}

bool SurfaceDistance::is_within(Vec3 point, double limit) const {
  double least_squared = square(limit);
  search(0, 0, size_of(triangles_), point, least_squared);
  return least_squared < square(limit);
}

double SurfaceDistance::operator()(Vec3 point) const {
  double least_squared = HUGE_VAL;
  search(0, 0, size_of(triangles_), point, least_squared);
  return std::sqrt(least_squared);
}

}  // namespace charpipe::exchange
