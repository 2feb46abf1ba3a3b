// A fighter before the fight: its body, its equipment, and the list of moves that those give it.
#pragma once

#include <map>
#include <set>

#include "charpipe/fight/move.hpp"

namespace charpipe::fight {

struct Item {
  std::string type, subtype, name;
  bool operator==(const Item&) const = default;
};

struct Outfit {
  std::shared_ptr<const rig::Model> model;  ///< Its body must have NPivot.
  std::string warrior;                      ///< The qualified id that `character` conditions test.
  std::vector<Item> items{{"Skeleton", "Skeleton"}, {"Weapon", "Fists"}};
  std::map<std::string, double> attributes;
  bool has_perks = false;  ///< Which they are is not known.
  int health_bars = 1;

  /// Replaces the item of its type.
  void equip(const Item& item);
};

/// Something that the simulator met and could not judge or play as the game would.
struct Doubt {
  std::string move, what;
  bool operator==(const Doubt&) const = default;
  bool operator<(const Doubt& other) const { return move != other.move ? move < other.move : what < other.what; }
};
using Doubts = std::set<Doubt>;

/// Whether the outfit meets what the move's conditions ask of who the fighter is and what they wear.
bool is_meant_for(const Move& move, const Outfit& outfit);
/// The outfit with whatever items a move's locks and conditions ask for.
Outfit outfit_for(const Move& move, Outfit outfit);

class Contender {
 public:
  /// Keeps the moves whose locks hold and whose clips fit the body, and adds the game's ragdoll.
  Contender(Outfit outfit, const Moves& offered);

  const Outfit& outfit() const { return outfit_; }
  const rig::Model& model() const { return *outfit_.model; }
  const Moves& moves() const { return moves_; }
  bool has(const Move& move) const;
  /// Highest priority first.
  const std::vector<const Move*>& listeners(Event::Kind kind) const { return listeners_[static_cast<int>(kind)]; }
  /// The move labelled IdleStance that has the highest priority; null if there is none.
  const Move* idle() const { return idle_; }
  const Doubts& doubts() const { return doubts_; }

  int pelvis() const { return pelvis_; }
  /// For each node of the body, its twin, or itself if it has none.
  const std::vector<int>& twins() const { return twins_; }
  /// The edges that can be hit.
  const std::vector<int>& targets() const { return targets_; }

 private:
  Outfit outfit_;
  Moves moves_;
  std::array<std::vector<const Move*>, event_kind_count> listeners_;
  const Move* idle_ = nullptr;
  Doubts doubts_;
  int pelvis_;
  std::vector<int> twins_, targets_;
};

/// Unarmed, on the standard skeleton.
Outfit plain_outfit();

enum class Company {
  with_the_games_moves,
  mod_only,  ///< A fighter with no idle of its own still gets the game's.
};

/// Refuses a body that has neither the standard points nor an idle of its own.
Contender make_contender(const Outfit& outfit, Moves moves, Company company);

}  // namespace charpipe::fight
