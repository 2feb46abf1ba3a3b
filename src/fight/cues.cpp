// Finding a fight in which a given move starts.
#include "charpipe/fight/frame_data.hpp"
#include "charpipe/fight/trials.hpp"

namespace charpipe::fight {
namespace {

using Kind = Condition::Kind;
using EventKind = Event::Kind;

/// Keys are first pressed once the idles have started.
constexpr int first_key_tick = 1;
/// The search is bounded: chains this long, this many moves tried before each link, and this far into each.
constexpr int longest_chain = 4, most_leaders = 4, longest_leader_ticks = 240;

bool mentions(const Move& move, const std::function<bool(const Condition&)>& test) {
  return std::ranges::any_of(all_conditions(move.conditions), [&](const Condition* each) { return test(*each); });
}

bool is_wall(const Point& point) {
  return point.kind == Point::Kind::wall_back || point.kind == Point::Kind::wall_front;
}

/// Where to stand the fighters, the likeliest first.
std::vector<Setup> places_for(const Move& move, const Setup& base) {
  std::vector<double> distances{usual_distance};
  if (move.listens_for(EventKind::strike)) distances = {150, 110, 190, 60, 240};
  for (const Condition* condition : all_conditions(move.conditions)) {
    if (condition->kind == Kind::direction || condition->kind == Kind::distance) distances.push_back(-usual_distance);
    if (condition->kind != Kind::distance) continue;
    // The measure may be from a heel or a hand, so a spread around each bound is tried.
    for (const double bound : {condition->min, condition->max}) {
      for (int offset = -100; offset <= 100 && std::abs(bound) < widest_distance - 100; offset += 10)
        distances.push_back(bound + offset);
    }
  }
  std::vector<Setup> places(std::min<std::size_t>(distances.size(), 100), base);
  for (std::size_t i = 0; i < places.size(); ++i) places[i].distance = distances[i];
  if (mentions(move, [](const Condition& each) { return is_wall(each.from) || is_wall(each.to); })) {
    constexpr double off_the_wall = 40;
    for (const double middle_x :
         {left_wall_x + off_the_wall + usual_distance / 2, right_wall_x - off_the_wall - usual_distance / 2})
      places.emplace_back(base).middle_x = middle_x;
  }
  return places;
}

std::optional<Cue> attempt(Setup setup, const Move& move, int end_tick) {
  Fight fight(setup);
  const MoveStart* start = run_to_start(fight, move, end_tick);
  return start == nullptr ? std::nullopt : std::optional(Cue{std::move(setup), start->tick, start->start_sample});
}

/// From the idle, or as a stage begins.
std::optional<Cue> from_neutral(const Setup& base, const Move& move) {
  std::vector<Input> inputs = inputs_of(move);
  const bool follows_the_idle = inputs.empty() && move.listens_for(EventKind::animation_end);
  if (inputs.empty()) inputs.emplace_back();
  for (Setup& setup : places_for(move, base)) {
    for (const Event& event : move.events) {
      if (event.kind == EventKind::round_stage_start)
        setup.stage = event.filter == "EndStance" ? "EndStance" : event.filter == "Fight" ? "Fight" : "StartStance";
    }
    if (const Condition* result = find_requirement(move.conditions, Kind::round_result))
      setup.winner = (result->name == "Victory") == (result->who == Who::me) ? player : opponent;
    for (const Input& input : inputs) {
      setup.keys[player] = presses_for(input, first_key_tick);
      if (input.empty() && move.listens_for(EventKind::key_pressed) && setup.stage == "Fight")
        setup.keys[player] = presses_for({{Control::super}}, first_key_tick);
      const int idle_ticks = follows_the_idle ? frame_data(*base.contenders[player]->idle()).ticks : 0;
      if (auto cue = attempt(setup, move, last_key_effect(setup) + std::min(idle_ticks, longest_leader_ticks)))
        return cue;
      // Two different keys may be meant to go down together.
      if (input.taps.size() != 2 || input.taps[0] == input.taps[1]) continue;
      setup.keys[player].back().from_tick = setup.keys[player].back().to_tick = first_key_tick;
      if (auto cue = attempt(setup, move, last_key_effect(setup))) return cue;
    }
  }
  return std::nullopt;
}

/// The opponent lands a blow with a name that the move listens for, on a player who blocks or does not.
std::optional<Cue> by_a_blow(const Setup& base, const Move& move) {
  for (const Event& event : move.events) {
    if (event.kind != EventKind::hit || event.who == Who::enemy) continue;
    Move blow = *base.contenders[opponent]->idle();
    const Attack attack{.direct = true, .hit = event.filter.empty() ? "High" : event.filter, .impulse = {245, 0, 0}};
    blow.intervals = {{"", 0, to_the_end, Interval::Type::attack, attack}};
    const auto provocation = std::make_shared<const Move>(std::move(blow));
    for (const bool unguarded : {true, false}) {
      Setup setup = base;
      setup.opening_moves[opponent] = provocation.get();
      setup.unguarded[player] = unguarded;
      std::optional<Cue> cue = attempt(setup, move, 2);
      if (!cue) continue;
      cue->provocation = provocation;
      return cue;
    }
  }
  return std::nullopt;
}

/// Whether the condition can hold only during some particular move.
bool needs_a_leader(const Condition& condition) {
  if (condition.negated) return false;
  if (condition.kind == Kind::any) return std::ranges::all_of(condition.parts, needs_a_leader);
  return condition.kind == Kind::animation || condition.kind == Kind::interval ||
         std::ranges::any_of(condition.parts, needs_a_leader);
}

/// Whether `move` asks for something that `leader` has: its name, one of its intervals, or its blow.
bool may_follow(const Move& move, const Move& leader) {
  const auto has_interval = [&](const std::string& name) {
    return std::ranges::find(leader.intervals, name, &Interval::name) != leader.intervals.end();
  };
  bool asks = false;
  for (const Condition* condition : requirements(move.conditions)) {
    if (condition->negated || condition->who != Who::me) continue;
    if (condition->kind == Kind::animation && !leader.is_called(condition->name)) return false;
    if (condition->kind == Kind::interval && !has_interval(condition->name)) return false;
  }
  for (const Condition* condition : all_conditions(move.conditions)) {
    asks = asks || (!condition->negated && ((condition->kind == Kind::animation && leader.is_called(condition->name)) ||
                                            (condition->kind == Kind::interval && has_interval(condition->name))));
  }
  return asks || std::ranges::any_of(move.events, [&](const Event& event) {
           if (event.kind == EventKind::strike) {
             return std::ranges::any_of(leader.intervals, [&](const Interval& each) {
               return each.type == Interval::Type::attack && (event.filter.empty() || each.attack.hit == event.filter);
             });
           }
           if (event.filter.empty() || event.filter == "Uninterrupt") return false;
           const bool of_a_move = event.kind == EventKind::animation_start || event.kind == EventKind::animation_end;
           return of_a_move ? leader.is_called(event.filter) : has_interval(event.filter);
         });
}

/// Presses the move's keys at each moment of the leader in turn, going on from a copy of the fight.
std::optional<Cue> during(const Cue& lead, const Move& leader, const Move& move) {
  const std::vector<Input> inputs = inputs_of(move);
  const int end = lead.start_tick + std::min(frame_data(leader, lead.start_sample).ticks, longest_leader_ticks) + 3;
  for (const Setup& place : places_for(move, lead.setup)) {
    Fight fight(place);
    if (run_to_start(fight, leader, lead.start_tick + 1) == nullptr) continue;
    for (; fight.tick() < end; fight.run_until(fight.tick() + leader.ticks_per_sample())) {
      const KeyPresses presses = inputs.empty() ? KeyPresses{} : presses_for(inputs[0], fight.tick() + 1);
      Fight branch = fight;
      branch.add_keys(player, presses);
      if (const MoveStart* start = run_to_start(branch, move, inputs.empty() ? end : last_key_effect(branch.setup()))) {
        Cue cue{place, start->tick, start->start_sample, lead.provocation};
        cue.setup.keys[player].insert(cue.setup.keys[player].end(), presses.begin(), presses.end());
        return cue;
      }
      if (inputs.empty()) break;
    }
  }
  return std::nullopt;
}

/// `chain` holds the moves that wait for this one, and `dead_ends` those that have been searched for in vain.
std::optional<Cue> search(const Setup& base, const Move& move, std::vector<const Move*> chain,
                          std::set<const Move*>& dead_ends) {
  if (dead_ends.contains(&move)) return std::nullopt;
  if (auto cue = by_a_blow(base, move)) return cue;
  if (auto cue = from_neutral(base, move)) return cue;
  // A move that is meant to start from its keys alone does not work just because they can be buffered during another.
  if (move.listens_for(EventKind::key_pressed) && std::ranges::none_of(move.conditions, needs_a_leader))
    return std::nullopt;
  chain.push_back(&move);
  int tried = 0;
  for (const MovePointer& leader : base.contenders[player]->moves()) {
    if (size_of(chain) >= longest_chain || tried == most_leaders) break;
    if (leader->is_ragdoll || std::ranges::count(chain, leader.get()) > 0 || !may_follow(move, *leader)) continue;
    ++tried;
    const std::optional<Cue> lead = search(base, *leader, chain, dead_ends);
    if (auto cue = lead ? during(*lead, *leader, move) : std::nullopt) return cue;
  }
  dead_ends.insert(&move);
  return std::nullopt;
}

}  // namespace

std::optional<Cue> find_cue(const Setup& base, const Move& move) {
  std::set<const Move*> dead_ends;
  return base.contenders[player]->has(move) ? search(base, move, {}, dead_ends) : std::nullopt;
}

bool can_be_arranged(const Move& move) {
  const auto is_ours_to_raise = [](const Event& event) {
    return event.who == Who::me && event.kind != EventKind::never_raised;
  };
  const auto is_beyond_us = [](const Condition& condition) {
    switch (condition.kind) {
      case Kind::unknown:
      case Kind::distance:
      case Kind::direction:
      case Kind::player_number:
      case Kind::round_result:
        return true;
      case Kind::effect:
      case Kind::perk:
      case Kind::screen:
        return !condition.negated;
      case Kind::stage:
        return (condition.name == "Fight") == condition.negated;
      default:
        return condition.who != Who::me;
    }
  };
  return std::ranges::all_of(move.events, is_ours_to_raise) && !mentions(move, is_beyond_us);
}

}  // namespace charpipe::fight
