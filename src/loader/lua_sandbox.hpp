#pragma once

#include "charpipe/loader/contents.hpp"

namespace charpipe::loader {

/// Runs the mod's Lua in a sandbox like the game's, against the stand-in of sf2_stand_in.hpp, and returns what it
/// registered before it ended or failed. It has no access to files, and its instructions, memory and time are capped.
std::vector<Registration> run_entrypoint(const Contents& contents, Diagnostics& diagnostics);

}  // namespace charpipe::loader
