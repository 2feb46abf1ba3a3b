// From the frames of a BVH file to tracks.
#pragma once

#include "charpipe/source/scene.hpp"

namespace charpipe::source {

struct BvhChannel {
  Track::Path path;
  int axis;
};

/// Of a long take it keeps only as many frames as long_take_rate needs, and nothing for a joint while it is still.
class BvhTracks {
 public:
  /// Both have an entry for each joint, and must outlive this. `expected_frames` may be wrong.
  BvhTracks(std::vector<Node>& nodes, const std::vector<std::vector<BvhChannel>>& channels, double rate,
            int expected_frames);
  /// Whole frames, each with a value for every channel.
  void add(std::span<const double> values);
  int frame_count() const { return frames_; }
  Animation finish();

 private:
  void start(std::span<const double> first_frame);
  void add_key(Track& track, int frame, std::span<const double> values) const;
  Vec3 vector_at(int node, Track::Path path, std::span<const double> values) const;
  Quat rotation_at(int node, std::span<const double> values) const;

  std::vector<Node>& nodes_;
  const std::vector<std::vector<BvhChannel>>& channels_;
  double rate_;
  int expected_frames_, stride_ = 1, width_ = 0, frames_ = 0;
  bool is_long_;
  std::vector<int> columns_;  ///< Of each joint's first channel.
  std::vector<Vec3> added_;   ///< To each joint's position.
  std::vector<double> last_frame_;
  std::vector<Track> tracks_;
};

}  // namespace charpipe::source
