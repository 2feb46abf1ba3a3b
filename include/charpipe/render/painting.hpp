// Shaded pictures in colour, for portraits, shop icons and the cel-shaded sheet.
#pragma once

#include <optional>

#include "charpipe/render/canvas.hpp"

namespace charpipe::render {

/// Four values to a pixel, red to alpha, in rows from the top.
struct Texture {
  int width = 0, height = 0;
  std::vector<std::uint8_t> values;
};

/// Two flat tones and a line of ink, in place of smooth light.
struct CelShading {
  double terminator = 0;  ///< The cosine between the normal and the light at which the shade begins.
  double softness = 0;    ///< How far to each side of that the tones are mixed.
  Vec3 shade{1, 1, 1};    ///< Tints the side that is in shade.
  Vec3 ink;               ///< Tints the surface's own colour to make its line.
  double line_width = 0;  ///< In the units of the positions.
  double line_depth = 0;  ///< How far the surface must be in front of another to be outlined against it.
};

struct PaintedMesh {
  std::vector<Vec3> positions;  ///< X to the right and Y up, from -1 to 1 across the picture; Z toward the viewer.
  std::vector<std::array<int, 3>> faces;
  Vec3 color{1, 1, 1};               ///< From 0 to 1, as a screen shows it. It tints the texture.
  const Texture* texture = nullptr;  ///< Its clear parts are not drawn.
  std::vector<Point2> texture_places;
  bool is_lit = true;
  std::optional<CelShading> cel;
  std::vector<Vec3> normals;       ///< Empty takes them from the faces.
  bool uses_texture_color = true;  ///< Off, the texture only says which parts are clear.
};

/// A square PNG whose background is clear.
std::string paint(const std::vector<PaintedMesh>& meshes, int pixels);
/// The same as values, in any shape of picture. X spans its width, and Y has the same scale.
Texture paint_texture(const std::vector<PaintedMesh>& meshes, int width, int height);

}  // namespace charpipe::render
