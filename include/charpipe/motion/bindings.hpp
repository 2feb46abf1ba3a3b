// The game's own way of retargeting: each point of the body is fixed to a bone at a reference frame, and rides it.
// Nothing is matched, scaled or cleaned up, and edges may stretch.
#pragma once

#include "charpipe/motion/take.hpp"
#include "charpipe/rig/clip.hpp"

namespace charpipe::motion {

struct BindingOptions {
  std::optional<int> start_frame, end_frame;  ///< Inclusive.
  double scale = 100;                         ///< Native units to one of Blender's.
};

/// Whether a mapping is the guide's `{"version": 1, "bindings": {...}}`.
bool is_bindings(const Json& mapping);
/// `take.mapping` holds the bindings. Without a reference frame, the first that is sampled is used.
rig::Clip carry_points(const source::Scene& scene, const TakeOptions& take, const BindingOptions& options,
                       const rig::Model& body, Diagnostics& diagnostics);

}  // namespace charpipe::motion
