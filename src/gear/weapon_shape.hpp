// What kind of weapon a prop is, and which way round, from its shape alone.
#pragma once

#include "prop.hpp"

namespace charpipe::gear {

/// The extent of each of a number of even slices along X.
using Profile = std::vector<Box>;
Profile profile_of(const std::vector<Vec3>& points, double low_x, double high_x, int slices);

/// Lengths are shares of the whole.
struct WeaponShape {
  enum class Form { blade, axe, hammer, scythe, spear, pole };
  Form form = Form::pole;
  /// Puts the butt at the origin, the tip at X = 1, and the cutting edge toward +Y.
  Affine to_shaft;
  double guard_x = 0;  ///< For a blade: where its handle ends.
  double shaft_width = 0;
  std::string doubt;  ///< Why it may be the wrong way round, or no weapon.
};

WeaponShape weapon_shape(const Prop& prop, bool flip);

}  // namespace charpipe::gear
