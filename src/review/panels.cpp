#include "panels.hpp"

#include "charpipe/base/parallel.hpp"
#include "charpipe/rig/points.hpp"

namespace charpipe::review {
namespace {

using render::Canvas;
using render::Color;
using render::Point2;

constexpr Color plain_ground = render::rgb(0x59534a), middle_color = render::rgb(0xffffff),
                doubt_color = render::rgb(0xff2f6d);

struct Bone {
  int from, to;
  Color color;
};

std::vector<Bone> drawn_bones() {
  using namespace tracking::joint;
  std::vector<Bone> bones{{shoulder[0], shoulder[1], middle_color}, {hip[0], hip[1], middle_color}};
  for (const int s : rig::sides) {
    bones.push_back({nose, ear[s], middle_color});
    for (const auto& [from, to] : {std::pair{shoulder, hip},
                                   {shoulder, elbow},
                                   {elbow, wrist},
                                   {hip, knee},
                                   {knee, ankle},
                                   {ankle, heel},
                                   {heel, toe}})
      bones.push_back({from[s], to[s], side_colors[s]});
  }
  return bones;
}

/// The mean of the picture over a box of its pixels, which is at least one wide so that enlarging is smooth.
Color mean_over(const source::Picture& picture, Point2 center, double size) {
  const double half = std::max(size, 1.0) / 2;
  const auto overlap = [&](int pixel, double middle) {
    return std::min(pixel + 1.0, middle + half) - std::max(1.0 * pixel, middle - half);
  };
  std::array<double, 3> sum{};
  double total = 0;
  for (int y = std::max(0, static_cast<int>(center.y - half)); y < picture.height && y < center.y + half; ++y) {
    for (int x = std::max(0, static_cast<int>(center.x - half)); x < picture.width && x < center.x + half; ++x) {
      const double weight = overlap(x, center.x) * overlap(y, center.y);
      const std::uint8_t* pixel = picture.values.data() + 3 * (static_cast<std::size_t>(y) * picture.width + x);
      for (int i = 0; i < 3; ++i) sum[i] += weight * pixel[i];
      total += weight;
    }
  }
  const auto mean = [&](int i) { return static_cast<std::uint8_t>(sum[i] / total); };
  return total > 0 ? Color{mean(0), mean(1), mean(2)} : plain_ground;
}

}  // namespace

Framing::Framing(const tracking::Performance& performance, int first, int last, Box also)
    : performance_(performance), extent_(also) {
  // Joints are inside the body, and the crown is well above the ears.
  constexpr Vec3 low_margin{24, 14, 0}, high_margin{24, 48, 0};
  extent_.add(Box{{-50, 0, 0}, {50, 200, 0}});
  for (int frame = first; frame <= last; ++frame) {
    const auto [floor, scale] = anchor(frame);
    for (const Vec3 point : performance.in_picture[frame])
      extent_.add(Vec3{point.x - floor.x, floor.y - point.y, 0} / scale);
  }
  extent_ = {extent_.low - low_margin, extent_.high + high_margin};
}

Framing::Anchor Framing::anchor(int frame) const {
  constexpr int steadying_frames = 4;
  const int count = size_of(performance_.in_picture), reach = std::min({steadying_frames, frame, count - 1 - frame});
  Vec3 picture_center, world_center;
  double picture_spread = 0, world_spread = 0, hips_x = 0;
  for (int i = frame - reach; i <= frame + reach; ++i) {
    const tracking::Joints &seen = performance_.in_picture[i], &body = performance_.in_world[i];
    for (int k = 0; k < tracking::joint::count; ++k) {
      picture_center += seen[k] / ((2 * reach + 1) * tracking::joint::count);
      world_center += body[k] / ((2 * reach + 1) * tracking::joint::count);
      picture_spread += std::hypot(seen[k].x - seen[0].x, seen[k].y - seen[0].y);
      world_spread += std::hypot(body[k].x - body[0].x, body[k].y - body[0].y);
    }
    hips_x += midpoint(seen[tracking::joint::hip[0]], seen[tracking::joint::hip[1]]).x / (2 * reach + 1);
  }
  const double scale = std::max(picture_spread, epsilon) / std::max(world_spread, epsilon);
  return {{hips_x, picture_center.y + world_center.y * scale}, scale};
}

int Framing::width_for(int height_pixels) const {
  constexpr double widest = 2.5;
  return 2 * static_cast<int>(std::min(widest, extent_.size().x / extent_.size().y) * height_pixels / 2);
}

render::Viewport Framing::viewport(int height_pixels) const {
  const double scale = height_pixels / extent_.size().y;
  return {scale, {width_for(height_pixels) / 2.0 - extent_.center().x * scale, extent_.high.y * scale}};
}

Crop Framing::crop(int frame, int height_pixels) const {
  const auto [floor, scale] = anchor(frame);
  const render::Viewport view = viewport(height_pixels);
  const double zoom = view.pixels_per_unit / scale;
  return {{floor.x - view.origin.x / zoom, floor.y - view.origin.y / zoom}, zoom};
}

Canvas cropped(const source::Picture& picture, int whole_width, int whole_height, const Crop& crop, int width,
               int height) {
  constexpr Color beyond_the_picture = render::rgb(0x3c3731);
  Canvas canvas(width, height, beyond_the_picture);
  const double across = 1.0 * picture.width / whole_width, down = 1.0 * picture.height / whole_height;
  for (int row = 0; row < height; ++row) {
    for (int column = 0; column < width; ++column) {
      const double x = crop.corner.x + (column + 0.5) / crop.zoom, y = crop.corner.y + (row + 0.5) / crop.zoom;
      if (x >= 0 && y >= 0 && x < whole_width && y < whole_height)
        canvas.set(column, row, mean_over(picture, {x * across, y * down}, across / crop.zoom));
    }
  }
  return canvas;
}

void draw_landmarks(Canvas& canvas, const tracking::TrackedFrame& frame, const Crop& crop) {
  constexpr double least_sure = 0.5;
  for (int k = 0; k < tracking::joint::count; ++k) {
    const tracking::Landmark& seen = frame.points[k];
    const Point2 at = crop(seen.x, seen.y);
    if (seen.confidence <= 0 || std::abs(at.x) + std::abs(at.y) > 2 * (canvas.width() + canvas.height())) continue;
    if (seen.confidence < least_sure) {
      for (const double slope : {-5.0, 5.0})
        canvas.line({at.x - 5, at.y - slope}, {at.x + 5, at.y + slope}, 2.5, doubt_color);
      continue;
    }
    canvas.line(at, at, 8.5, render::ink::fighter);
    canvas.line(at, at, 6, k == tracking::joint::nose ? middle_color : side_colors[(k - 1) % 2]);
  }
}

void draw_body(Canvas& canvas, const tracking::Joints& in_picture, const Crop& crop) {
  for (const Bone& bone : drawn_bones()) {
    const Vec3 from = in_picture[bone.from], to = in_picture[bone.to];
    canvas.line(crop(from.x, from.y), crop(to.x, to.y), 2.2, bone.color);
  }
}

void draw_label(Canvas& canvas, const std::string& label) {
  constexpr double letter_pixels = 7.4;
  canvas.fill_rectangle(0, 0, 10 + static_cast<int>(letter_pixels * size_of(label)), 21, render::ink::frame);
  canvas.text(5, 15, label, 13, render::ink::title);
}

Canvas draw_grid(const std::vector<std::string>& title, int count, int width, int height,
                 const std::function<Canvas(int)>& draw) {
  constexpr int gap = 3, line_height = 22, widest = 2560, narrowest = 900;
  const int most_columns = std::max(1, widest / (width + gap)), rows = (count + most_columns - 1) / most_columns;
  const int columns = (count + rows - 1) / rows, top = 12 + line_height * size_of(title);
  Canvas sheet(std::max(narrowest, columns * (width + gap) + gap), top + rows * (height + gap), render::ink::frame);
  for (int i = 0; i < size_of(title); ++i)
    sheet.text(10, 23 + i * line_height, title[i], i == 0 ? 16 : 14, render::ink::title);
  parallel_for(count, [&](int i) {
    sheet.paste(draw(i), gap + i % columns * (width + gap), top + i / columns * (height + gap));
  });
  return sheet;
}

}  // namespace charpipe::review
