#include "charpipe/rig/model.hpp"

namespace charpipe::rig {

Document& Model::begin_document(std::string file) {
  return documents.emplace_back(Document{std::move(file), size_of(nodes), size_of(edges)});
}

int Model::add_node(Node node) {
  if (!node_by_name_.add(node.name, size_of(nodes))) return -1;
  nodes.push_back(std::move(node));
  return size_of(nodes) - 1;
}

int Model::add_edge(Edge edge) {
  std::vector<std::string> names{edge.name};
  for (int i = 1; i < edge.iterations; ++i) names.push_back(edge.name + "CI" + std::to_string(i));
  for (const std::string& name : names) {
    if (find_edge(name) >= 0) return -1;
  }
  for (const std::string& name : names) edge_by_name_.add(name, size_of(edges));
  edges.push_back(std::move(edge));
  return size_of(edges) - 1;
}

int Model::end_node(int document) const {
  return document + 1 < size_of(documents) ? documents[document + 1].first_node : size_of(nodes);
}

int Model::end_edge(int document) const {
  return document + 1 < size_of(documents) ? documents[document + 1].first_edge : size_of(edges);
}

std::vector<std::string> Model::body_node_names() const {
  std::vector<std::string> names(body_node_count());
  for (int i = 0; i < size_of(names); ++i) names[i] = nodes[i].name;
  return names;
}

Pose Model::rest_pose() const {
  Pose pose(body_node_count());
  for (int i = 0; i < size_of(pose); ++i) pose[i] = nodes[i].position;
  return pose;
}

std::array<int, point::count> Model::landmarks() const {
  std::array<int, point::count> found{};
  for (int i = 0; i < point::count; ++i) found[i] = find_node(point_name(i));
  return found;
}

int Model::twin(int node) const {
  std::string name = nodes[node].name;
  if (!name.ends_with("_1") && !name.ends_with("_2")) return -1;
  name.back() = name.back() == '1' ? '2' : '1';
  return find_node(name);
}

Vec3 planar_position(const Influence& influence, Vec3 start, Vec3 end) {
  const Vec3 span{end.x - start.x, end.y - start.y, 0};
  const Vec3 on_segment = Vec3{start.x, start.y, 0} + span * influence.along;
  if (influence.kind == Influence::Kind::relative) return on_segment + Vec3{-span.y, span.x, 0} * influence.across;
  const double shown_length = std::max(length(span), 0.35 * distance(start, end));
  const Vec3 direction = shown_length > epsilon ? span / shown_length : Vec3{};
  return on_segment + direction * influence.extend + Vec3{-direction.y, direction.x, 0} * influence.across;
}

Vec3 derived_position(const Node& node, const Pose& pose) {
  Vec3 sum;
  for (const Node::Child& child : node.children) sum += pose[child.node] * child.coefficient;
  for (const Influence& influence : node.influences) {
    sum += planar_position(influence, pose[influence.start], pose[influence.end]) * influence.weight;
  }
  return sum;
}

void recompute_derived(const Model& model, Pose& pose) {
  for (int i = 0; i < size_of(pose); ++i) {
    if (model.nodes[i].kind != Node::Kind::point) pose[i] = derived_position(model.nodes[i], pose);
  }
}

}  // namespace charpipe::rig
