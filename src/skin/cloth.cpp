#include "cloth.hpp"

namespace charpipe::skin {

Cloth::Cloth(const rig::Model& model) : model_(model), swings_(model.nodes.size()) {
  const auto is_loose = [&](int node) {
    return node >= model.body_node_count() && model.nodes[node].kind == rig::Node::Kind::point;
  };
  const auto is_held = [&](int node) { return !is_loose(node) || swings_[node]; };
  for (bool grew = true; grew;) {
    grew = false;
    for (const rig::Edge& edge : model.edges) {
      if (edge.is_muscle || is_held(edge.end1) == is_held(edge.end2)) continue;
      swings_[is_held(edge.end1) ? edge.end2 : edge.end1] = true;
      grew = true;
    }
  }
  for (const rig::Edge& edge : model.edges) {
    if (!edge.is_muscle && (swings_[edge.end1] || swings_[edge.end2])) threads_.push_back(&edge);
  }
  for (int node = 0; node < size_of(model.nodes); ++node) {
    if (is_loose(node)) (swings_[node] ? swinging_ : carried_).push_back(node);
  }
}

void Cloth::advance(rig::Pose& pose) {
  constexpr Vec3 gravity_per_tick{0, -0.33, 0};
  constexpr double velocity_kept = 0.9;
  constexpr int passes = 6;
  for (const int node : swinging_) {
    const Vec3 velocity = pose[node] - previous_[node];
    previous_[node] = pose[node];
    pose[node] += velocity * velocity_kept + gravity_per_tick;
  }
  for (int pass = 0; pass < passes; ++pass) {
    for (const rig::Edge* edge : threads_) {
      const Vec3 span = pose[edge->end2] - pose[edge->end1];
      const Vec3 excess = (span - unit(span) * edge->length) / (swings_[edge->end1] && swings_[edge->end2] ? 2 : 1);
      if (swings_[edge->end1]) pose[edge->end1] += excess;
      if (swings_[edge->end2]) pose[edge->end2] -= excess;
    }
  }
  for (const int node : swinging_) pose[node].y = std::max(pose[node].y, 0.0);
}

void Cloth::step(rig::Pose& pose) {
  if (swinging_.empty() && carried_.empty()) return;
  constexpr int settling_ticks = 90;
  const int root = std::max(0, model_.find_node("NPivot"));
  const auto carry = [&](int node) {
    pose[node] = model_.nodes[node].position + pose[root] - model_.nodes[root].position;
  };
  std::for_each(carried_.begin(), carried_.end(), carry);
  const bool fresh = previous_.empty();
  if (fresh) {
    std::for_each(swinging_.begin(), swinging_.end(), carry);
    previous_ = pose;
  }
  for (int tick = 0; tick < (fresh ? settling_ticks : 1); ++tick) advance(pose);
  for (int node = model_.body_node_count(); node < size_of(pose); ++node) {
    if (!model_.nodes[node].children.empty()) pose[node] = rig::derived_position(model_.nodes[node], pose);
  }
}

}  // namespace charpipe::skin
