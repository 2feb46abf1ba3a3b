// All that a review asks of ffmpeg. Video seconds count from the first frame, as a player does.
#pragma once

#include <functional>

#include "charpipe/base/scratch_folder.hpp"
#include "charpipe/render/canvas.hpp"
#include "charpipe/source/picture.hpp"

namespace charpipe::review {

struct VideoIndex {
  std::vector<double> video_seconds;  ///< Of every frame, in order. There is at least one.
  double slow_motion = 1;             ///< As the file says.

  int frame_nearest(double seconds) const;
};
/// From the timestamps alone, without decoding.
VideoIndex index_video(const std::string& video);

/// Some frames of a video, upright and with square pixels. They are decoded in one run, and wait on disk.
class Stills {
 public:
  /// The times are those of frames, in order. There are at most a few hundred.
  Stills(const std::string& video, const std::vector<double>& video_seconds, int longest_side_pixels);
  /// The nearest one, in RGB. Any thread may ask.
  source::Picture at(double video_seconds) const;

 private:
  std::string video_;
  ScratchFolder scratch_;
  VideoIndex taken_;
};

/// An .mp4 of `count` pictures of one even size. `draw` is called on several threads.
std::string encode_movie(int count, double pictures_per_second, const std::function<render::Canvas(int)>& draw);

}  // namespace charpipe::review
