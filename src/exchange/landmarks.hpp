// Fixing a vertex to four points of the rig, so that it is their weighted sum in every pose.
#pragma once

#include "charpipe/rig/model.hpp"

namespace charpipe::exchange {

struct Attachment {
  enum class Fault { none, coplanar, unstable };
  std::array<int, 4> points{};
  std::array<double, 4> weights{};  ///< They sum to 1, and some are negative outside the points' tetrahedron.
  Fault fault = Fault::coplanar;

  /// How many times a slip of the points can be magnified.
  double leverage() const;
  Vec3 place(const rig::Pose& pose) const;
};

Attachment attach(Vec3 vertex, const std::array<int, 4>& points, const rig::Pose& rest);

/// Chooses, among nearby points, four that move as one and keep a vertex at its distance from the bones beside it.
class LandmarkChooser {
 public:
  /// `poses` are how the body is expected to move.
  LandmarkChooser(const rig::Model& body, std::vector<rig::Pose> poses);
  Attachment choose(Vec3 vertex) const;

 private:
  rig::Pose rest_;
  std::vector<rig::Pose> poses_;
  std::vector<int> candidates_;
  std::vector<float> looseness_;  ///< For each pair of points, the mean square change of their distance.
  std::vector<std::array<int, 2>> bones_;
};

}  // namespace charpipe::exchange
