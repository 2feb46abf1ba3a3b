// What the readers share in putting a Scene together.
#pragma once

#include <unordered_map>

#include "charpipe/source/scene.hpp"

namespace charpipe::source {

/// Refuses `count` things if they are more than `limit`.
void require_count_within(double count, int limit, std::string_view what, const std::string& file);

/// Turns about X, Y and Z by the components of `angles_radians`, in an order such as "XYZ", whose first is made first.
Quat euler_turn(Vec3 angles_radians, std::string_view order = "XYZ");
constexpr Quat undone(Quat turn) { return {turn.w, -turn.v}; }

/// Appends one key to a translation or scale track, or to a rotation track.
void add_key(Track& track, double seconds, Vec3 value);
void add_key(Track& track, double seconds, Quat value);

/// Counts keys, and refuses more than a take of the longest kind could need.
class KeyBudget {
 public:
  explicit KeyBudget(std::string file) : file_(std::move(file)) {}
  void spend(double keys);

 private:
  std::string file_;
  double spent_ = 0;
};

/// For formats that give each bone's place in the model, and no turn. Nodes must have their parents.
void place_joints_at(Scene& scene, const std::vector<Vec3>& positions);
/// Every node of the scene, bound in its stored pose to a mesh that is in the scene's space.
std::vector<Joint> all_nodes_as_joints(const Scene& scene, const std::string& file);

/// One corner of a face.
struct Corner {
  Vec3 position, normal;
  std::array<float, 2> texture{};  ///< As glTF has it: from the picture's top left.
  std::vector<Weight> weights;
};

/// Fills a mesh, with one vertex for all the corners that have the same key.
class MeshFiller {
 public:
  struct Wanted {
    bool normals = false, texture = false;
  };
  MeshFiller(Mesh mesh, Wanted wanted) : mesh_(std::move(mesh)), wanted_(wanted) {}

  /// `make` gives the corner, and is called only for a new key.
  template <class Make>
  int vertex(std::uint64_t key, const Make& make) {
    const auto [entry, is_new] = vertices_.try_emplace(key, size_of(mesh_.positions));
    if (is_new) add(make());
    return entry->second;
  }
  int add(const Corner& corner);
  void add_face(const Face& face) { mesh_.faces.push_back(face); }
  /// Cuts a polygon, which may be concave, into triangles.
  void add_polygon(std::vector<int> vertices);
  /// Adds it to the scene, unless it has no face. Joints that it has no weight on are kept only if asked.
  void finish(Scene& scene, bool keep_unused_joints = false);

 private:
  Mesh mesh_;
  Wanted wanted_;
  Attribute normals_{"NORMAL"}, texture_{"TEXCOORD_0", 2};
  std::unordered_map<std::uint64_t, int> vertices_;
};

}  // namespace charpipe::source
