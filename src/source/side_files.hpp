// The files that a model refers to.
#pragma once

#include "charpipe/source/load.hpp"

namespace charpipe::source {

/// The path of `name`, as the file at `from.file` gives it; empty if it is missing. Refuses one outside the folder that
/// the file may use.
std::string find_side_file(const Place& from, const std::string& name, const LoadOptions& options);

/// The bytes of a picture; empty if it is missing or out of bounds. Files name their pictures as they lay on the
/// artist's computer, so it is also looked for beside the model and in a folder of textures.
std::string read_picture(const std::string& model, const std::string& name, const LoadOptions& options, Scene& scene);

}  // namespace charpipe::source
