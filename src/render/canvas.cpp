#include "charpipe/render/canvas.hpp"

#include <png.h>

#include <stdexcept>

#include "png_writer.hpp"

namespace charpipe::render {

Canvas::Canvas(int width, int height, Color background)
    : width_(width), height_(height), pixels_(static_cast<std::size_t>(width) * height, background) {}

void Canvas::blend(int x, int y, Color color, double opacity) {
  if (x < 0 || y < 0 || x >= width_ || y >= height_) return;
  Color& pixel = pixels_[y * width_ + x];
  const int share = static_cast<int>(std::min(opacity, 1.0) * 256);
  const auto mix = [&](int under, int over) {
    return static_cast<std::uint8_t>((under * (256 - share) + over * share + 128) >> 8);
  };
  pixel = {mix(pixel.red, color.red), mix(pixel.green, color.green), mix(pixel.blue, color.blue)};
}

void Canvas::fill(const Contours& contours, Color color, double opacity) {
  constexpr int rows_per_pixel = 4;
  const Silhouette silhouette(contours, 1.0 / rows_per_pixel, 0, height_);
  std::vector<double> change(width_ + 2);  // In coverage, from each pixel to the next.
  for (int y = silhouette.first_row() / rows_per_pixel; y * rows_per_pixel < silhouette.end_row(); ++y) {
    int first = width_, last = 0;
    const auto mark = [&](double at, double amount) {
      const double x = at > 0 ? std::min(at, 1.0 * width_) : 0;
      const int pixel = static_cast<int>(x);
      change[pixel] += amount * (pixel + 1 - x);
      change[pixel + 1] += amount * (x - pixel);
      first = std::min(first, pixel);
      last = std::max(last, pixel + 1);
    };
    for (int row = y * rows_per_pixel; row < (y + 1) * rows_per_pixel; ++row) {
      for (const Silhouette::Span& span : silhouette.spans(row)) {
        mark(span.from, 1.0 / rows_per_pixel);
        mark(span.to, -1.0 / rows_per_pixel);
      }
    }
    double coverage = 0.001;  // Just over zero, so that rounding cannot leave full coverage short of 1.
    for (int x = first; x <= last; ++x) {
      coverage += change[x];
      change[x] = 0;
      if (coverage > 0.004) blend(x, y, color, coverage * opacity);
    }
  }
}

void Canvas::fill_rectangle(int x, int y, int width, int height, Color color) {
  const int from = std::clamp(x, 0, width_), to = std::clamp(x + width, from, width_);
  for (int row = std::max(y, 0); row < std::min(y + height, height_); ++row)
    std::fill_n(pixels_.begin() + row * width_ + from, to - from, color);
}

void Canvas::line(Point2 from, Point2 to, double thickness, Color color) {
  Contours contours;
  add_capsule(contours, from, to, thickness / 2);
  fill(contours, color);
}

void Canvas::paste(const Canvas& other, int x, int y) {
  for (int row = 0; row < std::min(other.height_, height_ - y); ++row) {
    std::copy_n(&other.pixels_[row * other.width_], std::min(other.width_, width_ - x),
                &pixels_[(y + row) * width_ + x]);
  }
}

std::string Canvas::to_png() const { return write_png(pixels_.data(), width_, height_, false); }

std::string write_png(const void* pixels, int width, int height, bool has_alpha) {
  png_image image{};
  image.version = PNG_IMAGE_VERSION;
  image.width = width;
  image.height = height;
  image.format = has_alpha ? PNG_FORMAT_RGBA : PNG_FORMAT_RGB;
  image.flags = PNG_IMAGE_FLAG_FAST;
  png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
  std::string bytes(size, '\0');
  if (png_image_write_to_memory(&image, bytes.data(), &size, 0, pixels, 0, nullptr) == 0)
    throw std::runtime_error(image.message);
  bytes.resize(size);
  return bytes;
}

}  // namespace charpipe::render
