// The joints and frames that one skin document is drawn on, worked out from a native pose as the game does.
#pragma once

#include "charpipe/rig/model.hpp"

namespace charpipe::skin {

/// A position for each standard point.
using StandardPose = std::array<Vec3, rig::point::count>;

/// Which limb groups had their left and right labels exchanged at the last update.
struct SideMemory {
  bool started = false;
  bool arms_exchanged = false, legs_exchanged = false;
};

/// Puts each limb pair on its anatomical side. Near edge-on, the choice in `memory` is kept.
void correct_sides(StandardPose& native, SideMemory& memory);

/// The 24 joints at the skin's own lengths. Other points stay at the origin, as they do in the game.
StandardPose solve_joints(const StandardPose& native, const rig::Proportions& proportions);

struct Hand {
  double twist_radians = 0;
  double curl_share = 0;    ///< 0 open, 1 a fist.
  Vec3 curl_axis = z_axis;  ///< In the hand's frame.
};

struct Frames {
  std::array<Affine, rig::segment::framed_count> segments;  ///< Hands are already twisted.
  std::array<Hand, 2> hands;
};

Frames solve_frames(const StandardPose& native, const StandardPose& joints, const rig::Rest& rest);

/// The rigid map, in the hand's frame, that folds a finger influence.
Affine finger_fold(const Hand& hand, int curl_level, const std::array<Vec3, 3>& pivots);

struct SpringState {
  bool started = false;
  Vec3 tip, previous_tip, previous_origin;
};

/// Advances a spring by one tick and returns its frame. A state that has not started is put at rest.
Affine step_spring(const rig::Spring& spring, const Affine& parent, SpringState& state);

}  // namespace charpipe::skin
