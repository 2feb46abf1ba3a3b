// One command on many inputs.
#pragma once

#include <functional>

#include "command.hpp"

namespace charpipe::cli {

/// Runs a command, turning whatever stops it into diagnostics. Returns `done` if nothing did.
ExitStatus run_guarded(const std::function<void()>& command, Diagnostics& diagnostics);

/// Runs `one` for each value of --source, in parallel, with --output set to what `output_of` gives for it. A failure
/// stops only its own input. Results come in the order given, followed by a summary.
void run_batch(const Arguments& arguments, Report& report, void (*one)(const Arguments&, Report&),
               const std::function<std::string(const std::string& source)>& output_of);

}  // namespace charpipe::cli
