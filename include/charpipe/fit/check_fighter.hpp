// Judging a finished fighter, whatever its source looked like.
#pragma once

#include "charpipe/fit/character.hpp"

namespace charpipe::fit {

/// Warns of flesh that follows the wrong part of the body, and of a body that sinks through the floor. `fighter` is the
/// standard skeleton with the character's skin.
void check_fighter(const Character& character, const rig::Model& fighter, Diagnostics& diagnostics);

}  // namespace charpipe::fit
