#include "charpipe/base/files.hpp"
#include "charpipe/tracking/performance.hpp"
#include "charpipe/tracking/tools.hpp"
#include "charpipe/tracking/video.hpp"
#include "inspect.hpp"

namespace charpipe::cli {
namespace {

void set_up_tracker(Report& report) {
  const bool installed = tracking::set_up_tools();
  report.say("The tracker {} in {}", installed ? "is now set up" : "was already set up", tracking::tools_folder());
  report.result = Json::object({{"tracker", tracking::tools_folder()}, {"installed", installed}});
}

tracking::TrackOptions track_options_of(const Arguments& arguments) {
  tracking::TrackOptions options{arguments.integer("--person", 1, 100), arguments.number("--slow-motion", 0.1, 100),
                                 arguments.number("--from", 0, 1e6), arguments.number("--to", 0.01, 1e6)};
  if (options.from.value_or(0) >= options.to.value_or(HUGE_VAL)) wrong_usage("--from must be earlier than --to");
  return options;
}

void run_track(const Arguments& arguments, Report& report) {
  if (arguments.has("--setup")) set_up_tracker(report);
  if (arguments.has("--setup") && !arguments.has("--source")) return;
  const std::string video = report.subject = arguments.required("--source");
  const std::string output = arguments.text("--output", file_stem(video) + ".landmarks.json");
  if (file_extension(output) != ".json") wrong_usage("--output must end in .json", "name it like kick.landmarks.json");
  require_not_input({output}, {video});
  require_ours(output, arguments, tracking::is_landmarks_text);
  const Json json =
      tracking::track_video(video, track_options_of(arguments), load_options(arguments), report.diagnostics);
  const tracking::Performance performance =
      tracking::fit_performance(tracking::parse_landmarks(json, video), report.diagnostics);
  stop_if_strict(arguments, report);
  write_file(output, tracking::landmarks_text(json, relative_path(video, parent_folder(output))));

  const tracking::Landmarks& landmarks = performance.landmarks;
  const double from = landmarks.seconds_of(0), to = landmarks.seconds_of(size_of(landmarks.frames) - 1);
  report.say(
      "Wrote {}: a whole body in {}, from {:.2f} to {:.2f} s{}", output, counted(landmarks.frames.size(), "frame"),
      from, to,
      landmarks.slow_motion == 1 ? "" : fmt::format(", which the video slows {:g} times", landmarks.slow_motion));
  list_people(landmarks.people, landmarks.person, report);
  report.say("charpipe inspect lists its strikes, and charpipe retarget makes a move of one.");
  report.result = Json::object({{"output", output},
                                {"frames", landmarks.frames.size()},
                                {"start", rounded(from, 4)},
                                {"seconds", rounded(to, 4)},
                                {"slow_motion", landmarks.slow_motion},
                                {"person", landmarks.person},
                                {"people", landmarks.people}});
}

}  // namespace

Command track_command() {
  return {
      "track",
      "Follow a person through a video, for a move to be made of",
      {{"VIDEO,--source", "FILE", "An .mp4, .mov or other video, as the phone saved it"},
       {"--output", "FILE", "The landmarks (default: the video's name, with .landmarks.json)"},
       {"--person", "N", "Whom to follow, of several (default: 1, the largest and longest seen)"},
       {"--slow-motion", "X", "How many times slower than life it plays (default: as the file says)"},
       {"--from", "S", "Track from this second"},
       {"--to", "S", "And to this one"},
       {"--force", "", "Replace an output that holds something else"},
       {"--setup", "", "Install ffmpeg, OpenCV and the models, once. It needs micromamba or conda"}},
      {"track --setup", "track kick.mp4 --output kick.landmarks.json", "track class.mov --person 2 --from 14 --to 19"},
      run_track};
}

}  // namespace charpipe::cli
