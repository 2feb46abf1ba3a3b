// What a match shows, as the data that `spar --json` prints. docs/sparring.md describes the fields.
#pragma once

#include "charpipe/sparring/match.hpp"

namespace charpipe::sparring {

/// `moves`, `hits` and `pelvis_x`, and more. `also` is called after each tick.
Json exchange_report(const Match& match, const fight::Setup& setup, int ticks,
                     const std::function<void(const fight::Fight&)>& also, Diagnostics& diagnostics);

struct CardOptions {
  int facing = 1;
  std::optional<int> distance;  ///< At which advantage is measured, for the moves that connect there.
  std::string move;             ///< Empty for all of the player's own.
};
/// A list of cards. A move that is locked to an item is played with that item.
Json cards_report(const Match& match, const CardOptions& options, Diagnostics& diagnostics);

Json bouts_report(const Match& match, const fight::Setup& setup, int rounds, Diagnostics& diagnostics);

}  // namespace charpipe::sparring
