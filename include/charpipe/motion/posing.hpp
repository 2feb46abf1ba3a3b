// Turning a dragged part of the body into a key.
#pragma once

#include "charpipe/motion/keys.hpp"

namespace charpipe::motion {

inline constexpr std::string_view draggable_parts = "pelvis chest head left_hand right_hand left_foot right_foot";

/// The standard point by which a part is dragged. Refuses any other part.
int handle_of(std::string_view part);

struct Drag {
  std::string part;
  double seconds = 0;
  double x = 0, y = 0;  ///< Where its handle is to be, in native units as the game's camera sees them.
};

/// The keyed move with a key at that time which puts the part there, as far as the body reaches. The depth stays, and
/// the chest and head only bow. Refuses keys that lie over a take.
Json with_drag(const Json& move, const std::string& file, const Posture& stance, const Drag& drag);

/// A keyed move as people write one: a line for each key and effect, or a few for a long one.
std::string keyed_move_text(const Json& move);

}  // namespace charpipe::motion
