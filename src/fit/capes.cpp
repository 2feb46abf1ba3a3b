#include "capes.hpp"

#include "charpipe/anatomy/names.hpp"
#include "charpipe/base/groups.hpp"
#include "charpipe/base/point_grid.hpp"
#include "charpipe/source/subdivide.hpp"

namespace charpipe::fit {
namespace {

Groups loose_pieces(const source::Mesh& mesh, double seam_width) {
  Groups pieces(size_of(mesh.positions));
  PointGrid grid(seam_width);
  std::vector<int> firsts;
  for (int vertex = 0; vertex < size_of(mesh.positions); ++vertex) {
    if (const int same = grid.find(mesh.positions[vertex], [](int /*any*/) { return true; }); same >= 0) {
      pieces.join(vertex, firsts[same]);
    } else {
      grid.add(mesh.positions[vertex]);
      firsts.push_back(vertex);
    }
  }
  for (const source::Face& face : mesh.faces) {
    for (const int corner : face) pieces.join(corner, face[0]);
  }
  return pieces;
}

}  // namespace

bool part_capes(source::Scene& scene, const std::vector<anatomy::Surface>& shown, const anatomy::Fitting& fitting) {
  const Vec3 hips = fitting.joints[anatomy::role::pelvis];
  const double trunk = distance(
      hips, midpoint(fitting.joints[anatomy::role::upper_arm[0]], fitting.joints[anatomy::role::upper_arm[1]]));
  const int before = size_of(scene.meshes);
  for (const anatomy::Surface& surface : shown) {
    if (surface.kind != anatomy::SurfaceClass::body ||
        anatomy::mentions(anatomy::name_words(surface.name), "cape cloak mantle wing"))
      continue;
    const source::Mesh mesh = scene.meshes[surface.mesh];
    Groups pieces = loose_pieces(mesh, 1e-4 * trunk);
    // In trunks, from the hips: the whole of each piece, and its part below the chest.
    std::map<int, std::array<Box, 2>> boxes;
    for (int vertex = 0; vertex < size_of(mesh.positions); ++vertex) {
      const Vec3 at = in_axes(fitting.axes, mesh.positions[vertex] - hips) / trunk;
      for (int i = 0; i < (at.y < 0.4 ? 2 : 1); ++i) boxes[pieces.leader(vertex)][i].add(at);
    }
    std::array<std::vector<source::Face>, 2> faces;
    for (const source::Face& face : mesh.faces) {
      const auto& [whole, lower] = boxes[pieces.leader(face[0])];
      const bool is_cape = whole.high.y > 0.7 && whole.high.y < 1.5 && whole.low.y < -0.1 && lower.size().z > 0.4 &&
                           lower.high.x < 0 && lower.size().x < lower.size().z;
      faces[is_cape ? 1 : 0].push_back(face);
    }
    if (faces[0].empty() || faces[1].empty()) continue;
    scene.meshes[surface.mesh] = source::with_faces(mesh, std::move(faces[0]));
    source::Mesh& cape = scene.meshes.emplace_back(source::with_faces(mesh, std::move(faces[1])));
    cape.name += " cape";
  }
  return size_of(scene.meshes) > before;
}

}  // namespace charpipe::fit
