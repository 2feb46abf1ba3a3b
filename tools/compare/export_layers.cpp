#include "export_layers.hpp"

#include "charpipe/base/files.hpp"
#include "charpipe/rig/files.hpp"
#include "charpipe/source/load.hpp"

namespace charpipe::compare {
namespace {

Vec3 listed_vector(const Json& list) { return {list[0].number(), list[1].number(), list[2].number()}; }
Quat undone(Quat turn) { return {turn.w, -turn.v}; }

double degrees_apart(Quat a, Quat b) {
  const Quat between = undone(a) * b;
  return degrees(2 * std::atan2(length(between.v), std::abs(between.w)));
}

void measure_layer(const source::Scene& scene, const Json& sidecar, const Json& layer, AdditiveErrors& errors) {
  constexpr double steps_per_second = 240;
  const auto named = [&](const Json& name) -> const source::Animation& {
    return scene.animations.at(std::ranges::find(scene.animations, name.text(), &source::Animation::name) -
                               scene.animations.begin());
  };
  const source::Animation &whole = named(layer["of"]), &added = named(layer["name"]);
  // With no parents, a pose is of local transforms.
  source::Scene apart{.nodes = scene.nodes};
  for (source::Node& node : apart.nodes) node.parent = -1;
  const std::vector<Affine> parents = source::stored_pose(scene);
  std::vector<source::Transform> references;
  for (const source::Node& node : scene.nodes) references.push_back(node.parts);
  for (const Json& row : layer["reference"].items()) {
    references.at(row["node"].integer()) = {listed_vector(row["translation"]),
                                            {row["rotation"][3].number(), listed_vector(row["rotation"])}};
  }
  for (int step = 0; step <= whole.end_seconds * steps_per_second; ++step) {
    const std::vector<Affine> wanted = source::animated_pose(apart, whole, step / steps_per_second),
                              change = source::animated_pose(apart, added, step / steps_per_second);
    for (const Json& row : sidecar["masks"][layer["mask"].text()].items()) {
      const int node = row["node"].integer(), parent = scene.nodes.at(node).parent;
      const source::Transform stored = scene.nodes[node].parts, reference = references[node],
                              now = source::decompose(change[node]), truth = source::decompose(wanted[node]);
      const Quat turn = reference.rotation * undone(stored.rotation) * now.rotation;
      const Vec3 gap = reference.translation + now.translation - stored.translation - truth.translation;
      errors.degrees = std::max(errors.degrees, degrees_apart(turn, truth.rotation));
      errors.motion_degrees = std::max(errors.motion_degrees, degrees_apart(reference.rotation, truth.rotation));
      errors.share_of_height = std::max(errors.share_of_height, length(parent < 0 ? gap : parents[parent].axes * gap) /
                                                                    sidecar["height_metres"].number());
    }
  }
  ++errors.layers;
}

}  // namespace

AdditiveErrors measure_additive(const std::string& glb_path) {
  Diagnostics diagnostics;
  const source::Scene scene = source::load_scene(glb_path, {}, diagnostics);
  const Json sidecar = Json::parse(read_file(rig::sidecar_path(glb_path)), glb_path);
  AdditiveErrors errors;
  for (const Json& layer : sidecar["layers"].items()) {
    if (layer["blend"].text() == "additive") measure_layer(scene, sidecar, layer, errors);
  }
  return errors;
}

}  // namespace charpipe::compare
