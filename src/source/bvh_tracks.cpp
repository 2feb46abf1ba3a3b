#include "bvh_tracks.hpp"

#include <utility>

#include "charpipe/base/parallel.hpp"
#include "charpipe/source/load.hpp"

namespace charpipe::source {

BvhTracks::BvhTracks(std::vector<Node>& nodes, const std::vector<std::vector<BvhChannel>>& channels, double rate,
                     int expected_frames)
    : nodes_(nodes),
      channels_(channels),
      rate_(rate),
      expected_frames_(expected_frames),
      is_long_((expected_frames - 1) / rate > long_take_seconds) {
  if (is_long_) stride_ = std::max(1, static_cast<int>(rate / long_take_rate));
  for (const std::vector<BvhChannel>& own : channels) columns_.push_back(std::exchange(width_, width_ + size_of(own)));
}

/// `values` start at the node's first channel.
Vec3 BvhTracks::vector_at(int node, Track::Path path, std::span<const double> values) const {
  const Transform& rest = nodes_[node].parts;
  Vec3 vector = path == Track::Path::scale ? rest.scale : rest.translation;
  for (int i = 0; i < size_of(channels_[node]); ++i) {
    if (channels_[node][i].path == path) vector[channels_[node][i].axis] = values[i];
  }
  return vector;
}

Quat BvhTracks::rotation_at(int node, std::span<const double> values) const {
  Quat rotation;
  for (int i = 0; i < size_of(channels_[node]); ++i) {
    if (channels_[node][i].path != Track::Path::rotation || values[i] == 0) continue;
    Quat turn{std::cos(radians(values[i]) / 2)};
    turn.v[channels_[node][i].axis] = std::sin(radians(values[i]) / 2);
    rotation = rotation * turn;
  }
  return rotation;
}

void BvhTracks::start(std::span<const double> first_frame) {
  for (int index = 0; index < size_of(channels_); ++index) {
    Node& node = nodes_[index];
    // Positions replace the offset, unless that would shrink the bone to nothing: then they are meant to be added.
    const Vec3 offset = node.parts.translation,
               first = vector_at(index, Track::Path::translation, first_frame.subspan(columns_[index]));
    added_.push_back(node.parent >= 0 && length(first) < 0.2 * length(offset) ? offset : Vec3{});
    if (node.parent >= 0 && offset == Vec3{}) node.local.origin = node.parts.translation = first;
    for (const Track::Path path : {Track::Path::translation, Track::Path::rotation, Track::Path::scale}) {
      if (std::ranges::count(channels_[index], path, &BvhChannel::path) == 0) continue;
      Track& track = tracks_.emplace_back(Track{index, path});
      const std::size_t keys = expected_frames_ / stride_ + static_cast<std::size_t>(rate_) + 2;
      track.seconds.reserve(keys);
      track.values.reserve(keys * (path == Track::Path::rotation ? 4 : 3));
    }
  }
}

void BvhTracks::add_key(Track& track, int frame, std::span<const double> values) const {
  const std::span<const double> own = values.subspan(columns_[track.node]);
  const bool turns = track.path == Track::Path::rotation;
  const Quat value = turns ? rotation_at(track.node, own)
                           : Quat{0, vector_at(track.node, track.path, own) +
                                         (track.path == Track::Path::scale ? Vec3{} : added_[track.node])};
  const std::array numbers{value.v.x, value.v.y, value.v.z, value.w};
  const std::ptrdiff_t count = turns ? 4 : 3;
  const auto repeats = [&](int back) {
    return std::equal(numbers.begin(), numbers.begin() + count, track.values.end() - back * count);
  };
  if (is_long_ && track.seconds.size() >= 2 && repeats(1) && repeats(2))
    return void(track.seconds.back() = frame / rate_);
  track.seconds.push_back(frame / rate_);
  track.values.insert(track.values.end(), numbers.begin(), numbers.begin() + count);
}

void BvhTracks::add(std::span<const double> values) {
  const int count = size_of(values) / width_;
  if (count == 0) return;
  if (frames_ == 0) start(values);
  parallel_for(size_of(tracks_), [&](int index) {
    Track track = std::move(tracks_[index]);  // Neighbours in the list would share a cache line.
    for (int i = 0, frame = frames_; i < count; ++i, ++frame) {
      // A calibration pose is told by its very first frames.
      if (frame % stride_ == 0 || frame < rate_)
        add_key(track, frame, values.subspan(static_cast<std::size_t>(i) * width_));
    }
    tracks_[index] = std::move(track);
  });
  last_frame_.assign(values.end() - width_, values.end());
  frames_ += count;
}

Animation BvhTracks::finish() {
  const double end_seconds = (frames_ - 1) / rate_;
  for (Track& track : tracks_) {
    if (track.seconds.back() < end_seconds) add_key(track, frames_ - 1, last_frame_);
  }
  return {"take", 0, end_seconds, rate_, std::move(tracks_)};
}

}  // namespace charpipe::source
