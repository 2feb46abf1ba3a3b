// A simple player of our own. It is not the game's computer.
#pragma once

#include "repertoire.hpp"

namespace charpipe::fight {

class Bot {
 public:
  /// The attacks must outlive it.
  Bot(const Repertoire& attacks, int side) : attacks_(attacks), side_(side) {}
  /// Before each tick.
  void act(Fight& fight, Dice& dice);
  /// After each of its own blows that lands.
  void follow(const Hit& hit, Dice& dice);

 private:
  const Repertoire& attacks_;
  int side_;
  int next_decision_ = 1;
  const Option* planned_ = nullptr;
};

}  // namespace charpipe::fight
