// The names that charpipe 0.1 gave to moves/move_script.hpp.
#pragma once

#include <map>
#include "charpipe/motion/attack.hpp"
#include "charpipe/moves/move_script.hpp"

namespace charpipe::mod {

using moves::move_script_path;
using moves::MoveScript;
using moves::parse_controls;
using moves::write_move_script;

}  // namespace charpipe::mod
