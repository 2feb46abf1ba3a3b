#pragma once

#include "sf2_stand_in.hpp"

namespace charpipe::loader {

/// Reads the scripts for calls that would fail, since no made-up event reaches every line. `globals` are those that
/// exist. It leaves out lines that already have a diagnostic.
void check_unreached_calls(api::StandIn& game, const std::set<std::string>& globals);

}  // namespace charpipe::loader
