// Questions about one move, answered by playing it against an opponent who stands idle.
#pragma once

#include <functional>

#include "charpipe/fight/fight.hpp"

namespace charpipe::fight {

/// Out of close range, and within most attacks' reach.
inline constexpr double usual_distance = 200;

/// The keys that enter an input: what is held goes down `lead_ticks` before the first tap.
KeyPresses presses_for(const Input& input, int first_tick, int lead_ticks = 0);

/// A fight in which the player's move starts by the game's own rules.
struct Cue {
  Setup setup;
  int start_tick = 0;
  int start_sample = 0;
  MovePointer provocation;  ///< The opponent's blow that a reaction answers, which `setup` points to.
};

/// Runs until the player starts `move`; null if that has not happened by `end_tick`. It lasts until the next step.
const MoveStart* run_to_start(Fight& fight, const Move& move, int end_tick);
/// The last tick on which the keys of a setup could still start something.
int last_key_effect(const Setup& setup);

/// Tries the move's keys from the idle and during the moves that it follows, at the distances and in the stage that it
/// asks for, or else a blow that it listens for. `base` gives the contenders and the facing.
std::optional<Cue> find_cue(const Setup& base, const Move& move);
/// Whether that search can arrange all that the move asks for, so that its failure means something.
bool can_be_arranged(const Move& move);

/// Plays the move from the idle, whatever its conditions say, until its last blow is over.
Fight play_attack(Setup setup, const Move& move, double distance);

/// Whole distances at the start, pelvis to pelvis, inclusive.
struct Range {
  int near = 0, far = 0;
  bool operator==(const Range&) const = default;
};
using Ranges = std::vector<Range>;
/// The farthest apart that trials stand the fighters. The walls are just beyond.
inline constexpr int widest_distance = 1400;

/// Whether a move plays the same wherever the opponent stands. One that does not is costly to measure.
bool goes_its_own_way(const Move& move);
/// Where any blow of the move lands.
Ranges connecting_distances(const Setup& base, const Move& move);
/// Where the cue's keys give the move rather than another.
Ranges choosing_distances(const Cue& cue, const Move& move);

struct EntryStep {
  double units = 0;
  int node = 0;
};
/// The farthest that a point moves in one tick, over the move's first six. Weapon points are left out.
EntryStep entry_step(const Setup& base, const Move& move);

}  // namespace charpipe::fight
