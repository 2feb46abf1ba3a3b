#include "film.hpp"

#include "charpipe/base/diagnostics.hpp"
#include "charpipe/base/parallel.hpp"
#include "charpipe/base/text.hpp"
#include "charpipe/tracking/tools.hpp"

namespace charpipe::review {
namespace {

/// It works in the scratch folder, so that no name of the user's becomes part of a pattern.
ProcessResult run_ffmpeg(const std::string& subject, const ScratchFolder& scratch, const Strings& input,
                         std::string_view output) {
  constexpr double most_seconds = 1800;
  Strings arguments{absolute_path(tracking::find_ffmpeg(subject))};
  for (const std::string_view word : words("-nostdin -nostats -hide_banner -loglevel level+info"))
    arguments.emplace_back(word);
  arguments.insert(arguments.end(), input.begin(), input.end());
  for (const std::string_view word : words(output)) arguments.emplace_back(word);
  return run_process(arguments, {.timeout_seconds = most_seconds, .folder = parent_folder(scratch / "any")});
}

/// A playlist or a script under a video's name is not followed.
Strings input_of(const std::string& video) {
  constexpr const char* containers = "mov,matroska,avi,asf,mpeg,mpegts,flv,ogg,gif";
  return {"-protocol_whitelist", "file", "-format_whitelist", containers, "-i", "file:" + absolute_path(video)};
}

std::string reason_in(const ProcessResult& run) {
  std::string_view reason = run.end == ProcessResult::End::timed_out ? "it took too long" : "it gave no pictures";
  for (const std::string_view line : lines(run.errors)) {
    if (contains(line, "[fatal]") || contains(line, "[error]")) reason = line.substr(line.find_last_of(":]") + 1);
  }
  return std::string(trim(reason));
}

[[noreturn]] void refuse_as_unreadable(const std::string& video, const ProcessResult& run) {
  refuse("video.unreadable"_code, {video}, "ffmpeg cannot read this as a video: " + reason_in(run));
}

std::optional<double> number_after(std::string_view text, std::string_view label) {
  const std::size_t at = text.find(label);
  if (at == std::string_view::npos) return std::nullopt;
  text.remove_prefix(std::min(text.size(), text.find_first_not_of(": ", at + label.size())));
  return parse_number(text.substr(0, text.find_first_of(" ,/\r\n")));
}

/// Android stores slow motion at the rate for playing, and tags it with the rate at which it was filmed.
double slow_motion_in(std::string_view log) {
  constexpr double least_slowing = 1.5, usual_rate = 30;
  const std::string_view before = log.substr(0, log.find(" fps,"));
  const double played = parse_number(before.substr(before.rfind(' ') + 1)).value_or(usual_rate);
  const double slowing = number_after(log, "com.android.capture.fps").value_or(0) / played;
  return std::isfinite(slowing) && slowing > least_slowing ? rounded(slowing, 2) : 1;
}

/// Whether a frame is the first at one of these times. It is nested evenly, since ffmpeg limits the depth.
std::string is_first_at(std::span<const double> video_seconds) {
  constexpr double rounding_seconds = 2e-4;
  if (video_seconds.size() == 1)
    return fmt::format("gte(t,{0:.5f})*not(gte(prev_t,{0:.5f}))", video_seconds[0] - rounding_seconds);
  const std::size_t half = video_seconds.size() / 2;
  return fmt::format("({}+{})", is_first_at(video_seconds.first(half)), is_first_at(video_seconds.subspan(half)));
}

}  // namespace

int VideoIndex::frame_nearest(double seconds) const {
  const int next = static_cast<int>(std::ranges::lower_bound(video_seconds, seconds) - video_seconds.begin());
  const bool is_earlier =
      next == size_of(video_seconds) || (next > 0 && seconds - video_seconds[next - 1] < video_seconds[next] - seconds);
  return is_earlier ? next - 1 : next;
}

VideoIndex index_video(const std::string& video) {
  constexpr int discarded_flag = 4;
  constexpr double no_timestamp = -9e18;
  read_file_start(video, 1);
  const ScratchFolder scratch;
  const ProcessResult run = run_ffmpeg(video, scratch, input_of(video), "-map 0:V:0 -c copy -f framecrc -");
  VideoIndex index{{}, slow_motion_in(run.errors)};
  double tick_seconds = 0;
  for (const std::string_view line : lines(run.output)) {
    if (line.starts_with("#tb"))
      tick_seconds = number_after(line, "#tb 0").value_or(0) / number_after(line, "/").value_or(1);
    // Stream, time of decoding, time of showing, length, size, checksum and flags. A trimmed file keeps frames that it
    // does not show.
    const auto cells = split(line, ',');
    const int flags = static_cast<int>(number_after(line, "F=0x").value_or(0));
    if (line.starts_with('#') || cells.size() < 6 || (flags & discarded_flag) != 0) continue;
    const double shown = parse_number(cells[2]).value_or(no_timestamp);
    index.video_seconds.push_back(tick_seconds * (shown > no_timestamp ? shown : parse_number(cells[1]).value_or(0)));
  }
  if (!run.succeeded() || index.video_seconds.empty()) refuse_as_unreadable(video, run);
  std::ranges::sort(index.video_seconds);
  const double first = index.video_seconds[0];
  for (double& seconds : index.video_seconds) seconds -= first;
  return index;
}

Stills::Stills(const std::string& video, const std::vector<double>& video_seconds, int longest_side_pixels)
    : video_(video) {
  const std::string shrink = fmt::format("min(1,{}/max(iw*sar,ih))", longest_side_pixels);
  Strings input = input_of(video);
  input.insert(input.end(),
               {"-vf", fmt::format("setpts=PTS-STARTPTS,trim=end={0:.5f},select='{1}',showinfo=checksum=0,"
                                   "scale='{2}*iw*sar':'{2}*ih':flags=area:out_color_matrix=bt601:out_range=pc,"
                                   "setsar=1,setpts=N/TB",
                                   video_seconds.back() + 0.5, is_first_at(video_seconds), shrink)});
  const ProcessResult run = run_ffmpeg(
      video, scratch_, input, "-map 0:V:0 -fps_mode passthrough -pix_fmt yuvj420p -q:v 2 -start_number 0 %d.jpg");
  for (const std::string_view line : lines(run.errors)) {
    const auto seconds = line.starts_with("[Parsed_showinfo") ? number_after(line, " pts_time") : std::nullopt;
    if (seconds && path_exists(scratch_ / fmt::format("{}.jpg", taken_.video_seconds.size())))
      taken_.video_seconds.push_back(*seconds);
  }
  if (taken_.video_seconds.empty()) refuse_as_unreadable(video, run);
  constexpr double farthest_seconds = 0.5;
  if (taken_.video_seconds.back() < video_seconds.back() - farthest_seconds) {
    refuse("video.unreadable"_code, {video},
           fmt::format("it has no picture at {:.2f} s: it may have been cut short", video_seconds.back()));
  }
}

source::Picture Stills::at(double video_seconds) const {
  std::optional<source::Picture> picture =
      source::decode_picture(read_file(scratch_ / fmt::format("{}.jpg", taken_.frame_nearest(video_seconds))), 3);
  if (!picture) refuse_as_unreadable(video_, {});
  return std::move(*picture);
}

std::string encode_movie(int count, double pictures_per_second, const std::function<render::Canvas(int)>& draw) {
  tracking::find_ffmpeg("");
  const ScratchFolder scratch;
  parallel_for(count, [&](int i) { write_file(scratch / fmt::format("{}.png", i), draw(i).to_png()); });
  const Strings input{"-framerate", fmt::format("{:.4f}", pictures_per_second), "-start_number", "0", "-i", "%d.png"};
  ProcessResult run;
  // Not every build of ffmpeg has the first.
  for (const char* codec : {"libx264 -preset veryfast -crf 20 -threads 2", "mpeg4 -q:v 3"}) {
    run = run_ffmpeg("", scratch, input,
                     fmt::format("-c:v {} -pix_fmt yuv420p -r 30 -movflags +faststart -bitexact -y movie.mp4", codec));
    if (run.succeeded()) return read_file(scratch / "movie.mp4");
  }
  cannot_run("video.tools-failed"_code, {}, "ffmpeg could not write the movie: " + reason_in(run));
}

}  // namespace charpipe::review
