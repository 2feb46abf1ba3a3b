// A move beside the track that it was made from, at the same instants of the source.
#pragma once

#include "charpipe/moves/move.hpp"
#include "charpipe/review/angles.hpp"
#include "reel.hpp"

namespace charpipe::review {

/// Each list has an entry for each frame of the reel, from its first.
struct Comparison {
  Comparison(const Reel& footage, const moves::MadeMove& move);

  const Reel& reel;
  std::vector<double> move_frames;  ///< At 60 a second, with fractions.
  std::vector<rig::Pose> poses;     ///< As the game has them.
  /// From the game's axes to the camera's. It undoes the turn toward the opponent, and any mirroring.
  Mat3 to_camera;
  std::vector<tracking::Joints> bodies;  ///< The poses in those axes, and with the performer's sides.

  double rms(const Quantity& quantity) const { return rms_difference(quantity, reel.bodies(), bodies); }
  /// Around the first blow, which there must be. Unlike the whole, it is free of the blends with the guard.
  double rms_at_blow(const Quantity& quantity) const;
  int forward() const { return to_camera.a.x < 0 ? -1 : 1; }
  /// How far the camera was from seeing the move as the game does, or as its mirror image.
  double off_side_degrees() const { return degrees(std::asin(std::min(1.0, std::abs(to_camera.a.z)))); }
};

std::string curves_png(const Comparison& comparison);

/// The frames of the reel that the movie shows, evenly spaced in time. One may come twice.
std::vector<int> movie_frames(const Reel& reel);
std::string side_by_side_png(const Comparison& comparison, const rig::Model& fighter);
std::string side_by_side_mp4(const Comparison& comparison, const rig::Model& fighter);

}  // namespace charpipe::review
