#include "reel.hpp"

#include <set>

#include "charpipe/base/text.hpp"

namespace charpipe::review {

std::vector<int> spread_over(const VideoIndex& index, int first, int last, int count) {
  std::set<int> frames;
  for (int frame = first; last - first < count && frame <= last; ++frame) frames.insert(frame);
  for (int i = 0; last - first >= count && i < count; ++i) {
    frames.insert(index.frame_nearest(
        std::lerp(index.video_seconds[first], index.video_seconds[last], i / std::max(1.0, count - 1.0))));
  }
  return {frames.begin(), frames.end()};
}

std::string title_of(const std::string& name, double from_seconds, double to_seconds, double slow_motion) {
  return fmt::format(
      "{}, {:.2f} to {:.2f} s{}", name, from_seconds, to_seconds,
      slow_motion == 1 ? "" : fmt::format(" in real time, which the video slows {:g} times", slow_motion));
}

std::string label_of(double seconds, int frame) {
  return fmt::format("{:.2f} s{}", seconds, frame < 0 ? "" : fmt::format(", frame {}", frame));
}

Reel::Reel(const tracking::Performance& shown, double from_seconds, double to_seconds,
           const std::vector<double>& blow_seconds)
    : performance(shown) {
  constexpr int sheet_cells = 16;
  for (const tracking::TrackedFrame& frame : shown.landmarks.frames)
    tracked.video_seconds.push_back(frame.video_seconds);
  first = std::min(frame_at(from_seconds), size_of(tracked.video_seconds) - 2);
  last = std::max(first + 1, frame_at(to_seconds));
  for (const double each : blow_seconds) blows.push_back(frame_at(each));
  sheet_frames = key_frames(sheet_cells);
}

std::vector<int> Reel::key_frames(int count) const {
  std::vector<int> frames = spread_over(tracked, first, last, count);
  for (const int blow : blows)
    *std::ranges::min_element(frames, {}, [&](int frame) {
      return frame != blow && is_blow(frame) ? HUGE_VAL : std::abs(frame - blow);
    }) = blow;
  std::ranges::sort(frames);
  return frames;
}

void Reel::load(const std::vector<int>& also, Diagnostics& diagnostics) {
  constexpr int longest_side_pixels = 1600;
  constexpr double same_shape_within = 0.03;
  const tracking::Landmarks& landmarks = performance.landmarks;
  std::set<double> times;
  for (const std::vector<int>& frames : {sheet_frames, also}) {
    for (const int frame : frames) times.insert(tracked.video_seconds[frame]);
  }
  Diagnostics found;
  const bool loaded = attempt(found, [&] {
    if (landmarks.video.empty()) refuse("review.no-footage"_code, {}, "the landmarks name no video");
    if (!path_exists(landmarks.video)) refuse("review.no-footage"_code, {landmarks.video}, "the video is gone");
    const VideoIndex& index = video.emplace(index_video(landmarks.video));
    // Another tracker may have rounded its times.
    std::set<double> exact;
    for (const double time : times) exact.insert(index.video_seconds[index.frame_nearest(time)]);
    if (*times.rbegin() > *exact.rbegin() + 0.5)
      refuse("review.no-footage"_code, {landmarks.video}, "the video is shorter than the one that was tracked");
    const source::Picture picture =
        stills.emplace(landmarks.video, std::vector(exact.begin(), exact.end()), longest_side_pixels).at(0);
    if (std::abs(1.0 * picture.width * landmarks.height / picture.height / landmarks.width - 1) > same_shape_within)
      refuse("review.no-footage"_code, {landmarks.video}, "the video has another shape than the one that was tracked");
  });
  if (loaded) return;
  video.reset();
  stills.reset();
  const Diagnostic& cause = found.all().front();
  diagnostics.warning("review.no-footage"_code, cause.place, cause.message + ", so the review is on a plain ground",
                      cause.hint);
}

std::string Reel::title() const {
  return title_of(stills ? file_name(performance.landmarks.video) : "Landmarks without their video", seconds(first),
                  seconds(last), performance.landmarks.slow_motion);
}

render::Canvas Reel::cell(int frame, const Crop& crop, int width, int height) const {
  const tracking::Landmarks& landmarks = performance.landmarks;
  const double time = tracked.video_seconds[frame];
  render::Canvas canvas =
      cropped(stills ? stills->at(time) : source::Picture{}, landmarks.width, landmarks.height, crop, width, height);
  if (!stills) draw_body(canvas, performance.in_picture[frame], crop);
  draw_label(canvas,
             label_of(seconds(frame), video ? video->frame_nearest(time) : -1) + (is_blow(frame) ? ": blow" : ""));
  return canvas;
}

std::string Reel::footage_png() const {
  const tracking::Landmarks& landmarks = performance.landmarks;
  const double zoom = 1.0 * whole_cell_pixels / std::max(landmarks.width, landmarks.height);
  const int width = std::max(1, static_cast<int>(landmarks.width * zoom)),
            height = std::max(1, static_cast<int>(landmarks.height * zoom));
  return draw_grid({title()}, size_of(sheet_frames), width, height,
                   [&](int i) {
                     return cell(sheet_frames[i], {{}, zoom}, width, height);
                   })
      .to_png();
}

std::string Reel::track_png() const {
  constexpr int height = 440;
  const Framing framing(performance, first, last);
  const int width = framing.width_for(height);
  const auto draw = [&](int i) {
    const int frame = sheet_frames[i];
    const Crop crop = framing.crop(frame, height);
    render::Canvas canvas = cell(frame, crop, width, height);
    draw_body(canvas, performance.in_picture[frame], crop);
    draw_landmarks(canvas, performance.landmarks.frames[frame], crop);
    return canvas;
  };
  return draw_grid({title(),
                    "Dots are what the tracker saw, and red crosses what it was unsure of. Lines are the fitted "
                    "body. Left is blue, and right orange."},
                   size_of(sheet_frames), width, height, draw)
      .to_png();
}

}  // namespace charpipe::review
