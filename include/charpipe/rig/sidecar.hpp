// What a clip's sidecar says of how it is played. The game's tools know only `mid_frames`.
#pragma once

#include <optional>
#include "charpipe/base/geometry.hpp"
#include "charpipe/base/json.hpp"
#include "charpipe/base/text.hpp"

namespace charpipe::rig {

/// One Attack interval. Frames are inclusive.
struct Attack {
  int from = 0, to = 0;
  Strings edges;
  std::string hit;  ///< The game's name for the opponent's reaction.
  Vec3 impulse;     ///< In the game's axes: X toward the opponent, Y down.
};

/// In seconds of the finished clip. What is left out keeps its natural length.
struct Contract {
  std::optional<double> windup;    ///< Until the first blow lands.
  std::optional<double> contact;   ///< From then until the last blow is over.
  std::optional<double> recovery;  ///< From then until the end.
  std::optional<double> cancel;    ///< From the start until the player has control again.

  bool retimes() const { return windup || contact || recovery; }
};

struct Sidecar {
  int mid_frames = 0, first_frame = 0;
  std::vector<Attack> attacks;
  std::optional<int> free_from;  ///< The sample at which the player has control again.
  std::string like;              ///< The game's attack of the same kind.
  Contract contract;
  bool ends_alike = false;     ///< It ends as it starts, but not in the guard.
  bool lists_attacks = false;  ///< Without it, an empty list of attacks says nothing about the clip.
};

/// A member that is missing or of the wrong type takes its default, and numbers are brought into range.
Sidecar parse_sidecar(const Json& json);
/// All defaults if the clip has none.
Sidecar read_sidecar(const std::string& clip_path);
/// Our own members, for SidecarOptions::extras.
Json sidecar_extras(const Sidecar& sidecar);

Json attacks_json(const std::vector<Attack>& attacks);
/// Null if no term is set.
Json contract_json(const Contract& contract);

}  // namespace charpipe::rig
