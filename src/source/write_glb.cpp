#include <set>

#include "charpipe/source/write.hpp"
#include "glb_buffer.hpp"
#include "write_vrm.hpp"

namespace charpipe::source {
namespace {

using Target = GlbBuffer::Target;

Json triple(Vec3 v) { return Json::array({static_cast<float>(v.x), static_cast<float>(v.y), static_cast<float>(v.z)}); }

Json describe_node(const Node& node, Json vrm_extensions) {
  Json json = Json::object({{"name", node.name}});
  const Transform parts = decompose(node.local);
  Json rotation = triple(parts.rotation.v);
  rotation.push(static_cast<float>(parts.rotation.w));
  json.set("translation", triple(parts.translation));
  json.set("rotation", rotation);
  json.set("scale", triple(parts.scale));
  Json extras;
  for (const auto& [key, text] : node.properties) {
    const std::optional<double> number = parse_number(text);
    extras.set(key, number ? Json(*number) : Json(text));
  }
  if (node.level_of_detail > 0) extras.set("charpipe_level", node.level_of_detail);
  if (!extras.is_null()) json.set("extras", extras);
  Json extensions = std::move(vrm_extensions);
  if (node.hidden) extensions.set("KHR_node_visibility", Json::object({{"visible", false}}));
  if (const std::vector<int>& ids = node.coarser_levels; !ids.empty())
    extensions.set("MSFT_lod", Json::object({{"ids", Json::array({ids.begin(), ids.end()})}}));
  if (!extensions.is_null()) json.set("extensions", extensions);
  return json;
}

Json describe_material(const Material& material) {
  if (!material.gltf.empty()) return Json::parse(material.gltf, "");
  Json color;
  for (int i = 0; i < 3; ++i)
    color.push(std::isfinite(material.color[i]) ? std::clamp(material.color[i], 0.0, 1.0) : 1);
  color.push(material.invisible ? 0 : 1);
  return Json::object({{"name", material.name},
                       {"alphaMode", material.invisible ? "BLEND" : "OPAQUE"},
                       {"doubleSided", true},
                       {"pbrMetallicRoughness", Json::object({{"baseColorFactor", color}, {"metallicFactor", 0}})}});
}

const char* media_type(std::string_view image) {
  if (image.starts_with("\x89PNG")) return "image/png";
  if (image.starts_with("\xFF\xD8")) return "image/jpeg";
  if (image.starts_with("RIFF")) return "image/webp";
  return image.starts_with("\xABKTX") ? "image/ktx2" : nullptr;
}

void find_extensions(const Json& json, std::set<std::string>& names) {
  names.insert(json["extensions"].keys().begin(), json["extensions"].keys().end());
  for (const Json& inner : json.items()) find_extensions(inner, names);
}

/// glTF adds a mesh's own weights of its morph targets to the positions, which a Mesh has already done.
std::vector<float> unmorphed_positions(const Mesh& mesh) {
  std::vector<float> positions;
  for (const Vec3 position : mesh.positions) {
    for (int axis = 0; axis < 3; ++axis) positions.push_back(static_cast<float>(position[axis]));
  }
  for (const Attribute& shape : mesh.attributes) {
    if (shape.name != "POSITION" || shape.morph_target < 0 || shape.morph_target >= size_of(mesh.morph_weights))
      continue;
    for (std::size_t i = 0; i < positions.size(); ++i)
      positions[i] -= static_cast<float>(shape.values[i] * mesh.morph_weights[shape.morph_target]);
  }
  return positions;
}

class Writer {
 public:
  explicit Writer(const Scene& scene) : scene_(scene), children_(scene.nodes.size()), holders_(scene.nodes.size()) {
    if (!scene.vrm_tables.empty()) vrm_ = Json::parse(scene.vrm_tables, "");
    for (const Node& node : scene.nodes) {
      if (node.parent >= 0) children_[node.parent].push(nodes_.size());
      if (node.parent < 0 && node.level_of_detail == 0) roots_.push(nodes_.size());
      nodes_.push_back(describe_node(node, vrm_["nodes"][size_of(nodes_)]["extensions"]));
    }
  }

  std::string write() {
    // A glTF mesh has one skin or none, so a node's surfaces of the other kind go on a new node below it.
    std::map<std::pair<int, bool>, std::vector<const Mesh*>> groups;
    for (const Mesh& mesh : scene_.meshes) groups[{mesh.node, mesh.joints.empty()}].push_back(&mesh);
    for (const auto& [key, surfaces] : groups) {
      const bool is_taken = nodes_[key.first].has("mesh");
      if (is_taken) children_[key.first].push(nodes_.size());
      if (is_taken) nodes_.push_back(Json::object({{"name", surfaces[0]->name}}));
      const int stands_for = scene_.nodes[key.first].stands_for;
      holders_[stands_for < 0 ? key.first : stands_for].push_back(
          {is_taken ? size_of(nodes_) - 1 : key.first, meshes_.size(), morph_target_count(*surfaces[0])});
      add_mesh(surfaces, is_taken ? nodes_.back() : nodes_[key.first]);
    }
    for (int i = 0; i < size_of(children_); ++i) {
      if (children_[i].size() > 0) nodes_[i].set("children", children_[i]);
    }
    Json materials, animations;
    for (const Material& material : scene_.materials) materials.push(describe_material(material));
    for (const Animation& animation : scene_.animations) animations.push(describe_animation(animation));
    const Credit& credit = scene_.credit;
    const Json textures = scene_.textures.gltf.empty() ? Json() : Json::parse(scene_.textures.gltf, "");
    const Json about = Json::object({{"title", credit.title}, {"author", credit.author}, {"license", credit.licence}});
    Json gltf =
        Json::object({{"asset", Json::object({{"version", "2.0"}, {"generator", "charpipe"}, {"extras", about}})},
                      {"scene", 0},
                      {"scenes", Json::array({Json::object({{"nodes", roots_}})})}});
    const auto add = [&](const char* key, Json list) {
      if (list.size() > 0) gltf.set(key, std::move(list));
    };
    add("nodes", Json::array(std::move(nodes_)));
    add("meshes", std::move(meshes_));
    add("skins", std::move(skins_));
    add("materials", std::move(materials));
    add("textures", textures["textures"]);
    add("samplers", textures["samplers"]);
    add("images", describe_images());
    add("extensions", renumbered_vrm_extensions(vrm_, holders_));
    std::set<std::string> used;
    find_extensions(gltf, used);
    Strings required = textures["extensionsRequired"].texts();
    std::erase_if(required, [&](const std::string& name) { return !used.contains(name); });
    add("extensionsUsed", Strings(used.begin(), used.end()));
    add("extensionsRequired", required);
    add("animations", std::move(animations));
    return buffer_.finish(std::move(gltf));
  }

 private:
  Json describe_images() {
    static const std::string white =
        decode_base64("iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAIAAACQd1PeAAAADElEQVR4nGP4//8/AAX+Av4N70a4AAAAAElFTkSuQmCC")
            .value_or("");
    Json images;
    for (const std::string& image : scene_.textures.images) {
      const std::string& bytes = media_type(image) == nullptr ? white : image;
      images.push(Json::object({{"bufferView", buffer_.view(bytes, Target::none)}, {"mimeType", media_type(bytes)}}));
    }
    return images;
  }

  void add_mesh(const std::vector<const Mesh*>& surfaces, Json& node) {
    std::vector<Joint> joints;
    std::map<int, int> joint_of_node;
    Json primitives;
    for (const Mesh* mesh : surfaces) {
      std::vector<int> renumbered;
      for (const Joint& joint : mesh->joints) {
        renumbered.push_back(joint_of_node.try_emplace(joint.node, size_of(joints)).first->second);
        if (renumbered.back() == size_of(joints)) joints.push_back(joint);
      }
      primitives.push(describe_primitive(*mesh, renumbered));
    }
    node.set("mesh", meshes_.size());
    Json& added = meshes_.push(Json::object({{"name", surfaces[0]->name}, {"primitives", primitives}}));
    if (!surfaces[0]->morph_names.empty())
      added.set("extras", Json::object({{"targetNames", surfaces[0]->morph_names}}));
    for (const Mesh* mesh : surfaces) {
      std::vector<double> weights = mesh->morph_weights;
      weights.resize(weights.empty() ? 0 : morph_target_count(*mesh));
      if (!weights.empty()) added.set("weights", Json::array({weights.begin(), weights.end()}));
    }
    if (!joints.empty()) node.set("skin", add_skin(joints));
  }

  Json describe_primitive(const Mesh& mesh, const std::vector<int>& joint_numbers) {
    const std::vector<float> positions = unmorphed_positions(mesh);
    std::vector<std::uint32_t> indices;
    std::size_t most_weights = mesh.joints.empty() ? 0 : 1;
    for (int vertex = 0; vertex < size_of(mesh.positions); ++vertex)
      most_weights = std::max(most_weights, mesh.weights_of(vertex).size());
    for (const Face& face : mesh.faces) indices.insert(indices.end(), face.begin(), face.end());
    Json attributes = Json::object({{"POSITION", buffer_.accessor(positions, 3, Target::vertices, true)}});
    for (std::size_t first = 0; first < most_weights; first += 4) {
      std::vector<std::uint16_t> joints;
      std::vector<float> weights;
      for (int vertex = 0; vertex < size_of(mesh.positions); ++vertex) {
        const auto own = mesh.weights_of(vertex);
        for (std::size_t i = first; i < first + 4; ++i) {
          joints.push_back(i < own.size() ? joint_numbers.at(own[i].joint) : 0);
          weights.push_back(i < own.size() ? own[i].value : 0);
        }
      }
      attributes.set(fmt::format("JOINTS_{}", first / 4), buffer_.accessor(joints, 4, Target::vertices));
      attributes.set(fmt::format("WEIGHTS_{}", first / 4), buffer_.accessor(weights, 4, Target::vertices));
    }
    std::vector<Json> targets;
    for (const Attribute& attribute : mesh.attributes) {
      targets.resize(std::max(size_of(targets), attribute.morph_target + 1));
      if (attribute.morph_target < 0) {
        attributes.set(attribute.name, buffer_.accessor(attribute.values, attribute.width, Target::vertices));
      } else {
        targets[attribute.morph_target].set(attribute.name,
                                            buffer_.sparse_vectors(attribute.values, attribute.name == "POSITION"));
      }
    }
    Json primitive =
        Json::object({{"attributes", attributes}, {"indices", buffer_.accessor(indices, 1, Target::indices)}});
    if (mesh.material >= 0) primitive.set("material", mesh.material);
    if (!targets.empty()) primitive.set("targets", Json::array(targets));
    return primitive;
  }

  int add_skin(const std::vector<Joint>& joints) {
    std::vector<int> nodes;
    std::vector<float> matrices;
    for (const Joint& joint : joints) {
      nodes.push_back(joint.node);
      const Affine& m = joint.inverse_bind;
      for (const Vec3 column : {m.axes.a, m.axes.b, m.axes.c, m.origin}) {
        for (int row = 0; row < 4; ++row) matrices.push_back(row < 3 ? static_cast<float>(column[row]) : 0);
      }
      matrices.back() = 1;
    }
    const auto [entry, is_new] = skin_numbers_.try_emplace({nodes, matrices}, skins_.size());
    if (is_new) {
      skins_.push(Json::object({{"joints", Json::array({nodes.begin(), nodes.end()})},
                                {"inverseBindMatrices", buffer_.accessor(matrices, 16, Target::none)}}));
    }
    return entry->second;
  }

  Json describe_animation(const Animation& animation) {
    constexpr std::array paths{"translation", "rotation", "scale"}, curves{"STEP", "LINEAR", "CUBICSPLINE"};
    Json samplers, channels;
    for (const Track& track : animation.tracks) {
      const Json target = Json::object({{"node", track.node}, {"path", paths[static_cast<int>(track.path)]}});
      channels.push(Json::object({{"sampler", samplers.size()}, {"target", target}}));
      const std::vector<float> values(track.values.begin(), track.values.end());
      samplers.push(
          Json::object({{"input", buffer_.times(track.seconds)},
                        {"output", buffer_.accessor(values, track.path == Track::Path::rotation ? 4 : 3, Target::none)},
                        {"interpolation", curves[static_cast<int>(track.interpolation)]}}));
    }
    for (const MorphTrack& track : animation.morph_tracks) {
      for (const MeshHolder& holder : holders_[track.node]) {
        if (holder.morph_targets == 0) continue;
        channels.push(Json::object(
            {{"sampler", samplers.size()}, {"target", Json::object({{"node", holder.node}, {"path", "weights"}})}}));
      }
      const std::vector<float> weights(track.weights.begin(), track.weights.end());
      samplers.push(Json::object({{"input", buffer_.times(track.seconds)},
                                  {"output", buffer_.accessor(weights, 1, Target::none)},
                                  {"interpolation", curves[static_cast<int>(track.interpolation)]}}));
    }
    return Json::object({{"name", animation.name}, {"samplers", samplers}, {"channels", channels}});
  }

  const Scene& scene_;
  GlbBuffer buffer_;
  std::vector<Json> nodes_, children_;
  MeshHolders holders_;
  Json roots_, meshes_, skins_, vrm_;
  std::map<std::pair<std::vector<int>, std::vector<float>>, int> skin_numbers_;
};

}  // namespace

std::string write_glb(const Scene& scene) { return Writer(scene).write(); }

}  // namespace charpipe::source
