// The parts of a glTF file that say how it is painted.
#include "charpipe/base/text.hpp"
#include "gltf_file.hpp"

namespace charpipe::source {
namespace {

bool fits(const std::string& name, int width, bool is_morph) {
  if (name == "POSITION") return is_morph && width == 3;
  if (name == "NORMAL" || name == "TANGENT") return width == (name == "TANGENT" && !is_morph ? 4 : 3);
  return !is_morph &&
         ((name.starts_with("TEXCOORD_") && width == 2) || (name.starts_with("COLOR_") && (width == 3 || width == 4)));
}

const Json& color_texture(const Json& material) {
  const Json& color = material["pbrMetallicRoughness"];
  return color.has("baseColorTexture")
             ? color["baseColorTexture"]
             : material["extensions"]["KHR_materials_pbrSpecularGlossiness"]["diffuseTexture"];
}

}  // namespace

void read_attributes(GltfFile& file, const Json& primitive, const std::vector<int>& kept_vertices, Mesh& mesh) {
  const int count = file.accessor(primitive["attributes"]["POSITION"], 3).count();
  for (int target = -1; target < primitive["targets"].size(); ++target) {
    const Json& accessors = target < 0 ? primitive["attributes"] : primitive["targets"][target];
    for (const std::string& name : accessors.keys()) {
      if (name.starts_with('_')) continue;
      const Values& values = file.accessor(accessors[name], 0);
      if (!fits(name, values.width, target >= 0) || values.count() != count) continue;
      Attribute& attribute = mesh.attributes.emplace_back(Attribute{name, values.width, {}, target});
      attribute.values.reserve(kept_vertices.size() * values.width);
      for (const int vertex : kept_vertices)
        attribute.values.insert(attribute.values.end(), values.at(vertex), values.at(vertex) + values.width);
      if (target >= 0) file.forget(accessors[name]);
    }
  }
}

void read_morph_tracks(GltfFile& file, const Json& description, Animation& animation) {
  for (const Json& channel : description["channels"].items()) {
    if (channel["target"]["path"].text() != "weights" || !channel["target"].has("node")) continue;
    file.item("nodes", channel["target"]["node"]);
    const Json& sampler = description["samplers"][channel["sampler"].integer()];
    const std::string& curve = sampler["interpolation"].text();
    animation.morph_tracks.push_back({channel["target"]["node"].integer(),
                                      curve == "STEP"          ? Track::Interpolation::step
                                      : curve == "CUBICSPLINE" ? Track::Interpolation::cubic
                                                               : Track::Interpolation::linear,
                                      file.accessor(sampler["input"], 1).numbers,
                                      file.accessor(sampler["output"], 1).numbers});
  }
}

std::string read_color_picture(GltfFile& file, const Json& material) {
  const Json& texture = color_texture(material);
  std::string picture;
  Diagnostics unreadable;
  if (!texture.is_null())
    attempt(unreadable, [&] { picture = file.image(file.item("textures", texture["index"])["source"].integer()); });
  return picture;
}

Cutout read_cutout(GltfFile& file, const Json& material) {
  const std::string& mode = material["alphaMode"].text();
  if (!is_one_of(mode, "MASK BLEND")) return {};
  Cutout cutout{read_color_picture(file, material)};
  if (mode == "MASK") {
    cutout.least_alpha = material["alphaCutoff"].number(0.5) /
                         std::max(0.01, material["pbrMetallicRoughness"]["baseColorFactor"][3].number(1));
  }
  return cutout;
}

void read_cutout_coordinates(GltfFile& file, const Json& primitive, const std::vector<int>& kept_vertices, Mesh& mesh) {
  const Json& texture = file.item("materials", primitive["material"])["pbrMetallicRoughness"]["baseColorTexture"];
  const Json& change = texture["extensions"]["KHR_texture_transform"];
  const Json& accessor =
      primitive["attributes"][fmt::format("TEXCOORD_{}", change["texCoord"].integer(texture["texCoord"].integer(0)))];
  if (accessor.is_null()) return;
  const Values& places = file.accessor(accessor, 2);
  if (places.count() != file.accessor(primitive["attributes"]["POSITION"], 3).count()) return;
  const Mat3 turn = rotation(z_axis, -change["rotation"].number());
  const Affine to_picture{{turn.a * change["scale"][0].number(1), turn.b * change["scale"][1].number(1)},
                          {change["offset"][0].number(), change["offset"][1].number()}};
  Attribute& attribute = mesh.attributes.emplace_back(Attribute{"TEXCOORD_0", 2});
  for (const int vertex : kept_vertices) {
    const Vec3 place = to_picture * Vec3{places.at(vertex)[0], places.at(vertex)[1]};
    attribute.values.insert(attribute.values.end(), {static_cast<float>(place.x), static_cast<float>(place.y)});
  }
}

Textures read_textures(GltfFile& file, Diagnostics& diagnostics) {
  Json kept = Json::object();
  for (const char* key : {"textures", "samplers", "extensionsRequired"}) kept.set(key, file.json()[key]);
  Textures textures{kept.dump()};
  for (int index = 0; index < file.json()["images"].size(); ++index) {
    std::string& bytes = textures.images.emplace_back();
    Diagnostics found;
    if (attempt(found, [&] { bytes = file.image(index); })) continue;
    diagnostics.warning("export.texture"_code, {"", 0, fmt::format("/images/{}", index)},
                        found.all()[0].message + ", so plain white takes its place");
  }
  return textures;
}

}  // namespace charpipe::source
