// Files of moves that fighters share. A style is one.
#pragma once

#include "charpipe/base/json.hpp"

namespace charpipe::project {

/// A file or a built-in style, with its top level checked.
Json read_move_list(const std::string& file, const std::string& recipe_file);

}  // namespace charpipe::project
