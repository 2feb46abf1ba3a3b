// Faults that show when a move is played beside the game's own.
#include "charpipe/fight/cards.hpp"
#include "examined_move.hpp"

namespace charpipe::validation {
namespace {

using fight::Cue;
using fight::Fight;
using fight::Input;
using fight::Move;
using fight::player;
using fight::Setup;
using Kind = fight::Condition::Kind;
using EventKind = fight::Event::Kind;

/// The game's own moves stay under this; its low punch comes nearest, with 39.
constexpr double longest_entry_step = 40;
/// Within the reach of all of the game's close-range moves.
constexpr double close_distance = 60;

constexpr const char* readiness_hint =
    R"(instead of controllable, write {{ any = {{ {{ not_interval = "SemiUninterrupt" }}, {{ all = {{ {{ animation = )"
    R"("1key" }}, {{ animation = "{}" }} }} }} }} }}, {{ not_interval = "Uninterrupt" }}, {{ stage = "Fight" }}, )"
    R"({{ not_animation = "Physical" }})";

std::string name_of(const Move& move) {
  return fmt::format(fmt::runtime(move.is_the_games ? "the game's {}" : "'{}'"), move.id);
}

/// The next above `taken` that is not one of the game's too: a weapon's steps have 11.
int priority_above(int taken) { return taken == 10 ? 12 : taken + 1; }

/// The last move that these keys start, from the idle; null if they start none.
const Move* outcome_of(Setup setup, const Input& input, int lead_ticks = 0) {
  setup.keys[player] = fight::presses_for(input, 1, lead_ticks);
  Fight fight(setup);
  fight.run_until(setup.keys[player].back().to_tick + 2);
  const Move* move = fight.fighter(player).move;
  return move == setup.contenders[player]->idle() ? nullptr : move;
}

void explain_failure(const ExaminedMove& examined, const Setup& setup) {
  const Move& move = examined.move;
  const auto warn = [&](const std::string& why, std::string hint = {}) {
    examined.warn("move.never-starts"_code, "conditions", "it never starts: " + why, std::move(hint));
  };
  const fight::Condition* window = fight::find_requirement(move.conditions, Kind::interval);
  const auto has_window = [&](const fight::MovePointer& each) {
    return std::ranges::count(each->intervals, window->name, &fight::Interval::name) > 0;
  };
  if (window != nullptr && window->name == "Block" && setup.contenders[player]->idle()->is_the_games) {
    return warn("while the game's idle plays, so does the game's block",
                "give the fighter a stance of their own first, such as builtin:idle");
  }
  if (window != nullptr && std::ranges::none_of(setup.contenders[player]->moves(), has_window))
    return warn(fmt::format("no move has an interval named '{}'", window->name), "check the spelling of that name");
  if (examined.requires_that(Kind::controllable) && window != nullptr) {
    return warn("its window lies where the move before it is busy, so controllable fails",
                "take controllable out of a chain or a cancel");
  }
  const std::vector<Input> inputs = fight::inputs_of(move);
  const Move* winner =
      inputs.empty() || examined.requires_that(Kind::animation) ? nullptr : outcome_of(setup, inputs[0]);
  if (winner == nullptr) {
    return warn(move.listens_for(EventKind::hit) ? "another reaction outranks it, or its conditions fail when it is hit"
                                                 : "its events and conditions never hold together, or it is outranked");
  }
  if (winner->priority > move.priority) {
    return warn(fmt::format("{} gives {}, at priority {}", to_string(inputs[0]), name_of(*winner), winner->priority),
                winner->is_the_games ? fmt::format("give it the priority {}", priority_above(winner->priority))
                                     : "give the longer combination the higher priority, or one of them other keys");
  }
  if (inputs[0].taps.size() < 2) return warn(fmt::format("its conditions fail, so its keys give {}", name_of(*winner)));
  warn(fmt::format("its first tap starts {}, which it may not cut into", name_of(*winner)),
       winner->is_the_games
           ? fmt::format(R"(write {{ any = {{ {{ controllable = true }}, {{ animation = "{}" }} }} }})", winner->id)
           : "open that move with SemiUninterrupt for 15 ticks, and " + fmt::format(readiness_hint, "Central"));
}

void check_ties(const ExaminedMove& examined, const Fight& fight) {
  for (const fight::Tie& tie : fight.log().ties) {
    if (tie.side != player || std::ranges::count(tie.moves, &examined.move) == 0) continue;
    for (const Move* other : tie.moves) {
      // Of two moves of the mod, the later one is blamed. Those on the same keys have been reported from their text.
      const auto place_of = [&](const Move* each) {
        return std::ranges::find(examined.siblings, each, &fight::MovePointer::get);
      };
      const bool is_known =
          !other->is_the_games && (place_of(other) >= place_of(&examined.move) || examined.is_clash_known);
      if (is_known) continue;
      examined.warn("move.control-clash"_code, "priority",
                    fmt::format("its priority, {}, ties with that of {}, so a coin toss decides each time",
                                examined.move.priority, name_of(*other)),
                    fmt::format("give it the priority {}", priority_above(examined.move.priority)));
    }
  }
}

/// `fight` has just started the move. Its taps are still in the buffer, and nothing more is pressed.
void check_one_tap_does_one_thing(const ExaminedMove& examined, Fight fight) {
  const Move& move = examined.move;
  const std::size_t known = fight.log().starts.size();
  Fight fidgeting = fight;
  fight.run_until(fight::last_key_effect(fight.setup()) + 1);
  for (std::size_t i = known; i < fight.log().starts.size(); ++i) {
    const Move& next = *fight.log().starts[i].move;
    const std::vector<Input> inputs = fight::inputs_of(next);
    if (fight.log().starts[i].side != player || inputs.empty() || inputs[0].taps.empty()) continue;
    if (&next != &move && !next.is_the_games) {
      return examined.warn(
          "move.fires-twice"_code, "intervals",
          fmt::format("the tap that starts it also starts '{}', which then follows by itself", next.id),
          "open the window on tick 14 or later, or ask for a double tap");
    }
    return examined.warn("move.fires-twice"_code, "intervals",
                         fmt::format("it is over or free before its tap has lapsed, so one tap {}",
                                     &next == &move ? "plays it twice" : "also starts " + name_of(next)));
  }
  const Input input = fight::inputs_of(move)[0];
  const int tick = fidgeting.tick() + 1;
  fidgeting.add_keys(
      player,
      {{tick, tick, input.includes({{fight::Control::super}}) ? fight::Control::magic : fight::Control::super}});
  if (fight::run_to_start(fidgeting, move, tick + 2) != nullptr) {
    examined.warn("move.fires-twice"_code, "conditions", "any other key restarts it while its own tap is remembered",
                  "give it an Uninterrupt interval, and { controllable = true }");
  }
}

/// `fight` has just started a move whose key is still held.
void check_hold_does_not_stutter(const ExaminedMove& examined, Fight fight) {
  if (fight::run_to_start(fight, examined.move, fight.tick() + 1) == nullptr) return;
  examined.warn("move.fires-twice"_code, "conditions", "it starts again on every tick while its key is held",
                R"(add { not_animation = "$Move" })");
}

void check_lead(const ExaminedMove& examined, const Cue& cue) {
  const Input input = fight::inputs_of(examined.move)[0];
  if (input.taps.empty() || input.holds.size() != 1 || !is_direction(input.holds[0])) return;
  // A hand that means to press two keys together is still this far out.
  constexpr int usual_lead_ticks = 3;
  // The cue may lie at the very edge of a move's range, which the first key's step then leaves.
  for (const double nearer : {0, 20, -20}) {
    Cue moved = cue;
    moved.setup.distance -= nearer;
    if (fight::starts_after_lead(moved, examined.move, usual_lead_ticks)) return;
  }
  examined.warn("move.input"_code, "conditions",
                fmt::format("{} starts it only if both go down on one tick, since {} alone starts another move",
                            to_string(input), to_string(input.holds[0])),
                fmt::format(readiness_hint, label_of(input.holds[0])));
}

void check_shadows(const ExaminedMove& examined, Setup setup) {
  const Move& move = examined.move;
  const Input own = fight::inputs_of(move)[0];
  const bool is_a_direction = own.holds.empty() && own.taps.size() == 1 && is_direction(own.taps[0]);
  const fight::Condition* range = fight::find_requirement(move.conditions, Kind::distance);
  const bool has_a_range = range != nullptr && range->max < fight::usual_distance;
  const bool is_unarmed =
      std::ranges::any_of(setup.contenders[fight::player]->outfit().items,
                          [](const fight::Item& item) { return item.type == "Weapon" && item.subtype == "Fists"; });
  Strings hidden;
  for (const fight::CoreMove& core : fight::core_moves()) {
    const bool is_close = !core.close_range_heel.empty(), has_its_keys = own.includes(core.input);
    // A move with a range of its own is meant to replace a close-range one.
    const bool is_replaced = has_its_keys && (!is_close || has_a_range);
    const bool comes_first = is_a_direction && core.input.holds == own.taps;
    const bool may_hide = (has_its_keys || core.input.includes(own)) && (move.priority >= core.priority || comes_first);
    const bool is_theirs = core.weapon.empty() || (core.weapon == "Fists" && is_unarmed);
    if (core.input.empty() || is_replaced || !may_hide || !is_theirs) continue;
    setup.distance = is_close ? close_distance : fight::usual_distance;
    if (outcome_of(setup, has_its_keys ? own : core.input, comes_first ? 3 : 0) == &move) hidden.push_back(core.name);
  }
  if (!hidden.empty()) {
    const fight::CoreMove* replaced = fight::core_move_on(own);
    examined.warn("move.shadows"_code, "priority",
                  fmt::format("it hides {} of the game's: {}", counted(hidden.size(), "move"), join_some(hidden)),
                  is_a_direction && move.priority < 100
                      ? fmt::format("label it 1key and {}, and open it with SemiUninterrupt", label_of(own.taps[0]))
                      : fmt::format("give it the priority {}", replaced == nullptr ? 111 : replaced->priority + 1));
  }
  const auto is_about_a_weapon = [](const fight::Condition* each) {
    return each->kind == Kind::item && each->name == "Weapon";
  };
  const fight::Attack* attack = move.first_attack();
  if (std::ranges::count(own.taps, fight::Control::punch) > 0 && attack != nullptr &&
      attack->terms[0].attribute == "UnarmedDamage" &&
      std::ranges::none_of(fight::all_conditions(move.locks), is_about_a_weapon) &&
      std::ranges::none_of(fight::all_conditions(move.conditions), is_about_a_weapon)) {
    examined.warn("move.shadows"_code, "locks", "this unarmed attack replaces the attack of any weapon in hand",
                  R"(add { item = "Weapon", subtype = "Fists" } to its locks)");
  }
}

void check_entry(const ExaminedMove& examined, const Setup& setup, bool starts_from_idle) {
  const Move& move = examined.move;
  if (move.no_interpolation_frames || !move.align) return;
  if (move.mid_frames == 0) {
    return examined.warn(
        "move.pops"_code, "mid_frames",
        "with mid_frames 0 the game blends in over two ticks, so it snaps in from any pose but its own first");
  }
  if (!starts_from_idle || !fight::goes_its_own_way(move)) return;
  if (const fight::EntryStep step = fight::entry_step(setup, move); step.units > longest_entry_step) {
    examined.warn("move.pops"_code, "animation",
                  fmt::format("as it starts from the idle, {} jumps {:.0f} units in one tick",
                              setup.contenders[player]->model().nodes[step.node].name, step.units),
                  "start the clip nearer the guard, or align it on the heel that stays planted");
  }
}

void check_reach(const ExaminedMove& examined, const Setup& setup, const Cue* cue_from_idle) {
  const Move& move = examined.move;
  const auto is_judged = [&](const fight::Interval& interval) {
    return std::ranges::all_of(interval.attack.edges, [&](const std::string& edge) {
      return setup.contenders[player]->model().find_edge(edge) >= 0;
    });
  };
  // A held pose is a placeholder, and an edge that the body lacks may be a weapon's.
  const bool is_held = move.clip->pose(0) == move.clip->pose(move.clip->sample_count() / 2) &&
                       move.clip->pose(0) == move.clip->pose(move.clip->sample_count() / 3);
  if (fight::frame_data(move).blows.empty() || !fight::goes_its_own_way(move) ||
      !std::ranges::all_of(move.intervals, is_judged))
    return;
  const fight::Ranges ranges = fight::connecting_distances(setup, move);
  const char* hint = "open the Attack interval as the limb starts out, and list that limb's edges";
  if (ranges.empty())
    return examined.warn("move.reach"_code, "intervals", "it never touches an idle opponent, at any distance", hint);
  if (cue_from_idle == nullptr || is_held || ranges.back().far >= cue_from_idle->setup.distance) return;
  for (const int distance : {ranges.back().far, ranges.front().near}) {
    Setup near = cue_from_idle->setup;
    near.distance = distance;
    Fight fight(near);
    if (fight::run_to_start(fight, move, cue_from_idle->start_tick + 1) != nullptr) return;
  }
  examined.warn("move.reach"_code, "intervals",
                fmt::format("it touches an idle opponent only within {} units, where its keys give another move",
                            ranges.back().far),
                "make it step in, or reach farther");
}

/// The game's idle follows every move but a stance.
void check_sequel(const ExaminedMove& examined, Setup setup) {
  const Move& move = examined.move;
  constexpr int longest_wait_ticks = 3600;
  const int ticks = fight::frame_data(move).ticks;
  const bool has_one_of_the_games = move.is_called("StanceRight") || move.is_called("EndStance");
  if (!move.is_called("Stance") || has_one_of_the_games || move.looped || ticks > longest_wait_ticks) return;
  setup.opening_moves[player] = &move;
  Fight fight(setup);
  fight.run_until(ticks + 3);
  if (fight.fighter(player).playing) return;
  examined.warn("move.never-ends"_code, "core_templates",
                "no move follows this stance, so the fighter freezes until a key is pressed",
                "give the fighter an idle of its own, or label an intro StanceRight");
}

}  // namespace

void check_by_playing(const ExaminedMove& examined, const Setup& any_setup) {
  const Move& move = examined.move;
  Setup setup = any_setup;
  setup.wins_ties = &move;
  const std::optional<Cue> cue = fight::find_cue(setup, move);
  const bool can_be_arranged = fight::can_be_arranged(move), from_idle = cue && fight::starts_from_idle(*cue, move);
  if (!cue && !move.events.empty() && !examined.diagnostics.has("move.unknown-name") && !examined.is_clash_known) {
    can_be_arranged ? explain_failure(examined, setup)
                    : examined.diagnostics.note(
                          "move.not-played"_code, examined.place("conditions"),
                          "whether it starts was not tried: it waits for something that cannot be arranged here");
  }
  check_entry(examined, setup, from_idle);
  check_sequel(examined, setup);
  if (cue || can_be_arranged) check_reach(examined, setup, from_idle ? &*cue : nullptr);
  if (!cue) return;
  Fight fight(cue->setup);
  fight.run_until(cue->start_tick + 1);
  check_ties(examined, fight);
  if (const std::vector<Input> inputs = fight::inputs_of(move); !inputs.empty() && inputs[0].releases.empty())
    inputs[0].taps.empty() ? check_hold_does_not_stutter(examined, fight)
                           : check_one_tap_does_one_thing(examined, fight);
  if (!from_idle) return;
  check_lead(examined, *cue);
  check_shadows(examined, setup);
}

}  // namespace charpipe::validation
