// The names that charpipe 0.1 gave to validation/check_motion.hpp.
#pragma once

#include "charpipe/mod/validate.hpp"
#include "charpipe/motion/checks.hpp"
#include "charpipe/validation/check_motion.hpp"

namespace charpipe::mod {

using validation::check_motion;
using validation::MeasuredClip;

}  // namespace charpipe::mod
