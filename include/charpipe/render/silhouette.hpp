// Exact outlines of projected meshes. With every triangle turned to face the viewer, edges between like-facing
// neighbours cancel; the few that remain bound the same area under the non-zero winding rule.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "charpipe/base/geometry.hpp"

namespace charpipe::render {

struct Point2 {
  double x = 0, y = 0;
};

struct ContourEdge {
  Point2 from, to;
  int winding = 1;
  int from_vertex = -1, to_vertex = -1;  ///< In the traced mesh.
};
using Contours = std::vector<ContourEdge>;

/// Finds the contours of one mesh in many poses.
class Tracer {
 public:
  explicit Tracer(std::vector<std::array<int, 3>> faces);
  Contours trace(std::span<const Point2> vertices) const;
  /// What trace gives for each projection of one pose, at little more than the cost of one. At most eight views.
  std::vector<Contours> trace_views(std::span<const Vec3> positions, std::span<const Mat3> views) const;

 private:
  /// With the one or two faces that meet there. Each is twice its index, plus 1 if it runs the other way.
  struct Edge {
    int from, to, first_face, second_face;
  };

  std::vector<std::array<int, 3>> faces_;
  std::vector<Edge> edges_;
};

/// A line with round ends; a disc if they coincide.
void add_capsule(Contours& contours, Point2 from, Point2 to, double radius);
/// With X and Y exchanged, to scan columns instead of rows.
Contours transposed(Contours contours);

/// The covered stretches of the lines y = (row + 0.5) * step.
class Silhouette {
 public:
  struct Span {
    double from, to;
    int from_edge, to_edge;  ///< The contour edges at its ends.
  };

  Silhouette() = default;
  /// Only rows between `low_y` and `high_y` are kept.
  Silhouette(const Contours& contours, double step, double low_y = -5000, double high_y = 5000);

  double step() const { return step_; }
  int first_row() const { return first_row_; }
  int end_row() const { return first_row_ + size_of(row_starts_) - 1; }
  double row_y(int row) const { return (row + 0.5) * step_; }
  /// Left to right; empty for a row outside the range.
  std::span<const Span> spans(int row) const;
  double area() const;

 private:
  double step_ = 1;
  int first_row_ = 0;
  std::vector<int> row_starts_{0};
  std::vector<Span> spans_;
};

struct Comparison {
  double shared_area = 0, mismatched_area = 0;
  /// The farthest that any point of either silhouette lies from the other (their Hausdorff distance).
  double worst_distance = 0;
  double overlap() const { return shared_area > 0 ? shared_area / (shared_area + mismatched_area) : 0; }
};

/// Both must have the same step.
Comparison compare(const Silhouette& a, const Silhouette& b);

/// The orthographic picture of `positions` turned by `view`.
std::vector<Point2> project(std::span<const Vec3> positions, const Mat3& view = {});

}  // namespace charpipe::render
