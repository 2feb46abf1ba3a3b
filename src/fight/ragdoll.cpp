#include "ragdoll.hpp"

namespace charpipe::fight {
namespace {

constexpr double gravity_per_tick_squared = 0.4, speed_kept_on_floor = 0.6;
constexpr int shortest_fall_ticks = 45, longest_fall_ticks = 150;
constexpr double resting_speed = 0.3;
/// The game has two, and limits on the joints besides. Without those it takes more to keep the limbs whole.
constexpr int constraint_passes = 8;

double mass_of(const Fighter& fighter, int node) { return std::max(0.05, fighter.contender->model().nodes[node].mass); }

/// The whole body takes the blow's momentum, and the struck edge leads.
void take_impulse(Fighter& fighter) {
  constexpr double fastest_speed = 25, lead = 3;
  double mass = 0;
  for (int node = 0; node < size_of(fighter.pose); ++node) mass += mass_of(fighter, node);
  const Vec3 push = fighter.impact.impulse / mass, speed = unit(push) * std::min(length(push), fastest_speed);
  for (Vec3& point : fighter.previous) point -= speed;
  if (fighter.impact.edge < 0) return;
  const rig::Edge& edge = fighter.contender->model().edges[fighter.impact.edge];
  for (const int node : {edge.end1, edge.end2}) {
    if (node < size_of(fighter.pose)) fighter.previous[node] -= speed * lead;
  }
}

void keep_lengths(Fighter& fighter) {
  const rig::Model& model = fighter.contender->model();
  for (int index = 0; index < model.end_edge(0); ++index) {
    const rig::Edge& edge = model.edges[index];
    if (edge.is_muscle) continue;
    Vec3 &one = fighter.pose[edge.end1], &other = fighter.pose[edge.end2];
    const Vec3 excess = unit(other - one) * (distance(one, other) - edge.length);
    const double share = mass_of(fighter, edge.end2) / (mass_of(fighter, edge.end1) + mass_of(fighter, edge.end2));
    one += excess * share;
    other -= excess * (1 - share);
  }
  for (Vec3& point : fighter.pose)
    point = {std::clamp(point.x, left_wall_x, right_wall_x), std::max(point.y, 0.0), point.z};
}

}  // namespace

const MovePointer& ragdoll_move() {
  static const MovePointer ragdoll = [] {
    using Kind = Condition::Kind;
    const Condition off_balance{Kind::all, "", false, {{Kind::interval, "Unstable"}, {Kind::blocking, "", true}}};
    return std::make_shared<Move>(
        Move{.id = "PhysicalFall",
             .name = "PhysicalFall",
             .labels = {"Physical"},
             .is_the_games = true,
             .is_ragdoll = true,
             .priority = 600,
             .events = {{Event::Kind::hit}},
             .conditions = {{Kind::any, "", false, {{Kind::struck_by, "Physycal"}, off_balance}}}});
  }();
  return ragdoll;
}

Progress fall_tick(Fighter& fighter) {
  const int pelvis = fighter.contender->pelvis();
  const bool rests = distance(fighter.pose[pelvis], fighter.previous[pelvis]) < resting_speed;
  if (fighter.move_ticks >= (rests ? shortest_fall_ticks : longest_fall_ticks)) {
    fighter.previous = fighter.pose;
    return Progress::ended;
  }
  if (fighter.move_ticks == 0) take_impulse(fighter);
  for (int node = 0; node < size_of(fighter.pose); ++node) {
    Vec3& point = fighter.pose[node];
    const Vec3 speed = (point - fighter.previous[node]) * (point.y < 1 ? speed_kept_on_floor : 1);
    fighter.previous[node] = point;
    point += speed - y_axis * gravity_per_tick_squared;
  }
  for (int pass = 0; pass < constraint_passes; ++pass) keep_lengths(fighter);
  rig::recompute_derived(fighter.contender->model(), fighter.pose);
  return Progress::same_sample;
}

}  // namespace charpipe::fight
