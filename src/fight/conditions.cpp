#include "conditions.hpp"

#include "charpipe/fight/fight.hpp"

namespace charpipe::fight {
namespace {

using Kind = Condition::Kind;
/// Empty when it is not known.
using Answer = std::optional<bool>;

/// One part that settles a list makes up for any that are unknown.
template <class Leaf>
Judgement judge_list(const Conditions& conditions, bool needs_all, bool in_group, const Leaf& leaf) {
  const Condition* unknown = nullptr;
  for (const Condition& condition : conditions) {
    Judgement part;
    if (condition.kind == Kind::all || condition.kind == Kind::any) {
      part = judge_list(condition.parts, condition.kind == Kind::all, true, leaf);
    } else {
      const Answer answer = leaf(condition, in_group);
      part = {answer.value_or(false), answer ? nullptr : &condition};
    }
    if (part.unknown != nullptr) {
      unknown = part.unknown;
    } else if ((part.holds != condition.negated) != needs_all) {
      return {!needs_all};
    }
  }
  return {needs_all && unknown == nullptr, unknown};
}

Answer judge_outfit(const Condition& condition, const Outfit& outfit) {
  if (condition.kind == Kind::screen) return condition.name == "Fight";
  if (condition.kind == Kind::perk) return outfit.has_perks ? Answer() : false;
  return std::ranges::any_of(outfit.items, [&](const Item& item) {
    return item.type == condition.name && (condition.item_subtype.empty() || item.subtype == condition.item_subtype) &&
           (condition.item_name.empty() || item.name == condition.item_name);
  });
}

/// Of a pair, _1 means the one in front along `facing`, and _2 the one behind.
std::optional<Vec3> align_node_of(const Fighter& fighter, const Move& move, int facing) {
  if (!move.align || move.align->pivot.kind != Point::Kind::node) return std::nullopt;
  const std::string& name = move.align->pivot.node;
  const int node = fighter.contender->model().find_node(name);
  if (node < 0 || node >= size_of(fighter.pose)) return std::nullopt;
  const Vec3 own = fighter.pose[node], twin = fighter.pose[fighter.contender->twins()[node]];
  return ((own.x - twin.x) * facing >= 0) == name.ends_with("_1") ? own : twin;
}

Vec3 center_of_mass(const Fighter& fighter) {
  Vec3 sum;
  double mass = 0;
  for (int node = 0; node < size_of(fighter.pose); ++node) {
    sum += fighter.pose[node] * fighter.contender->model().nodes[node].mass;
    mass += fighter.contender->model().nodes[node].mass;
  }
  return sum / std::max(mass, epsilon);
}

std::optional<Vec3> locate(const Point& point, const Situation& situation) {
  if (point.who != Who::me && point.who != Who::enemy) return std::nullopt;
  const bool is_own = point.who == Who::me;
  const Fighter& owner = is_own ? situation.me : situation.enemy;
  std::optional<Vec3> place;
  int along = situation.facing;
  switch (point.kind) {
    case Point::Kind::node:
      if (const int node = owner.contender->model().find_node(point.node); node >= 0) place = owner.position(node);
      break;
    case Point::Kind::pivot:
      if (is_own) place = align_node_of(owner, situation.tested, situation.facing);
      // Whichever of the enemy's nodes this is, it tells the side that they are on.
      if (!is_own && owner.move != nullptr) place = align_node_of(owner, *owner.move, owner.facing);
      break;
    case Point::Kind::wall_back:
    case Point::Kind::wall_front: {
      const bool is_right = ((is_own ? situation.facing : owner.facing) > 0) == (point.kind == Point::Kind::wall_front);
      place = x_axis * (is_right ? right_wall_x : left_wall_x);
      along = owner.facing;
      break;
    }
    case Point::Kind::center_of_mass:
      place = center_of_mass(owner);
      along = owner.facing;
      break;
    default:
      break;
  }
  return place ? std::optional(*place + Vec3{point.forward * along, point.up, 0}) : std::nullopt;
}

std::optional<Vec3> offset_between(const Point& from, const Point& to, const Situation& situation) {
  const std::optional<Vec3> start = locate(from, situation), end = locate(to, situation);
  return start && end ? std::optional(*end - *start) : std::nullopt;
}

Answer judge_distance(const Condition& condition, const Situation& situation) {
  const std::optional<Vec3> offset = offset_between(condition.from, condition.to, situation);
  if (!offset) return std::nullopt;
  const double measure = condition.measure == Condition::Measure::x   ? offset->x * situation.facing
                         : condition.measure == Condition::Measure::y ? offset->y
                                                                      : std::hypot(offset->x, offset->y);
  return condition.min <= measure && measure <= condition.max;
}

Answer judge_leaf(const Condition& condition, const Situation& situation, bool in_group) {
  const bool is_own = condition.who == Who::me || (in_group && condition.kind == Kind::interval);
  if (condition.kind == Kind::stage) return condition.name == situation.stage;
  if (condition.kind == Kind::effect) return false;
  if (!is_own && condition.who != Who::enemy) return std::nullopt;
  const Fighter& subject = is_own ? situation.me : situation.enemy;
  switch (condition.kind) {
    case Kind::keys:
      return subject.keys.matches(condition.input, situation.facing);
    case Kind::controllable:
      return situation.stage == "Fight" && !subject.is_busy();
    case Kind::animation:
      return condition.name == "$Move" ? subject.move == &situation.tested
                                       : subject.move != nullptr && subject.move->is_called(condition.name);
    case Kind::interval:
      return subject.is_in(condition.name);
    case Kind::distance:
      return judge_distance(condition, situation);
    case Kind::direction: {
      const std::optional<Vec3> offset = offset_between(condition.from, condition.to, situation);
      return offset ? Answer((offset->x >= 0) == (subject.facing > 0)) : std::nullopt;
    }
    case Kind::round_result:
      return situation.stage == "EndStance" && (condition.name == "Victory") == (subject.side == situation.winner);
    case Kind::player_number:
      return condition.min == subject.side + 1;
    case Kind::character:
      return condition.name == subject.contender->outfit().warrior;
    case Kind::item:
    case Kind::perk:
    case Kind::screen:
      return judge_outfit(condition, subject.contender->outfit());
    case Kind::blocking:
      return subject.is_in(Interval::Type::block);
    case Kind::struck_by:
      return condition.name == situation.struck_by;
    default:
      return std::nullopt;
  }
}

Judgement judge_in(const Conditions& conditions, const Situation& situation, bool in_group) {
  return judge_list(conditions, true, in_group,
                    [&](const Condition& leaf, bool grouped) { return judge_leaf(leaf, situation, grouped); });
}

}  // namespace

Judgement judge(const Conditions& conditions, const Situation& situation) {
  return judge_in(conditions, situation, false);
}

Judgement judge_as_group(const Conditions& conditions, const Situation& situation) {
  return judge_in(conditions, situation, true);
}

Judgement judge_lock(const Conditions& locks, const Outfit& outfit) {
  return judge_list(locks, true, false, [&](const Condition& lock, bool) -> Answer {
    if (lock.kind == Kind::character || lock.kind == Kind::stage) return false;
    const bool is_seen = lock.kind == Kind::item || lock.kind == Kind::perk || lock.kind == Kind::screen;
    return is_seen && lock.who == Who::me ? judge_outfit(lock, outfit) : std::nullopt;
  });
}

std::optional<int> facing_for(const Situation& situation) {
  const Direction& direction = situation.tested.direction;
  const double impulse = std::trunc(situation.me.impact.impulse.x);
  switch (direction.kind) {
    case Direction::Kind::face_enemy:
      return situation.enemy.pelvis_x() >= situation.me.pelvis_x() ? 1 : -1;
    case Direction::Kind::between_points: {
      const std::optional<Vec3> offset = offset_between(direction.from, direction.to, situation);
      return offset ? std::optional(offset->x >= 0 ? 1 : -1) : std::nullopt;
    }
    case Direction::Kind::against_impulse:
      return impulse <= 0 ? 1 : -1;
    case Direction::Kind::with_impulse:
      return impulse >= 0 ? 1 : -1;
    default:
      return situation.me.facing;
  }
}

std::string describe(const Condition& condition) {
  switch (condition.kind) {
    case Kind::unknown:
      return condition.name;
    case Kind::perk:
      return "a perk";
    case Kind::distance:
    case Kind::direction:
      return "a point that cannot be placed";
    default:
      return condition.who == Who::me ? "something that locks do not see" : "a player other than Me or Enemy";
  }
}

}  // namespace charpipe::fight
