// What every kind of preview is made from: a fighter and the clips that it performs.
#pragma once

#include <functional>

#include "charpipe/skin/evaluator.hpp"
#include "charpipe/skin/playback.hpp"

namespace charpipe::render {

/// Bounds are inclusive sample indices, as in a move.
struct Attack {
  int from = 0, to = 0;
  std::vector<int> edges;
};

struct Act {
  std::string name;
  rig::Clip clip;
  skin::PlayOptions play;
  std::vector<Attack> attacks;
  std::string control;
  /// Samples worth a picture each, with their names; without any, a sheet takes even steps.
  std::vector<std::pair<int, std::string>> highlights;
};

struct Show {
  std::string title;
  rig::Model model;
  std::vector<Act> acts;
  std::vector<int> node_classes;  ///< For each node an index into class_colors; may be empty.
};

enum class Phase { none, startup, active, recovery };
std::string_view to_string(Phase phase);
/// `none` for an act with no attack.
Phase phase_at(const Act& act, int sample);

/// One frame of an act: a tick of playback, or with `stills` a stored sample posed alone.
class Performance {
 public:
  Performance(const rig::Model& model, const Act& act, bool stills, skin::Depth depth);

  int frame_count() const { return stills_ ? act_.clip.sample_count() : playback_.tick_count(); }
  double frames_per_second() const { return rig::ticks_per_second / (stills_ ? act_.play.mid_frames + 1 : 1); }
  int sample_at(int frame) const { return stills_ ? frame : playback_.sample_index(frame); }
  /// The frame whose pose is nearest a stored sample.
  int frame_of(int sample) const;
  /// Every node. Frames are quickest in rising order; the result lasts until the next call.
  const rig::Pose& pose(int frame);

 private:
  const Act& act_;
  bool stills_;
  skin::Playback playback_;
  skin::Evaluator evaluator_;
  const rig::Pose* latest_ = nullptr;
  int latest_frame_ = 0;
};

/// Our own poses, one flowing into the next: what a fighter with no clip performs.
Act stock_act();
/// Gives a model that has nothing to draw a plain body of capsules. Returns whether it did.
bool add_plain_body(rig::Model& model);

}  // namespace charpipe::render
