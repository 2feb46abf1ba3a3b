// From a scene to a cleaned, bound character at full detail.
#pragma once

#include "charpipe/anatomy/bare.hpp"
#include "charpipe/anatomy/body.hpp"
#include "charpipe/fit/skin_mesh.hpp"

namespace charpipe::fit {

struct SpringSetting {
  bool swings = true;
  std::optional<double> stiffness, damping;
};

/// Patterns are globs over mesh, material or bone names.
struct CharacterOptions {
  std::string armature;
  anatomy::Mapping mapping;
  Strings exclude;  ///< Meshes or materials to drop.
  Strings include;  ///< Those to keep, whatever `exclude` or cleaning says.
  std::vector<std::pair<std::string, anatomy::SurfaceClass>> surface_classes;
  std::vector<std::pair<std::string, SpringSetting>> springs;  ///< Later entries win.
  bool fingers = true;
  bool twist = true;
  bool leg_room = true;  ///< Lengthens legs that are too short for the game's guard.
  double stature = 1;    ///< Times the standard fighter's.

  // For complete_scene.
  bool auto_rig = false;  ///< Ignores the model's own skeleton.
  anatomy::JointHints joint_hints;
  bool grow_cloth = false;
  bool texture_alpha = true;  ///< For the reader: cuts meshes to what their textures paint.
  std::string character;      ///< Which of a pack's.
  /// From 0, the model's own build, to 1, the game's. Empty goes as far as the limbs need to be seen.
  std::optional<double> proportions = 0;
  bool empty_hands = false;  ///< Leaves out the props that the hands hold, unless they are included by name.
};

struct SurfaceReport {
  std::string name, material;
  anatomy::SurfaceClass kind = anatomy::SurfaceClass::body;
  int source_vertices = 0;
  std::string skipped;  ///< The reason; empty if it is kept.
  int specks_removed = 0;
};

struct HandShape {
  Vec3 palm;                              ///< Wrist to knuckles, unit.
  Vec3 thumb_side;                        ///< Across the knuckles, unit.
  std::vector<std::vector<int>> fingers;  ///< Up to three bones each, from the knuckle.
  std::map<int, Mat3> straightened;       ///< How each bone of a finger or thumb was turned to make a fist possible.
};

struct Character {
  anatomy::Armature armature;  ///< In body space and native units, with any made-up joints.
  anatomy::Roles roles;        ///< Of the file's own bones only.
  anatomy::BodyAxes source_axes;
  std::vector<SurfaceReport> surfaces;  ///< One for each mesh of the scene.
  SkinMesh mesh;                        ///< In native units, standing on Y = 0.
  Binding binding;

  Affine world_to_native;          ///< From the file's space. A build that was changed, and fingers, do not follow it.
  anatomy::Roles all_roles;        ///< With the made-up joints.
  std::vector<int> bone_segments;  ///< The segment that each bone follows.
  std::vector<int> bone_springs;   ///< The spring that it follows, or -1.
  std::array<HandShape, 2> hands;

  int welded_vertices = 0, repaired_vertices = 0;
  Strings synthesised_roles, spring_bones;
  std::array<int, 2> fingers{};
  std::map<std::string, std::string> inherited_bones;  ///< A weighted bone with no role, to the bone that it follows.
  double proportions = 0;                              ///< As used.
  double limb_clearance = 1;  ///< The share of a limb that stands clear of the trunk and head when it is held out.

  std::vector<anatomy::SurfaceClass> surface_classes() const;
  anatomy::SurfaceClass class_of(int vertex) const { return surfaces[mesh.surfaces[vertex]].kind; }
  bool is_prop(int vertex) const { return class_of(vertex) == anatomy::SurfaceClass::accessory; }
};

Character make_character(const source::Scene& scene, const CharacterOptions& options, Diagnostics& diagnostics);

}  // namespace charpipe::fit
