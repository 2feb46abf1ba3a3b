#include "painter.hpp"

#include "charpipe/base/text.hpp"

namespace charpipe::render {

std::vector<Camera> cameras_for(const PreviewOptions& options) {
  const auto around = [](std::string name, double angle_degrees) {
    return Camera{std::move(name), rotation(y_axis, radians(-angle_degrees))};
  };
  std::vector<Camera> cameras{
      around("game", 0),       around("three-quarter", 45),     around("front", 90), around("far three-quarter", 135),
      around("far side", 180), around("far rear quarter", 225), around("back", 270), around("rear quarter", 315)};
  if (options.view == "top") cameras = {{"top", rotation(x_axis, pi / 2), false}};
  std::erase_if(cameras, [&](const Camera& camera) { return options.view != "all" && camera.name != options.view; });
  // Facing left is the mirror image: the game negates X and leaves depth alone.
  for (Camera& camera : cameras) camera.turn = options.facing_left ? Mat3{-x_axis} * camera.turn : camera.turn;
  return cameras;
}

Painter::Painter(const Show& show, bool in_class_colors) : show_(show), figure_(show.model) {
  if (show.opponent) opponent_.emplace(*show.opponent);
  for (int kind = 1; in_class_colors && !show.node_classes.empty() && kind < size_of(class_colors); ++kind) {
    std::vector<std::array<int, 3>> faces;
    for (const rig::Document& document : show.model.documents) {
      for (const rig::Triangle& triangle : document.triangles) {
        if (std::count_if(triangle.nodes.begin(), triangle.nodes.end(),
                          [&](int node) { return show.node_classes[node] == kind; }) >= 2)
          faces.push_back(triangle.nodes);
      }
    }
    classes_.emplace_back(Tracer(std::move(faces)), class_colors[kind]);
  }
}

Cell Painter::paint(const rig::Pose& nodes, const Camera& camera, const std::vector<int>& attacking_edges) const {
  const std::vector<Point2> points = project(nodes, camera.turn);
  Cell cell{"", {}, camera.sees_floor};
  if (opponent_)
    cell.layers.push_back({opponent_->contours(std::span(points).subspan(show_.model.nodes.size())), opponent_color});
  cell.layers.push_back({figure_.contours(points)});
  for (const auto& [tracer, color] : classes_) cell.layers.push_back({tracer.trace(points), color});
  Layer& lit = cell.layers.emplace_back(Layer{{}, phase_colors[static_cast<int>(Phase::active)]});
  for (const int index : attacking_edges) {
    const int own_count = size_of(show_.model.edges), first_node = index < own_count ? 0 : size_of(show_.model.nodes);
    const rig::Edge& edge =
        index >= own_count && show_.opponent ? show_.opponent->edges[index - own_count] : show_.model.edges[index];
    add_capsule(lit.contours, points[first_node + edge.end1], points[first_node + edge.end2],
                std::max(2.5, edge.radius / 2));
  }
  return cell;
}

}  // namespace charpipe::render
