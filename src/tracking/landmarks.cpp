#include "charpipe/tracking/landmarks.hpp"

#include "charpipe/base/files.hpp"
#include "charpipe/base/text.hpp"

namespace charpipe::tracking {
namespace {

constexpr std::array<std::string_view, 9> paired_names{"ear",  "shoulder", "elbow", "wrist", "hip",
                                                       "knee", "ankle",    "heel",  "toe"};
constexpr double largest_picture_pixels = 1e5;

/// "left_knee", "LKnee" and "Left Knee" are one joint. -1 for one that charpipe has no use for.
int joint_called(const std::string& name) {
  std::string bare = lower(name);
  std::erase_if(bare, [](char letter) { return letter < 'a' || letter > 'z'; });
  bare = replace_all(replace_all(bare, "footindex", "toe"), "bigtoe", "toe");
  for (int j = 1; j < joint::count; ++j) {
    const std::string side = j % 2 == 1 ? "left" : "right", part(paired_names[(j - 1) / 2]);
    if (bare == side + part || bare == side[0] + part || bare == part + side || bare == part + side[0]) return j;
  }
  return bare == "nose" ? joint::nose : -1;
}

class LandmarksReader {
 public:
  explicit LandmarksReader(const std::string& file) : file_(file) {}

  [[noreturn]] void fault(const std::string& path, const std::string& message) const {
    refuse("landmarks.value"_code, {file_, 0, path}, message);
  }

  double number(const Json& value, const std::string& path, double low, double high) const {
    if (!value.is_number() || value.number() < low || value.number() > high)
      fault(path, fmt::format("expected a number from {:g} to {:g}", low, high));
    return value.number();
  }

  void read_names(const Json& names) {
    for (const Json& name : names.items()) joints_.push_back(joint_called(name.text()));
    Strings missing;
    for (int j = joint::shoulder[0]; j <= joint::ankle[1]; ++j) {
      if (std::count(joints_.begin(), joints_.end(), j) != 1) missing.push_back(joint_name(j));
    }
    if (!missing.empty()) fault("/names", "each of these must be named once: " + join(missing));
  }

  TrackedFrame frame(const Json& json, const std::string& path) const {
    require_known_keys(json, "seconds camera points", file_, path);
    TrackedFrame frame{number(json["seconds"], path + "/seconds", 0, 1e6)};
    if (const Json& camera = json["camera"]; !camera.is_null()) {
      frame.camera = {
          number(camera[0], path + "/camera/0", -1e6, 1e6), number(camera[1], path + "/camera/1", -1e6, 1e6),
          radians(number(camera[2], path + "/camera/2", -360, 360)), number(camera[3], path + "/camera/3", 1e-3, 1e3)};
    }
    const Json& points = json["points"];
    if (!points.is_null() && (!points.is_array() || points.size() != size_of(joints_)))
      fault(path + "/points", fmt::format("expected {} points, one for each name, or null", joints_.size()));
    for (int i = 0; i < points.size(); ++i) {
      if (joints_[i] < 0 || points[i].is_null()) continue;
      if (!is_point(points[i]))
        fault(fmt::format("{}/points/{}", path, i),
              "expected [x, y, depth, confidence] in pixels, with a confidence from 0 to 1");
      frame.points[joints_[i]] = {points[i][0].number(), points[i][1].number(), points[i][2].number(NAN),
                                  points[i][3].number(1)};
    }
    return frame;
  }

 private:
  static bool is_point(const Json& point) {
    const auto is_place = [](const Json& value) { return std::abs(value.number(NAN)) <= largest_picture_pixels; };
    // With three numbers, nobody could tell a depth from a confidence.
    return point.is_array() && is_place(point[0]) && is_place(point[1]) &&
           (point.size() == 2 || (point.size() == 4 && (point[2].is_null() || is_place(point[2])) &&
                                  point[3].number(-1) >= 0 && point[3].number() <= 1));
  }

  const std::string& file_;
  std::vector<int> joints_;  ///< By the file's order.
};

}  // namespace

std::string joint_name(int joint) {
  return joint == joint::nose ? "nose"
                              : fmt::format("{}_{}", joint % 2 == 1 ? "left" : "right", paired_names[(joint - 1) / 2]);
}

bool is_landmarks_text(std::string_view start) {
  return contains(decode_text(std::string(start)), fmt::format("\"{}\"", landmarks_format));
}

Landmarks parse_landmarks(const Json& json, const std::string& file) {
  LandmarksReader reader(file);
  if (json["format"].text() != landmarks_format)
    reader.fault("/format", fmt::format("expected \"{}\"", landmarks_format));
  if (json["version"].integer() != 1) reader.fault("/version", "this charpipe reads version 1");
  require_known_keys(json, "format version video width height slow_motion focal_pixels people person names frames",
                     file, "");
  Landmarks landmarks{json["video"].text().empty() ? "" : path_from(parent_folder(file), json["video"].text())};
  landmarks.width = static_cast<int>(reader.number(json["width"], "/width", 16, largest_picture_pixels));
  landmarks.height = static_cast<int>(reader.number(json["height"], "/height", 16, largest_picture_pixels));
  if (json.has("slow_motion")) landmarks.slow_motion = reader.number(json["slow_motion"], "/slow_motion", 0.1, 100);
  if (json.has("focal_pixels")) landmarks.focal_pixels = reader.number(json["focal_pixels"], "/focal_pixels", 10, 1e6);
  landmarks.people = json["people"];
  landmarks.person = json["person"].integer(1);
  reader.read_names(json["names"]);
  const Json& frames = json["frames"];
  if (!frames.is_array() || frames.size() < 2) reader.fault("/frames", "expected a list of at least two frames");
  if (frames.size() > most_tracked_frames) {
    refuse("limit.exceeded"_code, {file},
           fmt::format("{} frames are over the limit of {}", frames.size(), most_tracked_frames));
  }
  for (int i = 0; i < frames.size(); ++i) {
    landmarks.frames.push_back(reader.frame(frames[i], fmt::format("/frames/{}", i)));
    if (i > 0 && landmarks.frames[i].video_seconds < landmarks.frames[i - 1].video_seconds + 1e-4)
      reader.fault(fmt::format("/frames/{}/seconds", i), "each frame must be later than the one before");
  }
  return landmarks;
}

std::string landmarks_text(const Json& json, const std::string& video) {
  Strings members, frames;
  for (const Json& frame : json["frames"].items()) frames.push_back(frame.dump());
  for (const std::string& key : json.keys()) {
    members.push_back(fmt::format("\"{}\": {}", key,
                                  key == "frames" ? "[\n    " + join(frames, ",\n    ") + "\n  ]" : json[key].dump()));
    if (key == "version") members.push_back("\"video\": " + Json(video).dump());
  }
  return "{\n  " + join(members, ",\n  ") + "\n}\n";
}

}  // namespace charpipe::tracking
