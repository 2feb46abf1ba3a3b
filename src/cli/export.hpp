#pragma once

#include "command.hpp"

namespace charpipe::cli {

/// The forms of `export` that write the game's own models.
void export_models(const std::string& source, const std::string& output, const Arguments& arguments, Report& report);

inline bool is_character_sidecar(const std::string& content) { return contains(content, "\"own_animations\""); }

}  // namespace charpipe::cli
