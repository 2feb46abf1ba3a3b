#pragma once

#include "lua_machine.hpp"

namespace charpipe::loader {

/// Calls each function that a loaded mod has given to the game, on made-up events. It reports only faults that do not
/// come of the making up.
void rehearse(LuaMachine& machine);

}  // namespace charpipe::loader
