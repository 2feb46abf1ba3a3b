#include "charpipe/render/silhouette.hpp"

#include <numeric>

namespace charpipe::render {
namespace {

using Span = Silhouette::Span;

double distance_in_row(std::span<const Span> spans, double x) {
  double nearest = HUGE_VAL;
  for (const Span& span : spans) nearest = std::min(nearest, std::max({span.from - x, x - span.to, 0.0}));
  return nearest;
}

/// The distance from a point to a silhouette; it may stop early once that is known to be at most `enough`.
double distance_to(const Silhouette& silhouette, double x, int row, double enough) {
  double nearest = HUGE_VAL;
  const int farthest = std::max(row - silhouette.first_row(), silhouette.end_row() - row);
  for (int offset = 0; offset <= farthest && offset * silhouette.step() < nearest && nearest > enough; ++offset) {
    const double across = std::min(distance_in_row(silhouette.spans(row - offset), x),
                                   distance_in_row(silhouette.spans(row + offset), x));
    nearest = std::min(nearest, std::sqrt(square(across) + square(offset * silhouette.step())));
  }
  return nearest;
}

/// Adds the part of `a` that `b` leaves uncovered, and returns its area.
double add_excess(const Silhouette& a, const Silhouette& b, Comparison& result) {
  double area = 0;
  for (int row = a.first_row(); row < a.end_row(); ++row) {
    const auto uncovered = [&](double from, double to) {
      if (to <= from) return;
      area += (to - from) * a.step();
      const int samples = static_cast<int>(std::min((to - from) / a.step(), 1000.0)) + 1;
      for (int i = 0; i <= samples; ++i) {
        result.worst_distance = std::max(result.worst_distance,
                                         distance_to(b, from + (to - from) * i / samples, row, result.worst_distance));
      }
    };
    for (const Span& span : a.spans(row)) {
      double x = span.from;
      for (const Span& cover : b.spans(row)) {
        uncovered(x, std::min(cover.from, span.to));
        x = std::max(x, cover.to);
      }
      uncovered(x, span.to);
    }
  }
  result.mismatched_area += area;
  return area;
}

struct RowCrossing {
  double x;
  int winding, edge;
};

/// For a short row, counting those before each one beats a sort, whose branches cannot be predicted.
void sort_row(std::span<RowCrossing> row) {
  constexpr int longest_counted = 128, lanes = 8;
  if (row.size() > longest_counted)
    return std::sort(row.begin(), row.end(), [](const auto& a, const auto& b) { return a.x < b.x; });
  std::array<RowCrossing, longest_counted> unsorted;  // NOLINT(cppcoreguidelines-pro-type-member-init)
  std::array<int, longest_counted> keys;              // NOLINT(cppcoreguidelines-pro-type-member-init)
  const int count = size_of(row);
  double low = HUGE_VAL, high = -HUGE_VAL;
  for (const RowCrossing& crossing : row) {
    low = std::min(low, crossing.x);
    high = std::max(high, crossing.x);
  }
  if (!(high - low < HUGE_VAL)) return;
  // The index makes each key differ from the rest.
  const double steps_per_unit = ((1 << 24) - 1) / (high - low + 1e-9);
  for (int i = 0; i < count; ++i) {
    unsorted[i] = row[i];
    keys[i] = static_cast<int>((row[i].x - low) * steps_per_unit) * longest_counted + i;
  }
  for (int i = count; i % lanes != 0; ++i) keys[i] = 0;
  for (int first = 0; first < count; first += lanes) {
    std::array<int, lanes> ranks{};
    for (int other = 0; other < count; ++other) {
#pragma GCC unroll 1
      for (int lane = 0; lane < lanes; ++lane) ranks[lane] += static_cast<int>(keys[other] < keys[first + lane]);
    }
    for (int lane = 0; lane < lanes && first + lane < count; ++lane) row[ranks[lane]] = unsorted[first + lane];
  }
}

}  // namespace

void add_capsule(Contours& contours, Point2 from, Point2 to, double radius) {
  const int steps = std::clamp(static_cast<int>(3 * std::sqrt(std::abs(radius))), 4, 24);
  const double heading = std::atan2(to.y - from.y, to.x - from.x);
  std::vector<Point2> ring;
  for (int i = 0; i < 2 * (steps + 1); ++i) {
    const bool far_end = i <= steps;
    const double angle = heading - pi / 2 + pi * (far_end ? i : i - 1) / steps;
    const Point2 center = far_end ? to : from;
    ring.push_back({center.x + radius * std::cos(angle), center.y + radius * std::sin(angle)});
  }
  for (std::size_t i = 0; i < ring.size(); ++i) contours.push_back({ring[i], ring[(i + 1) % ring.size()]});
}

Contours transposed(Contours contours) {
  for (ContourEdge& edge : contours) {
    std::swap(edge.from.x, edge.from.y);
    std::swap(edge.to.x, edge.to.y);
  }
  return contours;
}

Silhouette::Silhouette(const Contours& contours, double step, double low_y, double high_y) : step_(step) {
  if (contours.empty()) return;
  // The first row at or above a height. An edge crosses the rows from that of its low end up to that of its high end.
  const auto row_above = [&, per_unit = 1 / step, bias = std::ceil(std::abs(high_y) / step) + 1](double y) {
    return static_cast<int>(bias) - static_cast<int>(bias + 0.5 - std::min(high_y, std::max(low_y, y)) * per_unit);
  };
  struct Reach {
    int edge, from_row, to_row;
  };
  // Most edges of a dense mesh cross no row, and which ones is unpredictable: hence no branch here.
  std::vector<Reach> reaches(contours.size());
  std::size_t crossing_edges = 0;
  first_row_ = row_above(high_y);
  int end = row_above(low_y);
  for (int i = 0; i < size_of(contours); ++i) {
    const int from = row_above(contours[i].from.y), to = row_above(contours[i].to.y);
    reaches[crossing_edges] = {i, std::min(from, to), std::max(from, to)};
    first_row_ = std::min(first_row_, std::min(from, to));
    end = std::max(end, std::max(from, to));
    crossing_edges += static_cast<std::size_t>(from != to);
  }
  reaches.resize(crossing_edges);
  // Twice summed, these marks give where each row's crossings start.
  std::vector<int> ends(end - first_row_ + 2);
  for (const Reach& reach : reaches) {
    ++ends[reach.from_row - first_row_ + 1];
    --ends[reach.to_row - first_row_ + 1];
  }
  for (int pass = 0; pass < 2; ++pass) std::partial_sum(ends.begin(), ends.end(), ends.begin());
  std::vector<RowCrossing> crossings(ends.back());
  for (const Reach& reach : reaches) {
    const ContourEdge& edge = contours[reach.edge];
    const double rise = edge.to.y - edge.from.y, slope = (edge.to.x - edge.from.x) / rise;
    const int winding = edge.winding * (1 - 2 * static_cast<int>(rise > 0));
    for (int row = reach.from_row; row < reach.to_row; ++row) {
      crossings[ends[row - first_row_]++] = {edge.from.x + (row_y(row) - edge.from.y) * slope, winding, reach.edge};
    }
  }
  spans_.reserve(3 * ends.size());
  row_starts_.reserve(ends.size());
  for (int row = 0, start = 0; row < end - first_row_; start = ends[row++]) {
    sort_row(std::span(crossings).subspan(start, ends[row] - start));
    for (int i = start; i < ends[row];) {
      const RowCrossing& opening = crossings[i++];
      for (int depth = opening.winding; depth != 0 && i < ends[row];) depth += crossings[i++].winding;
      if (size_of(spans_) == row_starts_.back() || opening.x - spans_.back().to >= 1e-4 * step)
        spans_.push_back({opening.x, opening.x, opening.edge, opening.edge});
      spans_.back().to = crossings[i - 1].x;
      spans_.back().to_edge = crossings[i - 1].edge;
    }
    row_starts_.push_back(size_of(spans_));
  }
}

std::span<const Span> Silhouette::spans(int row) const {
  if (row < first_row_ || row >= end_row()) return {};
  return {spans_.data() + row_starts_[row - first_row_], spans_.data() + row_starts_[row - first_row_ + 1]};
}

double Silhouette::area() const {
  double total = 0;
  for (const Span& span : spans_) total += span.to - span.from;
  return total * step_;
}

Comparison compare(const Silhouette& a, const Silhouette& b) {
  Comparison result;
  result.shared_area = a.area() - add_excess(a, b, result);
  add_excess(b, a, result);
  return result;
}

std::vector<Point2> project(std::span<const Vec3> positions, const Mat3& view) {
  std::vector<Point2> points(positions.size());
  const Mat3 rows = transpose(view);
  for (std::size_t i = 0; i < points.size(); ++i) points[i] = {dot(rows.a, positions[i]), dot(rows.b, positions[i])};
  return points;
}

}  // namespace charpipe::render
