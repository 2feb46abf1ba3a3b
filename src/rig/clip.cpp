#include "charpipe/rig/clip.hpp"

#include "charpipe/base/bytes.hpp"
#include "charpipe/base/text.hpp"

namespace charpipe::rig {
namespace {

constexpr std::size_t file_header = 4, sample_header = 5, point_size = 12;

}  // namespace

Clip::Clip(const std::vector<Pose>& poses) : node_count_(size_of(poses.at(0))) {
  for (const Pose& each : poses) add(each);
}

Pose Clip::pose(int sample) const {
  Pose result(node_count_);
  for (int node = 0; node < node_count_; ++node) result[node] = at(sample, node);
  return result;
}

std::vector<Pose> Clip::poses() const {
  std::vector<Pose> all(sample_count());
  for (int sample = 0; sample < size_of(all); ++sample) all[sample] = pose(sample);
  return all;
}

void Clip::add(const Pose& pose) {
  for (int node = 0; node < node_count_; ++node) {
    for (int axis = 0; axis < 3; ++axis) values_.push_back(static_cast<float>(pose[node][axis]));
  }
}

std::string Clip::encode() const {
  std::string bytes;
  bytes.reserve(file_header + sample_count() * (sample_header + point_size * node_count_));
  append<std::int32_t>(bytes, sample_count());
  for (int sample = 0; sample < sample_count(); ++sample) {
    append<std::uint8_t>(bytes, 1);
    append<std::int32_t>(bytes, node_count_);
    bytes.append(reinterpret_cast<const char*>(&values_[3 * sample * node_count_]), point_size * node_count_);
  }
  return bytes;
}

Clip Clip::decode(std::string_view bytes, const std::string& file) {
  if (bytes.size() < file_header) refuse("clip.truncated"_code, {file}, "the file is too short to hold a sample count");
  const int samples = load<std::int32_t>(bytes, 0);
  if (samples < 1 || samples > most_clip_samples) {
    refuse("clip.sample-count"_code, {file},
           fmt::format("the header gives {} samples; a clip has 1 to {}", samples, most_clip_samples));
  }
  if (bytes.size() < file_header + sample_header)
    refuse("clip.truncated"_code, {file}, "the file ends before its first sample");
  const int nodes = load<std::int32_t>(bytes, file_header + 1);
  if (nodes < 1 || nodes > most_nodes)
    refuse("clip.node-count"_code, {file, 0, "sample 0"}, fmt::format("a sample cannot have {} nodes", nodes));
  if (samples * nodes > most_clip_points) {
    refuse("clip.sample-count"_code, {file},
           fmt::format("{} samples of {} nodes is over the limit of {} points", samples, nodes, most_clip_points));
  }
  const std::size_t stride = sample_header + point_size * nodes, expected = file_header + stride * samples;
  for (std::size_t at = file_header; at + sample_header <= std::min(bytes.size(), expected); at += stride) {
    if (const int stated = load<std::int32_t>(bytes, at + 1); stated != nodes) {
      refuse("clip.node-count"_code, {file, 0, fmt::format("sample {}", at / stride)},
             fmt::format("this sample has {} nodes, but the first has {}", stated, nodes));
    }
  }
  if (bytes.size() != expected) {
    refuse(bytes.size() < expected ? "clip.truncated"_code : "clip.trailing"_code, {file},
           fmt::format("{} samples of {} nodes take {} bytes, but the file has {}", samples, nodes, expected,
                       bytes.size()));
  }
  Clip clip(nodes);
  clip.values_.resize(static_cast<std::size_t>(samples) * nodes * 3);
  for (int sample = 0; sample < samples; ++sample) {
    std::memcpy(&clip.values_[3 * sample * nodes], &bytes[file_header + sample * stride + sample_header],
                point_size * nodes);
  }
  for (int i = 0; i < size_of(clip.values_); ++i) {
    const float value = clip.values_[i];
    if (std::abs(value) <= largest_coordinate) continue;
    refuse(std::isfinite(value) ? "clip.range"_code : "clip.not-finite"_code,
           {file, 0, fmt::format("sample {}, node {}", i / 3 / nodes, i / 3 % nodes)},
           fmt::format("{} is {}; coordinates must be finite and within {}", "XYZ"[i % 3], value, largest_coordinate));
  }
  return clip;
}

}  // namespace charpipe::rig
