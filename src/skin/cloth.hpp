// Points of equipment and skins that no clip drives: belts, ribbons, trouser legs. The game moves them with a physics
// whose constants are not documented, so this is a likeness: Verlet steps under the springs' gravity, with edges
// held to their lengths.
#pragma once

#include "charpipe/rig/model.hpp"

namespace charpipe::skin {

class Cloth {
 public:
  explicit Cloth(const rig::Model& model);

  void reset() { previous_.clear(); }
  /// Moves the loose points of `pose` on by a tick, and the macro nodes that hang on them. After a reset they are
  /// first left to settle.
  void step(rig::Pose& pose);

 private:
  void advance(rig::Pose& pose);

  const rig::Model& model_;
  std::vector<int> carried_, swinging_;  ///< Points with no edge to hang from ride with the body instead.
  std::vector<const rig::Edge*> threads_;
  std::vector<bool> swings_;
  rig::Pose previous_;
};

}  // namespace charpipe::skin
