// The parts of a glTF file that a silhouette does not need.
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
