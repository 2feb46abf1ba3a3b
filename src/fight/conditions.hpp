// Judging what a move asks of the fight.
#pragma once

#include "charpipe/fight/fighter.hpp"

namespace charpipe::fight {

struct Judgement {
  bool holds = false;
  /// The condition that left the answer open; then `holds` is false.
  const Condition* unknown = nullptr;
};

/// The fight as one move's conditions see it.
struct Situation {
  const Fighter &me, &enemy;
  const Move& tested;
  int facing;  ///< The one that the move would take.
  std::string_view stage;
  std::string_view struck_by;  ///< The hit name of a blow taken on this tick.
  int winner = 0;              ///< A side.
};

Judgement judge(const Conditions& conditions, const Situation& situation);
/// Inside a group, an interval is always the fighter's own.
Judgement judge_as_group(const Conditions& conditions, const Situation& situation);
/// Locks see only the equipment, the perks and the screen.
Judgement judge_lock(const Conditions& locks, const Outfit& outfit);
/// Empty if it rests on a point that cannot be placed.
std::optional<int> facing_for(const Situation& situation);
/// For a message about an unknown one.
std::string describe(const Condition& condition);

}  // namespace charpipe::fight
