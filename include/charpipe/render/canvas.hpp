// An anti-aliased RGB picture. Coordinates are pixels from the top left.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "charpipe/render/silhouette.hpp"

namespace charpipe::render {

struct Color {
  std::uint8_t red = 0, green = 0, blue = 0;
};

constexpr Color rgb(std::uint32_t hex) {
  return {static_cast<std::uint8_t>(hex >> 16), static_cast<std::uint8_t>(hex >> 8), static_cast<std::uint8_t>(hex)};
}

/// The colours that every picture shares.
namespace ink {
inline constexpr Color paper = rgb(0xf3ead7), ground = rgb(0xd9c9a8), rule = rgb(0xb3a07c), fighter = rgb(0x14110f);
inline constexpr Color label = rgb(0x5c5040), frame = rgb(0x24201c), title = rgb(0xf3ead7);
}  // namespace ink

class Canvas {
 public:
  Canvas(int width, int height, Color background);

  int width() const { return width_; }
  int height() const { return height_; }
  const std::vector<Color>& pixels() const { return pixels_; }

  /// The pixel must be inside.
  void set(int x, int y, Color color) { pixels_[y * width_ + x] = color; }
  void fill(const Contours& contours, Color color, double opacity = 1);
  void fill_rectangle(int x, int y, int width, int height, Color color);
  void line(Point2 from, Point2 to, double thickness, Color color);
  /// From the left end of the baseline. Text that would pass the right edge ends in an ellipsis.
  void text(int x, int y, std::string_view utf8, double size_pixels, Color color);
  void paste(const Canvas& other, int x, int y);

  std::string to_png() const;

 private:
  void blend(int x, int y, Color color, double opacity);

  int width_, height_;
  std::vector<Color> pixels_;
};

}  // namespace charpipe::render
