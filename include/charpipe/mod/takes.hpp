// The names that charpipe 0.1 gave to moves/takes.hpp.
#pragma once

#include <functional>
#include "charpipe/base/text.hpp"
#include "charpipe/motion/take.hpp"
#include "charpipe/moves/takes.hpp"
#include "charpipe/rig/clip.hpp"
#include "charpipe/source/load.hpp"

namespace charpipe::mod {

using moves::is_keyed_source;
using moves::load_take;
using moves::LoadedTake;
using moves::Sources;

}  // namespace charpipe::mod
