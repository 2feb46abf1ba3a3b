#include "loops.hpp"

#include "charpipe/base/parallel.hpp"
#include "charpipe/fight/frame_data.hpp"

namespace charpipe::fight {
namespace {

/// A string of this many attacks that has begun to repeat is taken to go on for ever, if it does so for as many again.
constexpr int longest_string = 8;
/// A reeling victim may be out of reach at first, and back in it later.
constexpr std::array delays_ticks{0, 9, 21};
constexpr std::size_t most_loops = 3;
/// The search gives up on an opener after trying this many attacks.
constexpr int most_tries = 3000;
constexpr int longest_stun_ticks = 600;

class StringSearch {
 public:
  explicit StringSearch(const Repertoire& attacks) : attacks_(attacks) {}

  /// `fight` is at the tick after a blow of the last move of `string`. Empty if the victim always gets free.
  std::vector<const Move*> extend(const Fight& fight, std::vector<const Move*> string) {
    if (size_of(string) >= longest_string) {
      const auto earlier = std::find(string.rbegin() + 1, string.rend(), string.back());
      if (earlier != string.rend()) {
        const std::vector<const Move*> turn(earlier.base(), string.end());
        return repeats(fight, turn, 0) ? turn : std::vector<const Move*>();
      }
    }
    // Repeating a move is the likeliest loop, so those already in the string are tried first.
    std::vector<const Option*> options;
    for (const Option& option : attacks_) {
      if (option.leader == nullptr || option.leader == string.back())
        options.insert(std::ranges::count(string, option.move) > 0 ? options.begin() : options.end(), &option);
    }
    for (const Option* option : options) {
      for (const int delay_ticks : delays_ticks) {
        if (++tries_ > most_tries) return {};
        const std::optional<Fight> landed = follow(fight, *option, delay_ticks);
        if (!landed) continue;
        string.push_back(option->move);
        if (auto loop = extend(*landed, string); !loop.empty()) return loop;
        string.pop_back();
      }
    }
    return {};
  }

 private:
  bool repeats(const Fight& fight, const std::vector<const Move*>& turn, std::size_t done) {
    if (done >= longest_string && done % turn.size() == 0) return true;
    const Option& option = *std::ranges::find(attacks_, turn[done % turn.size()], &Option::move);
    return std::ranges::any_of(delays_ticks, [&](int delay_ticks) {
      const std::optional<Fight> landed = ++tries_ > most_tries ? std::nullopt : follow(fight, option, delay_ticks);
      return landed && repeats(*landed, turn, done + 1);
    });
  }

  /// The fight once the option has landed, if that is before the victim could act.
  static std::optional<Fight> follow(Fight fight, const Option& option, int delay_ticks) {
    // Keys go down this early, so that the move starts on the first tick that it can.
    constexpr int lead_ticks = 2;
    const Fighter& attacker = fight.fighter(player);
    const int free_at = frame_data(*attacker.move).free_at, own_free_at = frame_data(*option.move).free_at;
    int entered_at = -1;
    for (const int end = fight.tick() + longest_stun_ticks; fight.tick() < end;) {
      const bool is_ready = option.leader != nullptr
                                ? is_open_to(attacker, option)
                                : !attacker.is_busy() || attacker.move_ticks + lead_ticks >= free_at;
      if (entered_at < 0 && is_ready && delay_ticks-- <= 0) {
        entered_at = fight.tick();
        enter(fight, player, option.input);
      }
      fight.step();
      const Hit& last = fight.log().hits.back();
      const bool is_new = entered_at >= 0 && attacker.move_ticks <= fight.tick() - entered_at;
      if (is_new && last.tick == fight.tick() - 1 && last.move == option.move) return fight;
      // A miss can be tried again while the victim still reels.
      if (is_new && attacker.move == option.move && attacker.move_ticks >= own_free_at) entered_at = -1;
      const Fighter& victim = fight.fighter(opponent);
      if (!victim.is_busy() && !victim.pending) break;
    }
    return std::nullopt;
  }

  const Repertoire& attacks_;
  int tries_ = 0;
};

std::vector<const Move*> loop_from(Setup setup, const Option& opener, const Repertoire& attacks, bool at_the_wall) {
  // The pelvis of a fighter whose back is to the wall is about this far from it.
  constexpr double off_the_wall = 60;
  const Range range = opener.useful_at.back();
  StringSearch search(attacks);
  for (const double distance : {std::lerp(range.near, range.far, 0.25), std::lerp(range.near, range.far, 0.75)}) {
    setup.distance = distance;
    if (at_the_wall) setup.middle_x = right_wall_x - off_the_wall - distance / 2;
    setup.opening_moves[player] = opener.move;
    // Both a victim who is caught open and one who blocks can be held.
    for (const bool unguarded : {true, false}) {
      setup.unguarded[opponent] = unguarded;
      Fight fight(setup);
      for (const int end = frame_data(*opener.move).ticks; fight.tick() < end && fight.log().hits.empty();)
        fight.step();
      if (fight.log().hits.empty()) continue;
      if (auto loop = search.extend(fight, {opener.move}); !loop.empty()) return loop;
    }
  }
  return {};
}

}  // namespace

std::vector<Loop> find_loops(Setup setup, int side, const Repertoire& attacks) {
  if (side == opponent) std::swap(setup.contenders[player], setup.contenders[opponent]);
  setup.facing = 1;
  std::vector<Loop> found(attacks.size());
  parallel_for(size_of(attacks), [&](int i) {
    for (const bool at_the_wall : {false, true}) {
      if (found[i].moves.empty() && !attacks[i].useful_at.empty())
        found[i] = {loop_from(setup, attacks[i], attacks, at_the_wall), at_the_wall};
    }
  });
  std::ranges::stable_sort(found, {}, [](const Loop& loop) { return loop.moves.size(); });
  std::vector<Loop> loops;
  for (const Loop& loop : found) {
    const auto is_same = [&](const Loop& known) { return std::ranges::is_permutation(known.moves, loop.moves); };
    if (loops.size() < most_loops && !std::ranges::all_of(loop.moves, &Move::is_the_games) &&
        std::ranges::none_of(loops, is_same))
      loops.push_back(loop);
  }
  return loops;
}

}  // namespace charpipe::fight
