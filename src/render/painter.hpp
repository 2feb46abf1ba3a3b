// From a posed fighter to the layers of a picture.
#pragma once

#include "charpipe/render/cameras.hpp"
#include "charpipe/render/preview.hpp"

namespace charpipe::render {

inline constexpr std::array phase_colors{rgb(0x8c8372), rgb(0xe0a526), rgb(0xd93a2b), rgb(0x3d84b8), rgb(0xe0a526)};

inline constexpr Color opponent_color = rgb(0x6b5d49);

class Painter {
 public:
  Painter(const Show& show, bool in_class_colors);
  /// The silhouette, then the edges that are attacking.
  Cell paint(const rig::Pose& nodes, const Camera& camera, const std::vector<int>& attacking_edges) const;

 private:
  const Show& show_;
  Figure figure_;
  std::optional<Figure> opponent_;
  std::vector<std::pair<Tracer, Color>> classes_;
};

}  // namespace charpipe::render
