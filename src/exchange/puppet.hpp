// Any humanoid skeleton, driven by the points of a clip. All is in native units and body space, standing on Y = 0.
#pragma once

#include <optional>
#include <span>

#include "charpipe/fit/character.hpp"
#include "charpipe/motion/posture.hpp"

namespace charpipe::exchange {

struct Puppet {
  enum class Drive {
    still,
    floor,    ///< Follows the pelvis along the floor.
    carried,  ///< Rigid with its carrier.
    trunk,    ///< `place` runs from the pelvis at 0, through the chest at 2, to the head at 3.
    clavicle,
    upper,
    lower,
    end,
    finger,  ///< `place` is how many knuckles lie at or before it.
    toes,
  };
  struct Bone {
    Vec3 position;
    Drive drive = Drive::still;
    int carrier = -1;  ///< What its joint is fixed to, which need not be its parent; -1 for the pelvis.
    int limb = 0;      ///< Into `limbs`.
    double place = 0;
    Mat3 straightening;
  };
  struct Limb {
    std::array<int, 3> bones{};
    bool bends = true;
    Mat3 end_axes;         ///< At rest. A hand's are a posture's; a foot's are toward the toes, then up.
    Vec3 ball, heel, tip;  ///< Of a foot, on its sole.
  };

  std::vector<Bone> bones;
  std::array<Limb, 4> limbs;  ///< Arms, then legs; the left first.
  int head = 0;
  Vec3 crown;
  /// With a two-handed weapon: a place that each hand carries, at rest. The two are kept together.
  std::optional<std::array<Vec3, 2>> shared_grip;
};

Puppet puppet_of(const fit::Character& character);

/// For each frame, the rigid map of each bone from its rest. Limbs point as the clip's do, except as far as keeping
/// the feet where the clip plants them needs.
std::vector<std::vector<Affine>> perform(const Puppet& puppet, std::span<const motion::Posture> postures);

}  // namespace charpipe::exchange
