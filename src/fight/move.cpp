#include "charpipe/fight/move.hpp"

namespace charpipe::fight {
namespace {

/// Nested choices multiply; real moves have two or three.
constexpr std::size_t most_inputs = 8;

void add_requirements(const Conditions& conditions, std::vector<const Condition*>& found) {
  for (const Condition& condition : conditions) {
    condition.kind == Condition::Kind::all && !condition.negated ? add_requirements(condition.parts, found)
                                                                 : found.push_back(&condition);
  }
}

/// Separate conditions look at the same buffer, so one tap can serve both.
void merge_bag(Controls& bag, const Controls& other) {
  for (const Control control : other) {
    if (std::ranges::count(bag, control) < std::ranges::count(other, control)) bag.push_back(control);
  }
}

std::vector<Input> ways_through(const Conditions& conditions);

std::vector<Input> ways_through(const Condition& condition) {
  if (condition.negated) return {{}};
  if (condition.kind == Condition::Kind::keys) return {condition.input};
  if (condition.kind != Condition::Kind::any) return ways_through(condition.parts);
  std::vector<Input> ways;
  for (const Condition& part : condition.parts) {
    for (Input& way : ways_through(part)) {
      const bool is_new = !way.empty() || std::ranges::none_of(ways, &Input::empty);
      if (is_new && ways.size() < most_inputs) ways.push_back(std::move(way));
    }
  }
  return ways;
}

std::vector<Input> ways_through(const Conditions& conditions) {
  std::vector<Input> ways(1);
  for (const Condition& condition : conditions) {
    std::vector<Input> longer;
    for (const Input& next : ways_through(condition)) {
      for (Input way : ways) {
        merge_bag(way.taps, next.taps);
        merge_bag(way.holds, next.holds);
        merge_bag(way.releases, next.releases);
        if (longer.size() < most_inputs) longer.push_back(std::move(way));
      }
    }
    ways = std::move(longer);
  }
  return ways;
}

}  // namespace

std::vector<Event> controlled_events() {
  return {{Event::Kind::key_pressed}, {Event::Kind::interval_end, "Uninterrupt"}, {Event::Kind::animation_end}};
}

bool Move::is_called(std::string_view name_or_label) const {
  return name == name_or_label || std::ranges::find(labels, name_or_label) != labels.end();
}

bool Move::listens_for(Event::Kind kind) const { return std::ranges::find(events, kind, &Event::kind) != events.end(); }

bool Move::hears(std::string_view hit) const {
  return std::ranges::any_of(events, [&](const Event& event) {
    return event.kind == Event::Kind::hit && (event.who == Who::me || event.who == Who::both) &&
           (event.filter.empty() || event.filter == hit);
  });
}

const Attack* Move::first_attack() const {
  const auto found = std::ranges::find(intervals, Interval::Type::attack, &Interval::type);
  return found == intervals.end() ? nullptr : &found->attack;
}

int Move::last_sample() const {
  const int last = clip ? clip->sample_count() - 1 : 0;
  return end_frame > 0 ? std::min(end_frame, last) : last;
}

std::vector<const Condition*> requirements(const Conditions& conditions) {
  std::vector<const Condition*> found;
  add_requirements(conditions, found);
  return found;
}

const Condition* find_requirement(const Conditions& conditions, Condition::Kind kind) {
  for (const Condition* condition : requirements(conditions)) {
    if (condition->kind == kind && !condition->negated) return condition;
  }
  return nullptr;
}

std::vector<const Condition*> all_conditions(const Conditions& conditions) {
  std::vector<const Condition*> found;
  found.reserve(conditions.size());
  for (const Condition& condition : conditions) found.push_back(&condition);
  for (std::size_t i = 0; i < found.size(); ++i) {
    for (const Condition& part : found[i]->parts) found.push_back(&part);
  }
  return found;
}

std::vector<Input> inputs_of(const Move& move) {
  std::vector<Input> ways = ways_through(move.conditions);
  std::erase_if(ways, [](const Input& way) { return way.empty(); });
  return ways;
}

}  // namespace charpipe::fight
