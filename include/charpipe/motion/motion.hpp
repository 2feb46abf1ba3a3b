// From a take to a move's clip: the cut, the timing and the clean-up. docs/moves.md explains each step.
#pragma once

#include "charpipe/motion/strikes.hpp"
#include "charpipe/rig/sidecar.hpp"

namespace charpipe::motion {

using rig::Contract;

struct Hit {
  double seconds = 0;
  std::optional<Limb> limb;  ///< In the take, before mirroring.
  std::optional<Technique> technique;
};

/// Times of the take are source seconds; `hold` and the blends are seconds of the clip.
struct MotionOptions {
  std::optional<int> strike;  ///< From 1.
  std::optional<double> from, to;
  std::optional<std::vector<Hit>> hits;  ///< Without them, the strikes found in the cut.

  double speed = 1;
  bool mirror = false, in_place = false, loop = false;
  bool raw = false;  ///< Switches off all that follows.

  bool turn = true, guard = true, plant = true, floor = true, clearance = true;
  double hold = 0.07, hold_width = 0.03;
  std::optional<double> intro, outro;  ///< Without them, as long as the body needs.
  std::optional<Posture> stance;       ///< Instead of the guard.
  Contract contract;
  bool hurts = false;  ///< Then even a blow that was only found is aimed, however far that turns the fighter.
  double step_in = 0;  ///< Units by which the fighter lunges into the first blow, beyond what the take does.
  double exaggeration = 1;
  bool other_lead = false;  ///< It ends in the mirror image of the stance.
};

struct Blow {
  Strike strike;  ///< With its limb and velocity as they are in the clip.
  int frame = 0;  ///< Of full extension.
  int first_active = 0, last_active = 0;
};

struct Motion {
  std::vector<rig::Pose> poses;        ///< 60 a second.
  std::vector<double> source_seconds;  ///< Of each pose; they never go back.
  std::vector<Blow> blows;
  bool loops = false;

  int last_frame() const { return size_of(poses) - 1; }
  /// Where a moment of the take has ended up.
  int frame_of(double seconds) const;
};

/// Refuses a cut or hit outside the take, and a clip over the game's limits.
Motion make_motion(const Take& take, const MotionOptions& options, Diagnostics& diagnostics);
/// A take's pose at one time, facing the opponent with its feet on the floor: a stance to use instead of the guard.
Posture stance_from(const Take& take, double seconds);

}  // namespace charpipe::motion
