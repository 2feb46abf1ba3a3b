// charpipe's own keyed moves, which are the files of data/moves.
#pragma once

#include <string>
#include <string_view>

#include "charpipe/rig/points.hpp"

namespace charpipe::motion {

inline constexpr std::string_view library_names =
    "idle jab cross hook uppercut front_kick axe_kick sweep block back_handspring "
    "head_hit body_fold chest_push leg_buckle knockdown";

/// The file's text. Refuses an unknown name, with the nearest spelling.
std::string_view library_move(std::string_view name);

struct NamedPose {
  std::string name;
  rig::Pose points;
};

/// Moments of those moves, the guard first: what pictures show, and what reduction keeps the outline true in.
const std::vector<NamedPose>& stock_poses();
/// Asking for a name that is not among them is a bug and throws.
const rig::Pose& stock_pose(std::string_view name);

}  // namespace charpipe::motion
