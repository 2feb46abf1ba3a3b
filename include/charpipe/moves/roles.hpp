// What a move is for. docs/roles.md describes each role.
#pragma once

#include "charpipe/moves/move_settings.hpp"

namespace charpipe::moves {

/// How the game comes to start a move.
enum class Role {
  on_keys,
  while_held,  ///< A loop on a key. On Forward or Back it is a walk.
  idle,        ///< A loop with no key.
  reaction,
  block,
  chain,
  throwing,
  entrance,
  victory,
  defeat,
};

inline constexpr std::string_view role_names =
    "attack stance step_forward step_back jump duck roll back_roll block reaction throw entrance victory defeat";

/// Fills in what the role implies, and refuses what contradicts it. `asked` is without what a keyed move says itself.
MoveSettings with_role_defaults(MoveSettings settings, const MoveSettings& asked);
/// Empty where the keys and the loop say it.
std::optional<Role> declared_role(const MoveSettings& settings);

}  // namespace charpipe::moves
