// A fight without end, between someone at the controls and a dummy.
#pragma once

#include "charpipe/fight/fight.hpp"

namespace charpipe::fight {

enum class Dummy { stands, blocks, fights };

class Practice {
 public:
  /// A dummy that fights is the player of the bouts.
  Practice(Setup setup, Dummy dummy);
  ~Practice();

  /// One tick, with these controls down. Forward is the way that the player faced at the start.
  void step(std::bitset<control_count> held);
  const Fight& fight() const { return fight_; }
  /// As a share of all the bars. It is filled again when it runs out.
  double health(int side) const { return health_[side]; }
  int knockouts_of(int side) const { return knockouts_[side]; }

 private:
  struct Rival;
  Fight fight_;
  std::unique_ptr<Rival> rival_;
  std::bitset<control_count> held_;
  std::array<double, 2> health_{1, 1};
  std::array<int, 2> knockouts_{};
};

}  // namespace charpipe::fight
