// What other tools' files hold, in the file's own axes and units. Readers check it once (check_scene), so later
// stages can trust its indices and numbers.
#pragma once

#include <array>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "charpipe/base/geometry.hpp"

namespace charpipe::source {

inline constexpr int most_triangles = 5000000, most_nodes = 20000, deepest_nesting = 1000, most_take_frames = 1000000;

/// As the game's own Blender tools name theirs.
inline constexpr std::string_view property_prefix = "sf2_";

struct Transform {
  Vec3 translation;
  Quat rotation;
  Vec3 scale{1, 1, 1};
};

Affine to_affine(const Transform& transform);
/// Drops shear. A reflection goes into the scale, never into the rotation.
Transform decompose(const Affine& affine);

struct Node {
  std::string name;  ///< Not unique.
  int parent = -1;
  Affine local;
  Transform parts;  ///< `local` as animation sees it: a track replaces one part.
  bool is_joint = false;
  bool hidden = false;  ///< Applies to everything below it too.
  int level_of_detail = 0;
  std::map<std::string, std::string> properties;  ///< The custom ones that start with `property_prefix`, as text.
  /// With one, it holds a level of detail of that node's meshes, and what is said of their shapes applies to it.
  int stands_for = -1;
  std::vector<int> coarser_levels;  ///< The nodes that MSFT_lod offers in its place. Only for writing.
};

struct Joint {
  int node = 0;
  Affine inverse_bind;  ///< Mesh space to the joint's space.
};

struct Weight {
  int joint = 0;
  float value = 0;
};

using Face = std::array<int, 3>;

/// Numbers for each vertex that matter only to how it looks, under glTF's name for them: "NORMAL", "TEXCOORD_0".
struct Attribute {
  std::string name;
  int width = 3;
  std::vector<float> values;
  int morph_target = -1;  ///< With one, the values are that shape's offsets.
};

/// One surface: the part of a mesh that has one material. With no joints it is rigid, and follows its node.
struct Mesh {
  std::string name;
  int node = 0;
  int material = -1;
  std::vector<Vec3> positions;
  std::vector<Face> faces;
  std::vector<Joint> joints;
  std::vector<int> weight_starts;  ///< With joints: where each vertex's weights start, then their total number.
  std::vector<Weight> weights;     ///< Positive, and as stored: they need not sum to 1.
  std::vector<Attribute> attributes;
  std::vector<std::string> morph_names;
  std::vector<double> morph_weights;  ///< How much of each shape `positions` already holds. Only with looks.

  std::span<const Weight> weights_of(int vertex) const {
    if (joints.empty()) return {};
    return {weights.data() + weight_starts[vertex], weights.data() + weight_starts[vertex + 1]};
  }
};

/// A picture whose clear parts are no part of a surface.
struct Cutout {
  std::string picture;       ///< As its file holds it.
  bool may_be_grey = false;  ///< If it has no alpha, its black parts are the clear ones.
  double least_alpha = 0.3;
};

struct Material {
  std::string name;
  bool invisible = false;  ///< Fully transparent.
  Vec3 color{0.6, 0.6, 0.6};
  std::string gltf;     ///< Its JSON, where the source was glTF.
  Cutout cutout;        ///< Only while the scene is read.
  std::string picture;  ///< What paints it, as its file holds it. Only with LoadOptions::pictures.
};

/// What glTF materials refer to.
struct Textures {
  std::string gltf;                 ///< A JSON object of the file's "textures", "samplers" and "extensionsRequired".
  std::vector<std::string> images;  ///< As their files hold them; empty for one that could not be read.
};

struct Track {
  enum class Path { translation, rotation, scale };
  enum class Interpolation { step, linear, cubic };
  int node = 0;
  Path path = Path::translation;
  Interpolation interpolation = Interpolation::linear;
  std::vector<double> seconds;
  /// x, y, z (and w) for each key. Cubic keys hold an in-tangent, a value and an out-tangent.
  std::vector<double> values;
};

/// The weights of all the morph targets of a node's meshes.
struct MorphTrack {
  int node = 0;
  Track::Interpolation interpolation = Track::Interpolation::linear;
  std::vector<double> seconds;
  std::vector<double> weights;  ///< For each key, one for each target. Cubic keys hold three such lists.
};

struct Animation {
  std::string name;
  double start_seconds = 0, end_seconds = 0;
  double frames_per_second = 0;  ///< 0 where the file does not say.
  std::vector<Track> tracks;
  std::vector<MorphTrack> morph_tracks;  ///< Only with looks.
};

/// One marker of an optical capture, at the rate of the scene's one animation.
struct Marker {
  std::string label;
  std::vector<Vec3> positions;  ///< Not finite where it was not seen.
};

/// A bone that the file itself says should swing, with VRM's constants.
struct DeclaredSpring {
  int node = 0;
  double stiffness = 1, drag = 0.4;
};

struct Credit {
  std::string title, author, licence;
};

struct Scene {
  std::string format;
  std::vector<Node> nodes;
  std::vector<Mesh> meshes;
  std::vector<Material> materials;
  Textures textures;
  std::vector<Animation> animations;
  std::map<std::string, int> declared_bones;  ///< VRM humanoid bone name to node.
  std::vector<DeclaredSpring> declared_springs;
  Credit credit;
  std::vector<Marker> markers;
  double metres_per_unit = 1;            ///< As the file declares it, which is often wrong.
  bool z_up = false;                     ///< Likewise.
  std::vector<std::string> other_files;  ///< Those that were read with it.
  /// Only with looks: a JSON object of a VRM's "extensions", and for each of its "nodes" the "mesh" and "extensions".
  std::string vrm_tables;
};

/// Refuses indices out of range, loops, non-finite numbers and anything over the limits.
void check_scene(const Scene& scene, const std::string& file);
/// Every node, parents before their children.
std::vector<int> parents_first(const Scene& scene);
/// Node-to-world transforms in the pose that the file stores.
std::vector<Affine> stored_pose(const Scene& scene);
/// The same at one time of an animation; nodes that it does not key stay as stored.
std::vector<Affine> animated_pose(const Scene& scene, const Animation& animation, double seconds);
/// The same for many times. The scene and animation must outlive this.
class Animator {
 public:
  Animator(const Scene& scene, const Animation& animation)
      : scene_(scene), animation_(animation), order_(parents_first(scene)) {}
  std::vector<Affine> pose(double seconds) const;

 private:
  const Scene& scene_;
  const Animation& animation_;
  std::vector<int> order_;
};

/// World positions. Weights are normalised; a vertex with none goes with the mesh's heaviest joint.
std::vector<Vec3> posed_positions(const Mesh& mesh, const std::vector<Affine>& node_to_world);
/// The joint that carries the most weight; -1 if none carries any.
int heaviest_joint(const Mesh& mesh);

}  // namespace charpipe::source
