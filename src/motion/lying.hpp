// Resting a body on the floor by its real outline: a stout fighter lies higher than a thin one.
#pragma once

#include "charpipe/motion/keys.hpp"
#include "charpipe/skin/evaluator.hpp"

namespace charpipe::motion {

class Underside {
 public:
  /// `flesh` must outlive this.
  explicit Underside(const Flesh& flesh);

  /// Moves the trunk `share` of the way to resting `lift` above the floor, but never into it, and raises any forearm
  /// or shin that is in the floor.
  void rest(Posture& posture, double share, double lift);

 private:
  /// The four limbs below the elbow or knee, in the order of all_limbs, then all the rest.
  using Heights = std::array<double, 5>;
  Heights lowest(const Posture& posture);

  struct Probe {
    int from, to;  ///< Nodes.
    double along, radius;
    int group;
  };
  skin::Evaluator evaluator_;
  std::vector<Probe> probes_;
  Heights sunk_in_guard_{};  ///< A part that the guard itself puts in the floor may stay that deep while upright.
};

}  // namespace charpipe::motion
