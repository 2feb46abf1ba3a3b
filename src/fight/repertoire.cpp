#include "repertoire.hpp"

#include "charpipe/fight/cards.hpp"

namespace charpipe::fight {

Repertoire repertoire_of(Setup setup, int side) {
  if (side == opponent) std::swap(setup.contenders[player], setup.contenders[opponent]);
  const Contender& own = *setup.contenders[player];
  Repertoire options;
  for (const MovePointer& move : own.moves()) {
    const bool is_throw = move->is_called("Throw");
    // What the victim of the game's own throws does is not known.
    if (move->first_attack() == nullptr || (is_throw && move->is_the_games) || !is_meant_for(*move, own.outfit()))
      continue;
    const std::optional<Cue> cue = find_cue(setup, *move);
    if (!cue || inputs_of(*move).empty()) continue;
    Option option{move.get(), inputs_of(*move)[0]};
    if (starts_from_idle(*cue, *move)) {
      option.useful_at = is_throw ? choosing_distances(*cue, *move) : connecting_distances(setup, *move);
    } else if (const Condition* follows = find_requirement(move->conditions, Condition::Kind::animation)) {
      const auto leader =
          std::ranges::find_if(own.moves(), [&](const auto& each) { return each->is_called(follows->name); });
      if (leader != own.moves().end()) option.leader = leader->get();
    }
    options.push_back(std::move(option));
  }
  return options;
}

int enter(Fight& fight, int side, const Input& input) {
  const bool is_right_of_us = fight.fighter(1 - side).pelvis_x() >= fight.fighter(side).pelvis_x();
  const int start_facing = side == player ? fight.setup().facing : -fight.setup().facing;
  KeyPresses presses = presses_for(input, fight.tick());
  for (KeyPress& press : presses) press.control = turned(press.control, is_right_of_us ? start_facing : -start_facing);
  fight.add_keys(side, presses);
  return presses.empty() ? fight.tick() : presses.back().to_tick;
}

bool is_open_to(const Fighter& fighter, const Option& chain) {
  if (chain.leader == nullptr || fighter.move != chain.leader) return false;
  const Condition* window = find_requirement(chain.move->conditions, Condition::Kind::interval);
  return window != nullptr ? fighter.is_in(window->name) : fighter.is_in(Interval::Type::attack);
}

}  // namespace charpipe::fight
