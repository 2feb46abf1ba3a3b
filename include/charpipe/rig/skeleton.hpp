// The standard skeleton that is compiled in.
#pragma once

#include "charpipe/rig/model.hpp"

namespace charpipe::rig {

/// One native unit, in metres.
inline constexpr double metres_per_unit = 0.0074;

const Model& standard_skeleton();
/// The body.xml that charpipe writes for it.
const std::string& standard_skeleton_xml();
/// The fighting stance, recentred on NPivot in X and Z.
const Pose& guard_pose();
/// A standard segment's length on the native skeleton.
double native_length(int segment_index);

/// Whether the body has the standard points in the standard order, so that the game's moves drive it.
bool has_standard_points(const Model& model);
/// Whether the body is also a copy of the standard skeleton: positions, masses and coefficients within 0.001.
bool is_standard_skeleton(const Model& model);
Pose recentred(Pose standard_pose);

}  // namespace charpipe::rig
