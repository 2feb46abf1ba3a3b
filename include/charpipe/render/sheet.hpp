// Contact sheets: labelled silhouettes in a grid, all at one scale.
#pragma once

#include "charpipe/render/canvas.hpp"
#include "charpipe/rig/model.hpp"

namespace charpipe::render {

/// Contours in native units with Y up.
struct Layer {
  Contours contours;
  Color color = ink::fighter;
};

struct Cell {
  std::string label;
  std::vector<Layer> layers;
  bool shows_floor = true;
};

/// The triangles and capsules of a model, ready to be drawn in any pose.
class Figure {
 public:
  explicit Figure(const rig::Model& model);
  /// `nodes` holds every node of the model, projected.
  Contours contours(std::span<const Point2> nodes) const;

 private:
  const rig::Model& model_;
  Tracer tracer_;
};

/// Maps native units to a canvas.
struct Viewport {
  double pixels_per_unit = 1;
  Point2 origin;  ///< Where X = 0 meets the floor, in pixels.
  Point2 operator()(Point2 native) const {
    return {origin.x + native.x * pixels_per_unit, origin.y - native.y * pixels_per_unit};
  }
};

Box bounds_of(const Cell& cell);
/// Draws the floor, with a tick every half metre, then the layers and the label.
void draw_cell(Canvas& canvas, const Cell& cell, const Viewport& viewport);

struct SheetOptions {
  std::string title;
  int columns = 0;  ///< 0 chooses.
  int cell_height_pixels = 340;
};

Canvas draw_sheet(const std::vector<Cell>& cells, const SheetOptions& options);
/// One row of squares on a common floor, with no frame or title.
Canvas draw_strip(const std::vector<Cell>& cells, int cell_pixels);

}  // namespace charpipe::render
