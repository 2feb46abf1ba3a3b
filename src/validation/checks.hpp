// Parts of validate_mod.
#pragma once

#include "charpipe/validation/validate.hpp"

namespace charpipe::validation {

/// Caps the bytes of one kind that checking a mod may read, since a few kilobytes of ZIP can stand for gigabytes.
class Allowance {
 public:
  Allowance(const modfile::Tree& tree, std::string_view what) : root_(tree.root), what_(what) {}
  /// Refuses the mod once the cap is passed.
  void spend(std::size_t bytes) {
    constexpr std::size_t most = 96 * mebibyte;
    if ((spent_ += bytes) <= most) return;
    refuse("limit.exceeded"_code, {root_}, fmt::format("the mod's {} come to over {} MiB", what_, most / mebibyte),
           "split it into several mods");
  }

 private:
  std::string root_;
  std::string_view what_;
  std::size_t spent_ = 0;
};

/// The game's limits, then whether the skins from `first_skin` on also fit as Shadow's look, over his equipment.
void check_budget(const rig::Model& model, int first_skin, const rig::Equipment& equipment, Diagnostics& diagnostics);
/// Reads and checks the geometry of each warrior, then of the models that none of them uses.
std::vector<Fighter> compose_fighters(const loader::Contents& contents, const Game& game, Diagnostics& diagnostics);
/// Sounds and sprites, which the game reads only when they are first used.
void check_media(const loader::Contents& contents, Diagnostics& diagnostics);
/// What the game accepts at registration but plays wrongly.
void check_moves(const CheckedMod& mod, const Game& game, Diagnostics& diagnostics);

void check_content(const loader::Contents& contents, Diagnostics& diagnostics);

struct SmallBody {
  std::string_view skeleton;
  int points = 0;
};
/// Null for a fighter's move.
const SmallBody* small_body_of(const loader::Contents& contents, const loader::RegisteredMove& move);
bool fits_a_small_body(const rig::Clip& clip);

void check_contracts(const CheckedMod& mod, Diagnostics& diagnostics);
/// For a clip on its own, against the attacks that its sidecar lists.
void check_contract(const rig::Sidecar& sidecar, const rig::Clip& clip, const std::string& file,
                    Diagnostics& diagnostics);

}  // namespace charpipe::validation
