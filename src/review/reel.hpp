// A stretch of a performance with its pictures, from which each file of a review is drawn.
#pragma once

#include "film.hpp"
#include "panels.hpp"

namespace charpipe::review {

/// The longer side of a cell that shows a whole picture.
inline constexpr int whole_cell_pixels = 480;

/// At most `count` frames from `first` to `last`, as evenly spaced in time as they come.
std::vector<int> spread_over(const VideoIndex& index, int first, int last, int count);
std::string title_of(const std::string& name, double from_seconds, double to_seconds, double slow_motion);
/// A frame of -1 is left out.
std::string label_of(double seconds, int frame);

/// Frames are those of the performance.
struct Reel {
  /// The sheets show the frame nearest to each of `blow_seconds`.
  Reel(const tracking::Performance& shown, double from_seconds, double to_seconds,
       const std::vector<double>& blow_seconds);
  /// Decodes the sheets' frames and `also`. If it cannot, it warns, and the pictures are a plain ground.
  void load(const std::vector<int>& also, Diagnostics& diagnostics);

  double seconds(int frame) const { return performance.landmarks.seconds_of(frame); }
  int frame_at(double real_seconds) const {
    return tracked.frame_nearest(real_seconds * performance.landmarks.slow_motion);
  }
  bool is_blow(int frame) const { return std::ranges::count(blows, frame) > 0; }
  /// At most `count` frames, evenly spaced apart from the blows.
  std::vector<int> key_frames(int count) const;
  std::span<const tracking::Joints> bodies() const {
    return std::span(performance.in_world).subspan(first, last - first + 1);
  }

  std::string title() const;
  /// With the footage's time and frame number.
  render::Canvas cell(int frame, const Crop& crop, int width, int height) const;

  std::string footage_png() const;
  std::string track_png() const;

  const tracking::Performance& performance;
  VideoIndex tracked;
  int first = 0, last = 0;
  std::vector<int> blows, sheet_frames;
  std::optional<VideoIndex> video;
  std::optional<Stills> stills;
};

}  // namespace charpipe::review
