#include "bot.hpp"

#include <utility>

namespace charpipe::fight {
namespace {

/// The game's computer decides this often too.
constexpr int ticks_between_decisions = 6;

/// In range, a third of the decisions attack, and the rest wait or give ground. Empty waits.
Input decide(const Repertoire& attacks, double distance, Dice& dice) {
  std::vector<const Input*> in_range;
  for (const Option& option : attacks) {
    if (std::ranges::any_of(option.useful_at,
                            [&](Range each) { return each.near <= distance && distance <= each.far; }))
      in_range.push_back(&option.input);
  }
  const int roll = dice.roll(6);
  if (in_range.empty() || roll == 0) return {{Control::forward}};
  return roll == 1 ? Input{{Control::back}} : roll < 4 ? *in_range[dice.roll(size_of(in_range))] : Input{};
}

/// Half the blows that land are followed up, if a chain can follow them. Null otherwise.
const Option* follow_up(const Repertoire& attacks, const Hit& hit, Dice& dice) {
  std::vector<const Option*> chains;
  for (const Option& option : attacks) {
    if (option.leader == hit.move) chains.push_back(&option);
  }
  return chains.empty() || dice.roll(2) == 0 ? nullptr : chains[dice.roll(size_of(chains))];
}

}  // namespace

void Bot::act(Fight& fight, Dice& dice) {
  const Fighter& fighter = fight.fighter(side_);
  if (planned_ != nullptr && is_open_to(fighter, *planned_))
    next_decision_ = enter(fight, side_, std::exchange(planned_, nullptr)->input) + ticks_between_decisions;
  if (fight.tick() < next_decision_ || fighter.is_busy()) return;
  planned_ = nullptr;
  const double distance = std::abs(fight.fighter(1 - side_).pelvis_x() - fighter.pelvis_x());
  next_decision_ = enter(fight, side_, decide(attacks_, distance, dice)) + ticks_between_decisions;
}

void Bot::follow(const Hit& hit, Dice& dice) { planned_ = follow_up(attacks_, hit, dice); }

}  // namespace charpipe::fight
