// Whole rounds between two simple players of our own, to see which moves win. They are not the game's computer.
#pragma once

#include "charpipe/fight/fight.hpp"

namespace charpipe::fight {

struct MoveTally {
  const Move* move = nullptr;
  int started = 0, landed = 0, blocked = 0;
  double damage = 0;
};

/// Attacks that can follow each other for ever without the victim getting control back.
struct Loop {
  std::vector<const Move*> moves;  ///< One turn of it.
  bool needs_the_wall = false;
};

struct BoutResults {
  std::array<int, 2> wins{};
  int draws = 0;
  long ticks = 0;
  std::array<std::vector<MoveTally>, 2> attacks;  ///< By side; the most damaging first.
  Doubts doubts;
  std::array<std::vector<Loop>, 2> loops;  ///< By the side that attacks.
};

/// A round lasts 99 seconds, or until a fighter has no health left. Each side walks into range, and there picks at
/// random among the attacks that would connect, and follows half of its hits with a chain. The fighters change ends
/// every round.
BoutResults play_bouts(const Setup& base, int rounds);

}  // namespace charpipe::fight
