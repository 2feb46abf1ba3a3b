// Hair cards and lace are flat pieces whose shape is in their picture. A silhouette has no pictures, so the pieces are
// cut to that shape.
#include "charpipe/base/parallel.hpp"
#include "charpipe/source/subdivide.hpp"
#include "coverage.hpp"
#include "readers.hpp"

namespace charpipe::source {
namespace {

/// Strands are finer than a skin's vertices can follow, so a place counts as painted if this much around it is.
constexpr double painted_share = 0.4;

class Cutter {
 public:
  /// `detail` is the smallest feature to follow, in the mesh's units.
  Cutter(Mesh& mesh, const Attribute& texture, const Coverage& coverage, double detail)
      : mesh_(mesh), texture_(texture), coverage_(coverage), detail_(detail) {
    for (int vertex = 0; vertex < size_of(mesh.positions); ++vertex) used_.add(place_of(vertex));
  }

  /// Returns whether anything was clear.
  bool cut() {
    constexpr double whole_share = 0.97, most_pieces = 6000;
    double mixed_area = 0, texture_span = 0, span = 0;
    for (const Face& face : mesh_.faces) {
      Box box;
      for (const int corner : face) box.add(place_of(corner));
      if (coverage_.share_of(box) > whole_share) continue;
      const Vec3 a = mesh_.positions[face[0]], b = mesh_.positions[face[1]], c = mesh_.positions[face[2]];
      mixed_area += length(cross(b - a, c - a)) / 2;
      span += distance(a, b) + distance(b, c);
      texture_span += distance(place_of(face[0]), place_of(face[1])) + distance(place_of(face[1]), place_of(face[2]));
    }
    if (!(mixed_area > 0)) return false;
    detail_ = std::max(detail_, std::sqrt(mixed_area / most_pieces));
    const double blur = 0.25 * detail_ * texture_span / span;
    const auto excess = [&](int a, int b) {
      const double size = distance(mesh_.positions[a], mesh_.positions[b]);
      if (size <= detail_) return 0.0;
      const double share = share_around(midpoint(place_of(a), place_of(b)), 0.6 * distance(place_of(a), place_of(b)));
      return share > 1e-3 && share < 1 - 1e-3 ? size : 0;
    };
    const Mesh whole = mesh_;
    subdivide(mesh_, excess, [](int /*a*/, int /*b*/) {});
    std::vector<double> surplus(mesh_.positions.size());
    for (int vertex = 0; vertex < size_of(surplus); ++vertex)
      surplus[vertex] = share_around(place_of(vertex), blur) - painted_share;
    if (std::all_of(surplus.begin(), surplus.end(), [](double value) { return value >= 0; })) {
      mesh_ = whole;
      return false;
    }
    keep_where_positive(mesh_, surplus);
    return true;
  }

 private:
  Vec3 place_of(int vertex) const { return {texture_.values[2 * vertex], texture_.values[2 * vertex + 1]}; }
  double share_around(Vec3 place, double reach) const {
    // What is beyond the mesh's own part of the picture belongs to something else.
    return coverage_.share_of({{std::max(place.x - reach, used_.low.x), std::max(place.y - reach, used_.low.y)},
                               {std::min(place.x + reach, used_.high.x), std::min(place.y + reach, used_.high.y)}});
  }

  Mesh& mesh_;
  const Attribute& texture_;
  const Coverage& coverage_;
  double detail_;
  Box used_;
};

}  // namespace

void cut_clear_parts(Scene& scene, const std::string& path, Diagnostics& diagnostics) {
  // Shares of the whole model's size. Lashes and brows are smaller, and never on the outline.
  constexpr double smallest_cut_share = 0.07, detail_share = 0.012;
  const auto is_cut = [&](const Mesh& mesh) {
    return mesh.material >= 0 && !scene.materials[mesh.material].cutout.picture.empty();
  };
  if (std::none_of(scene.meshes.begin(), scene.meshes.end(), is_cut)) return;
  const std::vector<Affine> node_to_world = stored_pose(scene);
  Box model;
  std::vector<Box> placed(scene.meshes.size()), own(scene.meshes.size());
  for (int index = 0; index < size_of(placed); ++index) {
    for (const Vec3 position : posed_positions(scene.meshes[index], node_to_world)) placed[index].add(position);
    for (const Vec3 position : scene.meshes[index].positions) own[index].add(position);
    model.add(placed[index]);
  }
  const double size = largest_magnitude(model.size());
  // Materials often share a picture.
  std::map<std::pair<std::string_view, double>, std::vector<int>> by_picture;
  for (int index = 0; index < size_of(placed); ++index) {
    const Mesh& mesh = scene.meshes[index];
    if (!is_cut(mesh) || mesh.attributes.empty() || !(placed[index].diagonal() > smallest_cut_share * size)) continue;
    const Cutout& cutout = scene.materials[mesh.material].cutout;
    by_picture[{cutout.picture, cutout.least_alpha}].push_back(index);
  }
  const std::vector<std::pair<std::pair<std::string_view, double>, std::vector<int>>> groups(by_picture.begin(),
                                                                                             by_picture.end());
  Strings names(scene.meshes.size());
  parallel_for(size_of(groups), [&](int group) {
    const std::vector<int>& meshes = groups[group].second;
    const std::optional<Coverage> coverage = Coverage::of(scene.materials[scene.meshes[meshes[0]].material].cutout);
    for (const int index : meshes) {
      Mesh& mesh = scene.meshes[index];
      const double detail = detail_share * size * own[index].diagonal() / placed[index].diagonal();
      if (coverage && Cutter(mesh, mesh.attributes.back(), *coverage, detail).cut()) names[index] = mesh.name;
    }
  });
  std::erase_if(scene.meshes, [](const Mesh& mesh) { return mesh.faces.empty(); });
  std::erase(names, "");
  names.erase(std::unique(names.begin(), names.end()), names.end());
  if (!names.empty())
    diagnostics.note("mesh.cut-out"_code, {path}, "cut to what their textures paint: " + join_some(names));
}

}  // namespace charpipe::source
