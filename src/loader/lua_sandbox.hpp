#pragma once

#include "charpipe/loader/contents.hpp"

namespace charpipe::loader {

/// Runs the mod's Lua in a sandbox like the game's, against the stand-in of sf2_stand_in.hpp, and then tries its
/// callbacks. It has no access to files, and its instructions, memory and time are capped. `contents` gets what was
/// registered before the script ended or failed.
void run_entrypoint(Contents& contents, Diagnostics& diagnostics);

}  // namespace charpipe::loader
