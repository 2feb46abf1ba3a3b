// Writers for other tools' formats.
#include <assimp/scene.h>
#include <lz4frame.h>
#include <zlib.h>

#include <assimp/Exporter.hpp>
#include <assimp/Importer.hpp>

#include "fixtures.hpp"

namespace charpipe::test {
namespace {

template <class Value>
std::string fbx_array(const char* name, const std::vector<Value>& values) {
  Strings texts;
  for (const Value value : values) texts.push_back(fmt::format("{}", value));
  return fmt::format("  {}: *{} {{\n   a: {}\n  }}\n", name, values.size(), join(texts, ","));
}

std::string fbx_translation(const char* name, Vec3 v) {
  return fbx_array<double>(name, {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, v.x, v.y, v.z, 1});
}

std::string fbx_model(int id, const source::Node& node, const char* kind, Vec3 geometric) {
  const Vec3 t = node.local.origin;
  return fmt::format(
      " Model: {}, \"Model::{}\", \"{}\" {{\n  Version: 232\n  Properties70:  {{\n   P: \"Lcl Translation\", \"Lcl "
      "Translation\", \"\", \"A\",{},{},{}\n"
      "   P: \"GeometricTranslation\", \"Vector3D\", \"Vector\", \"\",{},{},{}\n  }}\n }}\n",
      id, node.name, kind, t.x, t.y, t.z, geometric.x, geometric.y, geometric.z);
}

}  // namespace

std::string raw_zip(const std::vector<ZipEntry>& entries) {
  std::string body, directory;
  for (const ZipEntry& entry : entries) {
    const std::string gzipped = gzip(entry.bytes),
                      packed = entry.method == 8 ? gzipped.substr(10, gzipped.size() - 18) : entry.bytes;
    std::string common;
    for (const int half : {20, int{entry.flags}, int{entry.method}, 0, 33})
      append(common, static_cast<std::uint16_t>(half));
    append(common, static_cast<std::uint32_t>(
                       crc32_z(0, reinterpret_cast<const Bytef*>(entry.bytes.data()), entry.bytes.size())));
    for (const std::size_t word :
         {packed.size(), entry.stated_size != 0 ? entry.stated_size : entry.bytes.size(), entry.name.size()})
      append(common, static_cast<std::uint32_t>(word));
    directory.append("PK\1\2\x14\3").append(common).append(6, '\0');
    append(directory, entry.mode << 16);
    append(directory, static_cast<std::uint32_t>(body.size()));
    directory += entry.name;
    body.append("PK\3\4").append(common).append(entry.name).append(packed);
  }
  std::string end = "PK\5\6";
  for (const std::size_t word : {std::size_t{0}, entries.size() * 0x10001, directory.size(), body.size()})
    append(end, static_cast<std::uint32_t>(word));
  return body + directory + end + std::string(2, '\0');
}

std::string tar_lz4(const std::vector<TarEntry>& entries) {
  std::string tar;
  for (const TarEntry& entry : entries) {
    std::string header(512, '\0');
    header.replace(0, entry.name.size(), entry.name)
        .replace(124, 11, fmt::format("{:011o}", entry.bytes.size()))
        .replace(148, 8, 8, ' ')
        .replace(257, 5, "ustar");
    header[156] = entry.type;
    unsigned sum = 0;
    for (const char byte : header) sum += static_cast<unsigned char>(byte);
    tar.append(header.replace(148, 6, fmt::format("{:06o}", sum)))
        .append(entry.bytes)
        .append((512 - entry.bytes.size() % 512) % 512, '\0');
  }
  tar.append(1024, '\0');
  std::string frame(LZ4F_compressFrameBound(tar.size(), nullptr), '\0');
  frame.resize(LZ4F_compressFrame(frame.data(), frame.size(), tar.data(), tar.size(), nullptr));
  return frame;
}

std::string ascii_fbx(const source::Scene& scene, Vec3 geometric_translation) {
  std::string objects, connections;
  const auto connect = [&](int child, int parent) { connections += fmt::format(" C: \"OO\",{},{}\n", child, parent); };
  for (int node = 0; node < size_of(scene.nodes); ++node) {
    const bool holds_mesh = node > 0 && !scene.nodes[node].is_joint;
    objects += fbx_model(node + 1, scene.nodes[node], holds_mesh ? "Mesh" : "LimbNode",
                         holds_mesh ? geometric_translation : Vec3{});
    connect(node + 1, scene.nodes[node].parent + 1);
  }
  int id = 10000;
  for (const source::Mesh& mesh : scene.meshes) {
    std::vector<double> vertices;
    std::vector<int> corners;
    for (const Vec3 position : mesh.positions) {
      for (int axis = 0; axis < 3; ++axis) vertices.push_back((position - geometric_translation)[axis]);
    }
    for (const source::Face& face : mesh.faces) corners.insert(corners.end(), {face[0], face[1], ~face[2]});
    const int geometry = ++id, skin = ++id;
    objects += fmt::format(" Geometry: {}, \"Geometry::\", \"Mesh\" {{\n{}{} }}\n", geometry,
                           fbx_array("Vertices", vertices), fbx_array("PolygonVertexIndex", corners));
    connect(geometry, mesh.node + 1);
    if (mesh.joints.empty()) continue;
    objects += fmt::format(" Deformer: {}, \"Deformer::\", \"Skin\" {{\n  Version: 101\n }}\n", skin);
    connect(skin, geometry);
    for (int joint = 0; joint < size_of(mesh.joints); ++joint) {
      std::vector<int> indexes;
      std::vector<float> weights;
      for (int vertex = 0; vertex < size_of(mesh.positions); ++vertex) {
        for (const source::Weight& weight : mesh.weights_of(vertex)) {
          if (weight.joint != joint) continue;
          indexes.push_back(vertex);
          weights.push_back(weight.value);
        }
      }
      if (indexes.empty()) continue;
      const Vec3 inverse_bind = mesh.joints[joint].inverse_bind.origin;
      objects +=
          fmt::format(" Deformer: {}, \"SubDeformer::\", \"Cluster\" {{\n{}{}{}{} }}\n", ++id,
                      fbx_array("Indexes", indexes), fbx_array("Weights", weights),
                      fbx_translation("Transform", inverse_bind), fbx_translation("TransformLink", -inverse_bind));
      connect(id, skin);
      connect(mesh.joints[joint].node + 1, id);
    }
  }
  return fmt::format(
      "; FBX 7.4.0 project file\nFBXHeaderExtension:  {{\n FBXVersion: 7400\n}}\nObjects:  {{\n{}}}\nConnections:  "
      "{{\n{}}}\n",
      objects, connections);
}

std::string exported(const std::string& glb, const char* format) {
  Assimp::Importer importer;
  Assimp::Exporter exporter;
  const aiScene* scene = importer.ReadFileFromMemory(glb.data(), glb.size(), 0, "glb");
  REQUIRE(scene != nullptr);
  const aiExportDataBlob* blob = exporter.ExportToBlob(scene, format);
  REQUIRE(blob != nullptr);
  return {static_cast<const char*>(blob->data), blob->size};
}

}  // namespace charpipe::test
