#include "charpipe/anatomy/surfaces.hpp"

#include "charpipe/anatomy/names.hpp"
#include "charpipe/base/point_grid.hpp"

namespace charpipe::anatomy {
namespace {

constexpr std::string_view garment_words =
    "clothe clothing shirt jacket pant trouser short jean top bottom suit outfit uniform vest tunic shoe boot sock "
    "glove";
constexpr std::string_view outline_words = "outline linework ink edge contour hull";

std::optional<SurfaceClass> class_by_name(const std::string& name) {
  const Strings own = name_words(name);
  if (mentions(own, hair_words)) return SurfaceClass::hair;
  if (mentions(own, accessory_words)) return SurfaceClass::accessory;
  if (mentions(own, loose_cloth_words) || mentions(own, garment_words)) return SurfaceClass::cloth;
  if (mentions(own, "body skin face head")) return SurfaceClass::body;
  return std::nullopt;
}

/// The class that the names of a surface's bones give most of it.
std::optional<SurfaceClass> class_by_bones(const Surface& surface,
                                           const std::vector<std::optional<SurfaceClass>>& bone_classes) {
  std::array<double, surface_class_names.size()> totals{};
  for (const Shares& shares : surface.shares) {
    for (const Share& share : shares) {
      if (const auto& kind = bone_classes[share.index]) totals[static_cast<int>(*kind)] += share.weight;
    }
  }
  const auto most = std::max_element(totals.begin() + 1, totals.end());
  if (*most < 0.35 * size_of(surface.positions)) return std::nullopt;
  return static_cast<SurfaceClass>(most - totals.begin());
}

double signed_volume(const Surface& surface) {
  double volume = 0;
  const Vec3 center = surface.bounds.center();
  for (const source::Face& face : surface.faces) {
    volume += dot(surface.positions[face[0]] - center,
                  cross(surface.positions[face[1]] - center, surface.positions[face[2]] - center));
  }
  return volume / 6;
}

/// An ink shell is a slightly larger copy of other surfaces, named as one or turned inside out.
void find_outline_shells(std::vector<Surface>& surfaces, double body_size) {
  std::vector<bool> suspect;
  for (const Surface& surface : surfaces) {
    const Vec3 size = surface.bounds.size();
    const bool inside_out = length(size) > 0.2 * body_size && signed_volume(surface) < -0.02 * size.x * size.y * size.z;
    suspect.push_back(inside_out || mentions(name_words(surface.material + " " + surface.name), outline_words));
  }
  if (std::count(suspect.begin(), suspect.end(), true) == 0) return;
  PointGrid others(0.012 * body_size);
  for (int i = 0; i < size_of(surfaces); ++i) {
    for (const Vec3 position : suspect[i] ? std::vector<Vec3>{} : surfaces[i].positions) others.add(position);
  }
  for (int i = 0; i < size_of(surfaces); ++i) {
    if (!suspect[i]) continue;
    const auto doubled = std::count_if(surfaces[i].positions.begin(), surfaces[i].positions.end(), [&](Vec3 position) {
      return others.find(position, [](int /*any*/) { return true; }) >= 0;
    });
    if (doubled >= 0.95 * size_of(surfaces[i].positions)) surfaces[i].kind = SurfaceClass::outline;
  }
}

}  // namespace

void add_share(Shares& shares, int index, double weight) {
  const auto place =
      std::find_if(shares.begin(), shares.end(), [&](const Share& share) { return share.index >= index; });
  if (place != shares.end() && place->index == index) {
    place->weight += weight;
  } else if (weight > 0) {
    shares.insert(place, {index, weight});
  }
}

void normalize(Shares& shares, double smallest, int most) {
  const auto lighter = [](const Share& a, const Share& b) { return a.weight < b.weight; };
  while (shares.size() > 1) {
    const auto lightest = std::min_element(shares.begin(), shares.end(), lighter);
    if (size_of(shares) <= most && lightest->weight >= smallest) break;
    shares.erase(lightest);
  }
  double total = 0;
  for (const Share& share : shares) total += share.weight;
  for (Share& share : shares) share.weight /= total;
}

double difference(const Shares& a, const Shares& b) {
  double common = 0;
  for (const Share& first : a) {
    for (const Share& second : b) common += first.index == second.index ? std::min(first.weight, second.weight) : 0;
  }
  return (a.empty() ? 0 : 1) + (b.empty() ? 0 : 1) - 2 * common;
}

int heaviest(const Shares& shares) {
  const auto found = std::max_element(shares.begin(), shares.end(),
                                      [](const Share& a, const Share& b) { return a.weight < b.weight; });
  return found == shares.end() ? -1 : found->index;
}

std::optional<SurfaceClass> parse_surface_class(std::string_view name) {
  const auto found = std::find(surface_class_names.begin(), surface_class_names.end(), name);
  if (found == surface_class_names.end()) return std::nullopt;
  return static_cast<SurfaceClass>(found - surface_class_names.begin());
}

Surface make_surface(const source::Scene& scene, const Armature& armature, int mesh, const Affine& world_to_body) {
  const source::Mesh& source = scene.meshes[mesh];
  Surface surface{source.name, source.material < 0 ? "" : scene.materials[source.material].name, mesh,
                  source.joints.empty()};
  surface.positions = source::posed_positions(source, armature.node_to_world);
  surface.faces = source.faces;
  surface.shares.resize(surface.positions.size());
  for (int vertex = 0; vertex < size_of(surface.positions); ++vertex) {
    surface.bounds.add(surface.positions[vertex] = world_to_body * surface.positions[vertex]);
    Shares& shares = surface.shares[vertex];
    if (surface.rigid) shares = {{armature.bone_of_node[source.node], 1}};
    shares.reserve(source.weights_of(vertex).size());
    for (const source::Weight& weight : source.weights_of(vertex)) {
      // Blender's exporter gives this bone the vertices that have none.
      const int node = source.joints[weight.joint].node;
      if (scene.nodes[node].name != "neutral_bone") add_share(shares, armature.bone_of_node[node], weight.value);
    }
    normalize(shares);
  }
  return surface;
}

void classify_surfaces(std::vector<Surface>& surfaces, const Armature& armature, double body_size) {
  std::vector<std::optional<SurfaceClass>> bone_classes;
  for (const Bone& bone : armature.bones) {
    const Strings own = name_words(bone.name);
    bone_classes.push_back(mentions(own, hair_words)          ? SurfaceClass::hair
                           : mentions(own, loose_cloth_words) ? SurfaceClass::cloth
                                                              : std::optional<SurfaceClass>());
  }
  Box skinned, whole;
  std::size_t rigid_vertices = 0, skinned_vertices = 0;
  for (const Surface& surface : surfaces) {
    (surface.rigid ? rigid_vertices : skinned_vertices) += surface.positions.size();
    if (!surface.rigid) skinned.add(surface.bounds);
    whole.add(surface.bounds);
  }
  // On a body that is itself made of rigid parts, being rigid does not make a part a prop.
  const bool body_is_skinned = skinned.size().y > 0.6 * whole.size().y || skinned_vertices > rigid_vertices;
  for (Surface& surface : surfaces) {
    std::optional<SurfaceClass> kind = class_by_name(surface.material);
    if (!kind) kind = class_by_name(surface.name);
    if (!kind) kind = class_by_bones(surface, bone_classes);
    surface.kind = kind.value_or(surface.rigid && body_is_skinned ? SurfaceClass::accessory : SurfaceClass::body);
  }
  find_outline_shells(surfaces, body_size);
}

std::optional<SurfaceClass> surface_class_of(std::string_view node_name) {
  for (int i = 0; i < size_of(node_prefixes); ++i) {
    if (node_name.starts_with(node_prefixes[i])) return static_cast<SurfaceClass>(i);
  }
  return std::nullopt;
}

}  // namespace charpipe::anatomy
