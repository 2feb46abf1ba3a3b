// Which ways a shape might stand.
#pragma once

#include "charpipe/anatomy/bare.hpp"

namespace charpipe::anatomy {

struct Stance {
  Mat3 axes;              ///< Forward or backward, up, and across the plane of symmetry.
  double middle = 0;      ///< Of that plane, along the third axis.
  double symmetry = 0;    ///< The share of the surface that has a mirror image in it.
  double likelihood = 1;  ///< That files have this as up.
};

/// For each of the best planes of symmetry, the four ways up that lie in it.
std::vector<Stance> possible_stances(const Soup& body, const JointHints& hints);

}  // namespace charpipe::anatomy
