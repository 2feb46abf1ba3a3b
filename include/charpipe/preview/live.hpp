// What an editor draws: a take before it is cut, and a fight while it is played.
#pragma once

#include "charpipe/fight/practice.hpp"
#include "charpipe/motion/take.hpp"
#include "charpipe/preview/fights.hpp"
#include "charpipe/rig/weapons.hpp"

namespace charpipe::preview {

/// Turned so that the blow at `seconds` goes toward +X, or without one so that the performer then faces that way.
motion::Take facing_the_opponent(motion::Take take, double seconds, bool has_blow);

/// One act, to be drawn as stills, with a sample for each of `times`.
render::Show show_of_take(const motion::Take& take, rig::Model model, const std::optional<rig::Weapon>& weapon,
                          const std::vector<double>& times);

/// A fighter against their double.
class LiveFight {
 public:
  LiveFight(const sparring::Corner& corner, fight::Dummy dummy, double distance);

  /// Both bodies, and one tick.
  const render::Show& show() const { return show_; }
  /// Plays a tick, and tells of it. `poses` is the base64 of a 32-bit X and Y for every node of the show.
  Json step(std::bitset<fight::control_count> held);

 private:
  void pose(int side, const render::RecordedTick::Fighter& now, std::string& bytes);

  sparring::Match match_;
  fight::Practice practice_;
  render::Show show_;
  std::array<std::optional<skin::Evaluator>, 2> skins_;
  std::array<bool, 2> faced_left_{false, true};
};

}  // namespace charpipe::preview
