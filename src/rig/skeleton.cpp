#include "charpipe/rig/skeleton.hpp"

#include <span>

#include "charpipe/base/embedded.hpp"
#include "charpipe/base/text.hpp"
#include "charpipe/rig/model_xml.hpp"

namespace charpipe::rig {
namespace {

using Fields = std::span<const std::string_view>;

struct Skeleton {
  Model model;
  Pose guard;
};

double number(std::string_view text) { return parse_number(text).value(); }
Vec3 triple(Fields fields) { return {number(fields[0]), number(fields[1]), number(fields[2])}; }

void set_attribute(Attributes& attributes, std::string_view setting) {
  const auto pieces = split(setting, '=');
  std::erase_if(attributes, [&](const auto& attribute) { return attribute.first == pieces[0]; });
  attributes.emplace_back(pieces[0], pieces[1]);
}

void add_point(Skeleton& skeleton, Fields row) {
  Model& model = skeleton.model;
  Node node{std::string(row[1]), Node::Kind::point, triple(row.subspan(3)), number(row[2])};
  node.physics = {{"Fixed", "0"}, {"Visible", "1"}};
  skeleton.guard.push_back(triple(row.subspan(6)));
  const Fields tail = row.subspan(9);
  if (row[0] == "node") {
    node.physics.insert(node.physics.end(), {{"PinFixed", "0"},
                                             {"Cloth", "0"},
                                             {"Collisible", std::string(tail[0])},
                                             {"Passive", std::string(tail[1])},
                                             {"Rank", std::string(tail[2])}});
    for (const std::string_view setting : tail.subspan(3)) set_attribute(node.physics, setting);
  } else if (row[0] == "macro") {
    node.kind = Node::Kind::macro;
    for (std::size_t i = 0; i < tail.size(); i += 2)
      node.children.push_back({model.find_node(tail[i]), number(tail[i + 1])});
  } else {
    node.kind = Node::Kind::center_of_mass;
    for (const std::string_view name : tail) node.children.push_back({model.find_node(name)});
    share_by_mass(model, node);
  }
  model.add_node(std::move(node));
}

void add_edge(Model& model, Fields row) {
  Edge edge{std::string(row[1]), row[0] == "muscle", model.find_node(row[2]), model.find_node(row[3]), number(row[4])};
  edge.physics = {{"Fixed", "0"}, {"Visible", "1"}, {"WithSign", "0"}, {"SubNodesCount", "0"}};
  if (edge.is_muscle)
    edge.physics.insert(edge.physics.end(), {{"Tension", "0"}, {"MinLength", "0"}, {"MaxLength", "100000"}});
  for (const std::string_view setting : row.subspan(5)) {
    const auto pieces = split(setting, '=');
    if (pieces[0] == "Radius") {
      edge.radius = number(pieces[1]);
    } else if (pieces[0].starts_with("Margin")) {
      (pieces[0].ends_with('1') ? edge.margin1 : edge.margin2) = number(pieces[1]);
    } else if (pieces[0] == "Collisible") {
      edge.collisible = pieces[1] == "1";
    } else {
      set_attribute(edge.physics, setting);
    }
  }
  model.add_edge(std::move(edge));
}

const Skeleton& skeleton() {
  static const Skeleton loaded = [] {
    Skeleton result;
    result.model.begin_document("the built-in skeleton");
    for (const std::string_view line : lines(embedded_file("skeleton.txt"))) {
      const auto row = words(line);
      if (row.empty() || row[0].starts_with('#')) continue;
      is_one_of(row[0], "edge muscle") ? add_edge(result.model, row) : add_point(result, row);
    }
    result.guard = recentred(result.guard);
    return result;
  }();
  return loaded;
}

}  // namespace

const Model& standard_skeleton() { return skeleton().model; }
const Pose& guard_pose() { return skeleton().guard; }
std::string_view point_name(int standard_point) { return standard_skeleton().nodes[standard_point].name; }

const std::string& standard_skeleton_xml() {
  static const std::string xml = write_document(standard_skeleton(), 0);
  return xml;
}

int find_segment(std::string_view start, std::string_view end) {
  const int from = standard_skeleton().find_node(start), to = standard_skeleton().find_node(end);
  for (int i = 0; i < segment::count; ++i) {
    if (segments[i].start == from && segments[i].end == to) return i;
  }
  return -1;
}

double native_length(int segment_index) {
  const std::vector<Node>& nodes = standard_skeleton().nodes;
  return distance(nodes[segments[segment_index].start].position, nodes[segments[segment_index].end].position);
}

bool has_standard_points(const Model& model) {
  return model.body_node_names() == standard_skeleton().body_node_names();
}

bool is_standard_skeleton(const Model& model) {
  constexpr double tolerance = 0.001;
  const auto same_child = [](const Node::Child& a, const Node::Child& b) {
    return a.node == b.node && std::abs(a.coefficient - b.coefficient) <= tolerance;
  };
  const auto same_node = [&](const Node& a, const Node& b) {
    return a.kind == b.kind && largest_magnitude(a.position - b.position) <= tolerance &&
           std::abs(a.mass - b.mass) <= tolerance &&
           std::equal(a.children.begin(), a.children.end(), b.children.begin(), b.children.end(), same_child);
  };
  const std::vector<Node>& standard = standard_skeleton().nodes;
  return has_standard_points(model) && std::equal(standard.begin(), standard.end(), model.nodes.begin(), same_node);
}

Pose recentred(Pose standard_pose) {
  const Vec3 offset{standard_pose[point::pivot].x, 0, standard_pose[point::pivot].z};
  for (Vec3& position : standard_pose) position -= offset;
  return standard_pose;
}

}  // namespace charpipe::rig
