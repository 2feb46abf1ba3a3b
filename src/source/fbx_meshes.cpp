// FBX's geometry, shape keys and skins.
#include "building.hpp"
#include "fbx_materials.hpp"

namespace charpipe::source::fbx {
namespace {

/// -1 for a number that is no index below `count`.
int index_below(double number, std::size_t count) {
  return number >= 0 && number < static_cast<double>(count) ? static_cast<int>(number) : -1;
}

/// Values that are given for each point, corner or polygon, or once for all.
class Layer {
 public:
  Layer() = default;
  Layer(const Document& document, const Record& layer, const char* list, const char* indices, int width)
      : mapping_(document.value(layer["MappingInformationType"]).text),
        values_(document.numbers(layer[list])),
        indices_(document.value(layer["ReferenceInformationType"]).text == "Direct" ? std::vector<double>{}
                                                                                    : document.numbers(layer[indices])),
        width_(width) {}

  bool exists() const { return !values_.empty(); }
  Vec3 at(int point, int corner, int polygon) const {
    int slot = mapping_ == "ByPolygonVertex" ? corner
               : mapping_ == "ByPolygon"     ? polygon
               : mapping_ == "AllSame"       ? 0
                                             : point;
    if (!indices_.empty()) slot = slot < size_of(indices_) ? index_below(indices_[slot], values_.size()) : -1;
    Vec3 value;
    for (int axis = 0; axis < width_ && slot >= 0 && slot < size_of(values_) / width_; ++axis)
      value[axis] = values_[static_cast<std::size_t>(slot) * width_ + axis];
    return value;
  }

 private:
  std::string_view mapping_;
  std::vector<double> values_, indices_;
  int width_ = 1;
};

/// One Model's mesh. Version 6 keeps in the model itself what version 7 has in a Geometry.
class MeshReader {
 public:
  MeshReader(const Document& document, const Object& model, const Object& geometry)
      : document_(document), model_(model), geometry_(geometry) {
    const std::vector<double> numbers = document.numbers((*geometry.record)["Vertices"]);
    for (std::size_t at = 0; at + 2 < numbers.size(); at += 3)
      points_.push_back({numbers[at], numbers[at + 1], numbers[at + 2]});
    weights_.resize(points_.size());
    apply_shape_keys();
    const Properties own = document.properties(model);
    const Affine placement =
        to_affine({own.vector("GeometricTranslation"), euler_turn(own.vector("GeometricRotation") * radians(1)),
                   own.vector("GeometricScaling", {1, 1, 1})});
    for (Vec3& point : points_) point = placement * point;
    normal_turn_ = placement.axes;
  }

  void read_skin(const std::vector<Affine>& node_to_world, Scene& scene) {
    const Object* skin = geometry_.first_below("Skin");
    for (const Object* cluster : skin == nullptr ? std::vector<const Object*>{} : skin->all_below("Cluster")) {
      const Object* bone = cluster->first_below("Model");
      if (bone == nullptr || bone->node < 0) continue;
      const std::vector<double> indices = document_.numbers((*cluster->record)["Indexes"]),
                                weights = document_.numbers((*cluster->record)["Weights"]);
      for (std::size_t i = 0; i < std::min(indices.size(), weights.size()); ++i) {
        if (const int point = index_below(indices[i], points_.size()); point >= 0)
          weights_[point].push_back({size_of(joints_), static_cast<float>(std::clamp(weights[i], 0.0, 1e6))});
      }
      const std::vector<double> m = document_.numbers((*cluster->record)["Transform"]);
      joints_.push_back(
          {bone->node,
           m.size() == 16 ? Affine{{{m[0], m[1], m[2]}, {m[4], m[5], m[6]}, {m[8], m[9], m[10]}}, {m[12], m[13], m[14]}}
                          : inverse(node_to_world[bone->node]) * node_to_world[model_.node]});
      scene.nodes[bone->node].is_joint = true;
    }
  }

  /// One mesh for each material. `triangles` counts those of the whole file.
  void add_surfaces(Materials& materials, bool with_looks, double& triangles, Scene& scene) const {
    const Record& record = *geometry_.record;
    std::vector<int> slots;
    for (const Object* material : model_.all_below("Material")) slots.push_back(materials.index_of(*material));
    const auto is_cut = [&](int material) {
      return material >= 0 && !scene.materials[material].cutout.picture.empty();
    };
    const Layer slot_of(document_, record["LayerElementMaterial"], "Materials", "", 1);
    const Layer normals =
        with_looks ? Layer(document_, record["LayerElementNormal"], "Normals", "NormalsIndex", 3) : Layer();
    const Layer texture = with_looks || std::any_of(slots.begin(), slots.end(), is_cut)
                              ? Layer(document_, record["LayerElementUV"], "UV", "UVIndex", 2)
                              : Layer();
    const std::vector<double> corners = document_.numbers(record["PolygonVertexIndex"]);
    const auto polygons = std::count_if(corners.begin(), corners.end(), [](double corner) { return corner < 0; });
    require_count_within(
        triangles += static_cast<double>(std::max<std::ptrdiff_t>(size_of(corners) - 2 * polygons, polygons)),
        most_triangles, "triangles", document_.path());
    std::map<int, MeshFiller> fillers;
    for (int first = 0, last = 0, polygon = 0; last < size_of(corners); ++last) {
      if (!(corners[last] < 0)) continue;
      const int slot = index_below(slot_of.at(0, first, polygon).x, slots.size());
      const int material = slot < 0 ? -1 : slots[slot];
      const MeshFiller::Wanted wanted{normals.exists(), texture.exists() && (with_looks || is_cut(material))};
      if (!fillers.contains(slot))
        fillers.emplace(slot, MeshFiller({model_.name, model_.node, material, {}, {}, joints_}, wanted));
      MeshFiller& filler = fillers.at(slot);
      std::vector<int> vertices;
      for (int corner = first; corner <= last; ++corner) {
        // The last corner of a polygon is stored as its complement.
        const int point = index_below(corner == last ? -corners[corner] - 1 : corners[corner], points_.size());
        if (point < 0)
          refuse("source.invalid"_code, {document_.path(), 0, model_.name}, "a face uses a vertex that does not exist");
        const Vec3 normal = normals.at(point, corner, polygon),
                   place = wanted.texture ? texture.at(point, corner, polygon) : Vec3{};
        vertices.push_back(filler.vertex(key_of(point, normal, place), [&] {
          return Corner{points_[point],
                        normal_turn_ * normal,
                        {static_cast<float>(place.x), static_cast<float>(1 - place.y)},
                        weights_[point]};
        }));
      }
      filler.add_polygon(std::move(vertices));
      first = last + 1;
      ++polygon;
    }
    for (auto& entry : fillers) entry.second.finish(scene, true);
  }

 private:
  /// Corners of one point share a vertex unless their looks differ.
  static std::uint64_t key_of(int point, Vec3 normal, Vec3 place) {
    const std::array looks{normal.x, normal.y, normal.z, place.x, place.y};
    const std::size_t hash = std::hash<std::string_view>{}({reinterpret_cast<const char*>(looks.data()), sizeof looks});
    return static_cast<std::uint64_t>(hash) << 32 | static_cast<std::uint32_t>(point);
  }

  void add_shape(const Record& shape, double share) {
    if (share == 0 || !std::isfinite(share)) return;
    const std::vector<double> indices = document_.numbers(shape["Indexes"]),
                              offsets = document_.numbers(shape["Vertices"]);
    for (std::size_t i = 0; i < std::min(indices.size(), offsets.size() / 3); ++i) {
      if (const int point = index_below(indices[i], points_.size()); point >= 0)
        points_[point] += Vec3{offsets[3 * i], offsets[3 * i + 1], offsets[3 * i + 2]} * share;
    }
  }

  /// A channel can pass through several shapes, each whole at a percentage of its own.
  void apply_channel(const Object& channel) {
    const double percent = document_.properties(channel).number(
        "DeformPercent", document_.value((*channel.record)["DeformPercent"]).number);
    const std::vector<const Object*> shapes = channel.all_below("Shape");
    if (percent == 0 || shapes.empty()) return;
    std::vector<double> whole_at = document_.numbers((*channel.record)["FullWeights"]);
    if (shapes.size() == 1 || whole_at.size() != shapes.size()) return add_shape(*shapes.back()->record, percent / 100);
    int next = 0;
    while (next + 1 < size_of(shapes) && whole_at[next] < percent) ++next;
    const double from = next == 0 ? 0 : whole_at[next - 1], share = (percent - from) / (whole_at[next] - from);
    add_shape(*shapes[next]->record, share);
    if (next > 0) add_shape(*shapes[next - 1]->record, 1 - share);
  }

  void apply_shape_keys() {
    for (const Object* shapes : geometry_.all_below("BlendShape")) {
      for (const Object* channel : shapes->all_below("BlendShapeChannel")) apply_channel(*channel);
    }
    if (!(*geometry_.record)["Shape"].exists()) return;
    const Properties percents = document_.properties(geometry_);
    for (const Record& shape : geometry_.record->children) {
      if (shape.name == "Shape") add_shape(shape, percents.number(document_.value(shape).text) / 100);
    }
  }

  const Document& document_;
  const Object &model_, &geometry_;
  std::vector<Vec3> points_;
  std::vector<std::vector<Weight>> weights_;
  std::vector<Joint> joints_;
  Mat3 normal_turn_;
};

}  // namespace

void read_meshes(const Document& document, const std::vector<Model>& models, const LoadOptions& options, Scene& scene) {
  const std::vector<Affine> node_to_world = stored_pose(scene);
  Materials materials(document, options, scene);
  double triangles = 0;
  for (const Model& model : models) {
    const Object* linked = model.object->first_below("Geometry");
    const Object& geometry = linked != nullptr ? *linked : *model.object;
    if (!(*geometry.record)["PolygonVertexIndex"].exists()) continue;
    MeshReader reader(document, *model.object, geometry);
    reader.read_skin(node_to_world, scene);
    reader.add_surfaces(materials, options.looks, triangles, scene);
  }
  // Some exporters mark everything as clear, or as hidden.
  const auto all_meshes = [&](const auto& holds) {
    return std::all_of(scene.meshes.begin(), scene.meshes.end(), holds);
  };
  if (all_meshes([&](const Mesh& mesh) { return mesh.material >= 0 && scene.materials[mesh.material].invisible; })) {
    for (Material& material : scene.materials) material.invisible = false;
  }
  if (all_meshes([&](const Mesh& mesh) { return scene.nodes[mesh.node].hidden; })) {
    for (Node& node : scene.nodes) node.hidden = false;
  }
}

}  // namespace charpipe::source::fbx
