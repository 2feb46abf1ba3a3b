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

struct Batch {
  std::string option;  ///< That takes each input in turn.
  Strings inputs;
  /// What each one's --output is called, in the batch's folder. Without it, each one's own lines are printed.
  std::function<std::string(const std::string& input)> name_of;
};

/// Runs `one` for each input, in parallel. A failure stops only its own input. Results come in the order given,
/// followed by a summary.
void run_each(const Batch& batch, const Arguments& arguments, Report& report, void (*one)(const Arguments&, Report&));

/// Whether MOD is more than one mod, a folder of mods, or comes with --output-dir.
bool is_pack(const Arguments& arguments);
/// Each mod once, with folders of mods opened.
Strings mods_named(const Arguments& arguments);

/// run_each for the values of --source.
void run_batch(const Arguments& arguments, Report& report, void (*one)(const Arguments&, Report&),
               const std::function<std::string(const std::string& source)>& name_of);

}  // namespace charpipe::cli
