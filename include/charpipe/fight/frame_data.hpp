// When a move can hit and when it is over. Every report and picture takes these numbers from here.
#pragma once

#include "charpipe/fight/move.hpp"

namespace charpipe::fight {

/// Inclusive.
struct TickSpan {
  int first = 0, last = 0;
  bool operator==(const TickSpan&) const = default;
};

/// Ticks count from the move's first pose, which is tick 0.
struct FrameData {
  std::vector<TickSpan> blows;  ///< When each Attack interval is active, in order of time.
  int free_at = 0;              ///< The tick on which the player has control again.
  int ticks = 0;                ///< How many poses it shows.

  /// These three are 0 for a move with no blow. `active` runs from the first blow through the last.
  int startup() const { return blows.empty() ? 0 : blows.front().first; }
  int active() const;
  int recovery() const { return blows.empty() ? 0 : std::max(0, free_at - startup() - active()); }
};

/// Empty for an interval that is never active. `start_sample` is the move's own unless a transition gives another.
std::optional<TickSpan> ticks_of(const Move& move, const Interval& interval, std::optional<int> start_sample = {});
FrameData frame_data(const Move& move, std::optional<int> start_sample = {});
/// "startup 12, active 6, recovery 12"; with several blows, their ticks too.
std::string to_string(const FrameData& data);

}  // namespace charpipe::fight
