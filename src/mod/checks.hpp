// Parts of validate_mod.
#pragma once

#include "charpipe/mod/validate.hpp"

namespace charpipe::mod {

/// The game's limits, then whether the skins from `first_skin` on also fit as Shadow's look, over his equipment.
void check_budget(const rig::Model& model, int first_skin, const rig::Equipment& equipment, Diagnostics& diagnostics);
/// Reads and checks the geometry of each warrior, then of the models that none of them uses.
std::vector<Fighter> compose_fighters(const Contents& contents, const Game& game, Diagnostics& diagnostics);
/// What the game accepts at registration but plays wrongly.
void check_moves(const CheckedMod& mod, const Game& game, Diagnostics& diagnostics);

}  // namespace charpipe::mod
