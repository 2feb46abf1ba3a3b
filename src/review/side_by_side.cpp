#include <set>

#include "charpipe/skin/evaluator.hpp"
#include "comparison.hpp"

namespace charpipe::review {
namespace {

constexpr double movie_slowing = 4;

/// The footage, then the fighter as the game shows them. If the camera was not at the side, it sees the fighter too.
class Pairing {
 public:
  Pairing(const Comparison& comparison, const rig::Model& fighter, const std::vector<int>& frames, int height_pixels)
      : reel_(comparison.reel), height_(height_pixels) {
    constexpr double side_on_within_degrees = 20;
    views_.push_back({"game", {x_axis * comparison.forward()}, skin::Depth::flat});
    if (comparison.off_side_degrees() > side_on_within_degrees)
      views_.push_back({"as filmed", comparison.to_camera, skin::Depth::solid});
    const render::Figure figure(fighter);
    Box extent;
    for (const View& view : views_) {
      skin::Evaluator evaluator(fighter, view.depth);
      for (const int frame : std::set(frames.begin(), frames.end())) {
        const rig::Pose& body = comparison.poses[frame - reel_.first];
        std::vector<render::Point2> points = render::project(evaluator.still(body), view.turn);
        const double hips_x = points[rig::point::pivot].x;
        for (render::Point2& point : points) point.x -= hips_x;
        const render::Cell& cell = cells_[frame].emplace_back(
            render::Cell{fmt::format("{}, sample {:.0f}", view.name, comparison.move_frames[frame - reel_.first]),
                         {{figure.contours(points)}}});
        // The framing adds room for flesh, which this already has.
        const Box box = render::bounds_of(cell);
        extent.add(Box{box.low + Vec3{18, 8, 0}, box.high - Vec3{18, 24, 0}});
      }
    }
    const Framing framing(reel_.performance, reel_.first, reel_.last, extent);
    panel_width_ = framing.width_for(height_);
    viewport_ = framing.viewport(height_);
    for (const int frame : frames) crops_[frame] = framing.crop(frame, height_);
  }

  int width() const { return panel_width_ * (1 + size_of(views_)); }

  render::Canvas draw(int frame) const {
    render::Canvas pair(width(), height_, render::ink::paper);
    pair.paste(reel_.cell(frame, crops_.at(frame), panel_width_, height_), 0, 0);
    for (int i = 0; i < size_of(views_); ++i) {
      render::Canvas panel(panel_width_, height_, render::ink::paper);
      render::draw_cell(panel, cells_.at(frame)[i], viewport_);
      panel.fill_rectangle(0, 0, 1, height_, render::ink::rule);
      pair.paste(panel, (i + 1) * panel_width_, 0);
    }
    return pair;
  }

 private:
  struct View {
    std::string name;
    Mat3 turn;
    skin::Depth depth;
  };

  const Reel& reel_;
  int height_, panel_width_ = 0;
  std::vector<View> views_;
  render::Viewport viewport_;
  std::map<int, std::vector<render::Cell>> cells_;
  std::map<int, Crop> crops_;
};

}  // namespace

std::vector<int> movie_frames(const Reel& reel) {
  constexpr int most_pictures = 240;
  const int count = std::min(most_pictures, reel.last - reel.first + 1);
  std::vector<int> frames(count);
  for (int i = 0; i < count; ++i)
    frames[i] = reel.frame_at(std::lerp(reel.seconds(reel.first), reel.seconds(reel.last), i / (count - 1.0)));
  return frames;
}

std::string side_by_side_png(const Comparison& comparison, const rig::Model& fighter) {
  constexpr int height = 340;
  const std::vector<int>& frames = comparison.reel.sheet_frames;
  const Pairing pairing(comparison, fighter, frames, height);
  return draw_grid({comparison.reel.title(),
                    fmt::format("The fighter is at the same instant of the source. The camera was {:.0f} degrees from "
                                "the game's side view.",
                                comparison.off_side_degrees())},
                   size_of(frames), pairing.width(), height, [&](int i) { return pairing.draw(frames[i]); })
      .to_png();
}

std::string side_by_side_mp4(const Comparison& comparison, const rig::Model& fighter) {
  constexpr int height = 480;
  const Reel& reel = comparison.reel;
  const std::vector<int> frames = movie_frames(reel);
  const Pairing pairing(comparison, fighter, frames, height);
  const double real_seconds = reel.seconds(reel.last) - reel.seconds(reel.first);
  return encode_movie(size_of(frames), (size_of(frames) - 1) / (movie_slowing * real_seconds),
                      [&](int i) { return pairing.draw(frames[i]); });
}

}  // namespace charpipe::review
