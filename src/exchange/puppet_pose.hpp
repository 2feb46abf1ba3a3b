// One pose of a puppet.
#pragma once

#include <optional>

#include "puppet.hpp"

namespace charpipe::exchange {

/// Where the feet must be, instead of where the clip's directions would put them.
struct Footing {
  Vec3 pelvis_shift;
  std::array<std::optional<Vec3>, 2> ankles;
  std::array<std::optional<Vec3>, 2> wrists;  ///< The same for hands that share a weapon.
};

class PuppetPoser {
 public:
  explicit PuppetPoser(const Puppet& puppet);

  /// The length of the puppet's legs over that of the native ones, by which travel is scaled.
  double travel_scale() const { return travel_scale_; }
  /// With the limb straight.
  double reach_of(int limb) const;
  std::vector<Affine> pose(const motion::Posture& posture, const Footing& footing) const;

 private:
  struct LimbTurns {
    Mat3 upper, lower, end;
  };
  Vec3 joint(int limb, int part) const { return puppet_.bones[puppet_.limbs[limb].bones[part]].position; }
  LimbTurns turn_limb(int limb, const motion::Posture& posture, std::optional<Vec3> wanted_span) const;
  Mat3 turn_digit(const Puppet::Bone& bone, const motion::Posture& posture, const Mat3& end) const;

  const Puppet& puppet_;
  std::vector<int> order_;  ///< Carriers first.
  Vec3 hips_;
  double travel_scale_;
};

}  // namespace charpipe::exchange
