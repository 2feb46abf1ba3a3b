// MikuMikuDance's models: PMX, and the older PMD.
#include "building.hpp"
#include "byte_reader.hpp"
#include "mmd.hpp"
#include "readers.hpp"
#include "side_files.hpp"

namespace charpipe::source {
namespace {

struct MmdMaterial {
  Material material;
  std::string picture;
  std::uint32_t index_count = 0;
};

struct MmdBone {
  std::string name;
  int parent = -1;
  Vec3 position;
  int copied = -1;  ///< The bone whose whole turn it takes.
};

struct MmdModel {
  std::string title;
  std::vector<Corner> vertices;
  std::vector<int> indices;
  std::vector<MmdMaterial> materials;
  std::vector<MmdBone> bones;
};

Corner read_mmd_corner(ByteReader& file) {
  return {from_mmd(file.vector()), from_mmd(file.vector()), {file.read<float>(), file.read<float>()}};
}

Material read_mmd_color(ByteReader& file, std::string name) {
  const Vec3 color = file.vector();
  constexpr float least_seen_opacity = 0.02F;
  return {std::move(name), file.read<float>() < least_seen_opacity, is_finite(color) ? color : Vec3{}};
}

class PmxReader {
 public:
  explicit PmxReader(ByteReader& file) : file_(file) {
    file.take(8);
    const std::string_view settings = file.take(file.read<std::uint8_t>());
    const auto is_size = [](char size) { return size == 1 || size == 2 || size == 4; };
    if (settings.size() < 8 || !std::all_of(settings.begin() + 2, settings.begin() + 8, is_size) ||
        static_cast<unsigned char>(settings[1]) > 4)
      file.invalid("the header's sizes are not those of a PMX file");
    is_utf8_ = settings[0] != 0;
    extra_vectors_ = static_cast<unsigned char>(settings[1]);
    std::copy_n(settings.begin() + 2, sizes_.size(), sizes_.begin());
  }

  MmdModel read() {
    MmdModel model{text()};
    for (int i = 0; i < 3; ++i) text();
    file_.enter("vertices");
    for (int left = file_.count(38); left > 0; --left) model.vertices.push_back(vertex());
    file_.enter("faces");
    const int index_count = file_.count(sizes_[of_vertex]);
    require_count_within(index_count / 3.0, most_triangles, "triangles", file_.path());
    for (int i = 0; i < index_count; ++i) model.indices.push_back(index(of_vertex));
    file_.enter("materials");
    Strings pictures(file_.count(4));
    for (std::string& picture : pictures) picture = text();
    for (int left = file_.count(80); left > 0; --left) model.materials.push_back(material(pictures));
    file_.enter("bones");
    const int bone_count = file_.count(28);
    require_count_within(bone_count, most_nodes, "bones", file_.path());
    for (int i = 0; i < bone_count; ++i) model.bones.push_back(bone());
    return model;
  }

 private:
  enum IndexOf { of_vertex, of_picture, of_material, of_bone };

  std::string text() {
    const std::string_view bytes = file_.take(file_.count(1));
    return decode_text(std::string(is_utf8_ ? "" : "\xFF\xFE").append(bytes));
  }
  /// Only those of vertices are unsigned.
  int index(IndexOf what) {
    if (sizes_[what] == 4) return file_.read<std::int32_t>();
    if (what == of_vertex) return sizes_[what] == 1 ? file_.read<std::uint8_t>() : file_.read<std::uint16_t>();
    return sizes_[what] == 1 ? file_.read<std::int8_t>() : file_.read<std::int16_t>();
  }

  Corner vertex() {
    Corner corner = read_mmd_corner(file_);
    file_.take(16 * extra_vectors_);
    enum Blend { one_bone, two_bones, four_bones, spherical, dual_quaternions };
    const int blend = file_.read<std::uint8_t>();
    if (blend > dual_quaternions) file_.invalid("a vertex is weighted in no known way");
    corner.weights.resize(blend == one_bone ? 1 : blend == two_bones || blend == spherical ? 2 : 4);
    for (Weight& weight : corner.weights) weight = {index(of_bone), 1};
    if (corner.weights.size() == 2) corner.weights[1].value -= corner.weights[0].value = file_.read<float>();
    for (Weight& weight : corner.weights)
      weight.value = corner.weights.size() == 4 ? file_.read<float>() : weight.value;
    file_.take(blend == spherical ? 40 : 4);
    return corner;
  }

  MmdMaterial material(const Strings& pictures) {
    std::string name = text();
    text();
    MmdMaterial read{read_mmd_color(file_, std::move(name))};
    file_.take(49);  // Its shine, its shadow and its ink line.
    if (const int picture = index(of_picture); picture >= 0 && picture < size_of(pictures))
      read.picture = pictures[picture];
    file_.take(sizes_[of_picture] + 1);
    file_.take(file_.read<std::uint8_t>() != 0 ? 1 : sizes_[of_picture]);
    text();
    read.index_count = file_.read<std::uint32_t>();
    return read;
  }

  MmdBone bone() {
    constexpr int ends_at_bone = 0x1, is_ik = 0x20, copies_turn = 0x100, copies_travel = 0x200;
    constexpr int has_fixed_axis = 0x400, has_own_axes = 0x800, has_outside_parent = 0x2000;
    MmdBone read{text()};
    text();
    read.position = from_mmd(file_.vector());
    read.parent = index(of_bone);
    file_.take(4);
    const int flags = file_.read<std::uint16_t>();
    const auto if_set = [&](int flag, std::size_t size) { return (flags & flag) != 0 ? size : 0; };
    file_.take((flags & ends_at_bone) != 0 ? sizes_[of_bone] : 12);
    if ((flags & (copies_turn | copies_travel)) != 0) {
      const int copied = index(of_bone);
      if (file_.read<float>() == 1 && (flags & copies_turn) != 0) read.copied = copied;
    }
    file_.take(if_set(has_fixed_axis, 12) + if_set(has_own_axes, 24) + if_set(has_outside_parent, 4));
    if ((flags & is_ik) == 0) return read;
    file_.take(sizes_[of_bone] + 8);
    for (int links = file_.count(2); links > 0; --links) {
      index(of_bone);
      file_.take(file_.read<std::uint8_t>() != 0 ? 24 : 0);
    }
    return read;
  }

  ByteReader& file_;
  bool is_utf8_ = false;
  std::size_t extra_vectors_ = 0;
  std::array<std::size_t, 4> sizes_{};
};

MmdModel read_pmd_model(ByteReader& file) {
  file.take(7);
  MmdModel model{mmd_text(file.take(20))};
  file.take(256);
  file.enter("vertices");
  for (int left = file.count(38); left > 0; --left) {
    Corner& corner = model.vertices.emplace_back(read_mmd_corner(file));
    corner.weights = {{file.read<std::int16_t>()}, {file.read<std::int16_t>(), 1}};
    corner.weights[1].value -= corner.weights[0].value = static_cast<float>(file.read<std::uint8_t>()) / 100;
    file.take(1);
  }
  file.enter("faces");
  model.indices.resize(file.count(2));
  require_count_within(size_of(model.indices) / 3.0, most_triangles, "triangles", file.path());
  for (int& index : model.indices) index = file.read<std::uint16_t>();
  file.enter("materials");
  for (int left = file.count(70); left > 0; --left) {
    MmdMaterial& read = model.materials.emplace_back(
        MmdMaterial{read_mmd_color(file, fmt::format("material {}", model.materials.size() + 1))});
    file.take(30);
    read.index_count = file.read<std::uint32_t>();
    // A star parts the picture from one for its shine.
    const std::string pictures = mmd_text(file.take(20));
    read.picture = pictures.substr(0, pictures.find('*'));
  }
  file.enter("bones");
  model.bones.resize(file.count<std::uint16_t>(39));
  require_count_within(size_of(model.bones), most_nodes, "bones", file.path());
  for (MmdBone& bone : model.bones) {
    constexpr int copies_turn = 5;
    bone = {mmd_text(file.take(20)), file.read<std::int16_t>()};
    file.take(2);
    const int type = file.read<std::uint8_t>(), other = file.read<std::int16_t>();
    if (type == copies_turn) bone.copied = other;
    bone.position = from_mmd(file.vector());
  }
  return model;
}

/// For each bone, itself; or for a copy such as 左足D, which lies on another bone and turns with it, that bone.
std::vector<int> original_bones(const std::vector<MmdBone>& bones) {
  constexpr double same_place_units = 0.05;
  std::vector<int> originals(bones.size());
  for (int index = 0; index < size_of(bones); ++index) {
    const int copied = bones[index].copied;
    const bool is_copy = copied >= 0 && copied < size_of(bones) && bones[copied].copied < 0 &&
                         bones[index].parent != copied &&
                         distance(bones[copied].position, bones[index].position) < same_place_units;
    originals[index] = is_copy ? copied : index;
  }
  return originals;
}

Scene to_scene(MmdModel model, const char* format, const ByteReader& file, const LoadOptions& options) {
  Scene scene{format};
  scene.credit.title = model.title;
  scene.metres_per_unit = mmd_metres_per_unit;
  const std::vector<int> originals = original_bones(model.bones);
  const auto original = [&](int bone) { return bone >= 0 && bone < size_of(originals) ? originals[bone] : -1; };
  std::vector<Vec3> positions;
  for (const MmdBone& bone : model.bones) {
    const bool is_above_its_original = original(bone.parent) == size_of(positions);
    scene.nodes.push_back({bone.name, is_above_its_original ? bone.parent : original(bone.parent)});
    positions.push_back(bone.position);
  }
  place_joints_at(scene, positions);
  const std::vector<Joint> joints = all_nodes_as_joints(scene, file.path());
  scene.nodes.push_back({"Model"});
  for (Corner& corner : model.vertices) {
    for (Weight& weight : corner.weights) weight.joint = original(weight.joint);
    std::erase_if(corner.weights, [](const Weight& weight) { return weight.joint < 0; });
  }
  std::span<const int> left = model.indices;
  for (MmdMaterial& surface : model.materials) {
    if (surface.index_count > left.size()) file.invalid("the materials have more faces than the file");
    if (options.pictures) surface.material.picture = read_picture(file.path(), surface.picture, options, scene);
    if (options.cuts_clear_parts)
      surface.material.cutout = {read_picture(file.path(), surface.picture, options, scene)};
    MeshFiller filler({surface.material.name, size_of(joints), size_of(scene.materials), {}, {}, joints},
                      {options.looks, options.looks || !surface.material.cutout.picture.empty()});
    const auto vertex = [&](int index) {
      if (index < 0 || index >= size_of(model.vertices)) file.invalid("a face uses a vertex that does not exist");
      return filler.vertex(index, [&] { return model.vertices[index]; });
    };
    for (std::size_t at = 0; at + 2 < surface.index_count; at += 3)
      filler.add_face({vertex(left[at]), vertex(left[at + 2]), vertex(left[at + 1])});
    left = left.subspan(surface.index_count);
    filler.finish(scene);
    scene.materials.push_back(std::move(surface.material));
  }
  return scene;
}

}  // namespace

Scene read_mmd_model(std::string_view bytes, const std::string& path, const LoadOptions& options) {
  ByteReader file(bytes, path);
  if (bytes.starts_with("Pmd")) return to_scene(read_pmd_model(file), "PMD", file, options);
  if (!bytes.starts_with("PMX")) file.invalid("this does not start as a PMX or PMD file does");
  return to_scene(PmxReader(file).read(), "PMX", file, options);
}

}  // namespace charpipe::source
