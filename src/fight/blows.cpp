#include "blows.hpp"

#include "charpipe/motion/attack.hpp"

namespace charpipe::fight {
namespace {

constexpr double blocked_share = 0.2, attribute_per_doubling = 10;

/// An edge as hit tests see it: in X and Y only, and cut to its margins.
struct FlatEdge {
  Vec3 from, to;
  double radius;
};

FlatEdge flat_edge(const Fighter& fighter, int index) {
  const rig::Edge& edge = fighter.contender->model().edges[index];
  const Vec3 one = reject(fighter.position(edge.end1), z_axis), other = reject(fighter.position(edge.end2), z_axis);
  return {lerp(one, other, edge.margin1), lerp(one, other, 1 - edge.margin2), edge.radius};
}

bool are_apart(const FlatEdge& a, const FlatEdge& b, int axis) {
  return std::max(std::min(a.from[axis], a.to[axis]) - std::max(b.from[axis], b.to[axis]),
                  std::min(b.from[axis], b.to[axis]) - std::max(a.from[axis], a.to[axis])) > a.radius + b.radius;
}

bool touch(const FlatEdge& a, const FlatEdge& b) {
  const double reach = a.radius + b.radius;
  if (are_apart(a, b, 0) || are_apart(a, b, 1)) return false;
  const auto straddles = [](const FlatEdge& line, const FlatEdge& other) {
    return cross(line.to - line.from, other.from - line.from).z * cross(line.to - line.from, other.to - line.from).z <
           0;
  };
  const auto is_near = [&](Vec3 point, const FlatEdge& edge) {
    return distance(point, nearest_on_segment(point, edge.from, edge.to)) <= reach;
  };
  return (straddles(a, b) && straddles(b, a)) || is_near(a.from, b) || is_near(a.to, b) || is_near(b.from, a) ||
         is_near(b.to, a);
}

bool evades(const Fighter& victim, const Attack& attack) {
  return victim.is_in(Interval::Type::invulnerable) && !attack.ignores_all_invulnerable &&
         std::ranges::none_of(attack.ignores_invulnerable, [&](const std::string& name) { return victim.is_in(name); });
}

double attribute(const Fighter& fighter, const std::string& name) {
  const auto& attributes = fighter.contender->outfit().attributes;
  const auto value = [&](const std::string& key) { return attributes.contains(key) ? attributes.at(key) : 0; };
  return value(name) + value("WarriorPower");
}

std::string defense_against(const Contact& contact, const Fighter& victim, bool blocked) {
  if (!contact.interval->attack.defense.empty()) return contact.interval->attack.defense;
  if (blocked || contact.struck_edge < 0) return "BodyDefense";
  for (const auto& [key, value] : victim.contender->model().edges[contact.struck_edge].physics) {
    if (key == "Defense") return value;
  }
  return "BodyDefense";
}

}  // namespace

std::optional<Contact> find_contact(const Fighter& attacker, const Fighter& victim) {
  const auto first = std::ranges::find(attacker.active, Interval::Type::attack, &Interval::type);
  if (first == attacker.active.end() || *first == attacker.spent || evades(victim, (*first)->attack))
    return std::nullopt;
  if ((*first)->attack.direct) return Contact{*first};
  const std::vector<int>& targets = victim.contender->targets();
  std::vector<FlatEdge> flat_targets;
  flat_targets.reserve(targets.size());
  for (const int target : targets) flat_targets.push_back(flat_edge(victim, target));
  for (const int edge : attacker.attacking_edges()) {
    const FlatEdge blow = flat_edge(attacker, edge);
    for (int i = 0; i < size_of(targets); ++i) {
      if (touch(blow, flat_targets[i])) return Contact{*first, targets[i]};
    }
  }
  return std::nullopt;
}

std::vector<std::pair<double, double>> touching_shifts(const Fighter& attacker, const Fighter& victim) {
  const auto first = std::ranges::find(attacker.active, Interval::Type::attack, &Interval::type);
  if (first == attacker.active.end() || evades(victim, (*first)->attack)) return {};
  if ((*first)->attack.direct) return {{-HUGE_VAL, HUGE_VAL}};
  std::vector<std::pair<double, double>> shifts;
  for (const int edge : attacker.attacking_edges()) {
    const FlatEdge a = flat_edge(attacker, edge);
    for (const int target : victim.contender->targets()) {
      const FlatEdge b = flat_edge(victim, target);
      const double radius = a.radius + b.radius;
      if (are_apart(a, b, 1)) continue;
      shifts.emplace_back(-motion::farthest_touch({b.from, b.to}, {a.from, a.to}, radius),
                          motion::farthest_touch({a.from, a.to}, {b.from, b.to}, radius));
    }
  }
  return shifts;
}

double damage_of(const Contact& contact, const Fighter& attacker, const Fighter& victim, bool blocked) {
  // Any lead beyond this empties every health bar, and the power must stay finite.
  constexpr double most_doublings = 60;
  const Attack& attack = contact.interval->attack;
  double strength = -HUGE_VAL;
  for (const Attack::Term& term : attack.terms)
    strength = std::max(strength, attribute(attacker, term.attribute) + term.shift);
  const double lead = strength - attribute(victim, defense_against(contact, victim, blocked));
  return attack.damage * std::exp2(std::min(lead / attribute_per_doubling, most_doublings)) *
         (blocked ? blocked_share : 1);
}

}  // namespace charpipe::fight
