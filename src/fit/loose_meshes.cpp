#include "loose_meshes.hpp"

#include "charpipe/motion/signal.hpp"
#include "stages.hpp"

namespace charpipe::fit {
namespace {

/// The bones between the joints that have roles, in the file's space.
class Scaffolding {
 public:
  Scaffolding(const anatomy::Armature& armature, const anatomy::Roles& roles) {
    namespace role = anatomy::role;
    const auto link = [&](int from, int to) {
      if (roles[from] >= 0 && roles[to] >= 0)
        lines_.push_back({armature.bones[roles[from]].position, armature.bones[roles[to]].position});
    };
    link(role::pelvis, role::head);
    for (const int root : role::limb_roots) {
      link(root, root + 1);
      link(root + 1, root + 2);
    }
    for (const auto& line : lines_) {
      for (const Vec3 end : line) box_.add(end);
    }
  }

  /// Clothes hug some bone from all sides. A floor, a backdrop or a prop that lies about does not.
  bool is_worn(const std::vector<Vec3>& points) const {
    constexpr double farthest_share_of_size = 0.12;
    Box own;
    std::vector<double> gaps;
    for (std::size_t i = 0; i < points.size(); i += points.size() / 2000 + 1) {
      own.add(points[i]);
      double& gap = gaps.emplace_back(HUGE_VAL);
      for (const auto& line : lines_)
        gap = std::min(gap, distance(points[i], nearest_on_segment(points[i], line[0], line[1])));
    }
    const auto is_inside = [&](const std::array<Vec3, 2>& line) {
      Box with = own;
      with.add(nearest_on_segment(own.center(), line[0], line[1]));
      return with.size() == own.size();
    };
    return std::any_of(lines_.begin(), lines_.end(), is_inside) &&
           motion::percentile(gaps, 0.5) < farthest_share_of_size * largest_magnitude(box_.size());
  }
  bool spans_the_body(const std::vector<Vec3>& points) const {
    Box own;
    for (const Vec3 point : points) own.add(point);
    return own.diagonal() > 0.95 * box_.diagonal();
  }

 private:
  std::vector<std::array<Vec3, 2>> lines_;
  Box box_;
};

}  // namespace

void attach_loose_meshes(source::Scene& scene, const CharacterOptions& options, Diagnostics& diagnostics) {
  const auto is_rigid = [](const source::Mesh& mesh) { return mesh.joints.empty(); };
  if (std::none_of(scene.meshes.begin(), scene.meshes.end(), is_rigid)) return;
  Diagnostics reported_later;
  attempt(reported_later, [&] {
    const anatomy::Armature armature = anatomy::find_armature(scene, wanted_armature(scene, options), reported_later);
    if (!armature.is_skinned || armature.meshes.size() == scene.meshes.size()) return;
    // The weights that are missing cannot say which bones matter.
    anatomy::Armature bare = armature;
    bare.meshes.clear();
    const anatomy::Roles roles = anatomy::match_roles(scene, bare, options.mapping, reported_later);
    const Scaffolding bones(armature, roles);
    const auto points_of = [&](int mesh) {
      const std::vector<Vec3> all = source::posed_positions(scene.meshes[mesh], armature.node_to_world);
      std::vector<Vec3> drawn;
      for (const source::Face& face : scene.meshes[mesh].faces) drawn.push_back(all[face[drawn.size() % 3]]);
      return drawn;
    };
    // Beside a whole skinned body, a second is the copy that it was made from.
    const bool has_a_body = std::any_of(armature.meshes.begin(), armature.meshes.end(),
                                        [&](int mesh) { return bones.spans_the_body(points_of(mesh)); });
    const Strings reasons = reasons_to_skip(scene, options);
    const int pelvis = armature.bones[roles[anatomy::role::pelvis]].node;
    Strings attached;
    for (int index = 0; index < size_of(scene.meshes); ++index) {
      source::Mesh& mesh = scene.meshes[index];
      if (!is_rigid(mesh) || armature.bone_of_node[mesh.node] >= 0 || !reasons[index].empty()) continue;
      const std::vector<Vec3> points = points_of(index);
      const bool is_asked_for =
          std::any_of(options.include.begin(), options.include.end(),
                      [&](const std::string& pattern) { return matches_glob(pattern, mesh.name); });
      if (!is_asked_for && (!bones.is_worn(points) || (has_a_body && bones.spans_the_body(points)))) continue;
      mesh.joints = {{pelvis, inverse(armature.node_to_world[pelvis]) * armature.node_to_world[mesh.node]}};
      mesh.weight_starts.assign(mesh.positions.size() + 1, 0);
      scene.nodes[pelvis].is_joint = true;
      attached.push_back(mesh.name);
    }
    if (!attached.empty())
      diagnostics.note("mesh.attached"_code, {},
                       "these lie on the body but were not on its skeleton: " + join_some(attached));
  });
}

}  // namespace charpipe::fit
