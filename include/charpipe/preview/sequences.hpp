// Clips played one into the next, and a flinch over a playing clip, as an engine would mix them. Eclipse does neither.
#pragma once

#include "charpipe/render/show.hpp"

namespace charpipe::preview {

struct Flinch {
  render::Act act;
  std::optional<double> at_seconds;  ///< Of the whole sequence; without them, a third of the way through.
  double weight = 1;
};

/// One act with a sample for each tick. Each clip starts where the one before it ends, and they overlap by
/// `fade_seconds`, or by as much of that as touches no blow. All the clips have the standard points.
render::Act mixed_act(const std::vector<render::Act>& acts, double fade_seconds, const std::optional<Flinch>& flinch,
                      Diagnostics& diagnostics);

}  // namespace charpipe::preview
