// Which of a model's own animations could serve for which role.
#pragma once

#include "charpipe/motion/take.hpp"

namespace charpipe::moves {

struct ActionRole {
  std::string action;
  std::string role;    ///< Empty if none suits it.
  std::string reason;  ///< What its name and its motion say.
  bool is_kick = false;
  int rank = 0;           ///< Of the actions for one role, the one with the lowest is the plainest.
  bool is_armed = false;  ///< Its name speaks of a weapon.
};

/// One for each animation. A role that the name suggests is offered only if the motion bears it out.
std::vector<ActionRole> suggest_roles(const source::Scene& scene, const motion::TakeOptions& options);
/// Settings by move name, less the source: the plainest action for each role, and attacks on the usual keys.
/// Actions with a weapon come first for a fighter who has one, and last for any other.
Json moves_for(const std::vector<ActionRole>& roles, bool is_armed = false);

}  // namespace charpipe::moves
