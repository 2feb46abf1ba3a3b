// A move's controls, from the way that people write them to what the game's key buffer can match.
#pragma once

#include "charpipe/base/diagnostics.hpp"
#include "charpipe/base/text.hpp"
#include "charpipe/fight/keys.hpp"

namespace charpipe::moves {

/// "forward + punch" as {"Punch", "Forward"}: buttons first, in the game's spelling, and two directions that are held
/// with a button as their diagonal. Refuses anything but controls, and opposite directions.
Strings read_controls(std::string_view text, const Place& place);

struct ControlsFault {
  std::string message, hint;
};
/// Why no player could enter them.
std::optional<ControlsFault> controls_fault(const Strings& controls);

/// With a button, a direction is held, as in the game's own combinations. Everything else is tapped.
fight::Input input_for(const Strings& controls);

/// One more than the game's own move on such an input, so that its longer combinations, close-range moves and throws
/// still work.
int priority_for(const fight::Input& input);

}  // namespace charpipe::moves
