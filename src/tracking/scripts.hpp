// The Python in data/tracker, and the environment that runs it.
#pragma once

#include "charpipe/base/scratch_folder.hpp"

namespace charpipe::tracking {

/// Stops unless the tools are set up, blaming `video` and saying what to do.
void require_tools(const std::string& video);
std::string tool_called(const std::string& name);
std::string models_folder();
/// Changes with the scripts and with the packages that they need.
std::string tracker_digest();
/// Each line of its output becomes the stage. If it fails, this stops with its last words, blaming `subject`.
void run_script(const std::string& name, const std::string& argument, const ScratchFolder& scratch,
                const std::string& subject);

}  // namespace charpipe::tracking
