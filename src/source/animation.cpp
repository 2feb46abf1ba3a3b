// Posing a scene's nodes.
#include "charpipe/source/scene.hpp"

namespace charpipe::source {
namespace {

/// The first key after a time. Most tracks are evenly keyed, and a search of a long one would miss the cache.
int next_key(const std::vector<double>& times, double seconds) {
  if (seconds > times.front() && seconds < times.back()) {
    const int guess =
        static_cast<int>((seconds - times.front()) / (times.back() - times.front()) * (size_of(times) - 1));
    for (int next = std::max(guess, 1); next < std::min(guess + 3, size_of(times)); ++next) {
      if (times[next - 1] <= seconds && seconds < times[next]) return next;
    }
  }
  return static_cast<int>(std::upper_bound(times.begin(), times.end(), seconds) - times.begin());
}

/// A track's value, with a vector's components in `v`.
Quat sample(const Track& track, double seconds) {
  const bool cubic = track.interpolation == Track::Interpolation::cubic, turns = track.path == Track::Path::rotation;
  const auto element = [&](int key, int part) {
    const double* at = &track.values[(cubic ? 3 * key + part : key) * (turns ? 4 : 3)];
    return Quat{turns ? at[3] : 0, {at[0], at[1], at[2]}};
  };
  const int next = next_key(track.seconds, seconds);
  const int key = std::max(next - 1, 0);
  const Quat from = element(key, 1);
  if (next == 0 || next == size_of(track.seconds) || track.interpolation == Track::Interpolation::step) return from;
  const Quat to = element(next, 1);
  const double span = track.seconds[next] - track.seconds[key], t = (seconds - track.seconds[key]) / span;
  if (t < 1e-6 || t > 1 - 1e-6) return t < 0.5 ? from : to;
  if (!cubic) return turns ? slerp(normalized(from), normalized(to), t) : from * (1 - t) + to * t;
  const double ease = t * t * (3 - 2 * t);
  return from * (1 - ease) + to * ease + element(key, 2) * (span * t * square(1 - t)) +
         element(next, 0) * (span * t * t * (t - 1));
}

}  // namespace

std::vector<Affine> stored_pose(const Scene& scene) { return animated_pose(scene, {}, 0); }

std::vector<Affine> animated_pose(const Scene& scene, const Animation& animation, double seconds) {
  return Animator(scene, animation).pose(seconds);
}

std::vector<Affine> Animator::pose(double seconds) const {
  std::vector<Affine> local(scene_.nodes.size());
  std::vector<Transform> parts(local.size());
  for (std::size_t i = 0; i < local.size(); ++i) {
    local[i] = scene_.nodes[i].local;
    parts[i] = scene_.nodes[i].parts;
  }
  for (const Track& track : animation_.tracks) {
    const Quat value = sample(track, seconds);
    Transform& part = parts[track.node];
    if (track.path == Track::Path::rotation) {
      part.rotation = normalized(value);
    } else {
      (track.path == Track::Path::scale ? part.scale : part.translation) = value.v;
    }
    local[track.node] = to_affine(part);
  }
  for (const int i : order_) {
    if (scene_.nodes[i].parent >= 0) local[i] = local[scene_.nodes[i].parent] * local[i];
  }
  return local;
}

}  // namespace charpipe::source
