#include "charpipe/skin/playback.hpp"

namespace charpipe::skin {

using rig::Pose;

Playback::Playback(const rig::Clip& clip, const PlayOptions& options)
    : clip_(clip),
      ticks_per_sample_(options.mid_frames + 1),
      last_(options.end_frame == 0 ? clip.sample_count() - 1 : std::min(options.end_frame, clip.sample_count() - 1)),
      first_(std::clamp(options.first_frame, 0, std::max(0, last_ - 1))) {
  lead_in(sample(first_), {}, options.no_interpolation_frames);
}

Playback::Playback(const rig::Clip& clip, const PlayOptions& options, const rig::Model& body, const LiveState& live)
    : Playback(clip, options) {
  facing_left_ = live.facing_left;
  const auto twin_of = [&](int node) { return body.twin(node) < clip.node_count() ? body.twin(node) : -1; };
  if (const int node = live.mirror_node, twin = node < 0 ? -1 : twin_of(node); twin >= 0) {
    const Pose start = sample(first_);
    sides_exchanged_ = (live.pose[node].x >= live.pose[twin].x) != (start[node].x >= start[twin].x);
  }
  for (int node = 0; sides_exchanged_ && node < clip.node_count(); ++node)
    source_nodes_.push_back(twin_of(node) < 0 ? node : twin_of(node));
  lead_in(live.pose, live.velocity, options.no_interpolation_frames);
}

void Playback::lead_in(const Pose& position, const Pose& velocity, bool from_clip) {
  lead_in_.fill(from_clip ? sample(std::min(first_ + 2, clip_.sample_count() - 1)) : position);
  const int half = ticks_per_sample_ / 2;
  for (std::size_t node = 0; !from_clip && node < velocity.size(); ++node) {
    lead_in_[0][node] -= velocity[node] * half;
    lead_in_[1][node] += velocity[node] * half;
  }
}

Pose Playback::sample(int index) const {
  Pose pose = clip_.pose(index);
  for (int node = 0; node < size_of(source_nodes_); ++node) pose[node] = clip_.at(index, source_nodes_[node]);
  return facing_left_ ? mirrored(std::move(pose)) : pose;
}

Pose Playback::pose(int tick) const {
  const int span = tick / ticks_per_sample_;
  const double t = (tick % ticks_per_sample_ + 1.0) / ticks_per_sample_;
  const auto key = [&](int index) { return index < 2 ? lead_in_[index] : sample(first_ + index - 2); };
  const Pose before = key(span), after = key(span + 2);
  Pose pose = key(span + 1);
  for (std::size_t node = 0; node < pose.size(); ++node) {
    pose[node] = midpoint(before[node], pose[node]) * square(1 - t) + pose[node] * (2 * t * (1 - t)) +
                 midpoint(pose[node], after[node]) * (t * t);
  }
  return pose;
}

Pose mirrored(Pose pose) {
  for (Vec3& position : pose) position.x = -position.x;
  return pose;
}

}  // namespace charpipe::skin
