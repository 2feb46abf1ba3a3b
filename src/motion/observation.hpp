// The steps from a scene to a take.
#pragma once

#include "charpipe/anatomy/roles.hpp"
#include "charpipe/motion/seen.hpp"

namespace charpipe::motion {

/// Both fill in the take's times and mapping.
Observation observe_skeleton(const source::Scene& scene, const Clock& clock, const TakeOptions& options, Take& take,
                             Diagnostics& diagnostics);
Observation observe_markers(const source::Scene& scene, const Clock& clock, const TakeOptions& options, Take& take,
                            Diagnostics& diagnostics);

/// A skeleton in the pose that it is measured in: one where it stands straight, if there is any.
struct Reference {
  anatomy::Armature armature;
  anatomy::Roles roles;
  bool stands = false;
  /// As the file stores the skeleton. A recovered bind pose can lie in other axes than the animation does.
  Vec3 stored_up;
};

Reference find_reference(const source::Scene& scene, const Clock& clock, const TakeOptions& options,
                         Diagnostics& diagnostics);
/// How many frames at the start are a T-pose or the like, and the leap from it: no part of the motion.
int calibration_frames(const source::Scene& scene, const Clock& clock, const Reference& reference);

/// `is_noisy` is for a capture at a high rate, in which small jerks are faults too.
void remove_glitches(Take& take, bool is_noisy, Diagnostics& diagnostics);

/// For a skeleton with no mesh that has only arms or only legs: the scene with the rest. Empty for any other.
std::optional<source::Scene> with_other_half(const source::Scene& scene, const TakeOptions& options,
                                             Unseen& out_unseen);
void hold_in_guard(const Unseen& unseen, Take& take, Diagnostics& diagnostics);

}  // namespace charpipe::motion
