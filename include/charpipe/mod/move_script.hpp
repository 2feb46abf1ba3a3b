// A move as the game is told of it.
#pragma once

#include <map>

#include "charpipe/motion/attack.hpp"

namespace charpipe::mod {

/// Every text in it has been checked to be a name.
struct MoveScript {
  std::string id, clip;
  Strings controls;  ///< Pressed together. With none, the move is a reaction that another move's blow starts.
  int samples = 0, mid_frames = 0;
  bool loops = false;
  std::optional<int> priority;

  std::vector<motion::Attack> attacks;  ///< They do nothing without `damage`.
  std::optional<double> damage;         ///< Of each.
  std::string hit_move;
  bool is_kick = false;

  std::optional<int> free_from;  ///< The sample at which the player has control again; without it, the end.
  bool blocks = true;            ///< From then on.
  std::map<int, Strings> sounds;
  std::optional<int> cry_at;
  Strings hit_sounds;

  bool ai = true;
  std::string ai_like;
  std::optional<double> reach;

  bool hurts() const { return damage && !attacks.empty(); }
  /// Above the game's own moves, which are on round numbers, and higher for a longer combination.
  int effective_priority() const { return priority.value_or(159 + 2 * size_of(controls)); }
};

std::string move_script_path(const std::string& id);
std::string write_move_script(const MoveScript& move);

/// "forward + punch" as {"Punch", "Forward"}: buttons first, in the game's spelling. Refuses anything else.
Strings parse_controls(std::string_view text, const Place& place);

}  // namespace charpipe::mod
