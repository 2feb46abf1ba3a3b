// A character as `charpipe export` wrote it, posed through its first animation.
#pragma once

#include "charpipe/base/json.hpp"
#include "charpipe/source/scene.hpp"

namespace charpipe::compare {

struct Exported {
  source::Scene scene;
  Json sidecar;
  Mat3 axes;  ///< Forward, up and right, in the file's space.
  std::vector<Affine> rest;
  std::vector<std::vector<Affine>> frames;

  /// The node of a limb's role, such as "shin"; -1 if it has none.
  int node(int side, const char* part) const;
  /// Whether the vertex's first joint is that node or below it.
  bool follows(const source::Mesh& mesh, int vertex, int top_node) const;
};

/// `glb_path` has its sidecar beside it.
Exported read_exported(const std::string& glb_path, int frame_count, double frames_per_second);

}  // namespace charpipe::compare
