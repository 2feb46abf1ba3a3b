#include "charpipe/fight/fight.hpp"

#include <fmt/core.h>

#include <random>

#include "blows.hpp"
#include "conditions.hpp"
#include "ragdoll.hpp"

namespace charpipe::fight {
namespace {

using EventKind = Event::Kind;

/// At rest in the first sample of its idle.
Fighter standing(const Contender& contender, int side, int facing, double pelvis_x) {
  const Move& idle = *contender.idle();
  Fighter fighter{&contender, side, idle.clip->pose(idle.start_sample(idle.first_frame))};
  const double origin = fighter.pelvis_x();
  for (Vec3& point : fighter.pose) point.x = pelvis_x + (point.x - origin) * facing;
  fighter.previous = fighter.pose;
  fighter.facing = facing;
  return fighter;
}

bool wakes(const Event& event, int listener, const Signal& signal, const Fighter& raiser) {
  if (event.kind != signal.kind) return false;
  if (event.who != Who::both && event.who != (signal.side == listener ? Who::me : Who::enemy)) return false;
  const bool is_about_a_move = event.kind == EventKind::animation_start || event.kind == EventKind::animation_end;
  const bool has_no_name = event.kind == EventKind::key_pressed || event.kind == EventKind::every_frame;
  return event.filter.empty() || has_no_name ||
         (is_about_a_move ? raiser.move->is_called(event.filter) : event.filter == signal.name);
}

void update_intervals(Fighter& fighter, std::vector<Signal>& signals, std::vector<Signal>& held_back) {
  fighter.active.clear();
  for (const Interval& interval : fighter.move->intervals) {
    if (fighter.move->is_active(interval, fighter.sample)) {
      fighter.active.push_back(&interval);
      if (std::max(interval.from, fighter.playhead.start_sample) == fighter.sample)
        signals.push_back({EventKind::interval_start, fighter.side, interval.name});
    } else if (interval.to == fighter.sample - 1) {
      held_back.push_back({EventKind::interval_end, fighter.side, interval.name});
    }
  }
}

int start_sample_in(const Situation& situation, Doubts& doubts) {
  const Move& move = situation.tested;
  for (const Transition& transition : move.transitions) {
    const Judgement judgement = judge_as_group(transition.conditions, situation);
    if (judgement.unknown != nullptr) doubts.insert({move.id, "its transition on " + describe(*judgement.unknown)});
    if (!judgement.holds) continue;
    const int wanted = transition.first_frame.value_or(situation.me.sample + 1 + transition.frame_shift);
    if (wanted > move.last_sample()) doubts.insert({move.id, "its transition past its last sample"});
    return move.start_sample(wanted);
  }
  return move.start_sample(move.first_frame);
}

}  // namespace

int Dice::roll(int count) {
  std::mt19937_64 engine(state_);
  state_ = engine();
  return static_cast<int>(engine() % count);
}

Fight::Fight(Setup setup) : setup_(std::move(setup)), dice_(setup_.seed) {
  for (const int side : {player, opponent}) {
    const Contender& contender = *setup_.contenders[side];
    const int facing = start_facing(side);
    fighters_[side] = standing(contender, side, facing, setup_.middle_x - facing * setup_.distance / 2);
    const Move* first = setup_.opening_moves[side] != nullptr ? setup_.opening_moves[side] : contender.idle();
    fighters_[side].pending = {first, facing, first->start_sample(first->first_frame)};
    if (setup_.stage != "Fight") held_back_.push_back({EventKind::round_stage_start, side, setup_.stage});
  }
}

void Fight::step() {
  signals_.swap(held_back_);
  held_back_.clear();
  for (const int side : {player, opponent}) apply_keys(side);
  for (const int side : {player, opponent}) advance(side);
  if (!setup_.blows_miss) test_blows();
  for (const int side : {player, opponent}) select(side);
  ++tick_;
}

void Fight::run_until(int end_tick) {
  while (tick_ < end_tick) step();
}

void Fight::add_keys(int side, const KeyPresses& presses) {
  KeyPresses& keys = setup_.keys[side];
  std::erase_if(keys, [&](const KeyPress& press) { return press.to_tick + 1 < tick_; });
  keys.insert(keys.end(), presses.begin(), presses.end());
}

void Fight::let_go(int side, Control control) {
  for (KeyPress& press : setup_.keys[side]) {
    if (press.control == control) press.to_tick = std::min(press.to_tick, tick_ - 1);
  }
}

void Fight::apply_keys(int side) {
  if (setup_.stage != "Fight") return;
  KeyBuffer& buffer = fighters_[side].keys;
  for (const KeyPress& press : setup_.keys[side]) {
    if (press.to_tick == tick_ - 1) buffer.release(turned(press.control, start_facing(side)));
  }
  for (const KeyPress& press : setup_.keys[side]) {
    if (press.from_tick == tick_ && buffer.press(turned(press.control, start_facing(side))))
      signals_.push_back({EventKind::key_pressed, side});
  }
}

void Fight::advance(int side) {
  Fighter& fighter = fighters_[side];
  const int wall_facing = fighter.facing;
  if (const std::optional<Choice> choice = std::exchange(fighter.pending, {})) {
    if (!start_move(fighter, *choice, fighters_[1 - side])) log_.doubts.insert({choice->move->id, "its align"});
    log_.starts.push_back({tick_, side, choice->move, choice->start_sample});
    signals_.push_back({EventKind::animation_start, side});
  }
  if (!fighter.playing) {
    fighter.active.clear();
  } else if (const Progress progress = fighter.move->is_ragdoll ? fall_tick(fighter) : play_tick(fighter, wall_facing);
             progress == Progress::new_sample) {
    update_intervals(fighter, signals_, held_back_);
  } else if (progress == Progress::ended) {
    fighter.playing = false;
    for (const Interval* interval : fighter.active)
      held_back_.push_back({EventKind::interval_end, side, interval->name});
    signals_.push_back({EventKind::animation_end, side});
  }
  ++fighter.move_ticks;
  fighter.keys.age(tick_);
  signals_.push_back({EventKind::every_frame, side});
}

void Fight::test_blows() {
  bool has_landed = false;
  for (const int side : {tick_ % 2, 1 - tick_ % 2}) {
    Fighter &attacker = fighters_[side], &victim = fighters_[1 - side];
    const std::optional<Contact> contact = find_contact(attacker, victim);
    if (!contact) continue;
    attacker.spent = contact->interval;
    // There are no trades: the second blow of a tick is lost.
    if (std::exchange(has_landed, true)) continue;
    const Attack& attack = contact->interval->attack;
    if (attack.ignores_block || setup_.unguarded[victim.side])
      std::erase_if(victim.active, [](const Interval* each) { return each->type == Interval::Type::block; });
    // Throwable goes with Block in the game's moves, and mods tell a blocked blow by it.
    if (setup_.unguarded[victim.side])
      std::erase_if(victim.active, [](const Interval* each) { return each->name == "Throwable"; });
    const bool blocked = victim.is_in(Interval::Type::block);
    victim.impact = {{attack.impulse.x * attacker.facing, -attack.impulse.y, attack.impulse.z}, contact->struck_edge};
    log_.hits.push_back({tick_, side, attacker.move, &attack, blocked, damage_of(*contact, attacker, victim, blocked),
                         contact->struck_edge});
    signals_.push_back({EventKind::hit, victim.side, attack.hit});
    signals_.push_back({EventKind::strike, side, attack.hit});
  }
}

void Fight::select(int side) {
  Fighter& fighter = fighters_[side];
  const bool was_struck = !log_.hits.empty() && log_.hits.back().tick == tick_ && log_.hits.back().side != side;
  const auto situation_for = [&](const Move& move, int facing) {
    return Situation{fighter,      fighters_[1 - side], move,
                     facing,       setup_.stage,        was_struck ? log_.hits.back().attack->hit : std::string_view(),
                     setup_.winner};
  };
  std::vector<Choice> best;
  std::vector<std::pair<const Move*, std::string>> open_questions;
  for (const Signal& signal : signals_) {
    for (const Move* move : fighter.contender->listeners(signal.kind)) {
      if (!best.empty() && move->priority < best[0].move->priority) break;
      const auto is_woken = [&](const Event& event) { return wakes(event, side, signal, fighters_[signal.side]); };
      if (std::ranges::none_of(move->events, is_woken) || std::ranges::count(best, move, &Choice::move) > 0) continue;
      const std::optional<int> facing = facing_for(situation_for(*move, fighter.facing));
      const Judgement judgement = judge(move->conditions, situation_for(*move, facing.value_or(fighter.facing)));
      if (judgement.unknown != nullptr)
        open_questions.emplace_back(move, "its condition on " + describe(*judgement.unknown));
      if (!judgement.holds) continue;
      if (!facing) open_questions.emplace_back(move, "its direction");
      if (!best.empty() && move->priority > best[0].move->priority) best.clear();
      best.push_back({move, facing.value_or(fighter.facing)});
    }
  }
  for (auto& [move, what] : open_questions) {
    if (best.empty() || move->priority >= best[0].move->priority) log_.doubts.insert({move->id, std::move(what)});
  }
  if (best.empty()) return;
  if (best.size() > 1) {
    Tie& tie = log_.ties.emplace_back(Tie{tick_, side});
    for (const Choice& choice : best) tie.moves.push_back(choice.move);
  }
  const auto favourite = std::ranges::find(best, setup_.wins_ties, &Choice::move);
  Choice choice = favourite != best.end() ? *favourite : best[best.size() > 1 ? dice_.roll(size_of(best)) : 0];
  choice.start_sample = start_sample_in(situation_for(*choice.move, choice.facing), log_.doubts);
  nudge(fighter, choice);
  fighter.pending = choice;
}

}  // namespace charpipe::fight
