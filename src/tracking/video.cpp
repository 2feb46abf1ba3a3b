#include "charpipe/tracking/video.hpp"

#include "charpipe/base/parallel.hpp"
#include "charpipe/base/progress.hpp"
#include "charpipe/base/text.hpp"
#include "charpipe/tracking/tools.hpp"
#include "scripts.hpp"

namespace charpipe::tracking {
namespace {

Json run_tracker(const std::string& path, Json request) {
  require_tools(path);
  const ScratchFolder scratch;
  request.set("video", absolute_path(path));
  request.set("output", scratch / "answer.json");
  request.set("models", models_folder());
  request.set("jobs", job_count());
  for (const char* tool : {"ffmpeg", "ffprobe"}) request.set(tool, tool_called(tool));
  write_file(scratch / "request.json", request.dump());
  set_stage("starting the tracker");
  run_script("track_video.py", scratch / "request.json", scratch, path);
  Json answer = Json::parse(read_file(scratch / "answer.json"), path);
  for (const Code code :
       {"video.unreadable"_code, "video.too-long"_code, "video.nobody"_code, "video.person"_code, "move.cut"_code}) {
    if (answer["refusal"].text() == code.text) refuse(code, {path}, answer["message"].text());
  }
  return answer;
}

/// A cache that cannot be read or written only costs time.
Json cached_or_tracked(const std::string& path, const std::string& digest, const Json& request) {
  const std::string file =
      join_path(tools_folder(), fmt::format("cache/{}.json", sha256(digest + request.dump() + tracker_digest())));
  Diagnostics of_cache;
  Json answer;
  attempt(of_cache, [&] { answer = Json::parse(read_file(file), file); });
  if (answer.has("landmarks")) return answer;
  answer = run_tracker(path, request);
  attempt(of_cache, [&] { write_file(file, answer.dump()); });
  return answer;
}

}  // namespace

std::string describe_person(const Json& person) {
  const double x = person["x"].number(), y = person["y"].number();
  return fmt::format("from {:.1f} to {:.1f} s, first seen {}{}", person["from"].number(), person["to"].number(),
                     y < 0.35 ? "high up " : "",
                     x < 0.4   ? "on the left"
                     : x > 0.6 ? "on the right"
                               : "in the middle");
}

Json track_video(const std::string& path, const TrackOptions& options, const source::LoadOptions& load,
                 Diagnostics& diagnostics) {
  const Json request = Json::object({{"person", options.person.value_or(1)},
                                     {"slow_motion", options.slow_motion.value_or(0)},
                                     {"from", options.from.value_or(0)},
                                     {"to", options.to.value_or(0)},
                                     {"most_seconds", most_tracked_seconds}});
  const std::string digest = sha256(source::read_input(path, load));
  const Json answer = cached_or_tracked(path, digest, request);
  if (answer.has("damage"))
    diagnostics.warning("video.damaged"_code, {path},
                        "part of the video could not be decoded: " + answer["damage"].text());
  const Json& landmarks = answer["landmarks"];
  if (const Json& people = landmarks["people"]; people.size() > 1 && !options.person) {
    Strings each;
    for (int i = 0; i < people.size(); ++i) each.push_back(fmt::format("{}, {}", i + 1, describe_person(people[i])));
    diagnostics.warning(
        "video.several-people"_code, {path},
        fmt::format("{} people are in the video, and the first is taken: {}", people.size(), join(each, "; ")));
  }
  return landmarks;
}

}  // namespace charpipe::tracking
