// What hangs from a character and has no bones to swing on.
#pragma once

#include <functional>

#include "charpipe/fit/character.hpp"

namespace charpipe::fit {

/// In the character's native space, with its legs as the model has them.
struct Drape {
  std::string kind;  ///< skirt, cape or hair.
  int role = 0;      ///< What it hangs from.
  Vec3 root;         ///< On the axis that it hangs around, at the height where it comes free.
  std::vector<int> meshes;
  /// Whether a point of those meshes belongs to it; a scan has its legs and its skirt in one mesh.
  std::function<bool(Vec3)> holds = [](Vec3 /*point*/) { return true; };
};

std::vector<Drape> find_drapes(const Character& character);

}  // namespace charpipe::fit
