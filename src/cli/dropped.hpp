// Files that were dropped on the program, which arrive as a command line with no command.
#pragma once

#include "command.hpp"

namespace charpipe::cli {

/// Empty if the words are anything else.
Strings dropped_files(const Strings& words);
/// The command lines that do the obvious thing with one of them, to be run until one fails. Results go beside the file.
std::vector<Strings> commands_for_dropped(const std::string& path, bool opens_preview);

}  // namespace charpipe::cli
