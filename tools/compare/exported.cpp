#include "exported.hpp"

#include "charpipe/anatomy/armature.hpp"
#include "charpipe/base/text.hpp"
#include "charpipe/rig/files.hpp"
#include "charpipe/source/load.hpp"

namespace charpipe::compare {

int Exported::node(int side, const char* part) const {
  return sidecar["roles"][fmt::format("{}_{}", rig::side_name(side), part)]["node"].integer();
}

bool Exported::follows(const source::Mesh& mesh, int vertex, int top_node) const {
  const auto weights = mesh.weights_of(vertex);
  int at = weights.empty() ? mesh.node : mesh.joints[weights[0].joint].node;
  while (at >= 0 && at != top_node) at = scene.nodes[at].parent;
  return at == top_node;
}

Exported read_exported(const std::string& glb_path, int frame_count, double frames_per_second) {
  Diagnostics diagnostics;
  Exported made{source::load_scene(glb_path, {.looks = true}, diagnostics), rig::read_sidecar_of(glb_path)};
  const auto direction = [&](const char* key) {
    return Vec3{made.sidecar[key][0].number(), made.sidecar[key][1].number(), made.sidecar[key][2].number()};
  };
  made.rest = anatomy::find_armature(made.scene, "", diagnostics).node_to_world;
  made.axes = basis(direction("forward"), direction("up"));
  for (int frame = 0; frame < frame_count; ++frame)
    made.frames.push_back(source::animated_pose(made.scene, made.scene.animations.at(0), frame / frames_per_second));
  return made;
}

}  // namespace charpipe::compare
