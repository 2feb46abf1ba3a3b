#include "charpipe/fight/bouts.hpp"

#include "charpipe/base/parallel.hpp"
#include "charpipe/fight/cards.hpp"

namespace charpipe::fight {
namespace {

constexpr int round_ticks = 99 * 60;
/// The game's computer decides this often too.
constexpr int ticks_between_decisions = 6;

struct Option {
  Input input;
  Ranges connects;
};

std::vector<Option> attacks_of(Setup setup, int side) {
  if (side == opponent) std::swap(setup.contenders[player], setup.contenders[opponent]);
  std::vector<Option> options;
  for (const MovePointer& move : setup.contenders[player]->moves()) {
    // A throw lands at any distance once it has begun, so its reach says nothing of when to try it.
    if (move->first_attack() == nullptr || move->is_called("Throw")) continue;
    if (const std::optional<Cue> cue = find_cue(setup, *move); cue && starts_from_idle(*cue, *move))
      options.push_back({inputs_of(*move)[0], connecting_distances(setup, *move)});
  }
  return options;
}

/// In range, a third of the decisions attack, and the rest wait or give ground. Empty waits.
Input decide(const std::vector<Option>& attacks, double distance, Dice& dice) {
  std::vector<const Input*> in_range;
  for (const Option& option : attacks) {
    if (std::ranges::any_of(option.connects, [&](Range each) { return each.near <= distance && distance <= each.far; }))
      in_range.push_back(&option.input);
  }
  const int roll = dice.roll(6);
  if (in_range.empty() || roll == 0) return {{Control::forward}};
  return roll == 1 ? Input{{Control::back}} : roll < 4 ? *in_range[dice.roll(size_of(in_range))] : Input{};
}

struct Round {
  std::array<double, 2> health{1, 1};
  int ticks = 0;
  Log log;
};

Round play_round(const Setup& setup, const std::array<std::vector<Option>, 2>& attacks) {
  Fight fight(setup);
  Dice dice(~setup.seed);
  Round round;
  std::array<int, 2> next_decision{1, 1};
  for (std::size_t counted = 0; fight.tick() < round_ticks && std::min(round.health[0], round.health[1]) > 0;) {
    for (const int side : {player, opponent}) {
      if (fight.tick() < next_decision[side] || fight.fighter(side).is_busy()) continue;
      const double ahead = fight.fighter(1 - side).pelvis_x() - fight.fighter(side).pelvis_x();
      const int start_facing = side == player ? setup.facing : -setup.facing;
      KeyPresses presses = presses_for(decide(attacks[side], std::abs(ahead), dice), fight.tick());
      for (KeyPress& press : presses) press.control = turned(press.control, ahead >= 0 ? start_facing : -start_facing);
      fight.add_keys(side, presses);
      next_decision[side] = (presses.empty() ? fight.tick() : presses.back().to_tick) + ticks_between_decisions;
    }
    fight.step();
    for (const std::vector<Hit>& hits = fight.log().hits; counted < hits.size(); ++counted)
      round.health[1 - hits[counted].side] -= hits[counted].damage;
  }
  round.ticks = fight.tick();
  round.log = fight.log();
  return round;
}

MoveTally& tally_of(std::vector<MoveTally>& tallies, const Move* move) {
  const auto found = std::ranges::find(tallies, move, &MoveTally::move);
  return found == tallies.end() ? tallies.emplace_back(MoveTally{move}) : *found;
}

void add_round(const Round& round, BoutResults& results) {
  ++(round.health[player] == round.health[opponent]
         ? results.draws
         : results.wins[round.health[player] > round.health[opponent] ? player : opponent]);
  results.ticks += round.ticks;
  for (const MoveStart& start : round.log.starts) {
    if (start.move->first_attack() != nullptr) ++tally_of(results.attacks[start.side], start.move).started;
  }
  for (const Hit& hit : round.log.hits) {
    MoveTally& tally = tally_of(results.attacks[hit.side], hit.move);
    ++(hit.blocked ? tally.blocked : tally.landed);
    tally.damage += hit.damage;
  }
  results.doubts.insert(round.log.doubts.begin(), round.log.doubts.end());
}

}  // namespace

BoutResults play_bouts(const Setup& base, int rounds) {
  const std::array attacks{attacks_of(base, player), attacks_of(base, opponent)};
  std::vector<Round> played(rounds);
  parallel_for(rounds, [&](int i) {
    Setup setup = base;
    setup.seed = (base.seed << 20) + i;
    setup.facing = i % 2 == 0 ? base.facing : -base.facing;
    played[i] = play_round(setup, attacks);
  });
  BoutResults results;
  for (const Round& round : played) add_round(round, results);
  for (auto& tallies : results.attacks) std::ranges::stable_sort(tallies, std::greater(), &MoveTally::damage);
  return results;
}

}  // namespace charpipe::fight
