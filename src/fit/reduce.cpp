#include "charpipe/fit/reduce.hpp"

#include <meshoptimizer.h>

#include "charpipe/base/parallel.hpp"
#include "charpipe/motion/library.hpp"
#include "charpipe/rig/skeleton.hpp"
#include "charpipe/skin/evaluator.hpp"
#include "collapse.hpp"

namespace charpipe::fit {
namespace {

/// Above this, meshoptimizer takes the mesh down to it first; its error there is far below what the budget allows.
constexpr int coarse_vertex_count = 36000;

std::vector<render::Silhouette> silhouettes(const SkinMesh& mesh, const Binding& binding,
                                            std::span<const rig::Pose> poses) {
  constexpr double step = 0.5;
  const rig::Model model = to_bare_model(rig::standard_skeleton(), mesh, binding);
  const render::Tracer tracer(mesh.faces);
  std::vector<render::Silhouette> result(poses.size());
  constexpr int batches = 2;
  parallel_for(batches, [&](int batch) {
    skin::Evaluator evaluator(model);
    for (std::size_t i = batch; i < poses.size(); i += batches) {
      result[i] = {tracer.trace(render::project(std::span(evaluator.still(poses[i])).subspan(rig::point::count))),
                   step};
    }
  });
  return result;
}

Fidelity compare_all(const std::vector<render::Silhouette>& full, const std::vector<render::Silhouette>& reduced) {
  std::vector<render::Comparison> comparisons(full.size());
  parallel_for(size_of(full), [&](int i) { comparisons[i] = render::compare(full[i], reduced[i]); });
  Fidelity fidelity{0};
  for (int i = 0; i < size_of(full); ++i) {
    const render::Comparison& comparison = comparisons[i];
    fidelity.mean_overlap += comparison.overlap() / size_of(full);
    fidelity.mean_mismatched_area += comparison.mismatched_area / size_of(full);
    fidelity.worst_overlap = std::min(fidelity.worst_overlap, comparison.overlap());
    if (comparison.worst_distance > fidelity.worst_distance) fidelity.worst_pose = i;
    fidelity.worst_distance = std::max(fidelity.worst_distance, comparison.worst_distance);
  }
  return fidelity;
}

/// The last resort for a budget of a handful: the largest faces that fit.
void keep_largest_faces(SkinMesh& mesh, int max_vertices) {
  if (mesh.vertex_count() <= max_vertices) return;
  const auto area = [&](const source::Face& face) {
    return length(
        cross(mesh.positions[face[1]] - mesh.positions[face[0]], mesh.positions[face[2]] - mesh.positions[face[0]]));
  };
  std::stable_sort(mesh.faces.begin(), mesh.faces.end(),
                   [&](const source::Face& a, const source::Face& b) { return area(a) > area(b); });
  while (mesh.vertex_count() > max_vertices) {
    mesh.faces.pop_back();
    compact(mesh);
  }
}

}  // namespace

Fidelity measure_fidelity(const SkinMesh& full, const SkinMesh& reduced, const Binding& binding,
                          std::span<const rig::Pose> poses) {
  return compare_all(silhouettes(full, binding, poses), silhouettes(reduced, binding, poses));
}

SkinMesh simplify_by_position(const SkinMesh& mesh, int max_vertices, int spare_vertices) {
  std::vector<float> positions;
  for (const Vec3 position : mesh.positions)
    positions.insert(positions.end(),
                     {static_cast<float>(position.x), static_cast<float>(position.y), static_cast<float>(position.z)});
  std::vector<unsigned> indices;
  for (const source::Face& face : mesh.faces) indices.insert(indices.end(), face.begin(), face.end());
  // It aims at a number of triangles, so the target is lowered until the vertices fit.
  for (std::size_t before = 0; before != indices.size();) {
    std::vector<bool> used(mesh.positions.size());
    for (const unsigned index : indices) used[index] = true;
    const auto count = std::count(used.begin(), used.end(), true);
    if (count <= max_vertices) break;
    before = indices.size();
    const std::size_t target = std::min<std::size_t>(before - 3, before * (max_vertices - spare_vertices) / count);
    indices.resize(meshopt_simplify(indices.data(), indices.data(), before, positions.data(), mesh.positions.size(),
                                    3 * sizeof(float), target, 1, 0, nullptr));
  }
  SkinMesh result = mesh;
  result.faces.resize(indices.size() / 3);
  for (std::size_t i = 0; i < indices.size(); ++i) result.faces[i / 3][i % 3] = static_cast<int>(indices[i]);
  compact(result);
  return result;
}

Reduction reduce(const SkinMesh& full, const Binding& binding, const ReduceOptions& options) {
  const int wanted = options.max_vertices.value_or(roomy_vertex_budget);
  if (full.vertex_count() <= wanted) return {full};
  const bool is_coarsened = full.vertex_count() > coarse_vertex_count;
  SkinMesh working = is_coarsened ? simplify_by_position(full, coarse_vertex_count, coarse_vertex_count / 6) : full;
  Reference reference = study_outlines(working, binding);
  if (is_coarsened) reference.in_game = game_views(full, reference, false);
  std::vector<RegionPose> bent;
  for (const char* name : {"guard", "chamber", "axe kick", "back arch"})
    bent.emplace_back(binding, motion::stock_pose(name));
  Collapser collapser(std::move(working), reference.exposure, std::move(bent));
  SkinMesh at_cap = options.max_vertices ? SkinMesh{} : collapser.collapse_to(default_vertex_cap);
  SkinMesh at_budget = collapser.collapse_to(wanted);
  const auto measure = [&](const SkinMesh& mesh) {
    return compare_all(reference.in_game, game_views(mesh, reference, false));
  };
  const auto finish = [&](SkinMesh mesh, int budget) {
    keep_largest_faces(mesh, budget);
    // Where only a few vertices had to go, there may be nothing to mend.
    constexpr double flawless_overlap = 0.99995;
    if (full.vertex_count() < 1.2 * budget) {
      if (const Fidelity as_it_is = measure(mesh); as_it_is.mean_overlap > flawless_overlap)
        return Reduction{std::move(mesh), as_it_is};
    }
    fit_outlines(mesh, reference, full.vertex_count() > 2 * budget);
    const Fidelity fidelity = measure(mesh);
    return Reduction{std::move(mesh), fidelity};
  };
  if (options.max_vertices) return finish(std::move(at_budget), wanted);

  // Fitting takes at most a third off the mismatch, and moves nothing far. A dense mesh that needs more than that to be
  // excellent is spared the attempt.
  constexpr double hopeless_overlap = 0.9922, hopeless_distance = 6.5;
  const auto is_hopeless = [&] {
    std::vector<render::Silhouette> rough;
    for (const std::vector<View>& views : reference.views) rough.push_back(views[0].scans[0]);
    const Fidelity unfitted = compare_all(rough, game_views(at_budget, reference, true));
    return unfitted.mean_overlap <= hopeless_overlap || unfitted.worst_distance > hopeless_distance;
  };
  if (full.vertex_count() < 4 * wanted || !is_hopeless()) {
    Reduction roomy = finish(std::move(at_budget), wanted);
    if (roomy.fidelity.is_excellent()) return roomy;
  }
  return full.vertex_count() <= default_vertex_cap ? Reduction{full} : finish(std::move(at_cap), default_vertex_cap);
}

}  // namespace charpipe::fit
