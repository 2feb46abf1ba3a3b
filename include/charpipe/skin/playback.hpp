// A clip as the game plays it: one body pose a tick, on a quadratic B-spline through the stored samples.
#pragma once

#include <optional>

#include "charpipe/rig/clip.hpp"

namespace charpipe::skin {

/// A move's fields of the same names.
struct PlayOptions {
  int mid_frames = 0;
  int first_frame = 0;
  int end_frame = 0;  ///< 0 is the last sample.
  bool no_interpolation_frames = false;
};

/// The fighter at the moment that a move starts, in the arena's axes.
struct LiveState {
  rig::Pose pose;
  rig::Pose velocity;  ///< Over the last tick; empty for a fighter standing still.
  bool facing_left = false;
  int mirror_node = -1;  ///< With one, left and right are exchanged if the other side leads.
};

class Playback {
 public:
  /// Without a live state, the fighter stands in the move's first sample, facing right. The clip must outlive this.
  Playback(const rig::Clip& clip, const PlayOptions& options);
  Playback(const rig::Clip& clip, const PlayOptions& options, const rig::Model& body, const LiveState& live);

  int tick_count() const { return (last_ - first_ + 1) * ticks_per_sample_; }
  int first_sample() const { return first_; }
  int last_sample() const { return last_; }
  bool sides_exchanged() const { return sides_exchanged_; }
  /// In the arena's axes.
  rig::Pose pose(int tick) const;
  /// The index that the game tests against intervals and timeline keys during a tick.
  int sample_index(int tick) const { return first_ + std::max(0, tick / ticks_per_sample_ - 1); }

 private:
  rig::Pose sample(int index) const;
  void lead_in(const rig::Pose& position, const rig::Pose& velocity, bool from_clip);

  const rig::Clip& clip_;
  int ticks_per_sample_, last_, first_;
  bool facing_left_ = false, sides_exchanged_ = false;
  std::vector<int> source_nodes_;
  std::array<rig::Pose, 2> lead_in_;
};

/// Negates X: between the arena's axes for a fighter facing left and the file's, in which skins are evaluated.
rig::Pose mirrored(rig::Pose pose);

}  // namespace charpipe::skin
