#include <functional>

#include "charpipe/base/text.hpp"
#include "charpipe/rig/points.hpp"
#include "footage.hpp"

namespace charpipe::compare {
namespace {

struct SkinPoint {
  int node = -1;
  Vec3 rest_body;  ///< Forward, up and right.
};

/// Of the body's vertices that follow a node, the one that scores highest at rest.
SkinPoint outermost(const Exported& made, int node, const std::function<double(Vec3)>& score) {
  SkinPoint found{node};
  double best = -HUGE_VAL;
  for (int i = 0; i < size_of(made.scene.meshes); ++i) {
    if (made.sidecar["surfaces"][i]["class"].text() == "hair") continue;
    const std::vector<Vec3> posed = source::posed_positions(made.scene.meshes[i], made.rest);
    for (int vertex = 0; vertex < size_of(posed); ++vertex) {
      const Vec3 at = in_axes(made.axes, posed[vertex]);
      if (score(at) <= best || !made.follows(made.scene.meshes[i], vertex, node)) continue;
      best = score(at);
      found.rest_body = at;
    }
  }
  return found;
}

}  // namespace

Json true_landmarks(const Exported& made) {
  Json paths = Json::object();
  const auto add = [&](const std::string& name, int node, Vec3 in_node) {
    Json& path = paths.set(name, Json::array());
    for (const std::vector<Affine>& node_to_world : made.frames) {
      const Vec3 at = node_to_world.at(node) * in_node;
      path.push(Json::array({at.x, at.y, at.z}));
    }
  };
  const auto add_skin = [&](const std::string& name, const SkinPoint& point) {
    add(name, point.node, inverse(made.rest.at(point.node)) * (made.axes * point.rest_body));
  };
  const int head = made.sidecar["roles"]["head"]["node"].integer();
  const SkinPoint nose = outermost(made, head, [](Vec3 at) { return at.x; });
  add_skin("nose", nose);
  const std::array<std::pair<const char*, const char*>, 6> joints{{{"shoulder", "upper_arm"},
                                                                   {"elbow", "forearm"},
                                                                   {"wrist", "hand"},
                                                                   {"hip", "thigh"},
                                                                   {"knee", "shin"},
                                                                   {"ankle", "foot"}}};
  for (const int side : rig::sides) {
    const auto named = [&](const char* part) { return fmt::format("{}_{}", rig::side_name(side), part); };
    const double outward = side == rig::left ? -1 : 1;
    add_skin(named("ear"),
             outermost(made, head, [&](Vec3 at) { return outward * at.z - std::abs(at.y - nose.rest_body.y); }));
    for (const auto& [joint, role] : joints) add(named(joint), made.node(side, role), {});
    add_skin(named("heel"), outermost(made, made.node(side, "foot"), [](Vec3 at) { return -at.x - at.y; }));
    add_skin(named("foot_index"), outermost(made, made.node(side, "foot"), [](Vec3 at) { return at.x; }));
  }
  return paths;
}

}  // namespace charpipe::compare
