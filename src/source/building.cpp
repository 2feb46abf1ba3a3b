#include "building.hpp"

#include "charpipe/base/diagnostics.hpp"
#include "charpipe/base/text.hpp"

namespace charpipe::source {
namespace {

/// The corner of a polygon whose triangle lies inside it and holds no other corner; 1 if there is none.
int find_ear(const std::vector<Vec3>& positions, const std::vector<int>& polygon, Vec3 normal) {
  const int count = size_of(polygon);
  for (int ear = 1; ear <= count; ++ear) {
    const Vec3 a = positions[polygon[ear - 1]], b = positions[polygon[ear % count]],
               c = positions[polygon[(ear + 1) % count]];
    const auto is_inside = [&](int vertex) {
      const Vec3 p = positions[vertex];
      return p != a && p != b && p != c && dot(cross(b - a, p - a), normal) >= 0 &&
             dot(cross(c - b, p - b), normal) >= 0 && dot(cross(a - c, p - c), normal) >= 0;
    };
    if (dot(cross(b - a, c - b), normal) > 0 && std::none_of(polygon.begin(), polygon.end(), is_inside))
      return ear % count;
  }
  return 1;
}

}  // namespace

void require_count_within(double count, int limit, std::string_view what, const std::string& file) {
  if (!(count <= limit))
    refuse("limit.exceeded"_code, {file}, fmt::format("{:.0f} {} is over the limit of {}", count, what, limit));
}

Quat euler_turn(Vec3 angles_radians, std::string_view order) {
  Quat whole;
  for (const char letter : order) {
    const int axis = (letter - 'X') & 3;
    if (angles_radians[axis] == 0) continue;
    Quat turn{std::cos(angles_radians[axis] / 2)};
    turn.v[axis] = std::sin(angles_radians[axis] / 2);
    whole = turn * whole;
  }
  return whole;
}

void add_key(Track& track, double seconds, Vec3 value) {
  track.seconds.push_back(seconds);
  track.values.insert(track.values.end(), {value.x, value.y, value.z});
}

void add_key(Track& track, double seconds, Quat value) {
  add_key(track, seconds, value.v);
  track.values.push_back(value.w);
}

void KeyBudget::spend(double keys) {
  constexpr int most_keys = 50 * most_take_frames;
  require_count_within(spent_ += keys, most_keys, "keys", file_);
}

void place_joints_at(Scene& scene, const std::vector<Vec3>& positions) {
  for (int index = 0; index < size_of(positions); ++index) {
    Node& node = scene.nodes[index];
    if (node.parent < 0 || node.parent >= size_of(positions) || node.parent == index) node.parent = -1;
    node.local.origin = node.parts.translation = positions[index] - (node.parent < 0 ? Vec3{} : positions[node.parent]);
    node.is_joint = true;
  }
}

std::vector<Joint> all_nodes_as_joints(const Scene& scene, const std::string& file) {
  if (parents_first(scene).size() != scene.nodes.size())
    refuse("source.invalid"_code, {file}, "some bones are their own ancestors");
  std::vector<Joint> joints;
  for (const Affine& node_to_world : stored_pose(scene)) joints.push_back({size_of(joints), inverse(node_to_world)});
  return joints;
}

int MeshFiller::add(const Corner& corner) {
  mesh_.positions.push_back(corner.position);
  mesh_.weight_starts.push_back(size_of(mesh_.weights));
  for (const Weight& weight : corner.weights) {
    if (weight.value > 0 && !mesh_.joints.empty()) mesh_.weights.push_back(weight);
  }
  for (int axis = 0; axis < 3 && wanted_.normals; ++axis)
    normals_.values.push_back(static_cast<float>(corner.normal[axis]));
  if (wanted_.texture) texture_.values.insert(texture_.values.end(), corner.texture.begin(), corner.texture.end());
  return size_of(mesh_.positions) - 1;
}

void MeshFiller::add_polygon(std::vector<int> vertices) {
  // The search for ears grows with the cube of the corners, and only flat caps have this many.
  constexpr int most_searched_corners = 128;
  Vec3 normal;
  for (int i = 2; i < size_of(vertices); ++i) {
    const Vec3 first = mesh_.positions[vertices[0]];
    normal += cross(mesh_.positions[vertices[i - 1]] - first, mesh_.positions[vertices[i]] - first);
  }
  const bool is_searched = size_of(vertices) <= most_searched_corners;
  for (int count = size_of(vertices); count >= 3; --count) {
    const int ear = count > 3 && is_searched ? find_ear(mesh_.positions, vertices, normal) : count - 2;
    add_face({vertices[(ear + count - 1) % count], vertices[ear], vertices[(ear + 1) % count]});
    vertices.erase(vertices.begin() + ear);
  }
}

void MeshFiller::finish(Scene& scene, bool keep_unused_joints) {
  if (mesh_.faces.empty()) return;
  mesh_.weight_starts.push_back(size_of(mesh_.weights));
  if (wanted_.normals) mesh_.attributes.push_back(std::move(normals_));
  if (wanted_.texture) mesh_.attributes.push_back(std::move(texture_));
  if (!keep_unused_joints && !mesh_.joints.empty()) {
    std::vector<Joint> used;
    std::unordered_map<int, int> renumbered;
    for (Weight& weight : mesh_.weights) {
      const auto [entry, is_new] = renumbered.try_emplace(weight.joint, size_of(used));
      const bool exists = weight.joint >= 0 && weight.joint < size_of(mesh_.joints);
      if (is_new) used.push_back(exists ? mesh_.joints[weight.joint] : Joint{-1});
      weight.joint = entry->second;
    }
    if (used.empty()) used.push_back(mesh_.joints[0]);
    mesh_.joints = std::move(used);
  }
  scene.meshes.push_back(std::move(mesh_));
}

}  // namespace charpipe::source
