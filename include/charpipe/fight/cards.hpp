// A move's card: all that a player would want to know of it, measured by playing it.
#pragma once

#include "charpipe/fight/core_moves.hpp"
#include "charpipe/fight/trials.hpp"

namespace charpipe::fight {

/// What follows a blow that lands.
struct Aftermath {
  const Move* reaction = nullptr;  ///< Null if the victim carries on.
  bool blocked = false;
  double damage = 0;  ///< Of all the blows that landed.
  /// By how many ticks the attacker is free before the victim. Empty without a reaction, or after a ragdoll.
  std::optional<int> advantage;
};

/// Plays the attack at this distance until both fighters are free again.
Aftermath aftermath_of(const Setup& base, const Move& move, double distance);

struct Card {
  const Move* move = nullptr;
  std::optional<Cue> cue;  ///< Empty if no way to start it was found.
  FrameData frames;
  Ranges chosen_at;  ///< Only for a move that keys start from the idle.
  /// For a move with a held direction: by how many ticks the button may follow it, counted up to `most_lead_ticks`.
  std::optional<int> lead_ticks;
  double entry_step = 0;
  double travel = 0;  ///< Of the pelvis, forward.
  Ranges connects;
  /// At `measured_at`, against an opponent who is caught open and one who stands idle.
  Aftermath on_hit, on_block;
  int measured_at = 0;
};
inline constexpr int most_lead_ticks = 20;

/// `base` gives the contenders and the facing. The player must have the move. The aftermath is measured at
/// `distance` if it connects there, and otherwise in the middle of its range.
Card measure_card(const Setup& base, const Move& move, std::optional<int> distance = {});

/// Whether the cue's move still starts when its direction goes down this long before its button.
bool starts_after_lead(const Cue& cue, const Move& move, int lead_ticks);
/// Whether the cue is just the move's own keys, pressed from the idle.
bool starts_from_idle(const Cue& cue, const Move& move);

}  // namespace charpipe::fight
