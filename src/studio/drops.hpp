// Files that are dropped on the page.
#pragma once

#include "workbench.hpp"

namespace charpipe::studio {

/// `body` is a line of JSON, then the files' bytes. The line has the `revision`, what to take them `as`, and the `name`
/// and `size` of the `files`, the model or take first. Returns the `kind` and `name` of what was made.
Json take_drop(Workbench& bench, std::string_view body);

/// Adds a built-in move, or with an empty name one that has a single empty key. Returns its name.
std::string add_keyed_move(Workbench& bench, int revision, const std::string& built_in);

/// A path in the mod for a new keyed move, where no file is.
std::string free_keys_path(const std::string& folder, const std::string& name);

}  // namespace charpipe::studio
