// The game's own moves, which every mod lives beside: their figures, and stand-ins that keep them.
#pragma once

#include "charpipe/fight/frame_data.hpp"

namespace charpipe::fight {

/// A row of data/core_moves.txt, which explains the fields.
struct CoreMove {
  enum class Kind { attack, throwing, idle, step, move, recoil, block };
  Kind kind = Kind::attack;
  std::string name;
  int priority = 0;
  Input input;
  Strings stand_ins;
  std::string weapon;  ///< The subtype that it is locked to; empty for any.
  FrameData frames;
  std::vector<Attack> attacks;  ///< One for each of `frames.blows`.
  int opening_ticks = 0;
  std::optional<TickSpan> unstable;
  std::optional<int> near, far;
  int chosen_from = 0;
  std::string close_range_heel;  ///< Empty unless it needs the opponent near.
  double close_range = 0;
  std::optional<double> travel;
  Strings hears;
};

const std::vector<CoreMove>& core_moves();
/// Null for a name that is not among them.
const CoreMove* find_core_move(std::string_view name);
/// The one that these keys give an unarmed fighter who is not at close range; null if they give none.
const CoreMove* core_move_on(const Input& input);
/// By how many ticks a button may follow this direction in the game's own combinations. After a step it may follow at
/// any time, and this is a typical wait.
int longest_lead_ticks(Control direction);

/// Our own keyed moves, with the keys, priorities, timing, travel and farthest reach of the game's. They are on the
/// standard skeleton. The idle stands still.
const Moves& stand_ins();

}  // namespace charpipe::fight
