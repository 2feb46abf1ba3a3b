// One command on many inputs.
#pragma once

#include <functional>

#include "command.hpp"

namespace charpipe::cli {

/// Runs a command, turning whatever stops it into diagnostics. Returns `done` if nothing did.
ExitStatus run_guarded(const std::function<void()>& command, Diagnostics& diagnostics);

inline const Option output_folder_option{"--output-dir", "DIR",
                                         "Run as a batch, even of one, and put the results here"};

bool is_batch(const Arguments& arguments);

/// Runs `one` for each value of --source, in parallel, with --output set to what `name_of` gives for it, in the batch's
/// folder. A failure stops only its own input. Results come in the order given, followed by a summary.
void run_batch(const Arguments& arguments, Report& report, void (*one)(const Arguments&, Report&),
               const std::function<std::string(const std::string& source)>& name_of);

}  // namespace charpipe::cli
