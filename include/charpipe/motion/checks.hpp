// Measures of a clip's quality, from its points alone. docs/moves.md defines each.
#pragma once

#include <span>

#include "charpipe/base/diagnostics.hpp"
#include "charpipe/base/json.hpp"
#include "charpipe/rig/clip.hpp"

namespace charpipe::motion {

struct Measure {
  std::string_view name;
  Code code;
  std::string_view what;  ///< What the value is, in words that can follow it: "units from the guard".
  double limit = 0;
  bool is_least = false;  ///< The limit is a floor, not a ceiling.
  double value = 0;
  int frame = 0;
  std::string point;  ///< Or edge.
  bool applies = true;

  bool passes() const { return !applies || (is_least ? value >= limit : value <= limit); }
};

struct CheckOptions {
  bool loops = false;  ///< Then the seam is checked instead of the ends.
  int mid_frames = 0;
  rig::Pose stance;         ///< Empty for the guard.
  bool stays_down = false;  ///< A defeat, which ends in no stance.
};

/// The poses have the standard points.
std::vector<Measure> measure_motion(std::span<const rig::Pose> poses, const CheckOptions& options);
/// A warning for each that fails.
void report_measures(const std::vector<Measure>& measures, const std::string& file, Diagnostics& diagnostics);
Json to_json(const std::vector<Measure>& measures);

/// The farthest that a point of one pose is from the other's, both recentred. Weapon points are left out.
double pose_distance(const rig::Pose& a, const rig::Pose& b);

}  // namespace charpipe::motion
