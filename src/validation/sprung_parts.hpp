// The parts of a fighter that hang on springs, cut out so that they are quick to pose, and the legs that may meet them.
#pragma once

#include "charpipe/rig/model.hpp"

namespace charpipe::validation {

struct SprungParts {
  /// One of a row of balls that stand for a thigh or a shin.
  struct LegBall {
    int segment = 0;
    double share_along = 0, radius_units = 0;
  };
  struct Skin {
    int fighter_document = 0;
    std::vector<bool> moves_skin;  ///< By spring: whether a node hangs on it or on one below it.
    std::vector<LegBall> legs;
  };

  /// The body, then a document for each of `skins` with only the nodes and triangles that springs move.
  rig::Model model;
  std::vector<Skin> skins;
  std::vector<int> spring_of_node;  ///< By node of `model`: its main spring; -1 for the body's.
};

SprungParts cut_out_sprung_parts(const rig::Model& fighter);

Vec3 nearest_on_face(Vec3 point, const std::array<Vec3, 3>& corners);

}  // namespace charpipe::validation
