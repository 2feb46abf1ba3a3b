// From sampled points at any rate to a 60 Hz clip, byte for byte as the game's own baker makes it.
#pragma once

#include "charpipe/rig/clip.hpp"

namespace charpipe::rig {

/// Takes samples one at a time, so that a long source never has to be held in double precision.
class Baker {
 public:
  /// Refuses a rate outside 1 to 240, blaming `file`.
  Baker(const Model& body, double frames_per_second, std::string file);

  /// In the body's order. Derived points are recomputed.
  void add(const Pose& sample);
  /// Refuses a source or result that is too short or too long.
  Clip finish();

 private:
  double source_position(int output_sample) const { return (output_sample * rate_) / ticks_per_second; }
  void require_within_limits(int samples) const;

  const Model& body_;
  double rate_;
  std::string file_;
  int source_count_ = 0;
  Pose previous_, current_, blended_;
  Clip clip_;
};

/// Bakes the text of a frames.json.
Clip bake_frames_json(std::string_view json, const Model& body, const std::string& file);
/// `{"version": 1, "fps": ..., "names": [...], "frames": [...]}`, to five decimals.
std::string write_frames_json(const std::vector<std::string>& names, const std::vector<Pose>& frames,
                              double frames_per_second);

}  // namespace charpipe::rig
