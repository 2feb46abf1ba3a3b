// The directions that a fighter is seen from.
#pragma once

#include "charpipe/render/preview.hpp"

namespace charpipe::render {

struct Camera {
  std::string name;
  Mat3 turn;
  bool sees_floor = true;
};

/// One camera, or for "all" eight around the fighter.
std::vector<Camera> cameras_for(const PreviewOptions& options);

}  // namespace charpipe::render
