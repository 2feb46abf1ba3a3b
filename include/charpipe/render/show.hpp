// What every kind of preview is made from: a fighter, the clips that it performs, and perhaps an opponent.
#pragma once

#include <memory>

#include "charpipe/fight/frame_data.hpp"
#include "charpipe/skin/evaluator.hpp"
#include "charpipe/skin/plain_body.hpp"
#include "charpipe/skin/playback.hpp"

namespace charpipe::render {

/// Bounds are inclusive sample indices, as in a move.
struct Attack {
  int from = 0, to = 0;
  std::vector<int> edges;
};

/// `between` is the pause between two blows of one move.
enum class Phase { none, startup, active, recovery, between };
std::string_view to_string(Phase phase);
/// `none` for a move with no blow, and once the player has control again.
Phase phase_at(const fight::FrameData& frames, int tick);

/// One tick of a simulated fight: the fighter, then the opponent.
struct RecordedTick {
  struct Fighter {
    rig::Pose body;
    bool faces_left = false;
    std::string move;
    std::vector<int> attacking_edges;
  };
  std::array<Fighter, 2> fighters;
  int sample = 0;  ///< This and the phase are the first fighter's.
  Phase phase = Phase::none;
  std::string blow;  ///< "hit" or "blocked" on a tick on which one lands.
};
using Recording = std::vector<RecordedTick>;

struct Act;

/// What the opponent does about an act.
struct Reaction {
  std::shared_ptr<const Act> act;
  double pelvis_x = 0;  ///< Where they stand, facing the other way.
  int start_tick = 0;
};

struct Act {
  std::string name;
  rig::Clip clip;
  skin::PlayOptions play;
  std::vector<Attack> attacks;
  std::string control;
  /// Samples worth a picture each, with their names; without any, a sheet takes even steps.
  std::vector<std::pair<int, std::string>> highlights;
  /// The samples at which its timing contract says that something happens, and the contract in words.
  std::vector<std::pair<int, std::string>> marks;
  std::string contract;
  std::optional<Reaction> reaction;
  std::optional<int> free_from;  ///< The sample at which the player has control again; without it, the end.
  /// A fight to show instead of the clip. Then `reaction` only tells of its first blow.
  std::shared_ptr<const Recording> recording;
};

struct Show {
  std::string title;
  rig::Model model;
  std::vector<Act> acts;
  std::vector<int> node_classes;  ///< For each node an index into class_colors; may be empty.
  /// With one, every act has a reaction or a recording.
  std::optional<rig::Model> opponent;

  int node_count() const { return size_of(model.nodes) + (opponent ? size_of(opponent->nodes) : 0); }
};

/// A move with just the act's timing: an interval for each attack, then Uninterrupt. It does not own its clip.
fight::Move timing_of(const Act& act);
fight::FrameData frame_data(const Act& act);
/// `none` for an act with no attack.
Phase phase_at(const Act& act, int sample);

/// One frame of an act: a tick of playback, or with `stills` a stored sample posed alone.
class Performance {
 public:
  /// An act with a reaction is always played.
  Performance(const Show& show, const Act& act, bool stills, skin::Depth depth);

  int frame_count() const;
  double frames_per_second() const { return rig::ticks_per_second / (stills_ ? act_.play.mid_frames + 1 : 1); }
  int sample_at(int frame) const;
  Phase phase_at(int frame) const;
  /// Those that can hit. The opponent's are numbered on from the fighter's.
  std::vector<int> attacking_edges(int frame) const;
  /// In a recording, what each fighter is doing.
  std::string caption(int frame) const;
  /// The frame whose pose is nearest a stored sample.
  int frame_of(int sample) const;
  /// Every node, the opponent's after the fighter's. Frames are quickest in rising order; the result lasts until the
  /// next call.
  const rig::Pose& pose(int frame);

 private:
  /// Holds its first pose before the clip, and its last one after.
  class Player {
   public:
    Player(const rig::Model& model, const Act& act, int side, skin::Depth depth);
    const rig::Pose& pose(int tick);

    skin::Playback playback;
    skin::Evaluator evaluator;

   private:
    const rig::Pose& step(int tick);

    const Recording* recording_;
    int side_;
    rig::Pose turned_;
    const rig::Pose* latest_ = nullptr;
    int latest_tick_ = 0;
  };

  const Act& act_;
  fight::FrameData frames_;
  int own_edge_count_;
  bool stills_;
  Player fighter_;
  std::optional<Player> opponent_;
  rig::Pose both_;
};

using skin::add_plain_body;

}  // namespace charpipe::render
