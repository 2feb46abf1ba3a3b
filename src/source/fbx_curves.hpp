// One animated number of an FBX file.
#pragma once

#include "fbx_document.hpp"

namespace charpipe::source::fbx {

struct Curve {
  struct Key {
    double seconds = 0, value = 0;
    Track::Interpolation onward = Track::Interpolation::linear;
    double slope = 0, next_slope = 0;  ///< A second, leaving this key and reaching the next.
  };
  std::vector<Key> keys;  ///< In time order.

  /// There must be a key.
  double at(double seconds) const;
};

/// From an AnimationCurve of version 7.
Curve read_curve(const Document& document, const Record& curve);
/// From a Channel of version 6.
Curve read_channel(const Document& document, const Record& channel);

}  // namespace charpipe::source::fbx
