#include "charpipe/review/review.hpp"
#include "film.hpp"
#include "reel.hpp"

namespace charpipe::review {

FootageSheet footage_sheet(const std::string& video, const SheetOptions& options) {
  // Times are printed to a hundredth, so one that was copied may lie just outside.
  constexpr double slack_seconds = 0.006;
  const VideoIndex index = index_video(video);
  const double slow_motion = options.slow_motion.value_or(index.slow_motion);
  const double end = index.video_seconds.back() / slow_motion, from = options.from.value_or(0);
  if (from > end + slack_seconds)
    refuse("move.cut"_code, {video},
           fmt::format("there is nothing at {:.2f} s: the video ends at {:.2f} s", from, end));
  const std::vector<int> frames =
      spread_over(index, index.frame_nearest(from * slow_motion),
                  index.frame_nearest(options.to.value_or(end) * slow_motion), options.frames);
  std::vector<double> times;
  FootageSheet sheet;
  for (const int frame : frames) {
    times.push_back(index.video_seconds[frame]);
    sheet.frames.push(Json::object({{"frame", frame}, {"time", rounded(times.back() / slow_motion, 4)}}));
  }
  const Stills stills(video, times, whole_cell_pixels);
  const source::Picture first = stills.at(times[0]);
  const std::string title = title_of(file_name(video), times[0] / slow_motion, times.back() / slow_motion, slow_motion);
  sheet.png = draw_grid({title}, size_of(frames), first.width, first.height, [&](int i) {
                render::Canvas cell =
                    cropped(stills.at(times[i]), first.width, first.height, {}, first.width, first.height);
                draw_label(cell, label_of(times[i] / slow_motion, frames[i]));
                return cell;
              }).to_png();
  return sheet;
}

}  // namespace charpipe::review
