#pragma once

#include <span>

#include "charpipe/base/geometry.hpp"

namespace charpipe {

struct PrincipalAxes {
  Vec3 center;
  Mat3 axes;    ///< From the direction of widest spread to that of the narrowest; signs are arbitrary.
  Vec3 spread;  ///< Standard deviation along each.
};

PrincipalAxes principal_axes(std::span<const Vec3> points);

}  // namespace charpipe
