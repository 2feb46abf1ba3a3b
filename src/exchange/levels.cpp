#include "charpipe/exchange/levels.hpp"

#include <optional>

#include "charpipe/base/parallel.hpp"
#include "charpipe/base/text.hpp"
#include "charpipe/source/subdivide.hpp"
#include "simplifier.hpp"
#include "surface_distance.hpp"

namespace charpipe::exchange {
namespace {

using FacesByMesh = std::vector<std::vector<source::Face>>;

int triangle_count(const FacesByMesh& level) {
  int count = 0;
  for (const std::vector<source::Face>& faces : level) count += size_of(faces);
  return count;
}

/// Where a new face spans a hollow, marks the nearest vertex that is not yet kept.
void mark_bridged(const source::Mesh& mesh, const std::vector<source::Face>& level, const std::vector<Vec3>& posed,
                  const std::vector<bool>& is_kept, double limit, std::vector<bool>& strays) {
  std::optional<SurfaceDistance> to_full;
  for (const auto& [a, b, c] : level) {
    for (const Vec3 middle : {(posed[a] + posed[b] + posed[c]) / 3, midpoint(posed[a], posed[b]),
                              midpoint(posed[b], posed[c]), midpoint(posed[c], posed[a])}) {
      if (std::min({distance(middle, posed[a]), distance(middle, posed[b]), distance(middle, posed[c])}) < limit)
        continue;
      if (!to_full) to_full.emplace(posed, mesh.faces);
      if (to_full->is_within(middle, limit)) continue;
      std::pair nearest{HUGE_VAL, a};
      for (int i = 0; i < size_of(posed); ++i)
        nearest = is_kept[i] ? nearest : std::min(nearest, {distance(middle, posed[i]), i});
      strays[nearest.second] = true;
    }
  }
}

/// Pins the vertices that lie too far from a mesh's level in any pose, and the neighbours of those that were pinned
/// already. Returns whether it pinned any.
bool pin_strays(const source::Mesh& mesh, const std::vector<source::Face>& level,
                std::span<const std::vector<Affine>> poses, double limit, std::vector<bool>& pinned) {
  std::vector<bool> is_kept(pinned.size()), strays(pinned.size());
  for (const source::Face& face : level) is_kept[face[0]] = is_kept[face[1]] = is_kept[face[2]] = true;
  for (const std::vector<Affine>& pose : poses) {
    const std::vector<Vec3> posed = source::posed_positions(mesh, pose);
    const SurfaceDistance to_level(posed, level);
    for (std::size_t i = 0; i < posed.size(); ++i)
      strays[i] = strays[i] || (!is_kept[i] && !to_level.is_within(posed[i], limit));
    mark_bridged(mesh, level, posed, is_kept, limit, strays);
  }
  const std::vector<bool> before = pinned;
  for (const source::Face& face : mesh.faces) {
    const bool pins_all = std::ranges::any_of(face, [&](int vertex) { return strays[vertex] && before[vertex]; });
    for (const int vertex : face) pinned[vertex] = pinned[vertex] || strays[vertex] || pins_all;
  }
  return pinned != before;
}

/// meshoptimizer judges by an average in one pose, and so loses strands, straps and hems. Those are put back.
FacesByMesh simplify_within(const Simplifier& simplifier, const std::vector<const source::Mesh*>& meshes,
                            std::span<const std::vector<Affine>> poses, int triangles, double error_share) {
  constexpr int most_rounds = 6;
  Box whole;
  std::vector<std::vector<bool>> pinned;
  for (const source::Mesh* mesh : meshes) {
    pinned.emplace_back(mesh->positions.size());
    for (const Vec3 position : source::posed_positions(*mesh, poses[0])) whole.add(position);
  }
  const double limit = error_share * largest_magnitude(whole.size());
  FacesByMesh level;
  bool has_strays = true;
  for (int round = 1; has_strays; ++round) {
    level = simplifier.faces(triangles, error_share, pinned);
    has_strays = false;
    for (std::size_t i = 0; i < meshes.size() && round < most_rounds; ++i)
      has_strays = pin_strays(*meshes[i], level[i], poses, limit, pinned[i]) || has_strays;
  }
  return level;
}

/// The full level first.
std::vector<FacesByMesh> choose_faces(const std::vector<const source::Mesh*>& meshes,
                                      std::span<const std::vector<Affine>> poses, int coarser_levels) {
  constexpr double first_error_share = 0.01, most_kept_share = 0.9;
  std::vector<FacesByMesh> tried(coarser_levels), levels(1);
  for (const source::Mesh* mesh : meshes) levels[0].push_back(mesh->faces);
  const Simplifier simplifier(meshes, poses[0]);
  parallel_for(coarser_levels, [&](int i) {
    tried[i] = simplify_within(simplifier, meshes, poses, triangle_count(levels[0]) >> (i + 1),
                               first_error_share * std::pow(1.7, i));
  });
  for (FacesByMesh& level : tried) {
    // Every level has every surface, however small.
    for (std::size_t mesh = 0; mesh < level.size(); ++mesh) {
      if (level[mesh].empty()) level[mesh] = levels.back()[mesh];
    }
    if (triangle_count(level) <= most_kept_share * triangle_count(levels.back())) levels.push_back(std::move(level));
  }
  return levels;
}

struct LevelGaps {
  double worst = 0, sum = 0, count = 0;
};

/// From each full vertex to the level, and from the middles of the level's faces and edges to the full surface.
std::vector<LevelGaps> measure_gaps(const std::vector<Vec3>& posed, const std::vector<FacesByMesh>& levels, int mesh) {
  const SurfaceDistance to_full(posed, levels[0][mesh]);
  std::vector<LevelGaps> gaps(levels.size());
  for (std::size_t level = 1; level < levels.size(); ++level) {
    const SurfaceDistance to_level(posed, levels[level][mesh]);
    std::vector<bool> is_measured(posed.size());
    const auto add = [&found = gaps[level]](double gap) {
      found = {std::max(found.worst, gap), found.sum + gap, found.count + 1};
    };
    for (const source::Face& face : levels[level][mesh]) {
      add(to_full((posed[face[0]] + posed[face[1]] + posed[face[2]]) / 3));
      for (int i = 0; i < 3; ++i) {
        add(to_full(midpoint(posed[face[i]], posed[face[(i + 1) % 3]])));
        is_measured[face[i]] = true;
      }
    }
    for (const source::Face& face : levels[0][mesh]) {
      for (const int vertex : face) {
        if (!is_measured[vertex]) add(to_level(posed[vertex]));
        is_measured[vertex] = true;
      }
    }
  }
  return gaps;
}

std::vector<Level> measure_levels(const std::vector<const source::Mesh*>& meshes, const std::vector<FacesByMesh>& faces,
                                  std::span<const std::vector<Affine>> poses) {
  std::vector<std::vector<LevelGaps>> gaps(meshes.size() * poses.size());
  parallel_for(size_of(gaps), [&](int i) {
    const int mesh = i / size_of(poses);
    gaps[i] = measure_gaps(source::posed_positions(*meshes[mesh], poses[i % poses.size()]), faces, mesh);
  });
  std::vector<Level> levels;
  for (const FacesByMesh& own : faces) {
    Level level{triangle_count(own)};
    double sum = 0, count = 0;
    for (std::size_t i = 0; i < gaps.size(); ++i) {
      const LevelGaps& found = gaps[i][levels.size()];
      if (found.worst > level.worst_error) level.worst_surface = meshes[i / poses.size()]->name;
      level.worst_error = std::max(level.worst_error, found.worst);
      sum += found.sum;
      count += found.count;
    }
    level.mean_error = sum / std::max(count, 1.0);
    levels.push_back(std::move(level));
  }
  return levels;
}

bool leaves_stored_value(const source::Track& track, const source::Transform& stored) {
  const bool turns = track.path == source::Track::Path::rotation;
  const Vec3 vector = track.path == source::Track::Path::scale ? stored.scale : stored.translation;
  for (std::size_t at = 0; at < track.values.size(); at += turns ? 4 : 3) {
    const Vec3 value{track.values[at], track.values[at + 1], track.values[at + 2]};
    if (turns ? std::abs(dot(Quat{track.values[at + 3], value}, stored.rotation)) < 1 - 1e-6
              : distance(value, vector) > 1e-4 * length(vector) + epsilon)
      return true;
  }
  return false;
}

/// A joint of a skinned mesh.
struct Carrier {
  int mesh = 0, joint = 0;
};

/// The joint that a node is fixed to in every animation.
std::optional<Carrier> carrier_of(const source::Scene& scene, int node) {
  for (; node >= 0; node = scene.nodes[node].parent) {
    for (int mesh = 0; mesh < size_of(scene.meshes); ++mesh) {
      const std::vector<source::Joint>& joints = scene.meshes[mesh].joints;
      const auto found = std::ranges::find(joints, node, &source::Joint::node);
      if (found != joints.end()) return Carrier{mesh, static_cast<int>(found - joints.begin())};
    }
    for (const source::Animation& animation : scene.animations) {
      for (const source::Track& track : animation.tracks) {
        if (track.node == node && leaves_stored_value(track, scene.nodes[node].parts)) return std::nullopt;
      }
    }
  }
  return std::nullopt;
}

/// A node outside the scene has no parent to follow, so a rigid mesh joins the skin of its carrier.
void skin_to_carrier(source::Mesh& mesh, const source::Scene& scene, Carrier carrier) {
  mesh.joints = scene.meshes[carrier.mesh].joints;
  const source::Joint& joint = mesh.joints[carrier.joint];
  Affine to_joint;
  for (int node = mesh.node; node != joint.node; node = scene.nodes[node].parent)
    to_joint = scene.nodes[node].local * to_joint;
  const Affine change = inverse(joint.inverse_bind) * to_joint;
  const bool is_mirrored = determinant(change.axes) < 0;
  const double scale = std::cbrt(std::abs(determinant(change.axes)));
  mesh.weight_starts = {0};
  for (Vec3& position : mesh.positions) {
    position = change * position;
    mesh.weights.push_back({carrier.joint, 1});
    mesh.weight_starts.push_back(size_of(mesh.weights));
  }
  for (source::Face& face : mesh.faces) std::swap(face[1], face[is_mirrored ? 2 : 1]);
  for (source::Attribute& attribute : mesh.attributes) {
    if (!is_one_of(attribute.name, "POSITION NORMAL TANGENT")) continue;
    const Mat3 turn = attribute.name == "NORMAL" ? transpose(inverse(change.axes)) * scale
                                                 : change.axes * (attribute.name == "TANGENT" ? 1 / scale : 1);
    for (std::size_t at = 0; at < attribute.values.size(); at += attribute.width) {
      float* value = &attribute.values[at];
      Vec3 turned = turn * Vec3{value[0], value[1], value[2]};
      if (attribute.morph_target < 0) turned = unit(turned, y_axis);
      for (int axis = 0; axis < 3; ++axis) value[axis] = static_cast<float>(turned[axis]);
      if (attribute.width == 4 && is_mirrored) value[3] = -value[3];
    }
  }
}

bool is_in_view(const source::Scene& scene, int node) {
  while (node >= 0 && !scene.nodes[node].hidden) node = scene.nodes[node].parent;
  return node < 0;
}

/// MSFT_lod replaces a node with all that is below it, so any other node gets a child for its full level.
bool holds_only_meshes(const source::Scene& scene, int node) {
  return !scene.nodes[node].is_joint && std::ranges::count(scene.nodes, node, &source::Node::parent) == 0;
}

/// A name that ends in a level's mark loses it.
std::string level_name(std::string name, int level) {
  const std::size_t mark = lower(name).rfind("_lod");
  if (mark != std::string::npos && parse_integer(name.substr(mark + 4))) name.resize(mark);
  return fmt::format("{}_LOD{}", name, level);
}

}  // namespace

Levels add_levels(source::Scene& scene, std::span<const std::vector<Affine>> poses, const LevelOptions& options) {
  std::vector<const source::Mesh*> shown;
  std::map<std::pair<int, bool>, std::vector<int>> groups;  // Into `shown`, by node and whether they are rigid.
  for (const source::Mesh& mesh : scene.meshes) {
    if (!is_in_view(scene, mesh.node)) continue;
    groups[{mesh.node, mesh.joints.empty()}].push_back(size_of(shown));
    shown.push_back(&mesh);
  }
  if (shown.empty()) return {};
  const std::vector<FacesByMesh> faces = choose_faces(shown, poses, options.coarser_levels);
  Levels made{measure_levels(shown, faces, poses)};
  std::vector<source::Mesh> added;
  for (const auto& [key, members] : groups) {
    const auto [owner, is_rigid] = key;
    const std::string name = shown[members[0]]->name;
    const std::optional<Carrier> carrier = is_rigid ? carrier_of(scene, owner) : std::nullopt;
    const bool is_loose = is_rigid && !carrier, must_hide = is_loose && !options.in_scene && faces.size() > 1;
    if (must_hide) made.hidden_in_scene.push_back(name);
    const bool keeps_node = !is_loose && !groups.contains({owner, !is_rigid}) && holds_only_meshes(scene, owner) &&
                            (scene.nodes[owner].parent >= 0 || !options.in_scene);
    const int full_node = keeps_node ? owner : size_of(scene.nodes);
    if (!keeps_node) scene.nodes.push_back({.parent = owner, .stands_for = owner});
    scene.nodes[full_node].name = level_name(name, 0);
    made.levels[0].nodes.push_back(full_node);
    for (int level = 1; level < size_of(faces); ++level) {
      const int node = made.levels[level].nodes.emplace_back(size_of(scene.nodes));
      const source::Node full = options.in_scene || must_hide ? scene.nodes[full_node] : source::Node();
      scene.nodes.push_back(
          {level_name(name, level), full.parent, full.local, full.parts, false, must_hide, level, {}, owner});
      if (!options.in_scene) scene.nodes[full_node].coarser_levels.push_back(node);
      for (const int member : members) {
        source::Mesh& mesh = added.emplace_back(source::with_faces(*shown[member], faces[level][member]));
        if (carrier && !options.in_scene) skin_to_carrier(mesh, scene, *carrier);
        mesh.name = scene.nodes[node].name;
        mesh.node = node;
        made.levels[level].vertices += size_of(mesh.positions);
      }
    }
    for (const int member : members) {
      source::Mesh& mesh = scene.meshes[shown[member] - scene.meshes.data()];
      mesh.name = scene.nodes[full_node].name;
      mesh.node = full_node;
      made.levels[0].vertices += size_of(mesh.positions);
    }
  }
  std::move(added.begin(), added.end(), std::back_inserter(scene.meshes));
  return made;
}

}  // namespace charpipe::exchange
