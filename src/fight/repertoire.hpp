// The attacks that a player can choose from, and pressing their keys in mid-fight.
#pragma once

#include "charpipe/fight/trials.hpp"

namespace charpipe::fight {

struct Option {
  const Move* move = nullptr;
  Input input;
  Ranges useful_at;              ///< Where it connects. For a throw, where its keys give it.
  const Move* leader = nullptr;  ///< The move that a chain follows.
};
using Repertoire = std::vector<Option>;

Repertoire repertoire_of(Setup setup, int side);
/// Presses the keys from the next tick on, with Forward toward the other fighter. Returns the last tick of them.
int enter(Fight& fight, int side, const Input& input);
/// Whether the fighter is in the window of the move that this one follows.
bool is_open_to(const Fighter& fighter, const Option& chain);

}  // namespace charpipe::fight
