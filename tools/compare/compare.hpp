// Measures that tests and tools/bench share. They read what charpipe wrote, not what it worked with.
#pragma once

#include "charpipe/anatomy/bare.hpp"
#include "charpipe/rig/clip.hpp"
#include "charpipe/source/scene.hpp"

namespace charpipe::compare {

/// The worst over all frames. Lengths are scaled to legs of 0.89 m, a fighter's.
struct ExportErrors {
  double free_limb_degrees = 0;     ///< Of arms, and of legs whose foot has been off the floor for 8 frames each way.
  double standing_leg_degrees = 0;  ///< Of the other legs.
  double drift_cm = 0;              ///< In any plant of the clip, of the point of the sole that moves least: its pivot.
  double sunk_cm = 0;               ///< How far the planted feet go below where they stand at rest.
};

/// `glb_path` has its sidecar beside it, and its first animation is `clip`, which has no mid frames.
ExportErrors measure_export(const std::string& glb_path, const rig::Clip& clip);

/// The meshes that are shown, in the pose that the character is measured in, with no skeleton.
source::Scene stripped(const source::Scene& rigged);

/// The artist's, as hints.
anatomy::JointHints joints_of(const source::Scene& rigged);

/// Of any spring against the body segment that its chain hangs from, in the last of three plays of a clip.
struct Swing {
  double fastest_degrees = 0;  ///< In one frame.
  double farthest_degrees = 0;
};
Swing measure_swing(const rig::Document& skin, std::span<const rig::Pose> poses);

struct RiggingErrors {
  double mean_joint_share = 0;  ///< Of stature, over the head and the limbs' joints that the artist's rig has.
  double facing_degrees = 0;
  double overlap = 0;  ///< Of the two full-detail skins, as the game poses them.
  std::map<int, Vec3>
      offsets;  ///< Of the head and the left joints from the artist's: forward, up and inward, in statures.
};

RiggingErrors measure_rigging(const source::Scene& by_artist, const source::Scene& by_us,
                              std::span<const rig::Pose> poses);

}  // namespace charpipe::compare
