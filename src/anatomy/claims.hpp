// Where parts of a body touch or overlap, its solid cannot tell whose a vertex is, but its surface can.
#pragma once

#include <functional>

#include "charpipe/anatomy/bare.hpp"

namespace charpipe::anatomy {

struct Claim {
  int part = 0;
  unsigned rivals = 0;  ///< A bit for each other part that it could as well belong to.
};

/// A vertex that has rivals, or lies in a stray patch of one part on another, goes with the nearest vertex along the
/// edges that is not in doubt. `are_joined` says whether two parts meet in a joint at a point.
void settle_claims(const Soup& skin, double seam_width, const std::function<bool(int, int, Vec3)>& are_joined,
                   std::vector<Claim>& claims);

}  // namespace charpipe::anatomy
