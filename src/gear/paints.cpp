#include "charpipe/gear/paints.hpp"

#include "charpipe/base/json.hpp"
#include "charpipe/base/parallel.hpp"
#include "charpipe/base/text.hpp"
#include "charpipe/source/picture.hpp"

namespace charpipe::gear {
namespace {

/// Files give their colours in linear light. One that has a picture is tinted only in glTF.
Vec3 screen_color(const source::Material& material, bool has_texture) {
  Vec3 color = has_texture ? Vec3{1, 1, 1} : material.color;
  if (!material.gltf.empty()) {
    const Json factor = Json::parse(material.gltf, "")["pbrMetallicRoughness"]["baseColorFactor"];
    color = {factor[0].number(1), factor[1].number(1), factor[2].number(1)};
  }
  for (int axis = 0; axis < 3; ++axis) color[axis] = std::pow(std::clamp(color[axis], 0.0, 1.0), 1 / 2.2);
  return color;
}

/// glTF ignores the alpha of a material that does not say that it uses it.
bool is_opaque(const source::Material& material) {
  return !material.gltf.empty() && !is_one_of(Json::parse(material.gltf, "")["alphaMode"].text(), "MASK BLEND");
}

}  // namespace

Paints::Paints(const source::Scene& scene, const std::vector<int>& wanted_meshes) {
  const source::Material plain;
  std::vector<const source::Material*> materials;
  for (const int index : wanted_meshes) {
    const source::Mesh& mesh = scene.meshes[index];
    render::PaintedMesh& painted = meshes_.emplace_back(render::PaintedMesh{{}, mesh.faces});
    const source::Material& material =
        *materials.emplace_back(mesh.material < 0 ? &plain : &scene.materials[mesh.material]);
    const auto places = std::ranges::find(mesh.attributes, "TEXCOORD_0", &source::Attribute::name);
    if (material.picture.empty() || places == mesh.attributes.end() ||
        places->values.size() != 2 * mesh.positions.size())
      continue;
    painted.texture = &textures_[{material.picture, is_opaque(material)}];
    for (std::size_t at = 0; at < places->values.size(); at += 2)
      painted.texture_places.push_back({places->values[at], places->values[at + 1]});
  }
  parallel_for(size_of(textures_), [&](int i) {
    auto& [key, texture] = *std::next(textures_.begin(), i);
    std::optional<source::Picture> picture = source::decode_picture(key.first, 4);
    if (!picture) return;
    texture = {picture->width, picture->height, std::move(picture->values)};
    for (std::size_t alpha = 3; key.second && alpha < texture.values.size(); alpha += 4) texture.values[alpha] = 255;
  });
  for (std::size_t i = 0; i < meshes_.size(); ++i) {
    if (meshes_[i].texture != nullptr && meshes_[i].texture->values.empty()) meshes_[i].texture = nullptr;
    meshes_[i].color = screen_color(*materials[i], meshes_[i].texture != nullptr);
  }
}

}  // namespace charpipe::gear
