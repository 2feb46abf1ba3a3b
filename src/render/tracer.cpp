#include <cstdint>

#include "charpipe/render/silhouette.hpp"

namespace charpipe::render {

Tracer::Tracer(std::vector<std::array<int, 3>> faces) : faces_(std::move(faces)) {
  // Linked lists of the edges that still lack a second face, chosen by both ends so that a fan's hub has no long one.
  std::vector<int> latest, earlier;
  edges_.reserve(2 * faces_.size());
  earlier.reserve(2 * faces_.size());
  for (int face = 0; face < size_of(faces_); ++face) {
    for (int i = 0; i < 3; ++i) {
      const int from = faces_[face][i], to = faces_[face][(i + 1) % 3];
      const int low = std::min(from, to), high = std::max(from, to), use = 2 * face + (from == low ? 0 : 1);
      const int list = (3 * low + high) / 2;
      if (list >= size_of(latest)) latest.resize(2 * list + 1, -1);
      int* link = &latest[list];
      while (*link >= 0 && (edges_[*link].from != low || edges_[*link].to != high)) link = &earlier[*link];
      if (*link >= 0) {
        edges_[*link].second_face = use;
        *link = earlier[*link];
        continue;
      }
      earlier.push_back(latest[list]);
      latest[list] = size_of(edges_);
      edges_.push_back({low, high, use, use});
    }
  }
}

Contours Tracer::trace(std::span<const Point2> vertices) const {
  std::vector<std::uint8_t> backward(2 * faces_.size());
  for (std::size_t i = 0; i < faces_.size(); ++i) {
    const Point2 a = vertices[faces_[i][0]], b = vertices[faces_[i][1]], c = vertices[faces_[i][2]];
    backward[2 * i] = (b.x - a.x) * (c.y - a.y) < (b.y - a.y) * (c.x - a.x) ? 1 : 0;
    backward[2 * i + 1] = backward[2 * i] ^ 1;
  }
  // Gathered without a branch first: which edges remain is unpredictable.
  std::vector<int> remaining(edges_.size());
  std::size_t count = 0;
  for (int i = 0; i < size_of(edges_); ++i) {
    remaining[count] = i;
    count += static_cast<std::size_t>(backward[edges_[i].first_face] == backward[edges_[i].second_face]);
  }
  Contours contours;
  contours.reserve(count);
  for (const int i : std::span(remaining).first(count)) {
    const Edge& edge = edges_[i];
    const int faces = edge.first_face == edge.second_face ? 1 : 2;
    contours.push_back(
        {vertices[edge.from], vertices[edge.to], faces * (1 - 2 * backward[edge.first_face]), edge.from, edge.to});
  }
  return contours;
}

std::vector<Contours> Tracer::trace_views(std::span<const Vec3> positions, std::span<const Mat3> views) const {
  constexpr int most_views = 8;
  std::array<std::array<float, most_views>, 3> toward_viewer{};
  for (int view = 0; view < size_of(views); ++view) {
    for (int axis = 0; axis < 3; ++axis)
      toward_viewer[axis].at(view) = static_cast<float>(transpose(views[view]).c[axis]);
  }
  // A bit for each view.
  std::vector<std::uint8_t> backward(2 * faces_.size());
  for (std::size_t i = 0; i < faces_.size(); ++i) {
    const Vec3 normal =
        cross(positions[faces_[i][1]] - positions[faces_[i][0]], positions[faces_[i][2]] - positions[faces_[i][0]]);
    const auto x = static_cast<float>(normal.x), y = static_cast<float>(normal.y), z = static_cast<float>(normal.z);
    static constexpr std::array<int, most_views> bit_of{1, 2, 4, 8, 16, 32, 64, 128};
    int bits = 0;
#pragma GCC unroll 1
    for (int view = 0; view < most_views; ++view)
      bits |=
          -static_cast<int>(x * toward_viewer[0][view] + y * toward_viewer[1][view] + z * toward_viewer[2][view] < 0) &
          bit_of[view];
    backward[2 * i] = bits;
    backward[2 * i + 1] = ~bits;
  }
  std::vector<int> ever(edges_.size()), remaining(edges_.size());
  std::vector<std::uint8_t> remains(edges_.size());
  const unsigned all = (1U << views.size()) - 1;
  std::size_t candidates = 0;
  for (int i = 0; i < size_of(edges_); ++i) {
    ever[candidates] = i;
    remains[candidates] = ~(backward[edges_[i].first_face] ^ backward[edges_[i].second_face]) & all;
    candidates += static_cast<std::size_t>(remains[candidates] != 0);
  }
  std::vector<Contours> contours(views.size());
  for (int view = 0; view < size_of(views); ++view) {
    std::size_t count = 0;
    for (std::size_t i = 0; i < candidates; ++i) {
      remaining[count] = ever[i];
      count += remains[i] >> view & 1;
    }
    const Mat3 rows = transpose(views[view]);
    const auto seen = [&](int vertex) {
      return Point2{dot(rows.a, positions[vertex]), dot(rows.b, positions[vertex])};
    };
    contours[view].reserve(count);
    for (const int i : std::span(remaining).first(count)) {
      const Edge& edge = edges_[i];
      const int faces = edge.first_face == edge.second_face ? 1 : 2;
      contours[view].push_back({seen(edge.from), seen(edge.to),
                                faces * (1 - 2 * (backward[edge.first_face] >> view & 1)), edge.from, edge.to});
    }
  }
  return contours;
}

}  // namespace charpipe::render
