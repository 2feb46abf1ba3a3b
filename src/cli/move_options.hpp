// The options and the printed result that every command which makes a move shares.
#pragma once

#include "charpipe/moves/move.hpp"
#include "command.hpp"

namespace charpipe::cli {

/// One for each of a move's settings, then those of --into.
std::vector<Option> move_options();
/// The settings that were given, with `source`.
moves::MoveSettings move_settings_of(const Arguments& arguments, const std::string& source);
/// Adds the move to the mod that --into names, and returns it.
moves::MadeMove run_into(const Arguments& arguments, const moves::MoveSettings& settings, Report& report);

/// Its cut, frame data and checks, as lines and in the result.
void describe_move(const moves::MadeMove& move, Report& report);
void describe_measures(const std::vector<motion::Measure>& measures, Report& report);

}  // namespace charpipe::cli
