// The game's fight rules, tick by tick. docs/sparring.md says which of them were checked against its engine.
#pragma once

#include <cstdint>

#include "charpipe/fight/fighter.hpp"

namespace charpipe::fight {

/// The sides.
inline constexpr int player = 0, opponent = 1;
constexpr std::string_view side_name(int side) { return side == player ? "player" : "opponent"; }

/// The arena of the fight that charpipe generates.
inline constexpr double left_wall_x = 200, right_wall_x = 1736, arena_middle_x = (left_wall_x + right_wall_x) / 2;

struct Setup {
  /// Each must have an idle, and outlive the fight.
  std::array<const Contender*, 2> contenders{};
  double distance = 200;  ///< Pelvis to pelvis. Below zero, they stand back to back.
  int facing = 1;         ///< The player's.
  double middle_x = arena_middle_x;
  std::array<KeyPresses, 2> keys;
  /// Moves that start on tick 0 instead of the idles, whatever their conditions say.
  std::array<const Move*, 2> opening_moves{};
  std::array<bool, 2> unguarded{};  ///< That fighter never blocks.
  /// Any stage but Fight begins on tick 0.
  std::string_view stage = "Fight";
  const Move* wins_ties = nullptr;
  bool blows_miss = false;  ///< For watching a move undisturbed.
  std::uint64_t seed = 1;   ///< Settles ties of priority.
  int winner = player;      ///< Of the round that EndStance ends.
};

struct MoveStart {
  int tick = 0, side = 0;
  const Move* move = nullptr;
  int start_sample = 0;
};

struct Hit {
  int tick = 0, side = 0;  ///< The attacker's.
  const Move* move = nullptr;
  const Attack* attack = nullptr;
  bool blocked = false;
  double damage = 0;  ///< A health bar is 1.
  int struck_edge = -1;
};

struct Tie {
  int tick = 0, side = 0;
  std::vector<const Move*> moves;
};

struct Log {
  std::vector<MoveStart> starts;
  std::vector<Hit> hits;
  std::vector<Tie> ties;
  Doubts doubts;  ///< A condition that cannot be judged is taken not to hold.
};

/// Uniform numbers that are the same on every platform.
class Dice {
 public:
  explicit Dice(std::uint64_t seed) : state_(seed) {}
  /// From 0 to `count` - 1.
  int roll(int count);

 private:
  std::uint64_t state_;
};

/// An event that a fighter has raised.
struct Signal {
  Event::Kind kind;
  int side;
  std::string_view name;
};

/// A copy goes on from the same moment.
class Fight {
 public:
  explicit Fight(Setup setup);

  void step();
  void run_until(int end_tick);
  /// The number of ticks that have run, which is also the number of the next.
  int tick() const { return tick_; }
  const Fighter& fighter(int side) const { return fighters_[side]; }
  const Log& log() const { return log_; }
  const Setup& setup() const { return setup_; }
  /// Forward is, as ever, the way that the fighter faced at the start.
  void add_keys(int side, const KeyPresses& presses);
  /// Ends the presses of a control that are still going on, so that it is up on the next tick.
  void let_go(int side, Control control);

 private:
  int start_facing(int side) const { return side == player ? setup_.facing : -setup_.facing; }
  void apply_keys(int side);
  void advance(int side);
  void test_blows();
  void select(int side);

  Setup setup_;
  std::array<Fighter, 2> fighters_;
  int tick_ = 0;
  std::vector<Signal> signals_, held_back_;
  Dice dice_;
  Log log_;
};

}  // namespace charpipe::fight
