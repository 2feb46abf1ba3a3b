// What every kind of preview is made from: a fighter, the clips that it performs, and perhaps an opponent.
#pragma once

#include <memory>

#include "charpipe/skin/evaluator.hpp"
#include "charpipe/skin/playback.hpp"

namespace charpipe::render {

/// Bounds are inclusive sample indices, as in a move.
struct Attack {
  int from = 0, to = 0;
  std::vector<int> edges;
};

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
};

struct Show {
  std::string title;
  rig::Model model;
  std::vector<Act> acts;
  std::vector<int> node_classes;  ///< For each node an index into class_colors; may be empty.
  /// With one, every act has a reaction.
  std::optional<rig::Model> opponent;

  int node_count() const { return size_of(model.nodes) + (opponent ? size_of(opponent->nodes) : 0); }
};

enum class Phase { none, startup, active, recovery };
std::string_view to_string(Phase phase);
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
  /// The frame whose pose is nearest a stored sample.
  int frame_of(int sample) const;
  /// Every node, the opponent's after the fighter's. Frames are quickest in rising order; the result lasts until the
  /// next call.
  const rig::Pose& pose(int frame);

 private:
  /// Holds its first pose before the clip, and its last one after.
  class Player {
   public:
    Player(const rig::Model& model, const Act& act, skin::Depth depth)
        : playback(act.clip, act.play), evaluator(model, depth) {}
    const rig::Pose& pose(int tick);

    skin::Playback playback;
    skin::Evaluator evaluator;

   private:
    const rig::Pose* latest_ = nullptr;
    int latest_tick_ = 0;
  };

  const Act& act_;
  bool stills_;
  Player fighter_;
  std::optional<Player> opponent_;
  rig::Pose both_;
};

/// Gives a model that has nothing to draw a plain body of capsules. Returns whether it did.
bool add_plain_body(rig::Model& model);

}  // namespace charpipe::render
