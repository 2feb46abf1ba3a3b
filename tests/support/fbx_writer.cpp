#include <set>
#include <variant>

#include "charpipe/base/bytes.hpp"
#include "formats.hpp"
#include "support.hpp"

namespace charpipe::test {
namespace {

using FbxValue = std::variant<std::int64_t, double, char, std::string, std::vector<double>>;

struct FbxRecord {
  std::string name;
  std::vector<FbxValue> values;
  std::vector<FbxRecord> children;
};

std::string fbx_text(const FbxValue& value, bool is_old) {
  if (const auto* text = std::get_if<std::string>(&value)) return '"' + *text + '"';
  if (const auto* letter = std::get_if<char>(&value)) return {*letter};
  if (const auto* whole = std::get_if<std::int64_t>(&value)) return std::to_string(*whole);
  if (const auto* number = std::get_if<double>(&value)) return fmt::format("{}", *number);
  Strings texts;
  for (const double number : std::get<std::vector<double>>(value)) texts.push_back(fmt::format("{}", number));
  return is_old ? join(texts, ",") : fmt::format("*{} {{\n a: {}\n}}", texts.size(), join(texts, ","));
}

void append_fbx_text(std::string& file, const FbxRecord& record, bool is_old) {
  Strings texts;
  for (const FbxValue& value : record.values) texts.push_back(fbx_text(value, is_old));
  file += fmt::format("{}: {}{}\n", record.name, join(texts), record.children.empty() ? "" : " {");
  for (const FbxRecord& child : record.children) append_fbx_text(file, child, is_old);
  if (!record.children.empty()) file += "}\n";
}

void append_fbx_value(std::string& bytes, const FbxValue& value, bool is_old) {
  if (const auto* text = std::get_if<std::string>(&value)) {
    const std::size_t colons = text->find("::");
    append(bytes += 'S', static_cast<std::uint32_t>(text->size()));
    bytes += colons == text->npos ? *text : text->substr(colons + 2) + std::string("\0\1", 2) + text->substr(0, colons);
  } else if (const auto* letter = std::get_if<char>(&value)) {
    append(bytes += 'C', *letter);
  } else if (const auto* whole = std::get_if<std::int64_t>(&value)) {
    append(bytes += 'L', *whole);
  } else if (const auto* number = std::get_if<double>(&value)) {
    append(bytes += 'D', *number);
  } else {
    const auto& numbers = std::get<std::vector<double>>(value);
    if (!is_old) bytes += 'd';
    for (const std::size_t word : {numbers.size(), std::size_t{0}, 8 * numbers.size()}) {
      if (!is_old) append(bytes, static_cast<std::uint32_t>(word));
    }
    for (const double each : numbers) append(bytes += is_old ? "D" : "", each);
  }
}

void append_fbx_binary(std::string& file, const FbxRecord& record, int version) {
  const std::size_t width = version >= 7500 ? 8 : 4, start = file.size();
  std::string payload;
  for (const FbxValue& value : record.values) append_fbx_value(payload, value, version < 7000);
  append(file.append(3 * width, '\0'), static_cast<std::uint8_t>(record.name.size()));
  file += record.name + payload;
  for (const FbxRecord& child : record.children) append_fbx_binary(file, child, version);
  if (!record.children.empty()) file.append(3 * width + 1, '\0');
  std::string header;
  for (const std::size_t word : {file.size(), record.values.size(), payload.size()})
    width == 8 ? append(header, static_cast<std::uint64_t>(word)) : append(header, static_cast<std::uint32_t>(word));
  file.replace(start, header.size(), header);
}

class FbxWriter {
 public:
  FbxWriter(const source::Scene& scene, const FbxOptions& options)
      : scene_(scene), options_(options), is_old_(options.version < 7000) {
    for (const source::Node& node : scene.nodes) add_model(node);
    for (int node = 0; node < size_of(scene.nodes); ++node) {
      if (scene.nodes[node].parent >= 0) connect(node, scene.nodes[node].parent);
    }
    for (const source::Mesh& mesh : scene.meshes) add_mesh(mesh);
    for (const source::Animation& animation : scene.animations) add_animation(animation);
  }

  std::string bytes() const {
    std::string file = options_.binary ? std::string("Kaydara FBX Binary  \0\x1A\0", 23) : "; FBX project file\n";
    if (options_.binary) append(file, options_.version);
    const FbxRecord header{"FBXHeaderExtension", {}, {{"FBXVersion", {std::int64_t{options_.version}}}}};
    for (const FbxRecord* record : {&header, &objects_, &connections_, &takes_})
      options_.binary ? append_fbx_binary(file, *record, options_.version) : append_fbx_text(file, *record, is_old_);
    return options_.binary ? file.append(25, '\0') : file;
  }

 private:
  /// Returns its place among the objects. The models come first, so that of a node is the node's own.
  int add(const char* type, const std::string& name, const char* kind, std::vector<FbxRecord> children = {}) {
    const int index = size_of(objects_.children);
    FbxRecord& object = objects_.children.emplace_back(
        FbxRecord{type,
                  {fmt::format("{}::{}", type, name.empty() ? std::to_string(index) : name), std::string(kind)},
                  std::move(children)});
    if (!is_old_) object.values.insert(object.values.begin(), std::int64_t{index + 1});
    return index;
  }
  void connect(int lower, int upper, const std::string& property = {}) {
    FbxRecord& link = connections_.children.emplace_back(
        FbxRecord{is_old_ ? "Connect" : "C",
                  {std::string(property.empty() ? "OO" : "OP"), objects_.children[lower].values[0],
                   objects_.children[upper].values[0]}});
    if (!property.empty()) link.values.emplace_back(property);
  }
  FbxRecord properties(const std::vector<std::pair<std::string, Vec3>>& vectors) const {
    FbxRecord list{is_old_ ? "Properties60" : "Properties70"};
    for (const auto& [name, v] : vectors) {
      list.children.push_back(
          {is_old_ ? "Property" : "P", {name, std::string("Vector3D"), std::string(), v.x, v.y, v.z}});
      if (!is_old_) list.children.back().values.emplace(list.children.back().values.begin() + 2, std::string());
    }
    return list;
  }

  void add_model(const source::Node& node) {
    const bool holds_mesh = node.parent >= 0 && !node.is_joint;
    const Vec3 before = node.is_joint ? options_.pre_rotation_degrees : Vec3{};
    add("Model", node.name, holds_mesh ? "Mesh" : "LimbNode",
        {properties({{"Lcl Translation", node.local.origin},
                     {"PreRotation", before},
                     {"PostRotation", before},
                     {"GeometricTranslation", holds_mesh ? options_.geometric_translation : Vec3{}},
                     {"Stout", x_axis * options_.shape_percent}})});
  }

  void add_shape_key(int geometry, int vertex_count) {
    std::vector<double> indices, offsets;
    for (int vertex = 0; vertex < vertex_count; ++vertex) {
      indices.push_back(vertex);
      offsets.insert(offsets.end(), {options_.shape_offset.x, options_.shape_offset.y, options_.shape_offset.z});
    }
    const std::vector<FbxRecord> lists{{"Indexes", {indices}}, {"Vertices", {offsets}}};
    if (is_old_) return objects_.children[geometry].children.push_back({"Shape", {std::string("Stout")}, lists});
    const int shapes = add("Deformer", "", "BlendShape"),
              channel = add("Deformer", "", "BlendShapeChannel", {{"DeformPercent", {options_.shape_percent}}});
    connect(shapes, geometry);
    connect(channel, shapes);
    connect(add("Geometry", "", "Shape", lists), channel);
  }

  void add_mesh(const source::Mesh& mesh) {
    std::vector<double> vertices, corners;
    for (const Vec3 position : mesh.positions) {
      for (int axis = 0; axis < 3; ++axis) vertices.push_back((position - options_.geometric_translation)[axis]);
    }
    for (const source::Face& face : mesh.faces)
      corners.insert(corners.end(), {1.0 * face[0], 1.0 * face[1], -1.0 - face[2]});
    const int geometry = is_old_ ? mesh.node : add("Geometry", "", "Mesh");
    objects_.children[geometry].children.push_back({"Vertices", {vertices}});
    objects_.children[geometry].children.push_back({"PolygonVertexIndex", {corners}});
    if (!is_old_) connect(geometry, mesh.node);
    if (&mesh == scene_.meshes.data()) add_shape_key(geometry, size_of(mesh.positions));
    if (mesh.joints.empty()) return;
    const int skin = add("Deformer", "", "Skin");
    connect(skin, geometry);
    std::map<int, std::array<std::vector<double>, 2>> by_joint;
    for (int vertex = 0; vertex < size_of(mesh.positions); ++vertex) {
      for (const source::Weight& weight : mesh.weights_of(vertex)) {
        by_joint[weight.joint][0].push_back(vertex);
        by_joint[weight.joint][1].push_back(weight.value);
      }
    }
    for (const auto& [joint, lists] : by_joint) {
      const Vec3 v = mesh.joints[joint].inverse_bind.origin;
      const std::vector<double> transform{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, v.x, v.y, v.z, 1};
      const int cluster = add("Deformer", "", "Cluster",
                              {{"Indexes", {lists[0]}}, {"Weights", {lists[1]}}, {"Transform", {transform}}});
      connect(cluster, skin);
      connect(mesh.joints[joint].node, cluster);
    }
  }

  /// For each of translation and rotation, then each axis, a value for each frame.
  std::array<std::vector<double>, 6> curves_of(const source::Animation& animation, int node, int frames) const {
    const Vec3 angles = options_.pre_rotation_degrees * radians(1);
    const Mat3 before = rotation(z_axis, angles.z) * rotation(y_axis, angles.y) * rotation(x_axis, angles.x);
    std::array<std::vector<double>, 6> curves;
    for (int frame = 0; frame < frames; ++frame) {
      const std::vector<Affine> world = source::animated_pose(scene_, animation, frame / 30.0);
      const Affine local = inverse(world[scene_.nodes[node].parent]) * world[node];
      const Vec3 turn = to_euler_radians(transpose(before) * local.axes * before) * degrees(1);
      for (int i = 0; i < 6; ++i) curves[i].push_back((i < 3 ? local.origin : turn)[i % 3]);
    }
    return curves;
  }

  void add_animation(const source::Animation& animation) {
    std::vector<double> ticks;
    for (int frame = 0; frame <= 30 * animation.end_seconds; ++frame) ticks.push_back(frame * (46186158000.0 / 30));
    const int layer = is_old_ ? -1 : add("AnimationLayer", "", "");
    if (!is_old_) connect(layer, add("AnimationStack", animation.name, ""));
    FbxRecord take{"Take", {animation.name}};
    std::set<int> keyed;
    for (const source::Track& track : animation.tracks) keyed.insert(track.node);
    for (const int node : keyed) {
      const auto curves = curves_of(animation, node, size_of(ticks));
      FbxRecord transform{
          "Channel", {std::string("Transform")}, {{"Channel", {std::string("T")}}, {"Channel", {std::string("R")}}}};
      for (int i = 0, group = -1; i < 6; ++i) {
        const std::string axis(1, "XYZ"[i % 3]);
        FbxRecord keys{"Key"};
        for (std::size_t key = 0; key < ticks.size(); ++key)
          keys.values.insert(keys.values.end(), {static_cast<std::int64_t>(ticks[key]), curves[i][key], 'L'});
        transform.children[i / 3].children.push_back({"Channel", {axis}, {keys}});
        if (is_old_) continue;
        if (i % 3 == 0) {
          connect(group = add("AnimationCurveNode", "", ""), layer);
          connect(group, node, i == 0 ? "Lcl Translation" : "Lcl Rotation");
        }
        connect(add("AnimationCurve", "", "", {{"KeyTime", {ticks}}, {"KeyValueFloat", {curves[i]}}}), group,
                "d|" + axis);
      }
      take.children.push_back({"Model", {objects_.children[node].values[0]}, {transform}});
    }
    if (is_old_) takes_.children.push_back(std::move(take));
  }

  const source::Scene& scene_;
  const FbxOptions& options_;
  bool is_old_;
  FbxRecord objects_{"Objects"}, connections_{"Connections"}, takes_{"Takes"};
};

}  // namespace

std::string to_fbx(const source::Scene& scene, const FbxOptions& options) { return FbxWriter(scene, options).bytes(); }

}  // namespace charpipe::test
