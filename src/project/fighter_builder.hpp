// The parts of one fighter: the character, gear, portrait, sounds and moves.
#pragma once

#include <mutex>

#include "part_store.hpp"

namespace charpipe::project {

/// The game's skeleton, read when it is first needed.
class GameData {
 public:
  GameData(const Recipe& recipe, Diagnostics& diagnostics) : recipe_(recipe), diagnostics_(diagnostics) {}
  const validation::Game& game();
  const rig::Rig& body();
  /// Empty for the built-in one.
  std::string rig_digest() { return recipe_.rig.empty() ? "" : game().skeleton.sha256; }

 private:
  const Recipe& recipe_;
  Diagnostics& diagnostics_;
  std::optional<validation::Game> game_;
  std::optional<rig::Rig> body_;
};

/// What the scripts and pages need to know of a fighter's parts.
struct FighterFacts {
  Json report = Json::object();  ///< import.json.
  Json moves = Json::array();    ///< Each move's retarget.json, in the order of registering.
  Json gear = Json::object();    ///< Settings by id, with the item's own report under "made".
};

class FighterBuilder {
 public:
  /// `rung` is the fighter's name in the ladder, and empty for the mod's own.
  FighterBuilder(Recipe& recipe, std::string rung, PartStore& store, GameData& data, Diagnostics& diagnostics);

  /// Makes a move that is not in the recipe yet, and puts it there with the name and key that it turns out to have.
  const moves::MadeMove& add(const std::string& wanted_name, moves::MoveSettings settings);
  FighterFacts generate(Scope scope);
  /// The parts that are not good any more. Nothing is made, and a missing source is refused.
  Strings stale_parts();
  /// Of the gear and the moves, once either of those two has run.
  const FighterFacts& facts() const { return facts_; }

  NewMod kind;
  std::vector<moves::MadeMove> made_moves;  ///< One that was added comes first.

 private:
  std::string recipe_file() const { return join_path(store_.folder(), recipe_name); }
  std::string location(const std::string& key) const { return (rung_.empty() ? "/" : "/ladder/" + rung_ + "/") + key; }
  std::string skin_path() const;
  const rig::Model& fighter();
  PartOrder character_order();
  PartOrder gear_order(const std::string& id, const Json& settings);
  std::vector<PartOrder> media_orders();
  PartOrder move_order(const std::string& name, const Json& moves);
  void generate_body(Scope scope);
  void generate_media(Scope scope);
  void generate_moves(Scope scope);
  void warn_of_unarmed_moves();
  moves::MadeMove make(const std::string& name, moves::MoveSettings settings, moves::Sources& sources,
                       Diagnostics& diagnostics);

  Recipe& recipe_;
  std::string rung_;
  PartStore& store_;
  GameData& data_;
  Diagnostics& diagnostics_;
  moves::Sources sources_;
  FighterFacts facts_;
  bool has_body_ = false;
  std::optional<moves::MadeMove> added_;
  std::mutex fighter_mutex_;
  std::optional<rig::Model> fighter_;
};

}  // namespace charpipe::project
