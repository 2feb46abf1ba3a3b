#include "charpipe/fit/reduce.hpp"

#include "charpipe/base/parallel.hpp"
#include "support/fixtures.hpp"

namespace charpipe::test {
namespace {

fit::Character character_of(const source::Scene& scene) {
  Diagnostics diagnostics;
  return fit::make_character(scene, {}, diagnostics);
}

/// Poses between the stock ones, which the reducer does not see.
std::vector<rig::Pose> unseen_poses() {
  const rig::Clip clip = kick_clip(21);
  return {clip.pose(3), clip.pose(5), clip.pose(7)};
}

}  // namespace

TEST_CASE("the budget is always met") {
  const fit::Character& character = sample_character();
  for (const int budget : {3, 4, 11, 100, 1200}) {
    const fit::Reduction reduction = fit::reduce(character.mesh, character.binding, {budget});
    CHECK(reduction.mesh.vertex_count() <= budget);
    CHECK(reduction.mesh.vertex_count() >= std::max(3, budget - 10));
    CHECK(reduction.fidelity.is_poor() == (budget <= 100));
  }
}

TEST_CASE("reduction keeps the outline far better than plain simplification") {
  const fit::Character character = character_of(sample::make_fighter({.detail = 2}));
  const auto measure = [&](const fit::SkinMesh& mesh) {
    return fit::measure_fidelity(character.mesh, mesh, character.binding, unseen_poses());
  };
  const fit::Fidelity ours = measure(fit::reduce(character.mesh, character.binding, {1000}).mesh),
                      plain = measure(fit::simplify_by_position(character.mesh, 1000));
  CHECK(ours.mean_overlap > 0.985);
  CHECK(ours.worst_distance < 3);
  CHECK(ours.mean_mismatched_area < 0.5 * plain.mean_mismatched_area);
}

TEST_CASE("with no budget given the roomy one is kept only where the outline is true there") {
  for (const int detail : {2, 5}) {
    const fit::Character character = character_of(sample::make_fighter({.detail = detail}));
    const bool true_when_roomy = fit::reduce(character.mesh, character.binding, {2350}).fidelity.is_excellent();
    const fit::Reduction reduction = fit::reduce(character.mesh, character.binding, {});
    CHECK((true_when_roomy || detail == 5));
    CHECK(reduction.fidelity.is_excellent());
    CHECK((reduction.mesh.vertex_count() + 49) / 50 * 50 == (true_when_roomy ? 2350 : 3000));
  }
}

TEST_CASE("failure kind 14: seams are welded only where the weights agree") {
  source::Scene scene = sample::make_fighter();
  source::Mesh& body = scene.meshes[0];
  const source::Mesh smooth = body;
  body.positions.clear();
  body.weights.clear();
  body.weight_starts = {0};
  for (source::Face& face : body.faces) {
    for (int& corner : face) {
      body.positions.push_back(smooth.positions[corner]);
      body.weights.insert(body.weights.end(), smooth.weights_of(corner).begin(), smooth.weights_of(corner).end());
      body.weight_starts.push_back(size_of(body.weights));
      corner = size_of(body.positions) - 1;
    }
  }
  const fit::Character flat_shaded = character_of(scene);
  CHECK(flat_shaded.mesh.vertex_count() == sample_character().mesh.vertex_count());
  CHECK(fit::reduce(flat_shaded.mesh, flat_shaded.binding, {800}).fidelity.mean_overlap > 0.985);
  for (const char* bone : {"thigh.L", "thigh.R"}) add_box(scene, "plate", bone, {0, 0.7, 0.3}, {0.1, 0.1, 0.1});
  CHECK(character_of(scene).mesh.vertex_count() == flat_shaded.mesh.vertex_count() + 16);
}

TEST_CASE("a thin feature outlasts a tight budget") {
  source::Scene scene = sample::make_fighter();
  add_box(scene, "antenna", "head", position_of(scene, "head") + y_axis * 0.45, {0.002, 0.28, 0.002});
  const fit::Character character = character_of(scene);
  const auto top = [](const fit::SkinMesh& mesh) {
    Box box;
    for (const Vec3 position : mesh.positions) box.add(position);
    return box.high.y;
  };
  CHECK(top(character.mesh) > 310);
  CHECK(std::abs(top(fit::reduce(character.mesh, character.binding, {400}).mesh) - top(character.mesh)) < 2);
}

TEST_CASE("the result does not depend on the number of threads") {
  const auto with_jobs = [](int jobs) {
    set_job_count(jobs);
    return fit::reduce(sample_character().mesh, sample_character().binding, {500}).mesh.positions;
  };
  CHECK(with_jobs(1) == with_jobs(5));
  set_job_count(0);
}

}  // namespace charpipe::test
