// What the game expects of a move in one of its fixed roles: an idle, a step, an intro, a victory or a reaction.
#include "charpipe/fight/core_moves.hpp"
#include "examined_move.hpp"

namespace charpipe::validation {
namespace {

using fight::Interval;
using Kind = fight::Condition::Kind;
using EventKind = fight::Event::Kind;

bool begins_with_stage(const fight::Move& move, std::string_view stage) {
  return std::ranges::any_of(move.events, [&](const fight::Event& event) {
    return event.kind == EventKind::round_stage_start && event.filter == stage;
  });
}

void check_idle(const ExaminedMove& examined) {
  const int priority = examined.move.priority, steps = fight::find_core_move("StepForward")->priority;
  const auto avoids = [&](const char* label) { return examined.requires_that(Kind::animation, label, true); };
  if (priority == fight::find_core_move("StanceIdle")->priority) {
    examined.warn("move.control-clash"_code, "priority",
                  "its priority ties with the game's idle, so a coin toss decides", "give an idle the priority 1");
  }
  if (priority >= steps) {
    examined.warn("move.shadows"_code, "priority",
                  fmt::format("at priority {} this idle hides the steps, so a held direction gives only one", priority),
                  "give an idle the priority 1");
  }
  if (!(avoids("Loss") && avoids("EndStance")) && !avoids("Stance") && !examined.requires_that(Kind::stage, "Fight") &&
      !examined.requires_that(Kind::stage, "EndStance", true) && examined.move.listens_for(EventKind::animation_end)) {
    examined.warn("move.stance"_code, "conditions",
                  "this idle can follow a defeat, so the loser stands up and falls again",
                  R"(add { not_animation = "Loss" } and { not_animation = "EndStance" })");
  }
}

void check_stage_move(const ExaminedMove& examined) {
  const fight::Move& move = examined.move;
  const bool is_intro = begins_with_stage(move, "StartStance"), is_ending = begins_with_stage(move, "EndStance");
  const auto finishes_it = [&](const fight::MovePointer& other) {
    const fight::Condition* follows = fight::find_requirement(other->conditions, Kind::animation);
    return other->ends_stage && ((follows != nullptr && move.is_called(follows->name)) ||
                                 std::ranges::count(other->events, move.name, &fight::Event::filter) > 0);
  };
  if ((is_intro || is_ending) && !move.ends_stage && std::ranges::none_of(examined.siblings, finishes_it)) {
    examined.warn("move.stance"_code, "ends_stage",
                  is_intro ? "an intro without ends_stage never lets the round start"
                           : "without ends_stage, the round never closes",
                  "add ends_stage = true");
  }
  // The highest of the game's own intros, and of its victories.
  constexpr int intro_priority = 12, victory_priority = 2;
  const bool is_victory = is_ending && examined.requires_that(Kind::round_result, "Victory");
  if ((is_intro && move.priority <= intro_priority) || (is_victory && move.priority <= victory_priority)) {
    examined.warn("move.control-clash"_code, "priority",
                  fmt::format("at priority {}, the game's own {} can outrank it or tie with it", move.priority,
                              is_intro ? "intro" : "victory"),
                  "give it the priority 20");
  }
  const auto is_avoided = [&](const std::string& name) { return examined.requires_that(Kind::animation, name, true); };
  const bool wakes_itself = std::ranges::any_of(move.events, [&](const fight::Event& event) {
    return event.kind == EventKind::animation_end && (event.filter.empty() || move.is_called(event.filter));
  });
  if ((is_ending || examined.requires_that(Kind::round_result)) && wakes_itself && !examined.is_idle() &&
      !is_avoided("$Move") && !is_avoided(move.name) && std::ranges::none_of(move.labels, is_avoided)) {
    examined.warn("move.stance"_code, "conditions", "it can follow itself, so it repeats for ever",
                  R"(label it EndStance, and add { not_animation = "EndStance" })");
  }
}

void check_named_reaction(const ExaminedMove& examined, const fight::Attack& attack, const std::string& field) {
  std::vector<const fight::Move*> listeners;
  for (const fight::MovePointer& other : examined.siblings) {
    if (other->hears(attack.hit)) listeners.push_back(other.get());
  }
  const std::string id = attack.hit.substr(attack.hit.find('/') + 1);
  if (listeners.empty()) {
    return examined.warn(
        "move.reaction"_code, field,
        fmt::format("'{}' never plays: hit_move only names the hit, and no move listens for it", id),
        fmt::format("give '{0}' the priority 501 and events = {{ {{ hit = sf2.mod.id .. \":moves/{0}\" }} "
                    "}}; in a mod that charpipe made, give it the key none and run charpipe build",
                    id));
  }
  if (std::ranges::all_of(listeners, [](const fight::Move* each) {
        return fight::find_requirement(each->conditions, Kind::character) != nullptr;
      })) {
    examined.warn("move.reaction"_code, field,
                  fmt::format("'{}' has a character condition, so it plays on no other opponent", listeners[0]->id),
                  "take that condition out: a reaction plays on the victim");
  }
  const bool hears_blocks = std::ranges::any_of(listeners, [](const fight::Move* each) {
    return std::ranges::any_of(fight::all_conditions(each->conditions), [](const fight::Condition* condition) {
      return condition->kind == Kind::interval && is_one_of(condition->name, "Throwable Block");
    });
  });
  if (!attack.ignores_block && !hears_blocks && !is_one_of(attack.terms[0].attribute, "RangedDamage MagicDamage")) {
    examined.warn("move.reaction"_code, field,
                  fmt::format("an opponent who blocks takes a fifth of the damage, but still plays all of '{}'", id),
                  "add options = { ignores_block = true }, or a second listener at priority 521 with { interval = "
                  "\"Throwable\" }");
  }
}

bool turns_by_impulse(const ExaminedMove& examined, const fight::Attack& attack) {
  if (!attack.names_a_move) return !is_one_of(attack.hit, "NoReaction Physycal");
  return std::ranges::any_of(examined.siblings, [&](const fight::MovePointer& other) {
    return other->hears(attack.hit) && (other->direction.kind == fight::Direction::Kind::against_impulse ||
                                        other->direction.kind == fight::Direction::Kind::with_impulse);
  });
}

/// For a move that answers only hits that are named after the mod's moves.
void note_if_unused(const ExaminedMove& examined) {
  const auto is_sent = [&](const fight::MovePointer& other) {
    return std::ranges::any_of(other->intervals, [&](const Interval& interval) {
      return interval.type == Interval::Type::attack && examined.move.hears(interval.attack.hit);
    });
  };
  const auto is_for_a_move = [](const fight::Event& event) {
    return event.kind == EventKind::hit && contains(event.filter, ":moves/");
  };
  if (!examined.move.events.empty() && std::ranges::all_of(examined.move.events, is_for_a_move) &&
      std::ranges::none_of(examined.siblings, is_sent))
    examined.diagnostics.note("move.reaction-unused"_code, examined.place("events"),
                              "no attack names this reaction yet");
}

}  // namespace

void check_stances(const ExaminedMove& examined) {
  const fight::Move& move = examined.move;
  const std::vector<fight::Input> inputs = fight::inputs_of(move);
  const bool is_tapped_sideways = inputs.size() == 1 && inputs[0].holds.empty() &&
                                  (inputs[0].taps == fight::Controls{fight::Control::forward} ||
                                   inputs[0].taps == fight::Controls{fight::Control::back});
  const bool is_step = move.is_called("Step") || move.is_called("ForwardStep") || move.is_called("BackStep") ||
                       (is_tapped_sideways && std::ranges::none_of(move.intervals, &Interval::is_busy));
  if (examined.is_idle()) check_idle(examined);
  if ((examined.is_idle() || is_step) &&
      std::ranges::count(move.intervals, Interval::Type::block, &Interval::type) == 0) {
    examined.warn(
        "move.no-block"_code, "intervals",
        fmt::format("the fighter does not block during this {}, as they do in the game's", is_step ? "step" : "idle"));
  }
  if (is_step && is_tapped_sideways) {
    examined.warn("move.input"_code, "conditions",
                  "holding the key gives this step once, and the game's steps after it",
                  fmt::format(R"(write {{ any = {{ {{ key = "{0}" }}, {{ key = "{0}", press = "Hold" }} }} }})",
                              to_string(inputs[0].taps[0])));
  }
  check_stage_move(examined);
}

void check_reactions(const ExaminedMove& examined) {
  const fight::Move& move = examined.move;
  for (int i = 0; i < size_of(move.intervals); ++i) {
    if (move.intervals[i].type != Interval::Type::attack) continue;
    const fight::Attack& attack = move.intervals[i].attack;
    const std::string field = fmt::format("intervals[{}].attack", i + 1);
    if (attack.names_a_move) check_named_reaction(examined, attack, field + ".hit_move");
    if (std::abs(attack.impulse.x) < 1 && turns_by_impulse(examined, attack)) {
      examined.warn("move.impulse"_code, field + ".impulse",
                    "with no push along X, the victim turns to face right, wherever the attacker is");
    }
  }
  const auto is_struck = [](const fight::Event& event) {
    return event.kind == EventKind::hit && event.who != fight::Who::enemy;
  };
  if (std::ranges::any_of(move.events, is_struck) && !move.listens_for(EventKind::key_pressed) &&
      examined.requires_that(Kind::controllable)) {
    examined.warn("move.reaction"_code, "conditions",
                  "with controllable, this reaction does not play while the victim is busy", "take controllable out");
  }
  note_if_unused(examined);
}

}  // namespace charpipe::validation
