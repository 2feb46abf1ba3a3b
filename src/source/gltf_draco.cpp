#include <draco/compression/decode.h>

#include "charpipe/base/text.hpp"
#include "gltf_file.hpp"

namespace charpipe::source {

void GltfFile::decode_draco(const Json& primitive, bool with_looks) {
  const Json& extension = primitive["extensions"]["KHR_draco_mesh_compression"];
  if (extension.is_null()) return;
  const std::string pointer = fmt::format("/bufferViews/{}", extension["bufferView"].integer());
  const std::string_view packed = view(extension["bufferView"]);
  draco::DecoderBuffer input;
  input.Init(packed.data(), packed.size());
  auto decoded = draco::Decoder().DecodeMeshFromBuffer(&input);
  if (!decoded.ok()) invalid(pointer, "the Draco data is damaged: " + decoded.status().error_msg_string());
  const draco::Mesh& mesh = *decoded.value();

  Values indices;
  for (draco::FaceIndex face(0); face < mesh.num_faces(); ++face) {
    for (const draco::PointIndex& corner : mesh.face(face)) indices.numbers.push_back(corner.value());
  }
  accessors_.try_emplace(primitive["indices"].integer(), std::move(indices));

  for (const std::string& name : extension["attributes"].keys()) {
    const bool is_weights = name.starts_with("JOINTS_") || name.starts_with("WEIGHTS_");
    if (name != "POSITION" && !is_weights && !with_looks) continue;
    const draco::PointAttribute* attribute = mesh.GetAttributeByUniqueId(extension["attributes"][name].integer());
    Values values{name == "POSITION" ? 3 : is_weights || attribute == nullptr ? 4 : attribute->num_components()};
    if (attribute == nullptr || attribute->num_components() != values.width)
      invalid(pointer, fmt::format("the Draco data has no usable {}", name));
    const Json& description = item("accessors", primitive["attributes"][name]);
    const std::map<int, double> largest{{5120, 127}, {5121, 255}, {5122, 32767}, {5123, 65535}};
    const auto integer_type = largest.find(description["componentType"].integer());
    const bool scale = description["normalized"].boolean() && !attribute->normalized() && integer_type != largest.end();
    values.numbers.resize(static_cast<std::size_t>(mesh.num_points()) * values.width);
    for (draco::PointIndex point(0); point < mesh.num_points(); ++point) {
      attribute->ConvertValue(attribute->mapped_index(point), &values.numbers[point.value() * values.width]);
    }
    for (double& number : values.numbers) number /= scale ? integer_type->second : 1;
    accessors_.try_emplace(primitive["attributes"][name].integer(), std::move(values));
  }
}

}  // namespace charpipe::source
