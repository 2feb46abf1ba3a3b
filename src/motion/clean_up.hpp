// The steps that make_motion runs over a clip's frames, in the order declared.
#pragma once

#include <span>

#include "charpipe/motion/motion.hpp"

namespace charpipe::motion {

struct Frame {
  Posture posture;
  std::array<bool, 2> planted{};
};
using Frames = std::vector<Frame>;

/// Which feet the performer has on the floor, at each of the given times.
std::vector<std::array<bool, 2>> find_contacts(const Take& take, const std::vector<double>& source_seconds);
/// Multiplies the lean of the trunk, the sinking of the hips and the swing of the limbs.
void exaggerate(Frames& frames, double times);
/// Moves the whole body by what its standing feet would otherwise slide, float or sink.
void follow_standing_feet(Frames& frames);
/// Holds the ball of each planted foot on one spot. With `keep_ends`, the first and last frames do not change.
void pin_feet(Frames& frames, bool keep_ends);

/// How a clip gets to its stance from the edge of its core; the intro is the same, played backward.
struct Arrival {
  Posture stance;  ///< In its place on the floor.
  double turn_radians = 0;
  double seconds = 0;  ///< What the body needs for it.
};
/// `onward` is the frame a tenth of a second further out. An outro is given the place that the clip started from.
Arrival plan_intro(const Frame& edge, const Frame& onward, const Posture& stance);
Arrival plan_outro(const Frame& edge, const Frame& onward, const Posture& start, bool must_return);
/// `outward` runs from the core's edge to the clip's end, and `progress` with it up to 1.
void arrive(std::span<Frame> outward, std::span<const double> progress, const Arrival& arrival);

/// Adds a lunge that ends as the blow lands. Then the rear foot follows, or with `returns` the lead foot goes back.
void step_in(Frames& frames, int landing_frame, double units, bool returns);

/// A planted foot either lies still or pivots on its ball; any other is clear of the floor.
void settle_feet(Frames& frames);
/// Moves the pelvis so that the legs reach the planted feet.
void keep_feet_in_reach(Frames& frames);
/// Without flesh, only the points are kept up: for a body that has been fitted to the floor by its own skin.
void keep_trunk_above_floor(Frames& frames, bool with_flesh);
void keep_limbs_above_floor(Frames& frames);
void keep_arms_out_of_body(Frames& frames);
/// Spreads a sudden roll of an elbow, knee, hand or free foot over the frames around it.
void smooth_flips(Frames& frames);
/// Tilts each hand's weapon points, which reach a long way, about the grip.
void keep_weapons_above_floor(std::vector<rig::Pose>& poses);

/// Moves the pelvis and all above it, and the feet that are well off the floor.
void move_body(Frame& frame, Vec3 offset);

}  // namespace charpipe::motion
