#include "charpipe/fight/fighter.hpp"

namespace charpipe::fight {
namespace {

/// Real equipment hangs its points one or two deep on the body's. The bound keeps a made-up model from taking for ever.
constexpr int most_derived_terms = 256;

Vec3 derived(const Fighter& fighter, int node, int& terms_left) {
  if (node < size_of(fighter.pose)) return fighter.pose[node];
  const rig::Node& own = fighter.contender->model().nodes[node];
  if (own.children.empty()) return fighter.pose[fighter.contender->pelvis()];
  Vec3 sum;
  for (const rig::Node::Child& child : own.children) {
    if (--terms_left >= 0) sum += derived(fighter, child.node, terms_left) * child.coefficient;
  }
  return sum;
}

}  // namespace

Vec3 Fighter::position(int node) const {
  int terms_left = most_derived_terms;
  return derived(*this, node, terms_left);
}

bool Fighter::is_in(std::string_view interval_name) const {
  return std::ranges::find(active, interval_name, &Interval::name) != active.end();
}

bool Fighter::is_in(Interval::Type type) const {
  return std::ranges::find(active, type, &Interval::type) != active.end();
}

bool Fighter::is_busy() const {
  return std::ranges::any_of(active, &Interval::is_busy) || (move != nullptr && move->is_called("Physical"));
}

std::vector<int> Fighter::attacking_edges() const {
  std::vector<int> edges;
  for (const Interval* interval : active) {
    if (interval->type != Interval::Type::attack || !playing) continue;
    for (std::string name : interval->attack.edges) {
      if (playhead.mirrored && (name.ends_with("_1") || name.ends_with("_2")))
        name.back() = name.back() == '1' ? '2' : '1';
      if (const int edge = contender->model().find_edge(name); edge >= 0) edges.push_back(edge);
    }
  }
  return edges;
}

}  // namespace charpipe::fight
