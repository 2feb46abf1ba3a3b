// Will its moves play as meant? The game accepts much that then misbehaves.
#pragma once

#include "charpipe/validation/validate.hpp"

namespace charpipe::validation {

/// Reads each move's declaration for known mistakes, then plays it beside the game's own moves. All that it finds are
/// warnings or notes.
void check_play(const CheckedMod& mod, Diagnostics& diagnostics);

}  // namespace charpipe::validation
