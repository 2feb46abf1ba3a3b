#include "charpipe/base/text.hpp"
#include "charpipe/rig/clip.hpp"

namespace charpipe::rig {
namespace {

// The game's own clips miss a derived point by up to 2.3 units, and an edge's length by up to 17 in one sample.
constexpr double stale_units = 4, brief_stretch_units = 25;
constexpr double lasting_stretch_share = 0.25, lasting_stretch_units = 3;

Place place_in(const std::string& file, int sample, const std::string& name) {
  return {file, 0, fmt::format("sample {}, {}", sample, name)};
}

std::vector<bool> find_stuck_points(const Clip& clip, const Model& body, const std::string& file,
                                    Diagnostics& diagnostics) {
  std::vector<bool> stuck(clip.node_count());
  for (int node = 0; node < clip.node_count(); ++node) {
    int sample = 0;
    while (sample < clip.sample_count() && clip.at(sample, node) == Vec3{}) ++sample;
    stuck[node] = sample == clip.sample_count() && largest_magnitude(body.nodes[node].position) > 0.001;
    if (stuck[node])
      diagnostics.warning("clip.point-at-origin"_code, {file, 0, body.nodes[node].name},
                          "this point is at the origin in every sample");
  }
  return stuck;
}

void check_derived_points(const Clip& clip, const Model& body, const std::string& file, Diagnostics& diagnostics) {
  double worst = 0;
  int worst_sample = 0, worst_node = 0;
  for (int sample = 0; sample < clip.sample_count(); ++sample) {
    const Pose pose = clip.pose(sample);
    for (int node = 0; node < clip.node_count(); ++node) {
      if (body.nodes[node].kind == Node::Kind::point) continue;
      const double error = distance(pose[node], derived_position(body.nodes[node], pose));
      if (error <= worst) continue;
      worst = error;
      worst_sample = sample;
      worst_node = node;
    }
  }
  if (worst <= stale_units) return;
  diagnostics.warning("clip.derived-stale"_code, place_in(file, worst_sample, body.nodes[worst_node].name),
                      fmt::format("this derived point is {:.1f} units from where its children put it", worst));
}

/// Weapon points are keyed apart from the hand and let go on a disarm, so their edges are free to stretch.
bool is_detachable(const Node& node) {
  return node.name.starts_with("Weapon-") || std::find(node.physics.begin(), node.physics.end(),
                                                       Attributes::value_type{"Shock", "1"}) != node.physics.end();
}

void check_edge(const Clip& clip, const Edge& edge, const std::string& file, Diagnostics& diagnostics) {
  int stretched_samples = 0, worst_sample = 0;
  double worst_length = edge.length;
  for (int sample = 0; sample < clip.sample_count(); ++sample) {
    const double span = distance(clip.at(sample, edge.end1), clip.at(sample, edge.end2));
    const double error = std::abs(span - edge.length);
    stretched_samples += error > std::max(lasting_stretch_units, lasting_stretch_share * edge.length) ? 1 : 0;
    if (error <= std::abs(worst_length - edge.length)) continue;
    worst_length = span;
    worst_sample = sample;
  }
  if (std::abs(worst_length - edge.length) <= brief_stretch_units && 2 * stretched_samples <= clip.sample_count())
    return;
  diagnostics.warning("clip.edge-stretched"_code, place_in(file, worst_sample, edge.name),
                      fmt::format("this edge is {:.1f} units long instead of {:.1f}", worst_length, edge.length));
}

}  // namespace

void check_clip(const Clip& clip, const Model& body, const std::string& file, Diagnostics& diagnostics) {
  if (clip.node_count() != body.body_node_count()) {
    diagnostics.error("clip.node-count"_code, {file},
                      fmt::format("the clip has {} nodes, but {} has {}", clip.node_count(), body.documents[0].file,
                                  body.body_node_count()));
    return;
  }
  const std::vector<bool> stuck = find_stuck_points(clip, body, file, diagnostics);
  check_derived_points(clip, body, file, diagnostics);
  for (int i = 0; i < body.end_edge(0); ++i) {
    const Edge& edge = body.edges[i];
    if (edge.is_muscle || edge.length <= 0 || std::min(edge.end1, edge.end2) < 0 || stuck[edge.end1] ||
        stuck[edge.end2])
      continue;
    if (!is_detachable(body.nodes[edge.end1]) && !is_detachable(body.nodes[edge.end2]))
      check_edge(clip, edge, file, diagnostics);
  }
}

}  // namespace charpipe::rig
