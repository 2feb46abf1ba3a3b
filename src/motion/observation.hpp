// A performer as a skeleton or markers show them, in the file's own axes and units.
#pragma once

#include "charpipe/anatomy/roles.hpp"
#include "charpipe/motion/take.hpp"

namespace charpipe::motion {

struct SeenLimb {
  Vec3 root, middle, end;
  Vec3 usual_bend;  ///< Where the elbow or knee would point, for when the limb is too straight to show it.
  Mat3 axes;        ///< A hand's, as in LimbPosture. A foot's: forward, then up from the sole.
  double curl_radians = fist_radians;
};

struct Seen {
  Vec3 stomach, chest, neck;  ///< Where the native points of those names would be; the neck is between the shoulders.
  Vec3 chest_left;
  Mat3 head;  ///< Up, forward, left.
  std::array<SeenLimb, 2> arms, legs;

  Vec3 hips() const { return midpoint(legs[0].root, legs[1].root); }
};

/// The limbs that a capture does not show.
struct Unseen {
  std::array<bool, 2> arms{};
  bool legs = false;
};

struct Observation {
  std::vector<Seen> frames;
  /// The up of the skeleton at rest. It is certain where a mesh shows it; otherwise the motion may overrule it.
  std::optional<Vec3> rest_up;
  bool is_up_certain = false;
  Unseen unseen;  ///< These are made up.
};

/// The shares of the way from the hips to the neck at which the native stomach and chest lie.
inline constexpr double stomach_share = 23.0 / 75, chest_share = 48.0 / 75;

/// Both fill in the take's times and mapping.
Observation observe_skeleton(const source::Scene& scene, const Clock& clock, const TakeOptions& options, Take& take,
                             Diagnostics& diagnostics);
Observation observe_markers(const source::Scene& scene, const Clock& clock, const TakeOptions& options, Take& take,
                            Diagnostics& diagnostics);
/// How many postures a take of these times gets. Refuses one that is too long.
int sample_count(const Take& take, double source_rate);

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

/// Fills in the take's postures.
void transfer(Observation observation, Take& take);
/// `is_noisy` is for a capture at a high rate, in which small jerks are faults too.
void remove_glitches(Take& take, bool is_noisy, Diagnostics& diagnostics);

/// For a skeleton with no mesh that has only arms or only legs: the scene with the rest. Empty for any other.
std::optional<source::Scene> with_other_half(const source::Scene& scene, const TakeOptions& options,
                                             Unseen& out_unseen);
void hold_in_guard(const Unseen& unseen, Take& take, Diagnostics& diagnostics);

}  // namespace charpipe::motion
