#include <fmt/compile.h>
#include <pugixml.hpp>

#include "charpipe/base/text.hpp"
#include "charpipe/rig/model_xml.hpp"

namespace charpipe::rig {
namespace {

/// One element being written. Numbers get the shortest text that reads back exactly.
class Writer {
 public:
  Writer(pugi::xml_node parent, const std::string& name) : node_(parent.append_child(name.c_str())) {}
  operator pugi::xml_node() const { return node_; }

  Writer& set(std::string_view key, std::string_view value, int number = 0) {
    std::string name(key);
    if (number > 0) name += fmt::format_int(number).c_str();
    node_.append_attribute(name.c_str()).set_value(value.data(), value.size());
    return *this;
  }
  Writer& set(std::string_view key, double value, int number = 0) {
    std::array<char, 32> text{};
    return set(key, std::string_view(text.data(), fmt::format_to(text.data(), FMT_COMPILE("{}"), value + 0.0)), number);
  }
  Writer& set(std::string_view key, Vec3 value) { return set(key, triple(value)); }
  Writer& set_unless_zero(std::string_view key, double value, int number = 0) {
    return value == 0 ? *this : set(key, value, number);
  }
  Writer& set_xyz(Vec3 value) { return set("X", value.x).set("Y", value.y).set("Z", value.z); }
  Writer& set_segment(int index) {
    return set("Start", point_name(segments[index].start)).set("End", point_name(segments[index].end));
  }
  Writer& set_frame(const Affine& frame) {
    return set("O", frame.origin).set("A", frame.axes.a).set("B", frame.axes.b);
  }
  Writer& set_all(const Attributes& attributes) {
    for (const auto& [key, value] : attributes) set(key, value);
    return *this;
  }

  static std::string triple(Vec3 v) { return fmt::format("{},{},{}", v.x + 0.0, v.y + 0.0, v.z + 0.0); }

 private:
  pugi::xml_node node_;
};

void write_influence(const Model& model, const Influence& influence, int i, Writer& out) {
  out.set("BoneStart", model.nodes[influence.start].name, i).set("BoneEnd", model.nodes[influence.end].name, i);
  out.set("Weight", influence.weight, i);
  if (influence.kind != Influence::Kind::local) {
    out.set("Along", influence.along, i).set_unless_zero("Extend", influence.extend, i);
    out.set(influence.kind == Influence::Kind::relative ? "Across" : "Offset", influence.across, i);
    return;
  }
  out.set("LocalX", influence.local.x, i).set("LocalY", influence.local.y, i).set("LocalZ", influence.local.z, i);
  if (influence.spring >= 0) out.set("Dynamic", influence.spring, i);
  if (influence.curl_level == 0) return;
  Strings pivots;
  for (int level = 0; level < influence.curl_level; ++level) pivots.push_back(Writer::triple(influence.pivots[level]));
  out.set("Curl", influence.curl_level, i).set("Pivot", join(pivots, " "), i);
}

void write_node(const Model& model, const Node& node, pugi::xml_node section) {
  constexpr std::array type_names{"Node", "MacroNode", "CenterOfMass", "SkinnedNode"};
  Writer out(section, node.name);
  out.set("Type", type_names[static_cast<int>(node.kind)]).set_xyz(node.position);
  node.kind == Node::Kind::skinned ? out.set_unless_zero("Mass", node.mass) : out.set("Mass", node.mass);
  out.set_all(node.physics)
      .set_unless_zero("NodesCount", size_of(node.children))
      .set_unless_zero("BonesCount", size_of(node.influences));
  for (int i = 0; i < size_of(node.children); ++i) {
    out.set("ChildNode", model.nodes[node.children[i].node].name, i + 1);
    if (node.kind == Node::Kind::macro) out.set("LCC", node.children[i].coefficient, i + 1);
  }
  for (int i = 0; i < size_of(node.influences); ++i) write_influence(model, node.influences[i], i + 1, out);
}

void write_edge(const Model& model, const Edge& edge, pugi::xml_node section) {
  Writer out(section, edge.name);
  out.set("Type", edge.is_muscle ? "Muscle" : "Edge")
      .set("End1", model.nodes[edge.end1].name)
      .set("End2", model.nodes[edge.end2].name);
  out.set("Length", edge.length).set("Collisible", edge.collisible ? "1" : "0").set_unless_zero("Radius", edge.radius);
  out.set_unless_zero("Margin1", edge.margin1).set_unless_zero("Margin2", edge.margin2);
  if (edge.iterations != 1) out.set("Iterations", edge.iterations);
  out.set_all(edge.physics);
}

void write_figures(const Model& model, const Document& document, pugi::xml_node section) {
  for (const Triangle& triangle : document.triangles) {
    Writer out(section, triangle.name);
    out.set("Type", "Triangle");
    for (int i = 0; i < 3; ++i) out.set("Node", model.nodes[triangle.nodes[i]].name, i + 1);
  }
  for (const Capsule& capsule : document.capsules) {
    Writer out(section, capsule.name);
    out.set("Type", "Capsule").set("Edge", model.edges[capsule.edge].name);
    out.set("Radius1", capsule.radius1)
        .set("Radius2", capsule.radius2)
        .set("Margin1", capsule.margin1)
        .set("Margin2", capsule.margin2);
  }
}

void write_proportions(const Proportions& proportions, pugi::xml_node scene) {
  Writer section(scene, "Proportions");
  section.set("Version", "1");
  if (proportions.scale) section.set("Scale", *proportions.scale);
  for (int i = 0; i < segment::count; ++i)
    Writer(section, "Segment").set_segment(i).set("Length", proportions.lengths[i]);
}

void write_rest(const Rest& rest, pugi::xml_node scene) {
  Writer section(scene, "Rest");
  section.set("Version", "1");
  for (int i = 0; i < segment::framed_count; ++i) {
    if (!segment::is_limb(i)) continue;
    Writer bone(section, "Bone");
    bone.set_segment(i).set_xyz(rest.directions[i]);
    if (!segment::is_hand(i)) continue;
    if (const auto& curl = rest.curl_degrees[segment::side_of_arm(i)]) bone.set("Curl", *curl);
    if (const auto& twist = rest.twist_degrees[segment::side_of_arm(i)]) bone.set("Twist", *twist);
  }
  for (int i = 0; i < segment::framed_count; ++i) {
    if (const auto& frame = rest.source_frames[i]) Writer(section, "Frame").set_segment(i).set_frame(*frame);
  }
  for (int id = 0; id < size_of(rest.springs); ++id) {
    const Spring& spring = rest.springs[id];
    const std::string parent = spring.parent_spring >= 0
                                   ? fmt::format("#{}", spring.parent_spring)
                                   : fmt::format("{}-{}", point_name(segments[spring.parent_segment].start),
                                                 point_name(segments[spring.parent_segment].end));
    Writer out(section, "Dynamic");
    out.set("Id", id).set("Parent", parent).set("Head", spring.head).set("Dir", spring.direction);
    out.set("Length", spring.length).set("Stiffness", spring.stiffness).set("Damping", spring.damping);
    if (spring.source_frame) Writer(section, "Frame").set("Dynamic", id).set_frame(*spring.source_frame);
  }
}

struct TextSink : pugi::xml_writer {
  std::string text = "<?xml version=\"1.0\" encoding=\"utf-8\"?>\n";
  void write(const void* data, std::size_t size) override { text.append(static_cast<const char*>(data), size); }
};

}  // namespace

std::string write_document(const Model& model, int document) {
  const Document& source = model.documents[document];
  pugi::xml_document xml;
  pugi::xml_node scene = xml.append_child("Scene");
  const pugi::xml_node nodes = scene.append_child("Nodes"), edges = scene.append_child("Edges");
  for (int i = source.first_node; i < model.end_node(document); ++i) write_node(model, model.nodes[i], nodes);
  for (int i = source.first_edge; i < model.end_edge(document); ++i) write_edge(model, model.edges[i], edges);
  write_figures(model, source, scene.append_child("Figures"));
  if (source.proportions) write_proportions(*source.proportions, scene);
  if (source.rest) write_rest(*source.rest, scene);
  TextSink sink;
  xml.save(sink, " ", pugi::format_indent | pugi::format_no_declaration, pugi::encoding_utf8);
  return std::move(sink.text);
}

}  // namespace charpipe::rig
