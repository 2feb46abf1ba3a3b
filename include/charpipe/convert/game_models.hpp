// The game's own models, as files to edit.
#pragma once

#include "charpipe/base/diagnostics.hpp"
#include "charpipe/base/files.hpp"
#include "charpipe/base/text.hpp"

namespace charpipe::convert {

/// The archive's models that match any pattern, by their paths in it; with no pattern, all its files.
FileSet extract_models(const std::string& archive, const Strings& patterns);
/// The XML of a model that the game could read. An empty path is the built-in skeleton.
std::string checked_model_xml(const std::string& path, Diagnostics& diagnostics);

}  // namespace charpipe::convert
