// The game's segments, as lines through a character's joints.
#pragma once

#include "charpipe/anatomy/roles.hpp"

namespace charpipe::fit {

struct Line {
  Vec3 start, end;
  Vec3 middle() const { return midpoint(start, end); }
  double distance_to(Vec3 point) const { return distance(point, nearest_on_segment(point, start, end)); }
};

/// In the working space. Every limb must have its three joints.
struct BodyLines {
  BodyLines(const anatomy::Armature& armature, const anatomy::Roles& roles);

  /// Rigs divide the spine as they please, so a bone goes by the height of the flesh that it moves.
  int trunk_segment_at(Vec3 point) const;
  int nearest(Vec3 point) const;

  std::array<Line, rig::segment::framed_count> lines;
  std::vector<int> segment_of_role_bone;  ///< -1 for the other bones, and for those of the trunk.
};

}  // namespace charpipe::fit
