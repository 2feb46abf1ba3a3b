// Posing a scene's nodes.
#include "charpipe/source/scene.hpp"

namespace charpipe::source {
namespace {

/// A track's value, with a vector's components in `v`.
Quat sample(const Track& track, double seconds) {
  const bool cubic = track.interpolation == Track::Interpolation::cubic, turns = track.path == Track::Path::rotation;
  const auto element = [&](int key, int part) {
    const double* at = &track.values[(cubic ? 3 * key + part : key) * (turns ? 4 : 3)];
    return Quat{turns ? at[3] : 0, {at[0], at[1], at[2]}};
  };
  const int next =
      static_cast<int>(std::upper_bound(track.seconds.begin(), track.seconds.end(), seconds) - track.seconds.begin());
  const int key = std::max(next - 1, 0);
  const Quat from = element(key, 1);
  if (next == 0 || next == size_of(track.seconds) || track.interpolation == Track::Interpolation::step) return from;
  const Quat to = element(next, 1);
  const double span = track.seconds[next] - track.seconds[key], t = (seconds - track.seconds[key]) / span;
  if (!cubic) return turns ? slerp(normalized(from), normalized(to), t) : from * (1 - t) + to * t;
  const double ease = t * t * (3 - 2 * t);
  return from * (1 - ease) + to * ease + element(key, 2) * (span * t * square(1 - t)) +
         element(next, 0) * (span * t * t * (t - 1));
}

std::vector<Affine> compose(const Scene& scene, std::vector<Affine> local) {
  for (const int i : parents_first(scene)) {
    if (scene.nodes[i].parent >= 0) local[i] = local[scene.nodes[i].parent] * local[i];
  }
  return local;
}

}  // namespace

std::vector<Affine> stored_pose(const Scene& scene) { return animated_pose(scene, {}, 0); }

std::vector<Affine> animated_pose(const Scene& scene, const Animation& animation, double seconds) {
  std::vector<Affine> local;
  std::vector<Transform> parts;
  for (const Node& node : scene.nodes) {
    local.push_back(node.local);
    parts.push_back(node.parts);
  }
  for (const Track& track : animation.tracks) {
    const Quat value = sample(track, seconds);
    Transform& part = parts[track.node];
    if (track.path == Track::Path::rotation) {
      part.rotation = normalized(value);
    } else {
      (track.path == Track::Path::scale ? part.scale : part.translation) = value.v;
    }
    local[track.node] = to_affine(part);
  }
  return compose(scene, std::move(local));
}

}  // namespace charpipe::source
