// The values of a keyed move's parameters that come nearest to each pose of a clip.
#pragma once

#include "channels.hpp"
#include "charpipe/motion/keying.hpp"

namespace charpipe::motion {

struct Snapshot {
  /// In the units of a TimedValue. For `bend` it is the swivel from the natural bend.
  std::array<std::array<Vec3, field_count>, part_names.size()> values{};
  std::array<Vec3, 4> bends{};  ///< Where each limb's joint then points.
  std::array<bool, 2> planted{};

  Vec3& of(Part part, Field field) { return values[static_cast<int>(part)][static_cast<int>(field)]; }
  const Vec3& of(Part part, Field field) const { return values[static_cast<int>(part)][static_cast<int>(field)]; }
};

/// One for each pose, at its key_seconds. Angles run on through whole turns.
std::vector<Snapshot> snapshots_of(std::span<const rig::Pose> poses, const KeyingOptions& options);

}  // namespace charpipe::motion
