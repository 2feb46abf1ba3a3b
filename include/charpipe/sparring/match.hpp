// Two fighters from mods, ready to spar.
#pragma once

#include "charpipe/fight/fight.hpp"
#include "charpipe/validation/entrants.hpp"

namespace charpipe::sparring {

/// A fighter, with all the moves that its mod registers.
struct Corner {
  std::string mod_id, title;
  fight::Outfit outfit = fight::plain_outfit();
  fight::Moves moves;
  bool may_be_armed = false;                 ///< It wears an item of the game's that charpipe does not know.
  std::map<std::string, std::string> likes;  ///< By move: the game's attack that its author says it is like.
};

/// Without a fighter, it is anyone on the standard skeleton.
Corner corner_of(const validation::CheckedMod& mod, const validation::Fighter* fighter);
/// From a folder or ZIP. An empty `warrior` is the first. Refuses a mod whose Lua or models have errors.
Corner open_corner(const std::string& path, const std::string& warrior, Diagnostics& diagnostics);

/// With a weapon of this subtype, if it is not empty. Warns of one that no move is locked to.
Corner armed(Corner corner, const std::string& weapon, Diagnostics& diagnostics);

/// With no attributes of its own and one bar of health.
Corner evened(Corner corner);

class Match {
 public:
  /// As in the game, each is offered the other mod's moves too, unless both are copies of one mod.
  Match(Corner first, Corner second, fight::Company company);
  Match(const Match&) = delete;
  Match& operator=(const Match&) = delete;

  const Corner& corner(int side) const { return corners_[side]; }
  fight::Company company() const { return company_; }
  /// It points into the match.
  fight::Setup setup() const { return {{contenders_.data(), &contenders_[1]}}; }
  /// One side again, in another outfit.
  fight::Contender contender_in(int side, const fight::Outfit& outfit) const;

 private:
  std::array<Corner, 2> corners_;
  fight::Company company_;
  std::vector<fight::Contender> contenders_;
};

/// Warns of all that could not be judged in making the fighters, and of `in_play`.
void report_doubts(const Match& match, fight::Doubts in_play, Diagnostics& diagnostics);

/// Runs until both fighters are idle after the last key, and a moment more.
int natural_length_ticks(const fight::Setup& setup);
/// Runs a fight, and reports what in it is not sure to happen in the game: doubts, ties and stand-ins. `watch` is
/// called after each tick.
fight::Log play(const Match& match, const fight::Setup& setup, int ticks,
                const std::function<void(const fight::Fight&)>& watch, Diagnostics& diagnostics);

}  // namespace charpipe::sparring
