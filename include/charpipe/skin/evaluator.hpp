// Where the game puts every node of a fighter, given the pose of its body.
#pragma once

#include <memory>

#include "charpipe/rig/model.hpp"

namespace charpipe::skin {

class Cloth;

enum class Depth {
  flat,   ///< Skinned nodes have Z = 0, as in the game.
  solid,  ///< Nodes with Local influences keep their depth, for views from other sides.
};

/// Poses one model many times. The model must have been read without errors, and must outlive this.
class Evaluator {
 public:
  explicit Evaluator(const rig::Model& model, Depth depth = Depth::flat);
  ~Evaluator();

  /// The next tick of a motion: springs move, and the left/right correction remembers. The result has every node,
  /// and lasts until the next call.
  const rig::Pose& step(const rig::Pose& body);
  /// A pose on its own: springs at rest, no memory.
  const rig::Pose& still(const rig::Pose& body);
  /// Forgets the motion so far.
  void reset();

 private:
  class Skin;
  const rig::Model& model_;
  Depth depth_;
  std::vector<std::unique_ptr<Skin>> skins_;
  std::unique_ptr<Cloth> cloth_;
  rig::Pose pose_;
};

}  // namespace charpipe::skin
