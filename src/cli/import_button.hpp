// Answering the game's Import button in Blender's place. docs/import-button.md has the protocol.
#pragma once

#include "command.hpp"

namespace charpipe::cli {

/// Whether this is a command line that was meant for Blender.
bool is_blender_call(const Strings& words);
ExitStatus answer_import_button(const Strings& words);

}  // namespace charpipe::cli
