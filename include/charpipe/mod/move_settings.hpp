// The names that charpipe 0.1 gave to moves/move_settings.hpp.
#pragma once

#include <span>
#include "charpipe/base/diagnostics.hpp"
#include "charpipe/base/json.hpp"
#include "charpipe/moves/move_settings.hpp"

namespace charpipe::mod {

using moves::builtin_prefix;
using moves::check_move_settings;
using moves::move_settings;
using moves::move_settings_schema;
using moves::MoveSetting;
using moves::overlaid;
using moves::setting_fault;
using moves::with_paths_from;
using moves::with_paths_relative_to;

}  // namespace charpipe::mod
