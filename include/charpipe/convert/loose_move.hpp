// A move that is not part of a mod.
#pragma once

#include "charpipe/moves/move.hpp"

namespace charpipe::convert {

/// What `retarget --output` writes.
FileSet files_on_their_own(const moves::MadeMove& move, const rig::Rig& rig, Diagnostics& diagnostics);

}  // namespace charpipe::convert
