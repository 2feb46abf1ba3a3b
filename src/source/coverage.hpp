// How much of a picture is painted.
#pragma once

#include <optional>

#include "charpipe/source/scene.hpp"

namespace charpipe::source {

class Coverage {
 public:
  /// Empty for a picture that cannot be read, or has no clear part.
  static std::optional<Coverage> of(const Cutout& cutout);

  /// The painted share of a rectangle, given in X and Y as texture coordinates. The picture repeats.
  double share_of(const Box& rectangle) const;

 private:
  /// The painted area from the origin to a point, in cells.
  double area_to(double x, double y) const;

  int width_ = 0, height_ = 0;  // In cells.
  std::vector<double> sums_;    // For each corner of a cell, the painted area above and left of it.
};

}  // namespace charpipe::source
