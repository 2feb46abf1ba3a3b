#pragma once

#include "command.hpp"

namespace charpipe::cli {

/// A model from another tool: its tree, roles, meshes, clips, size, facing and licence.
void inspect_source(const std::string& path, const Arguments& arguments, Report& report);

}  // namespace charpipe::cli
