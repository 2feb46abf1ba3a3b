// From a table of settings to options, and from what was typed back to settings.
#pragma once

#include "charpipe/moves/move_settings.hpp"
#include "command.hpp"

namespace charpipe::cli {

Option option_for(const moves::MoveSetting& setting, std::string_view group);
/// Those of the table that were given, by key; a source is never among them. A bad value is wrong usage.
Json settings_of(const Arguments& arguments, std::span<const moves::MoveSetting> table);

}  // namespace charpipe::cli
