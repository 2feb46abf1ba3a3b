#include "charpipe/fight/cards.hpp"

namespace charpipe::fight {
namespace {

/// Nobody waits longer than this to be free again.
constexpr int longest_wait_ticks = 3600;

/// Plays the move undisturbed, from the sample at which its cue starts it.
void watch_alone(const Setup& base, const Move& move, Card& card) {
  Move started = move;
  if (card.cue) started.first_frame = card.cue->start_sample;
  Setup setup = base;
  setup.distance = widest_distance / 2.0;
  setup.opening_moves[player] = &started;
  setup.blows_miss = true;
  Fight fight(setup);
  const Fighter& fighter = fight.fighter(player);
  const double start_x = fighter.pelvis_x();
  card.frames = frame_data(move, started.first_frame);
  for (const int end = std::min(card.frames.ticks, longest_wait_ticks); fight.tick() < end;) {
    fight.step();
    if (fighter.move != &started) break;
    card.travel = (fighter.pelvis_x() - start_x) * base.facing;
  }
}

std::optional<int> longest_lead(const Cue& cue, const Move& move) {
  const Input input = inputs_of(move)[0];
  if (input.holds.empty() || input.taps.empty()) return std::nullopt;
  int lead = 0;
  while (lead < most_lead_ticks && starts_after_lead(cue, move, lead + 1)) ++lead;
  return lead;
}

/// The middle of the widest stretch in which it connects, kept to where its keys give it if that is possible.
int typical_distance(const Card& card) {
  Range range = std::ranges::max(card.connects, {}, [](Range each) { return each.far - each.near; });
  if (range.far >= widest_distance) return static_cast<int>(usual_distance);
  for (const Range chosen : card.chosen_at) {
    if (chosen.near <= range.far && range.near <= chosen.far)
      range = {std::max(range.near, chosen.near), std::min(range.far, chosen.far)};
  }
  return (range.near + range.far) / 2;
}

}  // namespace

bool starts_from_idle(const Cue& cue, const Move& move) {
  const std::vector<Input> inputs = inputs_of(move);
  return !inputs.empty() && !cue.provocation && cue.setup.keys[player].size() == presses_for(inputs[0], 0).size();
}

bool starts_after_lead(const Cue& cue, const Move& move, int lead_ticks) {
  Setup setup = cue.setup;
  setup.keys[player] = presses_for(inputs_of(move).at(0), setup.keys[player].at(0).from_tick, lead_ticks);
  // It must start from the press itself, and not once something else has finished.
  const int end = setup.keys[player].back().to_tick + 2;
  Fight fight(std::move(setup));
  return run_to_start(fight, move, end) != nullptr;
}

Aftermath aftermath_of(const Setup& base, const Move& move, double distance) {
  Fight fight = play_attack(base, move, distance);
  Aftermath aftermath;
  int last_hit = -1;
  for (const Hit& hit : fight.log().hits) {
    if (hit.side != player) continue;
    aftermath.damage += hit.damage;
    aftermath.blocked = hit.blocked;
    last_hit = hit.tick;
  }
  if (last_hit < 0) return aftermath;
  // The reaction may be over before the attack is, so the fight is played again from the blow.
  fight = Fight(fight.setup());
  fight.run_until(last_hit + 2);
  const Fighter& victim = fight.fighter(opponent);
  if (victim.move_ticks != 1 || !victim.move->listens_for(Event::Kind::hit)) return aftermath;
  aftermath.reaction = victim.move;
  while (victim.is_busy() && victim.playing && fight.tick() < last_hit + longest_wait_ticks) fight.step();
  if (!aftermath.reaction->is_ragdoll) aftermath.advantage = fight.tick() - 1 - frame_data(move).free_at;
  return aftermath;
}

Card measure_card(const Setup& base, const Move& move, std::optional<int> distance) {
  Card card{&move, find_cue(base, move)};
  watch_alone(base, move, card);
  card.entry_step = entry_step(base, move).units;
  if (card.cue && starts_from_idle(*card.cue, move)) {
    card.chosen_at = choosing_distances(*card.cue, move);
    card.lead_ticks = longest_lead(*card.cue, move);
  }
  if (move.first_attack() != nullptr) card.connects = connecting_distances(base, move);
  if (card.connects.empty()) return card;
  const auto is_in = [&](Range range) { return range.near <= distance && distance <= range.far; };
  card.measured_at = std::ranges::any_of(card.connects, is_in) ? distance.value_or(0) : typical_distance(card);
  Setup caught_open = base;
  caught_open.unguarded[opponent] = true;
  card.on_hit = aftermath_of(caught_open, move, card.measured_at);
  card.on_block = aftermath_of(base, move, card.measured_at);
  return card;
}

}  // namespace charpipe::fight
