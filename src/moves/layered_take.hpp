// A move's take with the other sources that its settings lay over it.
#pragma once

#include "charpipe/moves/takes.hpp"

namespace charpipe::moves {

struct LayeredTake : LoadedTake {
  std::optional<LoadedTake> upper, added;

  /// The take that moves the arms.
  const motion::Take& of_arms() const { return upper ? upper->take : take; }
  motion::Motion perform(const motion::MotionOptions& options, Diagnostics& diagnostics) const;
};

/// `settings` and `inputs` cover the layers too. What a keyed source says of its own attack is kept only if that attack
/// is, and a keyed upper body brings its stance, its weapon and the terms of its blow.
LayeredTake load_layered_take(const MoveSettings& asked, const rig::Model& body, Sources& sources,
                              Diagnostics& diagnostics);

}  // namespace charpipe::moves
