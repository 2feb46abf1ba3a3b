// Runs of the simulator as something to draw.
#pragma once

#include "charpipe/render/show.hpp"
#include "charpipe/sparring/match.hpp"

namespace charpipe::preview {

/// Takes a fight down tick by tick. X counts from where the player starts.
class Recorder {
 public:
  explicit Recorder(const fight::Setup& setup) : origin_x_(setup.middle_x - setup.facing * setup.distance / 2) {}
  /// After each step.
  void add(const fight::Fight& fight);
  std::shared_ptr<const render::Recording> finish() { return std::make_shared<render::Recording>(std::move(ticks_)); }

 private:
  double origin_x_;
  render::Recording ticks_;
};

/// Both fighters of a match, in one act.
render::Show show_of_fight(const sparring::Match& match, std::shared_ptr<const render::Recording> recording);

struct PairOptions {
  bool unguarded = false;
  /// Plays on the opponent at every blow, whatever the game would choose.
  std::optional<render::Act> forced_reaction;
};

/// Gives `act` the fight in which `attack` is played at an idle opponent, who stands where most of its blows land.
void pair(render::Act& act, const fight::MovePointer& attack, sparring::Corner own, sparring::Corner other,
          const PairOptions& options, Diagnostics& diagnostics);

/// A clip that no mod declares, as a move that nothing starts. Its blows have the hit name `hit`.
fight::Move move_of(const render::Act& act, const rig::Model& model, const std::string& hit);

}  // namespace charpipe::preview
