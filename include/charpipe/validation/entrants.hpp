// A mod's moves and warriors, as a fight takes them.
#pragma once

#include "charpipe/fight/contender.hpp"
#include "charpipe/validation/validate.hpp"

namespace charpipe::validation {

/// One for each of `registered`, which are the mod's. A move whose clip is not the mod's own has none.
fight::Moves define_moves(const CheckedMod& mod, const std::vector<loader::RegisteredMove>& registered);

std::string subtype_of(const loader::Registration& weapon);
/// Unarmed but for a weapon of the mod's own. Without a fighter, it is anyone on the standard skeleton.
fight::Outfit outfit_of(const CheckedMod& mod, const Fighter* fighter);
}  // namespace charpipe::validation
