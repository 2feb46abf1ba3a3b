#include "coverage.hpp"

#include "charpipe/source/picture.hpp"

namespace charpipe::source {

std::optional<Coverage> Coverage::of(const Cutout& cutout) {
  if (!cutout.may_be_grey && cutout.picture.starts_with("\xFF\xD8")) return std::nullopt;  // A JPEG has no alpha.
  const std::optional<Picture> picture = decode_picture(cutout.picture);
  const bool has_alpha = picture && picture->channels % 2 == 0;
  if (!picture || (!has_alpha && !cutout.may_be_grey)) return std::nullopt;
  const auto& [width, height, channels, values] = *picture;
  // A coloured picture without alpha is the material's own colour, which some exporters link as its clearness too.
  for (std::size_t at = 0; channels == 3 && at < values.size(); at += 3) {
    constexpr int grey_tolerance = 24;
    if (std::abs(values[at] - values[at + 1]) > grey_tolerance ||
        std::abs(values[at] - values[at + 2]) > grey_tolerance)
      return std::nullopt;
  }
  constexpr int most_cells = 512;
  Coverage coverage;
  const int cell_width = (width + most_cells - 1) / most_cells, cell_height = (height + most_cells - 1) / most_cells;
  coverage.width_ = width / cell_width;
  coverage.height_ = height / cell_height;
  const std::size_t row = coverage.width_ + 1;
  coverage.sums_.resize(row * (coverage.height_ + 1));
  const double least = 255 * cutout.least_alpha, texel = 1.0 / (cell_width * cell_height);
  for (int y = 0; y < coverage.height_ * cell_height; ++y) {
    const std::uint8_t* alpha = &values[static_cast<std::size_t>(y) * width * channels + channels - 1];
    double* cell = &coverage.sums_[(y / cell_height + 1) * row + 1];
    for (int x = 0; x < coverage.width_; ++x, ++cell) {
      for (int i = 0; i < cell_width; ++i, alpha += channels) *cell += *alpha >= least ? texel : 0;
    }
  }
  for (std::size_t at = row; at < coverage.sums_.size(); ++at) {
    if (at % row > 0)
      coverage.sums_[at] += coverage.sums_[at - 1] + coverage.sums_[at - row] - coverage.sums_[at - row - 1];
  }
  return coverage.sums_.back() < coverage.width_ * coverage.height_ - 0.5 ? std::optional(std::move(coverage))
                                                                          : std::nullopt;
}

double Coverage::area_to(double x, double y) const {
  const auto within = [&](double across, double down) {
    const int column = std::min(static_cast<int>(across), width_ - 1),
              line = std::min(static_cast<int>(down), height_ - 1);
    const double* top = &sums_[static_cast<std::size_t>(line) * (width_ + 1) + column];
    const double* bottom = top + width_ + 1;
    const double upper = top[0] + (top[1] - top[0]) * (across - column),
                 lower = bottom[0] + (bottom[1] - bottom[0]) * (across - column);
    return upper + (lower - upper) * (down - line);
  };
  const double wide = std::floor(x), high = std::floor(y), across = (x - wide) * width_, down = (y - high) * height_;
  return wide * high * sums_.back() + wide * within(width_, down) + high * within(across, height_) +
         within(across, down);
}

double Coverage::share_of(const Box& rectangle) const {
  constexpr double farthest = 1e4;
  if (!(largest_magnitude(rectangle.low) < farthest && largest_magnitude(rectangle.high) < farthest)) return 1;
  // At least a little of a cell, so that a point has a share too.
  const Vec3 half{std::max(rectangle.size().x, 0.25 / width_) / 2, std::max(rectangle.size().y, 0.25 / height_) / 2};
  const Vec3 low = rectangle.center() - half, high = rectangle.center() + half;
  return (area_to(high.x, high.y) - area_to(low.x, high.y) - area_to(high.x, low.y) + area_to(low.x, low.y)) /
         (4 * half.x * width_ * half.y * height_);
}

}  // namespace charpipe::source
