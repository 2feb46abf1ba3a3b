// Up, forward and size, measured from the body.
#pragma once

#include "charpipe/anatomy/roles.hpp"

namespace charpipe::anatomy {

struct BodyAxes {
  Mat3 axes;    ///< Forward, up and right in the file's space: the native X, Y and Z.
  double size;  ///< From the ends of the legs to the head joint, in file units.
};

BodyAxes measure_axes(const Armature& armature, const Roles& roles);

enum class Facing { forward, backward, unknown };
/// Whether the feet, or failing them the knees, point the way that the roles' left and right imply.
Facing facing_by_anatomy(const Armature& armature, const Roles& roles);

/// Refuses a body that does not stand upright on two legs with usable arms. If the mapping names all four limbs
/// it insists, and this only warns.
void require_upright(const Armature& armature, const Roles& roles, const Mapping& mapping, Diagnostics& diagnostics);

/// "+Z", or "between axes (x, y, z)".
std::string describe_direction(Vec3 direction);

}  // namespace charpipe::anatomy
