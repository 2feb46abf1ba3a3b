#pragma once

#include <span>
#include <vector>

#include "charpipe/base/geometry.hpp"

namespace charpipe {

struct PrincipalAxes {
  Vec3 center;
  Mat3 axes;    ///< From the direction of widest spread to that of the narrowest; signs are arbitrary.
  Vec3 spread;  ///< Standard deviation along each.
};

PrincipalAxes principal_axes(std::span<const Vec3> points);

/// Least squares whose unknowns are tied only to their near neighbours, as the frames of a motion are.
class BandedFit {
 public:
  struct Term {
    int unknown = 0;
    double factor = 0;
  };

  /// No equation has unknowns more than `reach` apart.
  BandedFit(int unknowns, int reach)
      : width_(reach + 1), band_(static_cast<std::size_t>(unknowns) * width_), right_(unknowns) {}
  /// Asks that the terms sum to `wanted`.
  void add(std::span<const Term> terms, double wanted, double weight);
  /// The equations must settle every unknown.
  std::vector<double> solve() const;

 private:
  int width_;
  std::vector<double> band_, right_;  ///< Of the normal equations: each column, from the diagonal down.
};

}  // namespace charpipe
