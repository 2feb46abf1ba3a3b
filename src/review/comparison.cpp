#include "comparison.hpp"

namespace charpipe::review {
namespace {

double move_frame_at(const std::vector<double>& source_seconds, double seconds) {
  const auto next = std::lower_bound(source_seconds.begin() + 1, source_seconds.end() - 1, seconds);
  const double share = (seconds - *(next - 1)) / std::max(*next - *(next - 1), epsilon);
  return static_cast<double>(next - source_seconds.begin()) - 1 + std::clamp(share, 0.0, 1.0);
}

rig::Pose pose_between(const rig::Clip& clip, double frame) {
  const int before = std::min(static_cast<int>(frame), clip.sample_count() - 2);
  rig::Pose pose = clip.pose(before);
  for (int i = 0; i < size_of(pose); ++i) pose[i] = lerp(pose[i], clip.at(before + 1, i), frame - before);
  return pose;
}

/// The turn about the vertical that brings one set of bodies nearest to the other, hips on hips.
Mat3 best_turn(std::span<const tracking::Joints> from, std::span<const tracking::Joints> to) {
  using tracking::joint::hip;
  double along = 0, across = 0;
  for (int i = 0; i < size_of(from); ++i) {
    for (int k = tracking::joint::shoulder[0]; k < tracking::joint::count; ++k) {
      const Vec3 a = from[i][k] - midpoint(from[i][hip[0]], from[i][hip[1]]),
                 b = to[i][k] - midpoint(to[i][hip[0]], to[i][hip[1]]);
      along += a.x * b.x + a.z * b.z;
      across += cross(a, b).y;
    }
  }
  return rotation(y_axis, std::atan2(across, along));
}

}  // namespace

Comparison::Comparison(const Reel& footage, const moves::MadeMove& move) : reel(footage) {
  const Mat3 unmirror{x_axis, y_axis, move.is_mirrored ? -z_axis : z_axis};
  for (int frame = reel.first; frame <= reel.last; ++frame) {
    move_frames.push_back(move_frame_at(move.source_seconds, reel.seconds(frame)));
    poses.push_back(pose_between(move.frames(), move_frames.back()));
    tracking::Joints& body = bodies.emplace_back(joints_of(poses.back()));
    for (Vec3& point : body) point = unmirror * point;
    for (int k = 1; move.is_mirrored && k < tracking::joint::count; k += 2) std::swap(body[k], body[k + 1]);
  }
  const Mat3 turn = best_turn(bodies, reel.bodies());
  for (tracking::Joints& body : bodies) {
    for (Vec3& point : body) point = turn * point;
  }
  to_camera = turn * unmirror;
}

double Comparison::rms_at_blow(const Quantity& quantity) const {
  constexpr double either_side_seconds = 0.1;
  const auto index_at = [&](double offset) {
    return std::clamp(reel.frame_at(reel.seconds(reel.blows[0]) + offset), reel.first, reel.last) - reel.first;
  };
  const int first = index_at(-either_side_seconds), count = index_at(either_side_seconds) - first + 1;
  return rms_difference(quantity, reel.bodies().subspan(first, count), std::span(bodies).subspan(first, count));
}

}  // namespace charpipe::review
