// XNALara's and XPS's models, as text (.mesh.ascii) or binary (.mesh and .xps). Both hold the same things in one order.
#include "building.hpp"
#include "byte_reader.hpp"
#include "line_reader.hpp"
#include "readers.hpp"
#include "side_files.hpp"

namespace charpipe::source {
namespace {

class XpsText {
 public:
  XpsText(std::string bytes, const std::string& path) : file_(std::move(bytes), path, "#") {}

  int count() { return next().count(0); }
  int parent() { return next().integer(0); }
  std::string text() { return std::string(next().text()); }
  Vec3 vector() { return next().vector(0); }
  Face face() { return {next().integer(0), file_.integer(1), file_.integer(2)}; }
  Corner corner(int texture_sets, bool has_bones) {
    Corner read{vector(), vector()};
    next();
    for (int set = 0; set < texture_sets; ++set) {
      const std::array place{static_cast<float>(next().number(0)), static_cast<float>(file_.number(1))};
      if (set == 0) read.texture = place;
    }
    if (!has_bones) return read;
    read.weights.resize(next().word_count());
    for (int i = 0; i < size_of(read.weights); ++i) read.weights[i].joint = file_.integer(i);
    for (int i = next().word_count() - 1; i >= 0; --i) {
      if (i < size_of(read.weights)) read.weights[i].value = static_cast<float>(file_.number(i));
    }
    return read;
  }
  [[noreturn]] void invalid(std::string message) const { file_.invalid(std::move(message)); }

 private:
  const LineReader& next() {
    file_.require("its last mesh");
    return file_;
  }

  LineReader file_;
};

class XpsBinary {
 public:
  XpsBinary(std::string_view bytes, const std::string& path) : file_(bytes, path) {
    constexpr std::uint32_t header_mark = 323232;
    if (bytes.size() >= 4 && load<std::uint32_t>(bytes, 0) == header_mark) {
      file_.take(4);
      const int major = file_.read<std::uint16_t>(), minor = file_.read<std::uint16_t>();
      has_tangents_ = major <= 2 && minor <= 12;
      counts_weights_ = major >= 3;
      text();
      const std::size_t settings_words = file_.count(4);
      for (int i = 0; i < 3; ++i) text();
      file_.take(4 * settings_words);
    }
    file_.enter("bones and meshes");
  }

  int count() { return file_.count(1); }
  int parent() { return file_.read<std::int16_t>(); }
  /// Its length comes first, seven bits to a byte.
  std::string text() {
    std::size_t size = 0;
    for (int shift = 0, byte = 0x80; (byte & 0x80) != 0 && shift < 28; shift += 7)
      size |= static_cast<std::size_t>((byte = file_.read<std::uint8_t>()) & 0x7F) << shift;
    return decode_text(std::string(file_.take(size)));
  }
  Vec3 vector() { return file_.vector(); }
  Face face() { return {file_.read<std::int32_t>(), file_.read<std::int32_t>(), file_.read<std::int32_t>()}; }
  Corner corner(int texture_sets, bool has_bones) {
    Corner read{vector(), vector()};
    file_.take(4);
    for (int set = 0; set < texture_sets; ++set) {
      const std::array place{file_.read<float>(), file_.read<float>()};
      if (set == 0) read.texture = place;
      file_.take(has_tangents_ ? 16 : 0);
    }
    if (!has_bones) return read;
    read.weights.resize(counts_weights_ ? file_.count<std::uint16_t>(6) : 4);
    for (Weight& weight : read.weights) weight.joint = file_.read<std::int16_t>();
    for (Weight& weight : read.weights) weight.value = file_.read<float>();
    return read;
  }
  [[noreturn]] void invalid(std::string message) const { file_.invalid(std::move(message)); }

 private:
  ByteReader file_;
  bool has_tangents_ = true, counts_weights_ = false;
};

/// A mesh is called by its shader's number, its name and its shine: 7_hair_0.1_0_0. A name that starts with a minus is
/// an optional part that is off.
struct XpsName {
  std::string name;
  bool uses_alpha = false;

  explicit XpsName(const std::string& whole) : name(whole) {
    std::vector<std::string_view> parts = split(whole, '_');
    if (parts.size() < 2 || !parse_integer(parts[0])) return;
    uses_alpha = is_one_of(parts[0], "6 7 8 9 12 15 18 19 20 21 23 25 27 29 31 33 35 37 39 41 43");
    while (parts.size() > 2 && parse_number(parts.back())) parts.pop_back();
    name = join({parts.begin() + 1, parts.end()}, "_");
  }
};

template <class File>
void read_xps_mesh(File& file, const std::vector<Joint>& joints, const std::string& path, const LoadOptions& options,
                   double& triangles, Scene& scene) {
  const XpsName called(file.text());
  const int texture_sets = file.count();
  Material material{called.name};
  for (int i = 0, pictures = file.count(); i < pictures; ++i, file.count()) {
    const std::string picture = file.text();
    if (i == 0 && options.pictures) material.picture = read_picture(path, picture, options, scene);
    if (i == 0 && called.uses_alpha && options.cuts_clear_parts)
      material.cutout = {read_picture(path, picture, options, scene)};
  }
  MeshFiller filler({called.name, size_of(scene.nodes), size_of(scene.materials), {}, {}, joints},
                    {options.looks, options.looks || !material.cutout.picture.empty()});
  const int vertices = file.count();
  for (int i = 0; i < vertices; ++i) filler.add(file.corner(texture_sets, !joints.empty()));
  const int faces = file.count();
  require_count_within(triangles += faces, most_triangles, "triangles", path);
  for (int i = 0; i < faces; ++i) {
    const Face face = file.face();
    if (std::any_of(face.begin(), face.end(), [&](int vertex) { return vertex < 0 || vertex >= vertices; }))
      file.invalid("a face uses a vertex that does not exist");
    filler.add_face({face[0], face[2], face[1]});
  }
  filler.finish(scene);
  scene.nodes.push_back({.name = called.name, .hidden = called.name.starts_with('-')});
  scene.materials.push_back(std::move(material));
}

template <class File>
Scene read_xps_from(File&& file, const std::string& path, const LoadOptions& options) {
  Scene scene{"XPS"};
  const int bones = file.count();
  require_count_within(bones, most_nodes, "bones", path);
  std::vector<Vec3> positions;
  for (int i = 0; i < bones; ++i) {
    scene.nodes.push_back({file.text(), file.parent()});
    positions.push_back(file.vector());
  }
  place_joints_at(scene, positions);
  const std::vector<Joint> joints = all_nodes_as_joints(scene, path);
  const int meshes = file.count();
  require_count_within(static_cast<double>(bones) + meshes, most_nodes, "bones and meshes", path);
  double triangles = 0;
  for (int i = 0; i < meshes; ++i) read_xps_mesh(file, joints, path, options, triangles, scene);
  return scene;
}

}  // namespace

Scene read_xps(std::string bytes, bool is_text, const std::string& path, const LoadOptions& options) {
  return is_text ? read_xps_from(XpsText(std::move(bytes), path), path, options)
                 : read_xps_from(XpsBinary(bytes, path), path, options);
}

}  // namespace charpipe::source
