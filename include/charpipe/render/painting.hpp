// Shaded pictures in colour, for portraits and shop icons.
#pragma once

#include <optional>

#include "charpipe/render/canvas.hpp"

namespace charpipe::render {

/// Four values to a pixel, red to alpha, in rows from the top.
struct Texture {
  int width = 0, height = 0;
  std::vector<std::uint8_t> values;
};

struct PaintedMesh {
  std::vector<Vec3> positions;  ///< X to the right and Y up, from -1 to 1 across the picture; Z toward the viewer.
  std::vector<std::array<int, 3>> faces;
  Vec3 color{1, 1, 1};               ///< From 0 to 1, as a screen shows it. It tints the texture.
  const Texture* texture = nullptr;  ///< Its clear parts are not drawn.
  std::vector<Point2> texture_places;
  bool is_lit = true;
};

/// A square PNG whose background is clear.
std::string paint(const std::vector<PaintedMesh>& meshes, int pixels);
/// The same as values, in any shape of picture. X spans its width, and Y has the same scale.
Texture paint_texture(const std::vector<PaintedMesh>& meshes, int width, int height);

}  // namespace charpipe::render
