// Clips that an engine plays over another: on the upper body alone, or added to it.
#pragma once

#include "charpipe/fit/character.hpp"

namespace charpipe::exchange {

/// From node to the share that a layer has in it, above 0 and at most 1. Bones that springs move are in no mask.
using Mask = std::map<int, double>;

Mask whole_body_mask(const fit::Character& character);
/// The chest, the head, the arms and all that hangs from them, fading in along the spine. Nothing in it moves a leg.
Mask upper_body_mask(const source::Scene& scene, const fit::Character& character);

/// The head and hands, where they do not hang from the chest. A layer leaves such a bone where its own clip had it.
Strings loose_upper_bones(const source::Scene& scene, const fit::Character& character);

/// The tracks of the mask's nodes, at full strength. Each gets a rotation, so that none shows the clip beneath.
source::Animation masked(const source::Scene& scene, source::Animation animation, const Mask& mask);

struct AdditiveClip {
  /// Each part is the stored pose's, changed as the source changes from `reference`. So a rotation is
  /// stored * inverse(reference) * source, a translation stored + source - reference, and a scale
  /// stored * source / reference.
  source::Animation animation;
  std::map<int, source::Transform> reference;  ///< The source's first pose, for each node that it keys.
};

/// The animation has been conformed to glTF. Its morph tracks are left out.
AdditiveClip additive_of(const source::Scene& scene, const source::Animation& animation);

}  // namespace charpipe::exchange
