// Playing a move's clip on a fighter.
#pragma once

#include "charpipe/fight/fight.hpp"

namespace charpipe::fight {

/// Returns false if the move's alignment could not be worked out in full.
bool start_move(Fighter& fighter, const Choice& choice, const Fighter& enemy);

enum class Progress { same_sample, new_sample, ended };
/// Applies the next pose. `wall_facing` is the fighter's facing as the tick began.
Progress play_tick(Fighter& fighter, int wall_facing);

/// The jolt that a move with a speed gives at the moment that it is chosen.
void nudge(Fighter& fighter, const Choice& choice);

}  // namespace charpipe::fight
