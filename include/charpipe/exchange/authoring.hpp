// The authoring scene: a rig as one node for each point, to be animated and dressed in another editor.
#pragma once

#include "charpipe/rig/clip.hpp"
#include "charpipe/source/scene.hpp"

namespace charpipe::exchange {

/// The guide's scale, which is not that of the rest of charpipe.
inline constexpr double authoring_units_per_metre = 100;

/// A clip on any body, as the files that hold one have it.
struct PointClip {
  std::string name;
  std::vector<rig::Pose> poses;
  int mid_frames = 0;

  double rate() const { return rig::ticks_per_second / (mid_frames + 1); }
};

/// `shown` is the rig's model with capsules to draw. With no poses, the points are at rest and nothing is keyed.
source::Scene make_authoring_scene(const rig::Rig& rig, const rig::Model& shown, const PointClip& clip,
                                   double start_seconds = 0);

/// The XML of the rig that a scene was made from; empty for the built-in one.
std::string stored_rig(const source::Scene& scene);

struct Authored {
  rig::Model body;  ///< At rest in the first frame, with the scene's masses.
  rig::Clip clip;
  std::vector<Affine> first_pose;  ///< Node to native space.
};

/// Refuses a lost, unknown or duplicate binding by name. Without an `action`, animations that move different nodes
/// play together.
Authored read_authoring_scene(const source::Scene& scene, const rig::Model& rig, const std::string& action,
                              Diagnostics& diagnostics);

inline constexpr int most_geometric_vertices = 2048;

/// Adds the scene's own meshes to `authored.body` as a document of MacroNodes, and returns their names. Refuses
/// coplanar or unstable landmarks by mesh and vertex.
std::vector<std::string> add_geometric_skin(const source::Scene& scene, Authored& authored, Diagnostics& diagnostics);

}  // namespace charpipe::exchange
