// From a video to landmarks, by the tools of tools.hpp.
#pragma once

#include "charpipe/source/load.hpp"
#include "charpipe/tracking/landmarks.hpp"

namespace charpipe::tracking {

inline constexpr std::string_view video_extensions =
    ".mp4 .mov .m4v .mkv .webm .avi .wmv .mpg .mpeg .mts .m2ts .3gp .flv .ogv .gif";
inline constexpr int most_tracked_seconds = 120;

struct TrackOptions {
  std::optional<int> person;          ///< From 1, the largest and longest seen first.
  std::optional<double> slow_motion;  ///< Instead of what the file says.
  std::optional<double> from, to;     ///< Real seconds.
};

/// The content of a landmarks file, which does not name the video yet. The same bytes and options are tracked once,
/// and then come from a cache.
Json track_video(const std::string& path, const TrackOptions& options, const source::LoadOptions& load,
                 Diagnostics& diagnostics);
/// "from 1.2 to 6.7 s, first seen at the right": an entry of Landmarks::people.
std::string describe_person(const Json& person);

}  // namespace charpipe::tracking
