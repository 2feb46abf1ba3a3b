// Where a tracker saw one person's joints in each picture of a video. docs/video.md describes the file.
#pragma once

#include <array>
#include <optional>

#include "charpipe/base/diagnostics.hpp"
#include "charpipe/base/geometry.hpp"
#include "charpipe/base/json.hpp"

namespace charpipe::tracking {

inline constexpr std::string_view landmarks_format = "charpipe landmarks";
inline constexpr int most_tracked_frames = 36000;

/// Indices of the joints that charpipe uses. A pair is the left one, then the right.
namespace joint {
using Pair = std::array<int, 2>;
inline constexpr int nose = 0, count = 19;
inline constexpr Pair ear{1, 2}, shoulder{3, 4}, elbow{5, 6}, wrist{7, 8};
inline constexpr Pair hip{9, 10}, knee{11, 12}, ankle{13, 14}, heel{15, 16}, toe{17, 18};
}  // namespace joint
/// "left_knee".
std::string joint_name(int joint);

struct Landmark {
  double x = 0, y = 0;    ///< Pixels from the top left of the picture as a player shows it.
  double depth = NAN;     ///< Pixels farther from the camera than the hips. Not finite if the tracker gives none.
  double confidence = 0;  ///< From 0, for a joint that was not seen, to 1.
};

/// How the camera has moved. A point of this picture, taken from the picture's centre, is multiplied by `zoom`,
/// turned clockwise and shifted to give where the first picture would show it.
struct CameraShift {
  double x = 0, y = 0, turn_radians = 0, zoom = 1;
};

struct TrackedFrame {
  double video_seconds = 0;  ///< From the video's first frame, as a player counts.
  std::array<Landmark, joint::count> points;
  CameraShift camera;
};

struct Landmarks {
  std::string video;  ///< As the process can open it. Empty if the file names none; it may be gone.
  int width = 0, height = 0;
  double slow_motion = 1;  ///< Seconds of the video to a real one.
  std::optional<double> focal_pixels;
  Json people;  ///< All whom the tracker found, for a choice between them.
  int person = 1;
  std::vector<TrackedFrame> frames;  ///< At least two, in order, at any spacing.

  /// The take's source seconds, which are real ones.
  double seconds_of(int frame) const { return frames[frame].video_seconds / slow_motion; }
};

/// Whether a JSON file that starts with these bytes is meant as landmarks.
bool is_landmarks_text(std::string_view start);
/// Refuses a wrong value by its path in `file`. Joints go by the names of the usual trackers.
Landmarks parse_landmarks(const Json& json, const std::string& file);
/// The text of such a file, with a frame to a line. `video` is a path from its folder.
std::string landmarks_text(const Json& json, const std::string& video);

}  // namespace charpipe::tracking
