// Native clips: the .bytes codec and the .rig.json sidecar.
#pragma once

#include "charpipe/base/diagnostics.hpp"
#include "charpipe/base/json.hpp"
#include "charpipe/rig/model.hpp"

namespace charpipe::rig {

inline constexpr int most_clip_samples = 36000, most_clip_points = 2000000, most_mid_frames = 8;
inline constexpr double ticks_per_second = 60;

/// Stored samples, in single precision as in the file.
class Clip {
 public:
  explicit Clip(int node_count = point::count) : node_count_(node_count) {}
  explicit Clip(const std::vector<Pose>& poses);

  int node_count() const { return node_count_; }
  int sample_count() const { return size_of(values_) / (3 * node_count_); }
  Vec3 at(int sample, int node) const {
    const float* value = &values_[3 * (sample * node_count_ + node)];
    return {value[0], value[1], value[2]};
  }
  Pose pose(int sample) const;
  std::vector<Pose> poses() const;
  void add(const Pose& pose);
  void reserve(int samples) { values_.reserve(static_cast<std::size_t>(samples) * node_count_ * 3); }

  std::string encode() const;
  /// Refuses a wrong size, uneven node counts, numbers out of range and anything over the limits.
  static Clip decode(std::string_view bytes, const std::string& file);

 private:
  int node_count_;
  std::vector<float> values_;
};

/// The largest file that a clip within the limits can be.
inline constexpr std::size_t largest_clip_bytes = 4 + 5 * most_clip_samples + 12 * std::size_t{most_clip_points};

/// A body with the digest of the file it came from.
struct Rig {
  Model model;
  std::string xml;
  std::string sha256;
  std::string unpacked_sha256;  ///< For a .modelz, of the XML in it: packing a body does not outdate its sidecars.
};

const Rig& standard_rig();

struct SidecarOptions {
  int mid_frames = 0;
  std::string control;  ///< Left out when empty.
  Json extras;          ///< Members of our own, which the game's tools pass over.
};

std::string sidecar_path(const std::string& clip_path);
std::string write_sidecar(const Rig& rig, std::string_view clip_bytes, const SidecarOptions& options = {});
/// `clip_bytes` are those of the clip beside the sidecar `file`.
void check_sidecar(std::string json, const std::string& file, const Rig& rig, std::string_view clip_bytes,
                   Diagnostics& diagnostics);

/// An error if the clip does not fit the body; warnings for points stuck at the origin, stale derived points and
/// badly stretched edges.
void check_clip(const Clip& clip, const Model& body, const std::string& file, Diagnostics& diagnostics);

}  // namespace charpipe::rig
