// Playing an exported character's additive layers as an engine would.
#pragma once

#include <string>

namespace charpipe::compare {

/// The worst over every additive layer, every bone of its mask, and four moments in each frame.
struct AdditiveErrors {
  int layers = 0;
  double degrees = 0;
  double share_of_height = 0;  ///< Of a joint's place against its parent.
  double motion_degrees = 0;   ///< The most that a source turns a bone from its reference.
};

/// Adds each layer to the reference pose in the sidecar beside the file, and compares that with the clip it is of.
AdditiveErrors measure_additive(const std::string& glb_path);

}  // namespace charpipe::compare
