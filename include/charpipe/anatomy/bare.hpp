// Joints and weights for a humanoid mesh that has neither. docs/bare-meshes.md explains the method.
#pragma once

#include "charpipe/anatomy/roles.hpp"
#include "charpipe/anatomy/surfaces.hpp"

namespace charpipe::anatomy {

/// Any triangles: open, overlapping or in pieces.
struct Soup {
  std::vector<Vec3> positions;
  std::vector<source::Face> faces;

  void add(const std::vector<Vec3>& more_positions, const std::vector<source::Face>& more_faces);
};

/// A position for each role.
using Joints = std::array<Vec3, role::count>;

/// In the file's space. A limb's joint that is given for one side is mirrored to the other.
struct JointHints {
  std::optional<Vec3> up, forward;
  std::map<int, Vec3> joints;  ///< By role: the head and the limbs.

  bool empty() const { return !up && !forward && joints.empty(); }
};

/// Refuses unknown keys and anything but three numbers. `path` is that of the object in `file`.
JointHints parse_joint_hints(const Json& json, const std::string& file, const std::string& path);
Json to_json(const JointHints& hints);

struct Fitting {
  Mat3 axes;  ///< Forward, up and right in the file's space.
  Joints joints;
  std::array<Vec3, 2> toes;
  double confidence = 1;
  Strings doubts;  ///< What lowered it.

  bool is_doubtful() const { return confidence < 0.7; }
};

/// Refuses a shape that is not a humanoid, unless the hints give every joint.
Fitting fit_joints(const Soup& body, const JointHints& hints);

/// Each skin vertex's shares of the roles, by distance through the solid that `body` encloses. All is in body space: X
/// forward, Y up and Z to the right. Only the head's and the limbs' joints are read.
std::vector<Shares> geodesic_weights(const Soup& body, const Joints& joints, const Soup& skin);
/// Places the pelvis, spine, chest and neck between the limbs.
void place_trunk(Joints& joints);

/// Replaces any skeleton and animation of the scene. Its meshes must be in world space already; those listed as
/// `props` each follow one bone.
void bind_scene(source::Scene& scene, const Soup& body, const Fitting& fitting, const std::vector<bool>& props);

}  // namespace charpipe::anatomy
