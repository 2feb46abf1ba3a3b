// Props, thumbs and faces can hang from a rig's controls, which move with the body only by constraints that no file
// format keeps.
#include "body_lines.hpp"
#include "stages.hpp"

namespace charpipe::fit {
namespace {

namespace segment = rig::segment;

/// For each bone, the highest weighted one that it is or hangs from, unless that has a role above or below it; else -1.
std::vector<int> stray_roots(const anatomy::Armature& armature, const anatomy::Roles& roles) {
  std::vector<int> roots(armature.bones.size(), -1);
  for (int index = 0; index < size_of(roots); ++index) {
    const anatomy::Bone& bone = armature.bones[index];
    const bool is_related = std::any_of(roles.bones.begin(), roles.bones.end(), [&](int other) {
      return other == index || armature.is_above(other, index) || armature.is_above(index, other);
    });
    if (is_related) continue;
    roots[index] = bone.parent >= 0 && roots[bone.parent] >= 0 ? roots[bone.parent] : bone.weight > 0 ? index : -1;
  }
  return roots;
}

/// How near the edges that follow a stray bone come to each segment.
struct Nearness {
  std::array<double, segment::framed_count> gaps;
  Box box;
  Nearness() { gaps.fill(HUGE_VAL); }
};

}  // namespace

std::vector<int> place_strays(Character& character, const anatomy::Roles& roles, Diagnostics& diagnostics) {
  const std::vector<int> roots = stray_roots(character.armature, roles);
  std::vector<int> segments(roots.size(), -1);
  if (std::all_of(roots.begin(), roots.end(), [](int root) { return root < 0; })) return segments;
  SkinMesh& mesh = character.mesh;
  const BodyLines body(character.armature, roles);
  const auto root_of = [&](const source::Face& face) { return roots[anatomy::heaviest(mesh.shares[face[0]])]; };
  std::map<int, Nearness> found;
  for (const source::Face& face : mesh.faces) {
    if (root_of(face) < 0) continue;
    Nearness& own = found[root_of(face)];
    for (int i = 0; i < 3; ++i) {
      own.box.add(mesh.positions[face[i]]);
      for (int index = 0; index < segment::framed_count; ++index) {
        const Vec3 nearest =
            nearest_on_segment(body.lines[index].middle(), mesh.positions[face[i]], mesh.positions[face[(i + 1) % 3]]);
        own.gaps[index] = std::min(own.gaps[index], body.lines[index].distance_to(nearest));
      }
    }
  }
  // Shares of the body's size. A large thing that passes through a hand is held, whatever else it touches.
  constexpr double held_gap = 0.05, worn_gap = 0.15, least_held_size = 0.15;
  Strings lost;
  for (const auto& [root, own] : found) {
    const int hand = segment::hand[own.gaps[segment::hand[0]] < own.gaps[segment::hand[1]] ? 0 : 1];
    const int nearest = body.nearest(character.armature.bones[root].centroid);
    const bool is_held = own.gaps[hand] < held_gap * working_size &&
                         own.box.diagonal() > least_held_size * working_size &&
                         body.nearest(character.armature.bones[root].position) > segment::head;
    const bool is_worn = *std::min_element(own.gaps.begin(), own.gaps.end()) < worn_gap * working_size &&
                         (nearest <= segment::head || own.box.diagonal() < 0.5 * working_size);
    is_held || is_worn ? void(segments[root] = is_held ? hand : nearest)
                       : lost.push_back(character.armature.bones[root].name);
  }
  const auto is_lost = [&](const source::Face& face) { return root_of(face) >= 0 && segments[root_of(face)] < 0; };
  if (lost.empty() || std::all_of(mesh.faces.begin(), mesh.faces.end(), is_lost)) return segments;
  std::erase_if(mesh.faces, is_lost);
  compact(mesh);
  diagnostics.note("mesh.floating"_code, {},
                   "left out what floats beside the body, on these bones: " + join_some(lost));
  return segments;
}

}  // namespace charpipe::fit
