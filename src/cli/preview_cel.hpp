// `preview --cel`, which draws the model itself and not the game's silhouette of it.
#pragma once

#include "command.hpp"

namespace charpipe::cli {

/// Adds the options that only --cel takes, and an example.
Command with_cel_options(Command preview);
/// Without --cel, refuses those options and returns false.
bool preview_cel_if_asked(const Arguments& arguments, Report& report);

}  // namespace charpipe::cli
