#include <map>
#include <set>

#include "charpipe/base/json.hpp"
#include "charpipe/base/text.hpp"
#include "charpipe/source/write.hpp"

namespace charpipe::source {
namespace {

void conform_weights(Mesh& mesh) {
  if (mesh.joints.empty()) return;
  const int fallback = std::max(0, heaviest_joint(mesh));
  std::vector<int> starts{0};
  std::vector<Weight> weights;
  for (int vertex = 0; vertex < size_of(mesh.positions); ++vertex) {
    std::vector<Weight> own;
    double total = 0;
    for (const Weight& weight : mesh.weights_of(vertex)) {
      const auto same = std::find_if(own.begin(), own.end(), [&](const Weight& earlier) {
        return mesh.joints[earlier.joint].node == mesh.joints[weight.joint].node;
      });
      same == own.end() ? own.push_back(weight) : void(same->value += weight.value);
      total += weight.value;
    }
    // Many engines read only the first four.
    std::stable_sort(own.begin(), own.end(), [](const Weight& a, const Weight& b) { return a.value > b.value; });
    for (const Weight& weight : own) weights.push_back({weight.joint, static_cast<float>(weight.value / total)});
    if (own.empty()) weights.push_back({fallback, 1});
    starts.push_back(size_of(weights));
  }
  mesh.weights = std::move(weights);
  mesh.weight_starts = std::move(starts);
}

void conform_attribute(Attribute& attribute) {
  const bool is_color = attribute.name.starts_with("COLOR");
  for (float& value : attribute.values)
    value = !std::isfinite(value) ? 0 : is_color ? std::clamp(value, 0.F, 1.F) : value;
  if (attribute.morph_target >= 0 || !is_one_of(attribute.name, "NORMAL TANGENT")) return;
  for (std::size_t at = 0; at < attribute.values.size(); at += attribute.width) {
    float* value = &attribute.values[at];
    const Vec3 direction = unit({value[0], value[1], value[2]}, y_axis);
    for (int axis = 0; axis < 3; ++axis) value[axis] = static_cast<float>(direction[axis]);
    if (attribute.width == 4) value[3] = std::copysign(1.F, value[3]);
  }
}

/// How many sets of texture coordinates a material needs.
int texture_sets(const Json& json) {
  constexpr int most_sets = 8;
  int sets =
      json["index"].is_number() || json.has("texCoord") ? std::clamp(json["texCoord"].integer(0), 0, most_sets) + 1 : 0;
  for (const Json& inner : json.items()) sets = std::max(sets, texture_sets(inner));
  return sets;
}

void conform_mesh(Mesh& mesh, const std::vector<Material>& materials) {
  conform_weights(mesh);
  for (Attribute& attribute : mesh.attributes) conform_attribute(attribute);
  if (mesh.material < 0 || materials[mesh.material].gltf.empty()) return;
  for (int set = texture_sets(Json::parse(materials[mesh.material].gltf, "")) - 1; set >= 0; --set) {
    const std::string name = fmt::format("TEXCOORD_{}", set);
    if (std::none_of(mesh.attributes.begin(), mesh.attributes.end(),
                     [&](const Attribute& own) { return own.name == name; }))
      mesh.attributes.push_back({name, 2, std::vector<float>(2 * mesh.positions.size())});
  }
}

void conform_track(Track& track, double delay_seconds) {
  const std::size_t per_key = track.values.size() / track.seconds.size();
  const bool is_cubic = track.interpolation == Track::Interpolation::cubic;
  Track kept{track.node, track.path, track.interpolation};
  for (std::size_t key = 0; key < track.seconds.size(); ++key) {
    const auto seconds = static_cast<float>(track.seconds[key] + delay_seconds);
    if (!kept.seconds.empty() && seconds <= kept.seconds.back()) continue;
    kept.seconds.push_back(seconds);
    kept.values.insert(kept.values.end(), &track.values[key * per_key], &track.values[key * per_key] + per_key);
    if (track.path != Track::Path::rotation) continue;
    double* value = &kept.values[kept.values.size() - (is_cubic ? 8 : 4)];
    const Quat turn = normalized({value[3], {value[0], value[1], value[2]}});
    std::copy_n(std::array{turn.v.x, turn.v.y, turn.v.z, turn.w}.begin(), 4, value);
  }
  if (is_cubic && kept.seconds.size() == 1) {
    kept.interpolation = Track::Interpolation::step;
    kept.values = {kept.values.begin() + per_key / 3, kept.values.end() - per_key / 3};
  }
  track = std::move(kept);
}

/// Empties a track that cannot be played on that many targets.
void conform_morph_track(MorphTrack& track, std::size_t targets, double delay_seconds) {
  const bool is_cubic = track.interpolation == Track::Interpolation::cubic;
  const std::size_t per_key = targets * (is_cubic ? 3 : 1);
  MorphTrack kept{track.node, track.interpolation};
  const bool fits = targets > 0 && track.weights.size() == per_key * track.seconds.size();
  for (std::size_t key = 0; fits && key < track.seconds.size(); ++key) {
    const auto seconds = static_cast<float>(track.seconds[key] + delay_seconds);
    if (!std::isfinite(seconds) || (!kept.seconds.empty() && seconds <= kept.seconds.back())) continue;
    kept.seconds.push_back(seconds);
    for (std::size_t i = key * per_key; i < (key + 1) * per_key; ++i)
      kept.weights.push_back(std::isfinite(track.weights[i]) ? track.weights[i] : 0);
  }
  if (is_cubic && kept.seconds.size() == 1) {
    kept.interpolation = Track::Interpolation::step;
    kept.weights = {kept.weights.begin() + targets, kept.weights.end() - targets};
  }
  track = std::move(kept);
}

void conform_animation(Animation& animation, std::map<int, int> targets_of_node) {
  std::set<std::pair<int, Track::Path>> keyed;
  std::erase_if(animation.tracks, [&](const Track& track) { return !keyed.insert({track.node, track.path}).second; });
  double delay_seconds = 0;
  for (const Track& track : animation.tracks) delay_seconds = std::max(delay_seconds, -track.seconds[0]);
  for (const MorphTrack& track : animation.morph_tracks) {
    for (const double seconds : track.seconds)
      delay_seconds = std::isfinite(seconds) ? std::max(delay_seconds, -seconds) : delay_seconds;
  }
  for (Track& track : animation.tracks) conform_track(track, delay_seconds);
  // Taking a node's count away empties any second track of it.
  for (MorphTrack& track : animation.morph_tracks)
    conform_morph_track(track, std::exchange(targets_of_node[track.node], 0), delay_seconds);
  std::erase_if(animation.morph_tracks, [](const MorphTrack& track) { return track.seconds.empty(); });
}

bool has_common_root(const Scene& scene, const Mesh& mesh) {
  const auto root_of = [&](int node) {
    while (scene.nodes[node].parent >= 0) node = scene.nodes[node].parent;
    return node;
  };
  return std::all_of(mesh.joints.begin(), mesh.joints.end(),
                     [&](const Joint& joint) { return root_of(joint.node) == root_of(mesh.joints[0].node); });
}

}  // namespace

int morph_target_count(const Mesh& mesh) {
  int count = 0;
  for (const Attribute& attribute : mesh.attributes) count = std::max(count, attribute.morph_target + 1);
  return count;
}

void add_root(Scene& scene, std::string name, const Transform& transform) {
  for (Node& node : scene.nodes) {
    if (node.parent < 0 && node.level_of_detail == 0) node.parent = size_of(scene.nodes);
  }
  scene.nodes.push_back({std::move(name), -1, to_affine(transform), transform});
}

void conform_to_gltf(Scene& scene) {
  std::map<int, int> targets_of_node;
  for (Mesh& mesh : scene.meshes) {
    targets_of_node[mesh.node] = std::max(targets_of_node[mesh.node], morph_target_count(mesh));
    conform_mesh(mesh, scene.materials);
    if (!has_common_root(scene, mesh)) add_root(scene, "Root", {});
  }
  for (Animation& animation : scene.animations) conform_animation(animation, targets_of_node);
  std::erase_if(scene.animations,
                [](const Animation& animation) { return animation.tracks.empty() && animation.morph_tracks.empty(); });
}

}  // namespace charpipe::source
