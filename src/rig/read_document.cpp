// Nodes, edges and figures.
#include <variant>

#include "charpipe/base/files.hpp"
#include "charpipe/base/parallel.hpp"
#include "element.hpp"

namespace charpipe::rig {
namespace {

void read_children(const Reading& reading, Element& element, Node& node) {
  const int count = element.integer("NodesCount", 1, 128, {}, "node.child-count"_code);
  for (int i = 1; i <= count; ++i) {
    const int child = element.node({"ChildNode", i});
    const double coefficient = node.kind == Node::Kind::macro ? element.number({"LCC", i}, {}) : 0;
    if (child >= 0) node.children.push_back({child, coefficient});
  }
  if (node.kind == Node::Kind::center_of_mass && !share_by_mass(reading.model, node) && !element.faulty()) {
    element.error("node.massless"_code, "the children of this CenterOfMass have no mass");
  }
}

void check_node_name(const Reading& reading, Element& element) {
  const std::string_view name = element.name();
  if (name.size() <= 4 && code_points(name).size() < 2) {
    element.error("node.name-short"_code, "a one-character node name makes the game throw when it pairs nodes");
  }
  if (reading.model.documents.size() > 1 && name.ends_with("_1")) {
    element.warning("node.name-paired"_code,
                    "a name ending in _1 is exchanged with its _2 twin when a move is mirrored");
  }
}

/// Fills in all but the name. Returns whether the node is to be kept.
bool read_node(const Reading& reading, Element& element, Node& node) {
  node.position = {element.number("X", {}, 0), element.number("Y", {}, 0), element.number("Z", {}, 0)};
  node.mass = element.number("Mass", not_negative, 0);
  const std::string_view type = element.text("Type");
  if (type == "SkinnedNode") {
    node.kind = Node::Kind::skinned;
    node.influences = read_influences(reading, element);
    if (element.faulty()) node.influences.clear();
  } else if (type == "MacroNode" || type == "CenterOfMass") {
    node.kind = type == "MacroNode" ? Node::Kind::macro : Node::Kind::center_of_mass;
    read_children(reading, element, node);
  } else if (type != "Node") {
    element.error("node.type"_code, fmt::format("'{:.40}' is not a node type", type), "Type");
    if (!reading.strict) return false;
  }
  if (node.kind != Node::Kind::skinned) node.physics = element.others("Type X Y Z Mass NodesCount ChildNode LCC");
  check_node_name(reading, element);
  return true;
}

void read_edge(const Reading& reading, Element& element) {
  const std::string_view type = element.text("Type");
  Edge edge{std::string(element.name()), type == "Muscle", element.node({"End", 1}), element.node({"End", 2})};
  if (!is_one_of(type, "Edge Muscle"))
    element.error("edge.type"_code, fmt::format("'{:.40}' is not an edge type", type), "Type");
  if (element.faulty() && !reading.strict) return;
  edge.length = element.number("Length", not_negative, 0);
  edge.radius = element.number("Radius", not_negative, 0);
  edge.margin1 = element.number({"Margin", 1}, {}, 0);
  edge.margin2 = element.number({"Margin", 2}, {}, 0);
  edge.iterations = element.integer("Iterations", 1, 32, 1, "edge.iterations"_code);
  edge.collisible = parse_number(element.text("Collisible")).value_or(0) > 0;
  edge.physics = element.others("Type End Length Radius Margin Iterations Collisible");
  if (reading.model.add_edge(std::move(edge)) < 0) {
    element.error("edge.duplicate"_code, "an earlier edge has this name, or one of the CI names that Iterations adds");
  }
}

/// Empty for a faulty figure.
using Figure = std::variant<std::monostate, Triangle, Capsule>;

Figure read_figure(const Reading& reading, Element& element) {
  const std::string_view type = element.text("Type");
  if (type == "Triangle") {
    const std::array nodes{element.node({"Node", 1}), element.node({"Node", 2}), element.node({"Node", 3})};
    if (!element.faulty()) return Triangle{std::string(element.name()), nodes};
  } else if (type == "Capsule") {
    const int edge = reading.model.find_edge(element.text("Edge"));
    if (edge < 0)
      element.error("figure.edge-unknown"_code, fmt::format("there is no edge '{:.80}'", element.text("Edge")), "Edge");
    Capsule capsule{std::string(element.name()),
                    edge,
                    element.number({"Radius", 1}, not_negative, 0),
                    element.number({"Radius", 2}, not_negative, 0),
                    element.number({"Margin", 1}, {}, 0),
                    element.number({"Margin", 2}, {}, 0)};
    if (edge >= 0) return capsule;
  } else {
    element.error("figure.type"_code, fmt::format("'{:.40}' is not a figure type", type), "Type");
  }
  return {};
}

std::vector<pugi::xml_node> elements_of(const Reading& reading, pugi::xml_node section) {
  std::vector<pugi::xml_node> elements(section.begin(), section.end());
  std::erase_if(elements, [&](pugi::xml_node child) {
    if (child.type() == pugi::node_element) return false;
    if (reading.strict) {
      reading.diagnostics.error("model.text"_code, reading.xml.place(child, section.path()),
                                "text among the elements makes the game's loader throw");
    }
    return true;
  });
  return elements;
}

bool is_skinned(pugi::xml_node node) { return std::string_view(node.attribute("Type").value()) == "SkinnedNode"; }

/// Calls `read` with a reading and each index below `count`, on all cores. Faults are reported in the file's order.
template <class Read>
void read_in_parallel(const Reading& reading, int count, const Read& read) {
  constexpr int batch_size = 128;
  std::vector<Diagnostics> found((count + batch_size - 1) / batch_size);
  parallel_for(size_of(found), [&](int batch) {
    for (int i = batch * batch_size; i < std::min(count, (batch + 1) * batch_size); ++i) {
      read(Reading{reading.model, reading.xml, found[batch], reading.strict}, i);
    }
  });
  for (const Diagnostics& each : found) reading.diagnostics.absorb(each);
}

/// Skinned nodes need only the names of earlier nodes, so a run of them is declared first and then read in parallel.
void read_nodes(const Reading& reading, const std::vector<pugi::xml_node>& elements) {
  Model& model = reading.model;
  model.nodes.reserve(model.nodes.size() + elements.size());
  for (auto next = elements.begin(); next != elements.end(); ++next) {
    const auto run = next;
    const int first = size_of(model.nodes);
    while (next != elements.end() && is_skinned(*next) && model.add_node({std::string(next->name())}) >= 0) {
      ++next;
    }
    read_in_parallel(reading, size_of(model.nodes) - first, [&](Reading own, int i) {
      own.declared_nodes = first + i;
      Element element(own, run[i]);
      read_node(own, element, model.nodes[first + i]);
    });
    if (next == elements.end()) break;
    Element element(reading, *next);
    Node node{std::string(next->name())};
    if (read_node(reading, element, node) && model.add_node(std::move(node)) < 0) {
      element.error("node.duplicate"_code, "an earlier node has this name");
    }
  }
}

void read_figures(const Reading& reading, const std::vector<pugi::xml_node>& elements) {
  std::vector<Figure> figures(elements.size());
  read_in_parallel(reading, size_of(elements), [&](const Reading& own, int i) {
    Element element(own, elements[i]);
    figures[i] = read_figure(own, element);
  });
  Document& document = reading.model.documents.back();
  document.triangles.reserve(figures.size());
  for (Figure& figure : figures) {
    if (auto* triangle = std::get_if<Triangle>(&figure)) document.triangles.push_back(std::move(*triangle));
    if (auto* capsule = std::get_if<Capsule>(&figure)) document.capsules.push_back(std::move(*capsule));
  }
}

void check_figure_names(const Reading& reading, pugi::xml_node section) {
  NameIndex names;
  for (const pugi::xml_node figure : section.children()) {
    if (figure.type() != pugi::node_element || names.add(figure.name(), 0)) continue;
    Element(reading, figure).error("figure.duplicate"_code, "an earlier figure in this file has this name");
  }
}

void check_sections(const Reading& reading, pugi::xml_node scene) {
  Element top(reading, scene);
  if (!scene.child("Figures")) top.error("model.figures"_code, "Scene has no Figures element");
  for (const char* name : {"Nodes", "Edges", "Figures", "Proportions", "Rest"}) {
    if (const pugi::xml_node second = scene.child(name).next_sibling(name)) {
      Element(reading, second)
          .warning("model.section-repeated"_code, fmt::format("the game reads only the first {}", name));
    }
  }
}

}  // namespace

void read_document(Model& model, std::string xml, const std::string& file, Strictness strictness,
                   Diagnostics& diagnostics) {
  model.begin_document(file);
  const bool strict = strictness == Strictness::authored;
  if (xml.starts_with(byte_order_mark)) xml.erase(0, byte_order_mark.size());
  const XmlFile parsed(std::move(xml), file, strict, diagnostics);
  const pugi::xml_node scene = parsed.root();
  if (!scene) return;
  if (std::string_view(scene.name()) != "Scene") {
    diagnostics.error("model.root"_code, parsed.place(scene, "/Scene"),
                      fmt::format("the top element is {:.40}, not Scene", scene.name()));
    return;
  }
  const Reading reading{model, parsed, diagnostics, strict};
  check_sections(reading, scene);
  if (strict) read_visual_rig(reading, scene);
  Diagnostics of_figure_names;
  parallel_for(strict ? 2 : 1, [&](int task) {
    if (task == 0) return read_nodes(reading, elements_of(reading, scene.child("Nodes")));
    check_figure_names({model, parsed, of_figure_names, strict}, scene.child("Figures"));
  });
  for (const pugi::xml_node edge : elements_of(reading, scene.child("Edges"))) {
    Element element(reading, edge);
    read_edge(reading, element);
  }
  read_figures(reading, elements_of(reading, scene.child("Figures")));
  if (!strict) return;
  diagnostics.absorb(of_figure_names);
  if (model.nodes.empty())
    diagnostics.error("model.empty"_code, parsed.place(scene, "/Scene/Nodes"), "the model has no nodes");
  check_visual_rig_points(reading, scene);
}

void check_model_limits(const Model& model, Diagnostics& diagnostics) {
  const Place place{model.documents.back().file, 0, "/Scene"};
  if (size_of(model.nodes) > most_nodes) {
    diagnostics.error(
        "model.node-limit"_code, place,
        fmt::format("the fighter has {} nodes, over the game's limit of {}", model.nodes.size(), most_nodes));
  }
  if (model.expanded_edge_count() > most_edges) {
    diagnostics.error("model.edge-limit"_code, place,
                      fmt::format("the fighter has {} edges with Iterations counted, over the game's limit of {}",
                                  model.expanded_edge_count(), most_edges));
  }
}

std::string unpack_model(std::string bytes, const std::string& file) {
  return file_extension(file) == ".modelz" ? gunzip(bytes, largest_model_bytes, file) : std::move(bytes);
}

bool share_by_mass(const Model& model, Node& center) {
  double total = 0;
  for (const Node::Child& child : center.children) total += model.nodes[child.node].mass;
  if (total <= 0) return false;
  for (Node::Child& child : center.children) child.coefficient = model.nodes[child.node].mass / total;
  return true;
}

}  // namespace charpipe::rig
