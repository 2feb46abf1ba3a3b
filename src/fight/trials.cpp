#include "charpipe/fight/trials.hpp"

#include "blows.hpp"
#include "charpipe/base/parallel.hpp"
#include "charpipe/fight/frame_data.hpp"

namespace charpipe::fight {
namespace {

/// A minute. A blow that comes later than this is not looked for.
constexpr int longest_trial_ticks = 3600;

Ranges ranges_in(const std::vector<char>& holds_at) {
  Ranges ranges;
  for (int distance = 0; distance < size_of(holds_at); ++distance) {
    if (holds_at[distance] == 0) continue;
    if (ranges.empty() || ranges.back().far < distance - 1) ranges.push_back({distance});
    ranges.back().far = distance;
  }
  return ranges;
}

Ranges ranges_where(const std::function<bool(int)>& holds) {
  std::vector<char> answers(widest_distance + 1);
  parallel_for(size_of(answers), [&](int distance) { answers[distance] = static_cast<char>(holds(distance)); });
  return ranges_in(answers);
}

int end_of_blows(const Move& move) {
  const FrameData frames = frame_data(move);
  return std::min(frames.startup() + frames.active(), longest_trial_ticks);
}

Fight opening_with(Setup setup, const Move& move, double distance) {
  setup.distance = distance;
  setup.opening_moves[player] = &move;
  return Fight(std::move(setup));
}

bool has_landed(const Fight& fight, const Move& move) {
  return std::ranges::any_of(fight.log().hits, [&](const Hit& hit) { return hit.side == player && hit.move == &move; });
}

}  // namespace

KeyPresses presses_for(const Input& input, int first_tick, int lead_ticks) {
  // A quick double tap, and a hold long enough for its key-up to count as a release.
  constexpr int ticks_between_taps = 6, ticks_held_on = 2, ticks_before_release = tap_life_ticks + 3;
  const int first_tap = first_tick + (input.holds.empty() ? 0 : lead_ticks);
  KeyPresses taps, presses;
  for (const Control control : input.taps) {
    const int tick = first_tap + size_of(taps) * ticks_between_taps;
    taps.push_back({tick, tick, control});
  }
  for (const Control control : input.holds)
    presses.push_back({first_tick, (taps.empty() ? first_tick : taps.back().to_tick) + ticks_held_on, control});
  for (const Control control : input.releases)
    presses.push_back({first_tick, first_tick + ticks_before_release, control});
  presses.insert(presses.end(), taps.begin(), taps.end());
  return presses;
}

const MoveStart* run_to_start(Fight& fight, const Move& move, int end_tick) {
  while (fight.tick() < end_tick) {
    const std::size_t known = fight.log().starts.size();
    fight.step();
    for (std::size_t i = known; i < fight.log().starts.size(); ++i) {
      if (const MoveStart& start = fight.log().starts[i]; start.side == player && start.move == &move) return &start;
    }
  }
  return nullptr;
}

int last_key_effect(const Setup& setup) {
  int last = 0;
  for (const KeyPress& press : setup.keys[player]) last = std::max(last, press.to_tick);
  return last + tap_life_ticks + 1;
}

Fight play_attack(Setup setup, const Move& move, double distance) {
  Fight fight = opening_with(std::move(setup), move, distance);
  fight.run_until(end_of_blows(move));
  return fight;
}

bool goes_its_own_way(const Move& move) {
  return move.align && move.align->axes[0] && move.align->position.who == Who::me &&
         (move.align->position.kind == Point::Kind::pivot || move.align->position.kind == Point::Kind::node);
}

Ranges connecting_distances(const Setup& base, const Move& move) {
  if (!goes_its_own_way(move))
    return ranges_where([&](int distance) { return has_landed(play_attack(base, move, distance), move); });
  // Until a blow lands, the fighters do not affect each other. So one run serves, with the opponent slid along it.
  constexpr double distance = widest_distance / 2.0;
  Setup undisturbed = base;
  undisturbed.blows_miss = true;
  Fight fight = opening_with(undisturbed, move, distance);
  std::vector<char> connects(widest_distance + 1);
  for (const int end = end_of_blows(move); fight.tick() < end;) {
    fight.step();
    if (fight.fighter(player).move != &move) break;
    for (const auto& [low, high] : touching_shifts(fight.fighter(player), fight.fighter(opponent))) {
      const double near = std::max(0.0, std::ceil(distance + (base.facing > 0 ? low : -high))),
                   far = std::min<double>(widest_distance, std::floor(distance + (base.facing > 0 ? high : -low)));
      if (near <= far) std::fill(connects.begin() + std::lround(near), connects.begin() + std::lround(far) + 1, 1);
    }
  }
  return ranges_in(connects);
}

Ranges choosing_distances(const Cue& cue, const Move& move) {
  return ranges_where([&](int distance) {
    Setup setup = cue.setup;
    setup.distance = distance;
    Fight fight(std::move(setup));
    return run_to_start(fight, move, cue.start_tick + 1) != nullptr;
  });
}

EntryStep entry_step(const Setup& base, const Move& move) {
  constexpr int entry_ticks = 6;
  Fight fight = opening_with(base, move, usual_distance);
  const Fighter& fighter = fight.fighter(player);
  EntryStep step;
  while (fight.tick() < entry_ticks) {
    fight.step();
    for (int node = 0; node < size_of(fighter.pose) && fighter.move == &move; ++node) {
      const double units = distance(fighter.pose[node], fighter.previous[node]);
      if (units > step.units && !fighter.contender->model().nodes[node].name.starts_with("Weapon-"))
        step = {units, node};
    }
  }
  return step;
}

}  // namespace charpipe::fight
