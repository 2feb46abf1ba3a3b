// A mod's fighters and moves as the player sees them.
#pragma once

#include "charpipe/changes/changes.hpp"

namespace charpipe::changes {

/// An id without the mod and the category: what two versions have in common.
inline std::string short_name(const std::string& id) { return id.substr(id.find('/') + 1); }

struct OutlineChange {
  double overlap = 1;         ///< The least, of several poses.
  double worst_distance = 0;  ///< In units.
};
OutlineChange compare_outlines(const rig::Model& before, const rig::Model& after);

/// The farthest that a point is from where it was at the same share of the clip, in units.
double motion_difference(const rig::Clip& before, const rig::Clip& after);

}  // namespace charpipe::changes
