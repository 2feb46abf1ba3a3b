// From a glTF document to a Scene.
#include <numeric>

#include "charpipe/base/text.hpp"
#include "gltf_file.hpp"
#include "readers.hpp"

namespace charpipe::source {
namespace {

Vec3 vector_of(const Json& list, Vec3 fallback) {
  return {list[0].number(fallback.x), list[1].number(fallback.y), list[2].number(fallback.z)};
}

Affine from_column_major(const double* m) {
  return {{{m[0], m[1], m[2]}, {m[4], m[5], m[6]}, {m[8], m[9], m[10]}}, {m[12], m[13], m[14]}};
}

int as_index(double number) { return number >= 0 && number < 2e9 ? static_cast<int>(number) : -1; }

/// JavaScript exporters write a number that is not finite as null. Returns whether there is none of those.
bool check_transform(const GltfFile& file, const Json& description, int index) {
  bool is_finite = true;
  for (const auto& [key, count] : {std::pair{"matrix", 16}, {"translation", 3}, {"rotation", 4}, {"scale", 3}}) {
    const Json& list = description[key];
    if (list.is_null() || (list.is_array() && list.size() == 0)) continue;
    bool is_sound = list.size() == count;
    for (int i = 0; i < count; ++i) {
      is_sound = is_sound && (list[i].is_number() || list[i].is_null());
      is_finite = is_finite && list[i].is_number();
    }
    if (!is_sound) file.invalid(fmt::format("/nodes/{}/{}", index, key), fmt::format("expected {} numbers", count));
  }
  return is_finite;
}

Node read_node(const Json& description, int index) {
  Node node{description["name"].text().empty() ? fmt::format("nodes[{}]", index) : description["name"].text()};
  if (description["matrix"].size() == 16) {
    std::array<double, 16> matrix{};
    for (int i = 0; i < 16; ++i) matrix[i] = description["matrix"][i].number();
    node.local = from_column_major(matrix.data());
    node.parts = decompose(node.local);
  } else {
    const Json& rotation = description["rotation"];
    node.parts = {vector_of(description["translation"], {}),
                  normalized({rotation[3].number(1), vector_of(rotation, {})}),
                  vector_of(description["scale"], {1, 1, 1})};
    node.local = to_affine(node.parts);
  }
  node.hidden = !description["extensions"]["KHR_node_visibility"]["visible"].boolean(true) ||
                description["extras"].has("charpipe_hidden");
  node.level_of_detail = std::max(0, description["extras"]["charpipe_level"].integer(0));
  for (const std::string& key : description["extras"].keys()) {
    const Json& value = description["extras"][key];
    if (key.starts_with(property_prefix)) node.properties[key] = value.is_string() ? value.text() : value.dump();
  }
  return node;
}

void read_nodes(const GltfFile& file, Scene& scene) {
  const Json& nodes = file.json()["nodes"];
  if (nodes.size() > most_nodes) file.over_limit("nodes", most_nodes);
  for (int i = 0; i < nodes.size(); ++i) {
    scene.nodes.push_back(read_node(nodes[i], i));
    if (!check_transform(file, nodes[i], i)) scene.nodes.back().local.origin.x = NAN;
  }
  const auto node_at = [&](const Json& index) -> Node& {
    file.item("nodes", index);
    return scene.nodes[index.integer()];
  };
  for (int i = 0; i < nodes.size(); ++i) {
    for (const Json& child : nodes[i]["children"].items()) {
      if (node_at(child).parent >= 0)
        file.invalid(fmt::format("/nodes/{}", child.integer()), "the node has two parents");
      node_at(child).parent = i;
    }
    int level = 0;
    for (const Json& coarser : nodes[i]["extensions"]["MSFT_lod"]["ids"].items())
      node_at(coarser).level_of_detail = ++level;
  }
  for (const Json& skin : file.json()["skins"].items()) {
    for (const Json& joint : skin["joints"].items()) node_at(joint).is_joint = true;
  }
}

/// Only one scene is shown: the default, unless the character is plainly in another.
void hide_other_scenes(const GltfFile& file, const std::string& path, Scene& scene, Diagnostics& diagnostics) {
  const Json& scenes = file.json()["scenes"];
  std::vector<std::array<double, 2>> below(scene.nodes.size());  // Skinned triangles, then all of them.
  for (const Mesh& mesh : scene.meshes) {
    below[mesh.node][0] += mesh.weights.empty() ? 0 : size_of(mesh.faces);
    below[mesh.node][1] += size_of(mesh.faces);
  }
  std::vector<int> children_first = parents_first(scene);
  std::reverse(children_first.begin(), children_first.end());
  for (const int node : children_first) {
    for (int i = 0; i < 2 && scene.nodes[node].parent >= 0; ++i) below[scene.nodes[node].parent][i] += below[node][i];
  }
  const auto content_of = [&](int index) {
    std::array<double, 2> sum{};
    for (const Json& root : scenes[index]["nodes"].items()) {
      file.item("nodes", root);
      for (int i = 0; i < 2; ++i) sum[i] += below[root.integer()][i];
    }
    return sum;
  };
  const int usual = file.json()["scene"].integer(0);
  int fullest = usual;
  for (int index = 0; index < scenes.size(); ++index)
    fullest = content_of(index) > content_of(fullest) ? index : fullest;
  constexpr double most_share_of_a_mere_stage = 0.1;
  const bool is_elsewhere =
      content_of(usual)[0] == 0 &&
      (content_of(fullest)[0] > 0 || content_of(usual)[1] < most_share_of_a_mere_stage * content_of(fullest)[1]);
  if (is_elsewhere) {
    const std::string& name = scenes[fullest]["name"].text();
    diagnostics.note("source.scene"_code, {path},
                     fmt::format("the default scene has no character, so scene {} is used",
                                 name.empty() ? std::to_string(fullest) : "'" + name + "'"));
  }
  const std::vector<Json>& shown = scenes[is_elsewhere ? fullest : usual]["nodes"].items();
  std::vector<bool> listed(scene.nodes.size(), shown.empty());
  for (const Json& root : shown) listed[root.integer()] = true;
  for (int i = 0; i < size_of(listed); ++i) scene.nodes[i].hidden |= scene.nodes[i].parent < 0 && !listed[i];
}

Material read_material(const Json& description) {
  const double alpha = description["pbrMetallicRoughness"]["baseColorFactor"][3].number(1);
  const std::string& mode = description["alphaMode"].text();
  return {description["name"].text(),
          (mode == "BLEND" && alpha < 0.02) || (mode == "MASK" && alpha < description["alphaCutoff"].number(0.5)),
          vector_of(description["pbrMetallicRoughness"]["baseColorFactor"], {1, 1, 1}), description.dump()};
}

std::vector<Face> read_faces(GltfFile& file, const Json& primitive, int vertex_count) {
  std::vector<int> indices(primitive.has("indices") ? 0 : vertex_count);
  std::iota(indices.begin(), indices.end(), 0);
  if (primitive.has("indices")) {
    for (const double index : file.accessor(primitive["indices"], 1).numbers) indices.push_back(as_index(index));
  }
  constexpr int triangles = 4, strip = 5, fan = 6;
  const int mode = primitive["mode"].integer(triangles);
  std::vector<Face> faces;
  for (int i = 0; mode >= triangles && i + 2 < size_of(indices); i += mode == triangles ? 3 : 1) {
    faces.push_back({indices[mode == fan ? 0 : i], indices[i + 1], indices[i + 2]});
    if (mode == strip && i % 2 == 1) std::swap(faces.back()[1], faces.back()[2]);
  }
  return faces;
}

std::vector<Joint> read_joints(GltfFile& file, const Json& skin_index) {
  const Json& skin = file.item("skins", skin_index);
  const Values* matrices = skin.has("inverseBindMatrices") ? &file.accessor(skin["inverseBindMatrices"], 16) : nullptr;
  if (matrices != nullptr && matrices->count() < skin["joints"].size()) {
    file.invalid(fmt::format("/skins/{}", skin_index.integer()), "there are fewer inverse bind matrices than joints");
  }
  std::vector<Joint> joints(skin["joints"].size());
  for (int i = 0; i < size_of(joints); ++i)
    joints[i] = {skin["joints"][i].integer(), matrices != nullptr ? from_column_major(matrices->at(i)) : Affine{}};
  return joints;
}

/// Reads one primitive, keeping only the vertices that it uses: several often share one large accessor.
void read_primitive(GltfFile& file, const Json& primitive, const Json& morph_weights, const std::string& pointer,
                    bool with_looks, bool is_cut, Mesh& mesh) {
  const Json& attributes = primitive["attributes"];
  const Values& positions = file.accessor(attributes["POSITION"], 3);
  const auto per_vertex = [&](const Json& accessor, int width) {
    const Values& values = file.accessor(accessor, width);
    if (values.count() != positions.count()) file.invalid(pointer, "the vertex attributes differ in length");
    return &values;
  };
  std::vector<std::pair<const Values*, const Values*>> weight_sets;
  for (int set = 0; !mesh.joints.empty() && attributes.has(fmt::format("WEIGHTS_{}", set)); ++set) {
    weight_sets.emplace_back(per_vertex(attributes[fmt::format("JOINTS_{}", set)], 4),
                             per_vertex(attributes[fmt::format("WEIGHTS_{}", set)], 4));
  }
  std::vector<std::pair<const Values*, double>> morphs;
  for (int i = 0; i < primitive["targets"].size(); ++i) {
    const Json& target = primitive["targets"][i]["POSITION"];
    if (morph_weights[i].number() != 0 && !target.is_null())
      morphs.emplace_back(per_vertex(target, 3), morph_weights[i].number());
  }
  std::vector<int> originals;
  const auto add_vertex = [&](int vertex) {
    originals.push_back(vertex);
    mesh.positions.push_back(positions.vector(vertex));
    for (const auto& [offsets, share] : morphs) mesh.positions.back() += offsets->vector(vertex) * share;
    mesh.weight_starts.push_back(size_of(mesh.weights));
    for (const auto& [joints, weights] : weight_sets) {
      for (int i = 0; i < 4; ++i) {
        if (weights->at(vertex)[i] > 0)
          mesh.weights.push_back({as_index(joints->at(vertex)[i]), static_cast<float>(weights->at(vertex)[i])});
      }
    }
    return size_of(mesh.positions) - 1;
  };
  mesh.faces = read_faces(file, primitive, positions.count());
  std::vector<int> kept(positions.count(), -1);
  for (Face& face : mesh.faces) {
    for (int& corner : face) {
      if (corner < 0 || corner >= positions.count())
        file.invalid(pointer, "a triangle uses a vertex that does not exist");
      if (kept[corner] < 0) kept[corner] = add_vertex(corner);
      corner = kept[corner];
    }
  }
  mesh.weight_starts.push_back(size_of(mesh.weights));
  if (with_looks) read_attributes(file, primitive, originals, mesh);
  for (int i = 0; with_looks && !morphs.empty() && i < primitive["targets"].size(); ++i)
    mesh.morph_weights.push_back(morph_weights[i].number());
  if (is_cut) read_cutout_coordinates(file, primitive, originals, mesh);
}

void read_meshes(GltfFile& file, bool with_looks, Scene& scene) {
  std::size_t triangles = 0;
  for (int node = 0; node < size_of(scene.nodes); ++node) {
    const Json& owner = file.json()["nodes"][node];
    if (!owner.has("mesh")) continue;
    const Json& description = file.item("meshes", owner["mesh"]);
    const bool use_node_name = !owner["name"].text().empty() || description["name"].text().empty();
    for (const Json& primitive : description["primitives"].items()) {
      if (!primitive["attributes"].has("POSITION")) continue;
      Mesh mesh{use_node_name ? scene.nodes[node].name : description["name"].text(), node,
                primitive["material"].integer()};
      if (owner.has("skin")) mesh.joints = read_joints(file, owner["skin"]);
      const bool is_cut = mesh.material >= 0 && mesh.material < size_of(scene.materials) &&
                          !scene.materials[mesh.material].cutout.picture.empty();
      file.decode_draco(primitive, with_looks || is_cut);
      if (with_looks) mesh.morph_names = description["extras"]["targetNames"].texts();
      read_primitive(file, primitive, (owner.has("weights") ? owner : description)["weights"],
                     fmt::format("/meshes/{}", owner["mesh"].integer()), with_looks, is_cut, mesh);
      if ((triangles += mesh.faces.size()) > most_triangles) file.over_limit("triangles", most_triangles);
      if (!mesh.faces.empty()) scene.meshes.push_back(std::move(mesh));
    }
  }
}

Animation read_animation(GltfFile& file, const Json& description, int index, bool with_tracks) {
  Animation animation{
      description["name"].text().empty() ? fmt::format("animations[{}]", index) : description["name"].text(), HUGE_VAL,
      -HUGE_VAL};
  for (const Json& channel : description["channels"].items()) {
    const std::string& path = channel["target"]["path"].text();
    if (!is_one_of(path, "translation rotation scale") || !channel["target"].has("node")) continue;
    const Json& sampler = description["samplers"][channel["sampler"].integer()];
    const Json& input = file.item("accessors", sampler["input"]);
    std::vector<double> span{input["min"][0].number(), input["max"][0].number()};
    if (with_tracks) {
      Track& track = animation.tracks.emplace_back(Track{channel["target"]["node"].integer()});
      track.path = path == "rotation" ? Track::Path::rotation
                   : path == "scale"  ? Track::Path::scale
                                      : Track::Path::translation;
      if (sampler["interpolation"].text() == "STEP") track.interpolation = Track::Interpolation::step;
      if (sampler["interpolation"].text() == "CUBICSPLINE") track.interpolation = Track::Interpolation::cubic;
      track.seconds = file.accessor(sampler["input"], 1).numbers;
      track.values = file.accessor(sampler["output"], path == "rotation" ? 4 : 3).numbers;
      if (!track.seconds.empty()) span = {track.seconds.front(), track.seconds.back()};
    }
    animation.start_seconds = std::min(animation.start_seconds, span[0]);
    animation.end_seconds = std::max(animation.end_seconds, span[1]);
  }
  if (animation.start_seconds > animation.end_seconds) animation.start_seconds = animation.end_seconds = 0;
  return animation;
}

void require_known_extensions(const Json& gltf, const std::string& path) {
  for (const std::string& name : gltf["extensionsRequired"].texts()) {
    const bool only_looks = contains(name, "_texture_") || contains(name, "_materials_") ||
                            contains(name, "_lights_") || name.starts_with("VRM");
    if (only_looks || is_one_of(name,
                                "KHR_draco_mesh_compression EXT_meshopt_compression KHR_meshopt_compression "
                                "KHR_mesh_quantization KHR_node_visibility KHR_techniques_webgl MSFT_lod")) {
      continue;
    }
    refuse("source.extension"_code, {path, 0, "/extensionsRequired"},
           fmt::format("the file needs the glTF extension {}, which charpipe does not read", name));
  }
}

}  // namespace

Scene read_gltf(std::string bytes, const std::string& path, const LoadOptions& options, Diagnostics& diagnostics) {
  GltfFile file(std::move(bytes), path, options);
  require_known_extensions(file.json(), path);
  Scene scene{"glTF"};
  read_nodes(file, scene);
  for (const Json& material : file.json()["materials"].items()) {
    scene.materials.push_back(read_material(material));
    if (options.cuts_clear_parts) scene.materials.back().cutout = read_cutout(file, material);
    if (options.pictures) scene.materials.back().picture = read_color_picture(file, material);
  }
  read_meshes(file, options.looks, scene);
  hide_other_scenes(file, path, scene, diagnostics);
  if (options.looks && !options.pictures)
    blaming(path, diagnostics, [&](Diagnostics& found) { scene.textures = read_textures(file, found); });
  for (const Json& animation : file.json()["animations"].items()) {
    scene.animations.push_back(read_animation(file, animation, size_of(scene.animations), options.tracks));
    if (options.looks && options.tracks) read_morph_tracks(file, animation, scene.animations.back());
  }
  if (options.looks) scene.vrm_tables = whole_vrm_tables(file.json());
  read_vrm_tables(file.json(), scene);
  scene.other_files = file.other_files();
  return scene;
}

}  // namespace charpipe::source
