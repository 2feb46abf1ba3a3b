// A mod's moves and warriors, as a fight takes them.
#pragma once

#include "charpipe/fight/contender.hpp"
#include "charpipe/mod/validate.hpp"

namespace charpipe::loader {

/// One for each of `registered`, which are the mod's. A move whose clip is not the mod's own has none.
fight::Moves define_moves(const mod::CheckedMod& mod, const std::vector<mod::Move>& registered);

/// Unarmed. Without a fighter, it is anyone on the standard skeleton.
fight::Outfit outfit_of(const mod::CheckedMod& mod, const mod::Fighter* fighter);
fight::Outfit plain_outfit();

enum class Company {
  with_the_games_moves,
  mod_only,  ///< A fighter with no idle of its own still gets the game's.
};

/// Refuses a body that has neither the standard points nor an idle of its own.
fight::Contender make_contender(const fight::Outfit& outfit, fight::Moves moves, Company company);

}  // namespace charpipe::loader
