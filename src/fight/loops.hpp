// Searching for strings of attacks that the victim cannot leave.
#pragma once

#include "charpipe/fight/bouts.hpp"
#include "repertoire.hpp"

namespace charpipe::fight {

/// Each attack is tried as an opener, in the open and at the wall, and followed by whatever lands before the victim
/// is free. A loop is listed only if one of the mod's own moves is in it.
std::vector<Loop> find_loops(Setup setup, int side, const Repertoire& attacks);

}  // namespace charpipe::fight
