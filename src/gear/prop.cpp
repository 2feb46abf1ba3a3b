#include "prop.hpp"

#include "charpipe/fit/reduce.hpp"
#include "charpipe/gear/paints.hpp"

namespace charpipe::gear {
namespace {

/// Vertices in one cell of a grid become the first of them.
fit::SkinMesh merged_within(fit::SkinMesh mesh, double cell) {
  std::map<std::array<long, 3>, int> first_in;
  for (source::Face& face : mesh.faces) {
    for (int& vertex : face) {
      const Vec3 at = mesh.positions[vertex] / cell;
      vertex = first_in.try_emplace({std::lround(at.x), std::lround(at.y), std::lround(at.z)}, vertex).first->second;
    }
  }
  fit::compact(mesh);
  return mesh;
}

}  // namespace

void Prop::move(const Affine& change) {
  for (std::vector<Vec3>& mesh : positions) {
    for (Vec3& position : mesh) position = change * position;
  }
}

Box Prop::bounds() const {
  Box box;
  for (const std::vector<Vec3>& mesh : positions) {
    for (const Vec3 position : mesh) box.add(position);
  }
  return box;
}

std::vector<Vec3> Prop::surface_points(int count) const {
  const fit::SkinMesh mesh = whole();
  const auto area_of = [&](const source::Face& face) {
    return length(
        cross(mesh.positions[face[1]] - mesh.positions[face[0]], mesh.positions[face[2]] - mesh.positions[face[0]]));
  };
  double total = 0, passed = 0;
  for (const source::Face& face : mesh.faces) total += area_of(face);
  std::vector<Vec3> points;
  for (const source::Face& face : mesh.faces) {
    for (passed += area_of(face); total > 0 && size_of(points) + 0.5 < passed / total * count;) {
      // Multiples of these two numbers fill a square more evenly than chance does.
      double a = std::fmod(size_of(points) * 0.7548776662, 1), b = std::fmod(size_of(points) * 0.5698402910, 1);
      if (a + b > 1) std::tie(a, b) = std::pair(1 - a, 1 - b);
      points.push_back(mesh.positions[face[0]] * (1 - a - b) + mesh.positions[face[1]] * a +
                       mesh.positions[face[2]] * b);
    }
  }
  return points;
}

fit::SkinMesh Prop::whole() const {
  constexpr double same_point_share = 1e-4;
  fit::SkinMesh mesh;
  for (int i = 0; i < size_of(positions); ++i) {
    if (positions[i].empty()) continue;
    const int first = mesh.vertex_count();
    for (const Vec3 position : positions[i]) mesh.add_vertex(position, {}, 0);
    for (const auto& [a, b, c] : scene.meshes[i].faces) mesh.faces.push_back({first + a, first + b, first + c});
  }
  return merged_within(std::move(mesh), std::max(bounds().diagonal() * same_point_share, 1e-12));
}

std::string Prop::picture(const Affine& view, int pixels) const {
  std::vector<int> seen;
  std::vector<std::vector<Vec3>> viewed;
  for (int i = 0; i < size_of(positions); ++i) {
    std::vector<Vec3> moved = positions[i];
    Box box;
    for (Vec3& position : moved) box.add(position = view * position);
    if (box.empty() || std::max(box.low.x, box.low.y) > 1 || std::min(box.high.x, box.high.y) < -1) continue;
    seen.push_back(i);
    viewed.push_back(std::move(moved));
  }
  const Paints paints(scene, seen);
  std::vector<render::PaintedMesh> meshes = paints.meshes();
  for (std::size_t i = 0; i < meshes.size(); ++i) meshes[i].positions = std::move(viewed[i]);
  return render::paint(meshes, pixels);
}

Prop load_prop(const GearOptions& options, const source::LoadOptions& load, Diagnostics& diagnostics) {
  Prop prop{source::load_scene(options.source, load, diagnostics)};
  const source::Scene& scene = prop.scene;
  const std::vector<Affine> pose = source::stored_pose(scene);
  Strings names;
  for (const source::Mesh& mesh : scene.meshes) {
    const source::Node& node = scene.nodes[mesh.node];
    const source::Material* material = mesh.material < 0 ? nullptr : &scene.materials[mesh.material];
    const auto matches = [&](const std::string& pattern) {
      return matches_glob(pattern, mesh.name) || matches_glob(pattern, node.name) ||
             (material != nullptr && matches_glob(pattern, material->name));
    };
    const bool is_seen = !node.hidden && node.level_of_detail == 0 && (material == nullptr || !material->invisible) &&
                         !lower(mesh.name).starts_with("ucx_");
    const bool is_wanted = options.parts.empty() ? is_seen : std::ranges::any_of(options.parts, matches);
    prop.positions.push_back(is_wanted ? source::posed_positions(mesh, pose) : std::vector<Vec3>());
    if (std::ranges::count(names, mesh.name) == 0) names.push_back(mesh.name);
  }
  if (scene.z_up) prop.move({rotation(x_axis, -pi / 2)});
  // Files differ in size by many orders, and what follows has fixed tolerances.
  const Box box = prop.bounds();
  if (box.diagonal() > 0) prop.move(Affine{Mat3{} * (1 / box.diagonal())} * Affine{{}, -box.center()});
  if (prop.surface_points(2).empty()) {
    refuse("gear.no-surface"_code, {options.source},
           options.parts.empty() ? "this file has no surface to make gear of"
                                 : fmt::format("no mesh or material is called '{}'", join(options.parts)),
           options.parts.empty() ? "" : suggest(options.parts[0], names, "the meshes are " + join_some(names, 30)));
  }
  return prop;
}

fit::SkinMesh reduced(const fit::SkinMesh& whole, int most_vertices) {
  Box box;
  for (const Vec3 position : whole.positions) box.add(position);
  fit::SkinMesh mesh = fit::simplify_by_position(whole, most_vertices);
  // It stalls on a heap of loose pieces, which are then run together first.
  for (double cell = box.diagonal() / 400; mesh.vertex_count() > most_vertices; cell *= 1.5)
    mesh = fit::simplify_by_position(merged_within(whole, cell), most_vertices);
  return mesh;
}

}  // namespace charpipe::gear
