// The sample fighter, a wandering swordswoman, and the variants of her that tests use.
#pragma once

#include "charpipe/source/write.hpp"

namespace charpipe::sample {

enum class Naming { plain, mixamo, unreal, rigify, vroid, biped, character_creator, daz, mmd, numbered };

struct Options {
  Naming naming = Naming::plain;
  double units_per_metre = 1;
  bool z_up = false;
  double heading_degrees = 0;    ///< About the vertical; at 0 she faces +Z (or -Y when Z is up).
  double arm_drop_degrees = 35;  ///< 0 is a T-pose.
  double leg_scale = 1, arm_scale = 1, head_scale = 1;
  int detail = 1;  ///< Multiplies the rings and their points.
};

/// Meshes: Body, Coat, Hair and the rigid Sword. Animations: Punch and Kick. Node 0 carries the units and axes.
source::Scene make_fighter(const Options& options = {});

/// What a convention calls one of the plain names, such as "forearm.L" or "index2.R".
std::string bone_name(const std::string& plain_name, Naming naming);
/// Asking for a name that no node has is a bug and throws.
int node_named(const source::Scene& scene, const std::string& name);
void add_animations(source::Scene& scene);

/// As it is, faults included.
inline std::string to_glb(const source::Scene& scene) { return source::write_glb(scene); }

struct BvhOptions {
  std::string rotation_order = "ZXY";
  double frames_per_second = 60;
  bool calibration_frame = false;  ///< The rest pose comes first.
  bool folded_rest = false;        ///< With all angles at zero, every bone lies along X.
};
/// The scene's animations, one after another, at 100 times its size.
std::string to_bvh(const source::Scene& scene, const BvhOptions& options = {});

}  // namespace charpipe::sample
