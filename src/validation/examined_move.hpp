// One move under examination, and the groups of checks that check_play runs on it.
#pragma once

#include "charpipe/fight/trials.hpp"
#include "charpipe/validation/validate.hpp"

namespace charpipe::validation {

struct ExaminedMove {
  const fight::Move& move;
  const loader::RegisteredMove& registered;
  const fight::Moves& siblings;  ///< All of the mod's moves, this one too.
  Diagnostics& diagnostics;
  bool is_clash_known = false;  ///< Another move has the very same keys and conditions, and that has been reported.

  Place place(std::string_view field) const;
  void warn(Code code, std::string_view field, std::string message, std::string hint = {}) const {
    diagnostics.warning(code, place(field), std::move(message), std::move(hint));
  }
  /// Whether it can start only if a condition of this kind holds, or with `negated` does not. An empty name is any.
  bool requires_that(fight::Condition::Kind kind, std::string_view name = {}, bool negated = false) const;
  /// Whether it is labelled an idle, or follows every move as one does.
  bool is_idle() const;
};

/// Names, labels and conditions that do not mean what they seem to.
void check_names(const ExaminedMove& examined);
/// Loops, transitions, overlapping attacks and velocity.
void check_playback(const ExaminedMove& examined);
/// Returns false if no player can enter the move.
bool check_input(const ExaminedMove& examined);
/// Idles, steps, intros and victories.
void check_stances(const ExaminedMove& examined);
/// What its blows do to the victim, and what it listens for itself.
void check_reactions(const ExaminedMove& examined);

/// The player has the move, and the opponent is anyone.
void check_by_playing(const ExaminedMove& examined, const fight::Setup& setup);

}  // namespace charpipe::validation
