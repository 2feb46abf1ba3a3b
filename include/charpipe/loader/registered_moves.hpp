// The tables that a mod gave to sf2.moves.register.
#pragma once

#include "charpipe/loader/contents.hpp"

namespace charpipe::loader {

/// A move with what its templates give it laid in.
struct RegisteredMove {
  const Registration* registration = nullptr;
  Json fields;
  std::string warrior;  ///< From its character condition; empty if it has none.
  std::string keys;     ///< What starts it, such as "Forward (Hold)+Punch"; empty if no key does.
};

/// They point into `contents`. The kind "replacement" gives those that take the place of one of the game's.
std::vector<RegisteredMove> registered_moves(const Contents& contents, std::string_view kind = "move");

/// The conditions and locks that must all hold.
std::vector<const Json*> requirements(const Json& fields);
/// Its keys, then its other conditions: equal for two moves that the same input starts in the same circumstances.
std::pair<std::string, std::string> trigger_of(const RegisteredMove& move);

}  // namespace charpipe::loader
