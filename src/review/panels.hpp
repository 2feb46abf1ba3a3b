// The cells that a review's sheets are made of, and the grid that holds them.
#pragma once

#include <functional>

#include "charpipe/render/sheet.hpp"
#include "charpipe/source/picture.hpp"
#include "charpipe/tracking/performance.hpp"

namespace charpipe::review {

/// The performer's left, then their right. Those who confuse red and green can tell them apart.
inline constexpr std::array side_colors{render::rgb(0x1fb6ff), render::rgb(0xff9d1c)};

/// Maps the pixels of the whole picture to those of a cell.
struct Crop {
  render::Point2 corner;
  double zoom = 1;
  render::Point2 operator()(double x, double y) const { return {(x - corner.x) * zoom, (y - corner.y) * zoom}; }
};

/// Keeps the performer at one size in every cell, with the hips and the floor in one place.
class Framing {
 public:
  /// It has room for the frames from `first` to `last`, and for `also`: native units from the floor under the hips.
  Framing(const tracking::Performance& performance, int first, int last, Box also = {});

  int width_for(int height_pixels) const;
  Crop crop(int frame, int height_pixels) const;
  /// The same for a fighter whose hips are at X = 0.
  render::Viewport viewport(int height_pixels) const;

 private:
  struct Anchor {
    render::Point2 floor;
    double pixels_per_unit = 1;
  };
  Anchor anchor(int frame) const;

  const tracking::Performance& performance_;
  Box extent_;
};

/// Part of a picture that stands for one of `whole_width` by `whole_height` pixels. One that is empty gives a plain
/// ground.
render::Canvas cropped(const source::Picture& picture, int whole_width, int whole_height, const Crop& crop, int width,
                       int height);
void draw_landmarks(render::Canvas& canvas, const tracking::TrackedFrame& frame, const Crop& crop);
void draw_body(render::Canvas& canvas, const tracking::Joints& in_picture, const Crop& crop);
/// In the top left corner, legible on any footage.
void draw_label(render::Canvas& canvas, const std::string& label);

/// Cells of one size under lines of title, in as many columns as suit a screen. `draw` is called on several threads.
render::Canvas draw_grid(const std::vector<std::string>& title, int count, int width, int height,
                         const std::function<render::Canvas(int)>& draw);

}  // namespace charpipe::review
