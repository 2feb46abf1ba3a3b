#include "charpipe/fight/bouts.hpp"

#include "bot.hpp"
#include "charpipe/base/parallel.hpp"
#include "loops.hpp"

namespace charpipe::fight {
namespace {

constexpr int round_ticks = 99 * 60;

struct Round {
  std::array<double, 2> health{1, 1};  ///< As a share of all the bars.
  int ticks = 0;
  Log log;
};

Round play_round(const Setup& setup, const std::array<Repertoire, 2>& attacks) {
  Fight fight(setup);
  Dice dice(~setup.seed);
  Round round;
  std::array<Bot, 2> bots{Bot(attacks[player], player), Bot(attacks[opponent], opponent)};
  for (std::size_t counted = 0; fight.tick() < round_ticks && std::min(round.health[0], round.health[1]) > 0;) {
    for (Bot& bot : bots) bot.act(fight, dice);
    fight.step();
    for (const std::vector<Hit>& hits = fight.log().hits; counted < hits.size(); ++counted) {
      const Hit& hit = hits[counted];
      round.health[1 - hit.side] -= hit.damage / setup.contenders[1 - hit.side]->outfit().health_bars;
      bots[hit.side].follow(hit, dice);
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
