// Mistakes that show in a move's declaration alone.
#include "charpipe/fight/core_moves.hpp"
#include "charpipe/loader/move_definition.hpp"
#include "charpipe/modfile/ids.hpp"
#include "examined_move.hpp"

namespace charpipe::validation {
namespace {

using fight::Condition;
using fight::Interval;
using Kind = Condition::Kind;
using EventKind = fight::Event::Kind;

template <class Test>
bool any_sibling(const ExaminedMove& examined, const Test& test) {
  return std::ranges::any_of(examined.siblings, [&](const fight::MovePointer& each) { return test(*each); });
}

void check_move_name(const ExaminedMove& examined, const std::string& name, std::string_view field) {
  const std::string prefix = examined.move.name.substr(0, examined.move.name.find('/') + 1);
  if (is_one_of(name, loader::known_labels) || is_one_of(name, modfile::hit_names) ||
      fight::find_core_move(name) != nullptr)
    return;
  if (any_sibling(examined, [&](const fight::Move& each) { return each.id == name; })) {
    examined.warn("move.unknown-name"_code, field,
                  fmt::format("'{}' is a local id, and the game knows a move only by its run-time name", name),
                  fmt::format("write sf2.mod.id .. \":moves/{}\"", lower(name)));
  } else if (name.starts_with(prefix) && !any_sibling(examined, [&](const auto& each) { return each.name == name; })) {
    Strings names;
    for (const fight::MovePointer& each : examined.siblings) names.push_back(each->name);
    examined.warn("move.unknown-name"_code, field, fmt::format("the mod has no move '{}', so this never matches", name),
                  suggest(name, names));
  }
}

void check_labels(const ExaminedMove& examined) {
  // The labels for magic, missiles and the shop are not all known.
  const std::string declaration = examined.registered.fields.dump();
  const bool is_melee = std::ranges::none_of(words("Magic Ranged Missile Shop Raid TryOn"),
                                             [&](std::string_view word) { return contains(declaration, word); });
  const auto known = words(loader::known_labels);
  for (const std::string& label : examined.registered.fields["core_templates"].texts()) {
    if (is_one_of(label, loader::known_labels)) continue;
    examined.diagnostics.report(
        is_melee ? Severity::warning : Severity::note, "move.label"_code, examined.place("core_templates"),
        fmt::format("'{}' is not known to be one of the game's labels, and no condition sees any other", label),
        suggest(label, {known.begin(), known.end()}));
  }
}

void check_condition(const ExaminedMove& examined, const Condition& condition, bool in_group) {
  if (condition.kind == Kind::animation) check_move_name(examined, condition.name, "conditions");
  const auto has_it = [&](const fight::Move& each) {
    return std::ranges::count(each.intervals, condition.name, &Interval::name) > 0;
  };
  if (condition.kind == Kind::interval && is_one_of(condition.name, "Block Attack Invulnerable") &&
      !any_sibling(examined, has_it)) {
    examined.warn(
        "move.condition"_code, "conditions",
        fmt::format("no interval is named {}: the condition looks at names, not types", condition.name),
        fmt::format("write {{ type = \"{0}\", name = \"{0}\" }} in the moves that it should see", condition.name));
  }
  if (condition.kind == Kind::interval && condition.who == fight::Who::enemy && in_group) {
    examined.warn("move.condition"_code, "conditions",
                  "inside all, any or a transition, an interval condition ignores player and tests the fighter itself",
                  "put it directly in conditions, or test the enemy's animation instead");
  }
  const auto is_own_pivot = [](const fight::Point& point) {
    return point.kind == fight::Point::Kind::pivot && point.who == fight::Who::me;
  };
  const std::string node = examined.move.align ? examined.move.align->pivot.node : "";
  if (condition.kind == Kind::distance && (is_own_pivot(condition.from) || is_own_pivot(condition.to)) &&
      !node.empty() && node != "NPivot") {
    examined.warn("move.condition"_code, "conditions",
                  fmt::format("{{ pivot = \"Me\" }} measures from the align node {}, not from the pelvis", node),
                  fmt::format("name the point that you mean: {{ node = \"NPivot\" }}, or {{ node = \"{}\" }}", node));
  }
  for (const Condition& part : condition.parts) check_condition(examined, part, true);
}

void check_locks(const ExaminedMove& examined) {
  for (const Condition* lock : fight::all_conditions(examined.move.locks)) {
    if (lock->negated || (lock->kind != Kind::stage && lock->kind != Kind::character)) continue;
    examined.warn("move.lock"_code, "locks",
                  fmt::format("{} never holds in locks, which see only items, perks and the screen",
                              lock->kind == Kind::stage ? "stage" : "character"));
  }
}

void check_loop(const ExaminedMove& examined) {
  const fight::Move& move = examined.move;
  const auto ends_it = [&](const fight::Move& other) {
    const Condition* follows = fight::find_requirement(other.conditions, Kind::animation);
    return &other != &move && follows != nullptr && move.is_called(follows->name) &&
           (other.listens_for(EventKind::every_frame) || other.listens_for(EventKind::interval_start) ||
            other.listens_for(EventKind::interval_end));
  };
  const fight::FrameData frames = fight::frame_data(move);
  const bool is_stuck = frames.free_at >= frames.ticks;
  if (!any_sibling(examined, ends_it) && (is_stuck || !move.is_called("Stance"))) {
    examined.warn("move.never-ends"_code, "looped",
                  is_stuck ? "it loops and is busy throughout, so the fighter is stuck in it until hit"
                           : "it loops, so the idle and its block never return until another move or a hit");
  }
  // Less than this is the sway of a loop on the spot.
  constexpr double least_travel = 15;
  const int first = move.start_sample(move.first_frame), pelvis = rig::point::pivot;
  const double travel = move.clip->node_count() == rig::point::count
                            ? std::abs(move.clip->at(move.last_sample(), pelvis).x - move.clip->at(first, pelvis).x)
                            : 0;
  if (first != 1) {
    examined.warn(
        "move.loop"_code, "first_frame",
        first == 0 ? "looping from sample 0, the pose that it began from flashes in every loop"
                   : fmt::format("looping from sample {}, it skips {} each time", first, counted(first - 1, "sample")));
  }
  if (travel > least_travel) {
    examined.warn("move.loop"_code, "looped",
                  fmt::format("a loop is not aligned again, so it snaps back {:.0f} units each time", travel),
                  "leave looped out, and let animation_end start it again");
  }
}

/// The latest sample at which any move that a transition can follow may be.
int latest_sample_before(const ExaminedMove& examined, const fight::Transition& transition) {
  std::vector<const Condition*> wanted = fight::requirements(transition.conditions);
  std::ranges::copy(fight::requirements(examined.move.conditions), std::back_inserter(wanted));
  std::erase_if(wanted, [](const Condition* each) { return each->negated || each->who != fight::Who::me; });
  int latest = -1;
  for (const fight::Moves* moves : {&examined.siblings, &fight::stand_ins()}) {
    for (const fight::MovePointer& leader : *moves) {
      int sample = leader->last_sample() - 1;
      for (const Condition* condition : wanted) {
        const bool is_itself = condition->name == "$Move" && leader.get() == &examined.move;
        if (condition->kind == Kind::animation && !leader->is_called(condition->name) && !is_itself) sample = -1;
        if (condition->kind != Kind::interval) continue;
        int until = -1;
        for (const Interval& interval : leader->intervals)
          until = std::max(until, interval.name == condition->name ? interval.to : -1);
        sample = std::min(sample, until);
      }
      latest = std::max(latest, sample);
    }
  }
  return latest;
}

void check_transitions(const ExaminedMove& examined) {
  for (int i = 0; i < size_of(examined.move.transitions); ++i) {
    const fight::Transition& transition = examined.move.transitions[i];
    const int before = transition.first_frame ? 0 : latest_sample_before(examined, transition);
    const int start = transition.first_frame.value_or(before + 1 + transition.frame_shift);
    if (before < 0 || start <= examined.move.last_sample()) continue;
    examined.warn("move.transition"_code, fmt::format("transitions[{}]", i + 1),
                  fmt::format("this can start the move at sample {}, past its last, {}, and the engine then faults",
                              start, examined.move.last_sample()));
  }
}

}  // namespace

void check_names(const ExaminedMove& examined) {
  const fight::Move& move = examined.move;
  for (const fight::Event& event : move.events) {
    const bool names_a_move = event.kind == EventKind::hit || event.kind == EventKind::strike ||
                              event.kind == EventKind::animation_start || event.kind == EventKind::animation_end;
    if (names_a_move && !event.filter.empty()) check_move_name(examined, event.filter, "events");
  }
  for (const Condition& condition : move.conditions) check_condition(examined, condition, false);
  for (const fight::Transition& transition : move.transitions) {
    for (const Condition& condition : transition.conditions) check_condition(examined, condition, true);
  }
  check_labels(examined);
  check_locks(examined);
}

void check_playback(const ExaminedMove& examined) {
  const fight::Move& move = examined.move;
  if (move.velocity.speed.x != 0 || move.velocity.acceleration.x != 0)
    examined.warn("move.velocity"_code, "velocity",
                  "the walls do not see velocity, so this carries the fighter through");
  if (!move.clip) return;
  if (move.looped) check_loop(examined);
  check_transitions(examined);
  const std::vector<fight::TickSpan> blows = fight::frame_data(move).blows;
  for (std::size_t i = 1; i < blows.size(); ++i) {
    if (blows[i].first > blows[i - 1].last) continue;
    examined.warn("move.attack-overlap"_code, "intervals",
                  fmt::format("two Attack intervals are active on tick {}; there they are one blow, with the first "
                              "one's damage and the edges of both",
                              blows[i].first));
  }
}

bool check_input(const ExaminedMove& examined) {
  const std::vector<fight::Input> inputs = fight::inputs_of(examined.move);
  const auto is_impossible = [](const fight::Input& input) { return input.taps.size() > 2; };
  for (const fight::Input& input : inputs) {
    const auto warn = [&](std::string_view what, std::string hint) {
      examined.warn(is_impossible(input) ? "move.never-starts"_code : "move.input"_code, "conditions",
                    fmt::format("{} {}", to_string(input), what), std::move(hint));
    };
    const auto is_reversed = [&](const fight::Input& other) {
      return other.taps == fight::Controls(input.taps.rbegin(), input.taps.rend());
    };
    if (is_impossible(input)) {
      warn("never matches: the game remembers only the last two taps", "ask for at most two taps");
    } else if (std::ranges::none_of(inputs, is_reversed)) {
      warn("matches in either order",
           "hold one of the two, or use a chain; if either order is meant, list both orders under any");
    }
    if (!input.releases.empty() && !examined.move.listens_for(EventKind::every_frame))
      warn("is tested only by chance, since a key-up raises no event", "add \"every_frame\" to events");
    if (std::ranges::count_if(input.holds, fight::is_direction) > 1)
      warn("never matches on a stick, which is in one direction at a time",
           "write a diagonal as one control, such as Down-Forward");
  }
  return inputs.empty() || !std::ranges::all_of(inputs, is_impossible);
}

}  // namespace charpipe::validation
