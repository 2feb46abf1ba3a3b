#include "charpipe/base/bytes.hpp"
#include "charpipe/base/json.hpp"
#include "charpipe/base/text.hpp"
#include "sample.hpp"

namespace charpipe::sample {
namespace {

Json triple(Vec3 v) { return Json::array({static_cast<float>(v.x), static_cast<float>(v.y), static_cast<float>(v.z)}); }

class Writer {
 public:
  std::string write(const source::Scene& scene) {
    Json nodes, roots, meshes, skins, materials, animations;
    for (int index = 0; index < size_of(scene.nodes); ++index) {
      Json node = describe_node(scene, index);
      for (const source::Mesh& mesh : scene.meshes) {
        if (mesh.node != index) continue;
        node.set("mesh", meshes.size());
        meshes.push(describe_mesh(mesh));
        if (mesh.joints.empty()) continue;
        node.set("skin", skins.size());
        skins.push(describe_skin(mesh));
      }
      nodes.push(node);
      if (scene.nodes[index].parent < 0) roots.push(index);
    }
    for (const source::Material& material : scene.materials) {
      const double shade = material.name == "Skin" ? 0.55 : material.name == "Cloth" ? 0.2 : 0.03;
      const Json color = Json::array({shade, 0.6 * shade, 0.5 * shade, material.invisible ? 0 : 1});
      materials.push(
          Json::object({{"name", material.name},
                        {"alphaMode", material.invisible ? "BLEND" : "OPAQUE"},
                        {"pbrMetallicRoughness", Json::object({{"baseColorFactor", color}, {"metallicFactor", 0}})}}));
    }
    for (const source::Animation& animation : scene.animations) animations.push(describe_animation(animation));
    const Json extras = Json::object(
        {{"title", scene.credit.title}, {"author", scene.credit.author}, {"license", scene.credit.licence}});
    Json gltf = Json::object({{"asset", Json::object({{"version", "2.0"}, {"extras", extras}})},
                              {"scene", 0},
                              {"scenes", Json::array({Json::object({{"nodes", roots}})})},
                              {"nodes", nodes},
                              {"accessors", accessors_},
                              {"bufferViews", views_},
                              {"buffers", Json::array({Json::object({{"byteLength", data_.size()}})})}});
    for (const auto& [key, list] : {std::pair("meshes", meshes), std::pair("skins", skins),
                                    std::pair("materials", materials), std::pair("animations", animations)}) {
      if (list.size() > 0) gltf.set(key, list);
    }
    std::string json = gltf.dump(), bytes = "glTF";
    json.resize((json.size() + 3) / 4 * 4, ' ');
    for (const std::size_t word : {std::size_t{2}, 28 + json.size() + data_.size(), json.size()})
      append(bytes, static_cast<std::uint32_t>(word));
    append(bytes += "JSON" + json, static_cast<std::uint32_t>(data_.size()));
    return bytes + std::string("BIN\0", 4) + data_;
  }

 private:
  template <class Component>
  int accessor(const std::vector<double>& numbers, int width, bool with_bounds = false) {
    const std::size_t start = data_.size();
    std::vector<Json> low(width, HUGE_VAL), high(width, -HUGE_VAL);
    for (std::size_t i = 0; i < numbers.size(); ++i) {
      const auto value = static_cast<Component>(numbers[i]);
      append(data_, value);
      low[i % width] = std::min<double>(low[i % width].number(), value);
      high[i % width] = std::max<double>(high[i % width].number(), value);
    }
    views_.push(Json::object({{"buffer", 0}, {"byteOffset", start}, {"byteLength", data_.size() - start}}));
    const int type = std::is_same_v<Component, float> ? 5126 : sizeof(Component) == 4 ? 5125 : 5123;
    Json& added = accessors_.push(Json::object({{"bufferView", views_.size() - 1},
                                                {"componentType", type},
                                                {"count", numbers.size() / width},
                                                {"type", width == 1    ? "SCALAR"
                                                         : width == 16 ? "MAT4"
                                                                       : fmt::format("VEC{}", width)}}));
    if (with_bounds) added.set("min", Json::array(low));
    if (with_bounds) added.set("max", Json::array(high));
    return accessors_.size() - 1;
  }

  static Json describe_node(const source::Scene& scene, int index) {
    const source::Node& node = scene.nodes[index];
    const source::Transform parts = source::decompose(node.local);
    Json rotation = triple(parts.rotation.v), children;
    rotation.push(static_cast<float>(parts.rotation.w));
    Json json = Json::object({{"name", node.name},
                              {"translation", triple(parts.translation)},
                              {"rotation", rotation},
                              {"scale", triple(parts.scale)}});
    for (int child = 0; child < size_of(scene.nodes); ++child) {
      if (scene.nodes[child].parent == index) children.push(child);
    }
    if (children.size() > 0) json.set("children", children);
    if (node.hidden)
      json.set("extensions", Json::object({{"KHR_node_visibility", Json::object({{"visible", false}})}}));
    return json;
  }

  Json describe_mesh(const source::Mesh& mesh) {
    std::vector<double> positions, indices;
    std::size_t most_weights = 0;
    for (int vertex = 0; vertex < size_of(mesh.positions); ++vertex) {
      for (int axis = 0; axis < 3; ++axis) positions.push_back(mesh.positions[vertex][axis]);
      most_weights = std::max(most_weights, mesh.weights_of(vertex).size());
    }
    for (const source::Face& face : mesh.faces) indices.insert(indices.end(), face.begin(), face.end());
    Json attributes = Json::object({{"POSITION", accessor<float>(positions, 3, true)}});
    for (std::size_t first = 0; first < most_weights; first += 4) {
      std::vector<double> joints, weights;
      for (int vertex = 0; vertex < size_of(mesh.positions); ++vertex) {
        const auto own = mesh.weights_of(vertex);
        for (std::size_t i = first; i < first + 4; ++i) {
          joints.push_back(i < own.size() ? own[i].joint : 0);
          weights.push_back(i < own.size() ? own[i].value : 0);
        }
      }
      attributes.set(fmt::format("JOINTS_{}", first / 4), accessor<std::uint16_t>(joints, 4));
      attributes.set(fmt::format("WEIGHTS_{}", first / 4), accessor<float>(weights, 4));
    }
    Json primitive = Json::object({{"attributes", attributes}, {"indices", accessor<std::uint32_t>(indices, 1)}});
    if (mesh.material >= 0) primitive.set("material", mesh.material);
    return Json::object({{"name", mesh.name}, {"primitives", Json::array({primitive})}});
  }

  Json describe_skin(const source::Mesh& mesh) {
    Json joints;
    std::vector<double> matrices;
    for (const source::Joint& joint : mesh.joints) {
      joints.push(joint.node);
      const Affine& m = joint.inverse_bind;
      for (const Vec3 column : {m.axes.a, m.axes.b, m.axes.c, m.origin})
        matrices.insert(matrices.end(), {column.x, column.y, column.z, 0});
      matrices.back() = 1;
    }
    return Json::object({{"joints", joints}, {"inverseBindMatrices", accessor<float>(matrices, 16)}});
  }

  Json describe_animation(const source::Animation& animation) {
    Json samplers, channels;
    for (const source::Track& track : animation.tracks) {
      const int path = static_cast<int>(track.path);
      channels.push(Json::object(
          {{"sampler", samplers.size()},
           {"target",
            Json::object({{"node", track.node}, {"path", std::array{"translation", "rotation", "scale"}[path]}})}}));
      samplers.push(Json::object(
          {{"input", accessor<float>(track.seconds, 1, true)},
           {"output", accessor<float>(track.values, path == 1 ? 4 : 3)},
           {"interpolation", std::array{"STEP", "LINEAR", "CUBICSPLINE"}[static_cast<int>(track.interpolation)]}}));
    }
    return Json::object({{"name", animation.name}, {"samplers", samplers}, {"channels", channels}});
  }

  std::string data_;
  Json accessors_, views_;
};

}  // namespace

std::string to_glb(const source::Scene& scene) { return Writer().write(scene); }

}  // namespace charpipe::sample
