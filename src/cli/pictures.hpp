// The options and outputs that preview and spar share.
#pragma once

#include "charpipe/render/preview.hpp"
#include "command.hpp"

namespace charpipe::cli {

/// Refuses an output of no known kind, one that must not be replaced, and options that do not suit its kind.
render::PreviewOptions picture_options(const Arguments& arguments, const std::string& output);
/// Only a sheet takes more than one show.
void write_picture(const std::string& output, const std::vector<render::Show>& shows,
                   const render::PreviewOptions& options, Diagnostics& diagnostics);

}  // namespace charpipe::cli
