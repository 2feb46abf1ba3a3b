#include "charpipe/base/files.hpp"
#include "charpipe/tracking/performance.hpp"
#include "charpipe/tracking/tools.hpp"
#include "charpipe/tracking/video.hpp"
#include "inspect.hpp"
#include "review.hpp"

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

void write_footage_sheet(const std::string& video, const Arguments& arguments, Report& report) {
  arguments.forbid("--output --person --review --force", "together with --sheet, which does not track");
  const std::string output = arguments.required("--sheet");
  if (file_extension(output) != ".png")
    wrong_usage(fmt::format("--sheet must end in .png, which '{}' does not", output));
  require_not_input({output}, {video});
  const tracking::TrackOptions cut = track_options_of(arguments);
  review::SheetOptions options{cut.from, cut.to, cut.slow_motion};
  options.frames = arguments.integer("--frames", 1, 120).value_or(options.frames);
  const review::FootageSheet sheet = review::footage_sheet(video, options);
  write_file(output, sheet.png);
  report.say("Wrote {}: {}, from {:.2f} to {:.2f} s", output, counted(sheet.frames.size(), "frame"),
             sheet.frames[0]["time"].number(), sheet.frames.items().back()["time"].number());
  report.result = Json::object({{"output", output}, {"frames", sheet.frames}});
}

void review_landmarks(const std::string& file, const Arguments& arguments, Report& report) {
  if (!arguments.has("--review"))
    wrong_usage(fmt::format("'{}' has been tracked already", file), "add --review DIR to look at it, or retarget it");
  arguments.forbid("--output --person --from --to --sheet --force", "to landmarks, which have been tracked already");
  tracking::Landmarks landmarks = tracking::parse_landmarks(Json::parse(read_file(file), file), file);
  landmarks.slow_motion = track_options_of(arguments).slow_motion.value_or(landmarks.slow_motion);
  const tracking::Performance performance = tracking::fit_performance(std::move(landmarks), report.diagnostics);
  tracking::warn_of_doubts(performance, 0, HUGE_VAL, report.diagnostics);
  deliver_review(review::review_track(performance, report.diagnostics), arguments, report);
}

void run_track(const Arguments& arguments, Report& report) {
  if (arguments.has("--setup")) set_up_tracker(report);
  if (arguments.has("--setup") && !arguments.has("--source")) return;
  const std::string video = report.subject = arguments.required("--source");
  if (!arguments.has("--sheet")) arguments.forbid("--frames", "without --sheet");
  if (arguments.has("--review")) review::require_review_folder(arguments.required("--review"));
  if (moves::identify(video) == moves::InputKind::landmarks) return review_landmarks(video, arguments, report);
  if (arguments.has("--sheet")) return write_footage_sheet(video, arguments, report);
  const std::string output = arguments.text("--output", file_stem(video) + ".landmarks.json");
  if (file_extension(output) != ".json") wrong_usage("--output must end in .json", "name it like kick.landmarks.json");
  require_not_input({output}, {video});
  require_ours(output, arguments, tracking::is_landmarks_text);
  const Json json =
      tracking::track_video(video, track_options_of(arguments), load_options(arguments), report.diagnostics);
  tracking::Landmarks seen = tracking::parse_landmarks(json, video);
  seen.video = video;
  const tracking::Performance performance = tracking::fit_performance(std::move(seen), report.diagnostics);
  tracking::warn_of_doubts(performance, 0, HUGE_VAL, report.diagnostics);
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
  if (arguments.has("--review"))
    deliver_review(review::review_track(performance, report.diagnostics), arguments, report);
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
       {"--review", "DIR", "Also draw the track over the footage, and table its angles. VIDEO may then be landmarks"},
       {"--sheet", "FILE", "Do not track: write a .png of frames with their times, to find the move by"},
       {"--frames", "N", "How many the sheet shows (default: 24)"},
       {"--force", "", "Replace an output that holds something else"},
       {"--setup", "", "Install ffmpeg, OpenCV and the models, once. It needs micromamba or conda"}},
      {"track --setup", "track kick.mp4 --sheet kick.png", "track kick.mp4 --output kick.landmarks.json",
       "track class.mov --person 2 --from 14 --to 19"},
      run_track};
}

}  // namespace charpipe::cli
