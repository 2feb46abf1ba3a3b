// Clips for the stand-ins: our keyed moves, stretched and slid to the game's figures.
#pragma once

#include <map>

#include "charpipe/fight/core_moves.hpp"
#include "charpipe/motion/keys.hpp"

namespace charpipe::fight {

/// Stand-ins are declared as the game's moves are, so that sample i is reached on tick 3i.
inline constexpr int stand_in_ticks_per_sample = 3;

std::string align_node_of(const CoreMove& move);

/// Reads each keyed move once.
class StandInClips {
 public:
  rig::Clip clip_for(const CoreMove& move);
  /// The edges of the limb that strikes its blow of that number.
  Strings edges_for(const CoreMove& move, int blow);
  /// From lying on the back to the guard.
  rig::Clip getting_up(int samples);

 private:
  struct Source {
    motion::KeyedMove keys;
    double blow_seconds;
    Strings edges;
  };
  const Source& source(const std::string& name);
  rig::Pose pose_at(const CoreMove& move, int tick);

  std::map<std::string, Source> sources_;
};

}  // namespace charpipe::fight
