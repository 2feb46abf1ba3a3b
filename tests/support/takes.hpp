// Takes that tests generate: the sample's punch at 0.28 s, then its kick at 1.26 s.
#pragma once

#include "charpipe/motion/checks.hpp"
#include "charpipe/motion/motion.hpp"
#include "fixtures.hpp"

namespace charpipe::test {

/// Through a file of that name.
source::Scene scene_of(const std::string& name, std::string_view bytes, Diagnostics& diagnostics);
motion::Take take_of(const source::Scene& scene, const motion::TakeOptions& options = {});
motion::Take take_of_bvh(const std::string& text);
const motion::Take& sample_take();
motion::Motion motion_of(const motion::Take& take, const motion::MotionOptions& options);

/// The names of the checks that a clip fails.
std::string failures(const motion::Motion& motion, const motion::CheckOptions& options = {});
/// The farthest apart that the main joints of two clips get.
double difference(const std::vector<rig::Pose>& a, const std::vector<rig::Pose>& b);
/// "straight right_hand, front kick right_foot".
std::string strikes_in(const motion::Take& take);

/// The skeleton and its first animation, as matrices sampled 30 times a second.
std::string animated_collada(const source::Scene& scene);

/// Plug-in Gait markers on the sample as it kicks, in millimetres with Z up, at 100 frames a second. A trial
/// has markers on the head too, and takes a second to come from the rest pose first.
std::vector<source::Marker> kick_markers(bool as_trial = false);
/// One more, which rides a bone from a place at rest, in metres.
source::Marker kick_marker(const std::string& label, const std::string& bone, Vec3 at_rest, bool as_trial = true);

struct C3dOptions {
  int processor = 84;  ///< Intel; 85 is DEC and 86 MIPS.
  bool floats = true;
  int analog_values = 0;
  bool states_rate = true;
};
std::string to_c3d(const std::vector<source::Marker>& markers, const C3dOptions& options = {});

}  // namespace charpipe::test
