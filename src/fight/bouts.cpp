#include "charpipe/fight/bouts.hpp"

#include "charpipe/base/parallel.hpp"
#include "loops.hpp"

namespace charpipe::fight {
namespace {

constexpr int round_ticks = 99 * 60;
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

struct Round {
  std::array<double, 2> health{1, 1};  ///< As a share of all the bars.
  int ticks = 0;
  Log log;
};

Round play_round(const Setup& setup, const std::array<Repertoire, 2>& attacks) {
  Fight fight(setup);
  Dice dice(~setup.seed);
  Round round;
  std::array<int, 2> next_decision{1, 1};
  std::array<const Option*, 2> planned{};
  for (std::size_t counted = 0; fight.tick() < round_ticks && std::min(round.health[0], round.health[1]) > 0;) {
    for (const int side : {player, opponent}) {
      const Fighter& fighter = fight.fighter(side);
      if (planned[side] != nullptr && is_open_to(fighter, *planned[side]))
        next_decision[side] =
            enter(fight, side, std::exchange(planned[side], nullptr)->input) + ticks_between_decisions;
      if (fight.tick() < next_decision[side] || fighter.is_busy()) continue;
      planned[side] = nullptr;
      const double distance = std::abs(fight.fighter(1 - side).pelvis_x() - fighter.pelvis_x());
      next_decision[side] = enter(fight, side, decide(attacks[side], distance, dice)) + ticks_between_decisions;
    }
    fight.step();
    for (const std::vector<Hit>& hits = fight.log().hits; counted < hits.size(); ++counted) {
      const Hit& hit = hits[counted];
      round.health[1 - hit.side] -= hit.damage / setup.contenders[1 - hit.side]->outfit().health_bars;
      planned[hit.side] = follow_up(attacks[hit.side], hit, dice);
    }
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
  const std::array attacks{repertoire_of(base, player), repertoire_of(base, opponent)};
  std::vector<Round> played(rounds);
  parallel_for(rounds, [&](int i) {
    Setup setup = base;
    setup.seed = (base.seed << 20) + i;
    setup.facing = i % 2 == 0 ? base.facing : -base.facing;
    played[i] = play_round(setup, attacks);
  });
  BoutResults results;
  for (const Round& round : played) add_round(round, results);
  for (const int side : {player, opponent}) results.loops[side] = find_loops(base, side, attacks[side]);
  for (auto& tallies : results.attacks) std::ranges::stable_sort(tallies, std::greater(), &MoveTally::damage);
  return results;
}

}  // namespace charpipe::fight
