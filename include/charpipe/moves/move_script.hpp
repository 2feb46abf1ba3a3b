// A move as the game is told of it.
#pragma once

#include <map>
#include <variant>

#include "charpipe/motion/attack.hpp"
#include "charpipe/moves/roles.hpp"
#include "charpipe/rig/weapons.hpp"

namespace charpipe::moves {

struct TimedAction {
  std::optional<int> sample;  ///< Without one, it happens when a blow lands.
  /// Sounds of which the game picks one, an effect on the part as it is in the clip, or a shake.
  std::variant<Strings, EffectCue, ShakeCue> what;
  bool is_footstep = false;
};

/// Every text in it has been checked to be a name.
struct MoveScript {
  std::string id, clip;
  Strings controls;  ///< Pressed together. With none, it is a reaction to a blow, or if it loops an idle.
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
  std::optional<double> reach;  ///< The farthest opponent that it touches, pelvis to pelvis.
  double nearest_reach = 0;
  std::optional<int> nearest_chosen;  ///< Nearer than this, its keys are left to the game's own move.
  int first_frame = 0;
  std::string align_node = "NHeel_1";
  std::optional<int> floored_from;  ///< The sample at which a reaction has the fighter down.
  std::string like;                 ///< The game's attack of the same kind.

  std::optional<Role> role;  ///< Empty where the keys and the loop say it.
  Strings hears;             ///< The game's hits that it answers. With none, a reaction answers its own name.
  std::string after;         ///< The move that a chain follows.
  std::map<std::string, std::pair<int, int>> windows;  ///< By the chain that can start in those samples.
  std::optional<std::pair<int, int>> airborne;         ///< Samples in which a hit knocks the fighter down.
  std::optional<rig::Weapon> weapon;
  bool strikes_with_weapon = false;
  bool is_a_warriors = true;
  std::map<std::string, std::string> owner_items;  ///< By Helm or Weapon: the id of an item that gives the move too.
  bool has_own_idle = false;                       ///< Otherwise one of the game's stances has to follow an entrance.
  std::vector<TimedAction> actions;                ///< The timeline, beside `sounds` and the cry.

  bool hurts() const { return damage && !attacks.empty(); }
  /// By default, one more than that of the game's own move on the same input.
  int effective_priority() const;
};

std::string move_script_path(const std::string& id);
std::string write_move_script(const MoveScript& move);

/// "forward + punch" as {"Punch", "Forward"}: buttons first, in the game's spelling. Refuses anything else,
/// and what no player could enter.
Strings parse_controls(std::string_view text, const Place& place);

}  // namespace charpipe::moves
