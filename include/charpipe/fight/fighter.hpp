// The state of one fighter in a fight. Positions are in the arena: X from its left edge, Y up from the floor.
#pragma once

#include "charpipe/fight/contender.hpp"

namespace charpipe::fight {

/// A move that has won a selection, and starts on the next tick.
struct Choice {
  const Move* move = nullptr;
  int facing = 1;
  int start_sample = 0;
};

/// How far a move has got through its clip. Its keys are two lead-in poses, then the samples that it plays.
struct Playhead {
  int start_sample = 0, sample_count = 0;
  bool mirrored = false;  ///< Whether the points ending in _1 and _2 have changed places.
  Vec3 alignment;
  std::array<rig::Pose, 2> lead_in;
  std::vector<double> wall_shifts;  ///< Along X, for each key.
  int next_span = 0;
  std::array<rig::Pose, 3> span_keys;
  int poses_left = 0;  ///< In the present span.
  Vec3 speed, drift;   ///< From the move's `velocity`.
};

/// The last blow that a fighter took.
struct Impact {
  Vec3 impulse;  ///< In the arena's axes.
  int edge = -1;
};

struct Fighter {
  const Contender* contender = nullptr;
  int side = 0;
  rig::Pose pose, previous;
  int facing = 1;              ///< +1 toward +X, or -1.
  const Move* move = nullptr;  ///< A finished move stays the current one.
  bool playing = false;
  int move_ticks = 0;  ///< Since it started.
  int sample = -1;
  std::vector<const Interval*> active;
  const Interval* spent = nullptr;  ///< The attack that last connected in this move.
  std::optional<Choice> pending;
  Impact impact;
  KeyBuffer keys;
  Playhead playhead;

  double pelvis_x() const { return pose[contender->pelvis()].x; }
  /// Of any node of the model: one that equipment adds is worked out from the body.
  Vec3 position(int node) const;
  bool is_in(std::string_view interval_name) const;
  bool is_in(Interval::Type type) const;
  /// Whether `controllable` would fail in the stage Fight.
  bool is_busy() const;
  /// The edges that can hit now, with their sides exchanged if the move is mirrored.
  std::vector<int> attacking_edges() const;
};

}  // namespace charpipe::fight
