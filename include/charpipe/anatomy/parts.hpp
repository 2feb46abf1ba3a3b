// Figures that are built of separate rigid parts, such as boxes, and have no skin.
#pragma once

#include "charpipe/anatomy/bare.hpp"

namespace charpipe::anatomy {

/// All the meshes of one node, in the file's space.
struct RigidPart {
  std::string name;  ///< Of the highest node that holds nothing else.
  std::vector<Vec3> points;
  bool is_prop = false;
};

struct PartFigure {
  /// The head, the pelvis and the limbs' roots are always there.
  std::array<std::optional<Vec3>, role::count> joints;
  std::array<std::string, role::count> names;  ///< Of the part that starts at each; empty if none does.
  std::vector<int> role_of_part;
  bool is_facing_known = false;
};

/// Finds a trunk, two legs under it and two arms beside it, from where the parts lie. Empty if they are not there.
std::optional<PartFigure> find_part_figure(const std::vector<RigidPart>& parts);

/// Replaces any skeleton and animation of the scene. Its meshes must be in world space; each follows one role.
void bind_parts(source::Scene& scene, const PartFigure& figure, const std::vector<int>& role_of_mesh);

}  // namespace charpipe::anatomy
