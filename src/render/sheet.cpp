#include "charpipe/render/sheet.hpp"

#include "charpipe/base/parallel.hpp"
#include "charpipe/rig/skeleton.hpp"

namespace charpipe::render {
namespace {

std::vector<std::array<int, 3>> faces_of(const rig::Model& model) {
  std::vector<std::array<int, 3>> faces;
  for (const rig::Document& document : model.documents) {
    for (const rig::Triangle& triangle : document.triangles) faces.push_back(triangle.nodes);
  }
  return faces;
}

}  // namespace

Figure::Figure(const rig::Model& model) : model_(model), tracer_(faces_of(model)) {}

Contours Figure::contours(std::span<const Point2> nodes) const {
  Contours result = tracer_.trace(nodes);
  for (const rig::Document& document : model_.documents) {
    for (const rig::Capsule& capsule : document.capsules) {
      const Point2 a = nodes[model_.edges[capsule.edge].end1], b = nodes[model_.edges[capsule.edge].end2];
      const auto along = [&](double t) { return Point2{a.x + (b.x - a.x) * t, a.y + (b.y - a.y) * t}; };
      add_capsule(result, along(capsule.margin1), along(1 - capsule.margin2), capsule.radius1);
    }
  }
  return result;
}

Box bounds_of(const Cell& cell) {
  Box box;
  for (const Layer& layer : cell.layers) {
    for (const ContourEdge& edge : layer.contours) {
      box.add(Vec3{edge.from.x, edge.from.y, 0});
      box.add(Vec3{edge.to.x, edge.to.y, 0});
    }
  }
  return box;
}

void draw_cell(Canvas& canvas, const Cell& cell, const Viewport& viewport) {
  if (cell.shows_floor) {
    const int floor = static_cast<int>(std::lround(viewport.origin.y));
    canvas.fill_rectangle(0, floor, canvas.width(), canvas.height(), ink::ground);
    canvas.fill_rectangle(0, floor, canvas.width(), 1, ink::rule);
    const double spacing = std::max(4.0, 0.5 / rig::metres_per_unit * viewport.pixels_per_unit);
    for (int tick = -1; tick * spacing < canvas.width(); ++tick) {
      canvas.fill_rectangle(static_cast<int>(std::fmod(viewport.origin.x, spacing) + (tick + 1) * spacing), floor, 1, 6,
                            ink::rule);
    }
  }
  for (Layer layer : cell.layers) {
    for (ContourEdge& edge : layer.contours) edge = {viewport(edge.from), viewport(edge.to), edge.winding};
    canvas.fill(layer.contours, layer.color);
  }
  canvas.text(8, 18, cell.label, 13, ink::label);
}

Canvas draw_sheet(const std::vector<Cell>& cells, const SheetOptions& options) {
  constexpr int gap = 2, title_height = 34, label_height = 28, margin = 16;
  std::vector<Box> boxes;
  double widest = 120, low = 0, high = 260;
  for (const Cell& cell : cells) {
    const Box& box = boxes.emplace_back(bounds_of(cell));
    widest = std::max(widest, box.size().x);
    low = std::min(low, cell.shows_floor ? box.low.y : 0);
    high = std::max(high, cell.shows_floor ? box.high.y : box.size().y);
  }
  const int count = std::max(1, size_of(cells)), height = options.cell_height_pixels;
  const double scale = std::min((height - label_height - margin) / (high - low), 2.0 * height / widest);
  const int width = std::max(static_cast<int>(widest * scale) + 2 * margin, height / 2);
  const int rows_wanted = (count + 5) / 6;
  const int columns = std::min(count, options.columns > 0 ? options.columns : (count + rows_wanted - 1) / rows_wanted);

  Canvas sheet(columns * (width + gap) + gap, title_height + (count + columns - 1) / columns * (height + gap),
               ink::frame);
  sheet.text(10, 23, options.title, 16, ink::title);
  parallel_for(size_of(cells), [&](int i) {
    const Vec3 center = boxes[i].center();
    const double floor =
        cells[i].shows_floor ? height - margin + low * scale : (height + label_height) / 2.0 + center.y * scale;
    Canvas canvas(width, height, ink::paper);
    draw_cell(canvas, cells[i], {scale, {width / 2.0 - center.x * scale, std::round(floor)}});
    sheet.paste(canvas, gap + i % columns * (width + gap), title_height + i / columns * (height + gap));
  });
  return sheet;
}

Canvas draw_strip(const std::vector<Cell>& cells, int cell_pixels) {
  constexpr int margin = 12;
  double extent = 260;
  for (const Cell& cell : cells) {
    const Box box = bounds_of(cell);
    extent = std::max({extent, box.size().x, box.high.y});
  }
  const double scale = (cell_pixels - 2 * margin) / extent;
  Canvas strip(size_of(cells) * cell_pixels, cell_pixels, ink::paper);
  for (int i = 0; i < size_of(cells); ++i) {
    Canvas canvas(cell_pixels, cell_pixels, ink::paper);
    draw_cell(canvas, cells[i],
              {scale, {cell_pixels / 2.0 - bounds_of(cells[i]).center().x * scale, 1.0 * cell_pixels - margin}});
    strip.paste(canvas, i * cell_pixels, 0);
  }
  return strip;
}

}  // namespace charpipe::render
