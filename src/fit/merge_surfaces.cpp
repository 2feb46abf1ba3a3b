#include <numeric>

#include "charpipe/base/point_grid.hpp"
#include "stages.hpp"

namespace charpipe::fit {
namespace {

/// Coincident vertices on different bones part when the body moves, so they are not a seam.
void weld(std::vector<anatomy::Surface> surfaces, Character& character) {
  SkinMesh& mesh = character.mesh;
  PointGrid grid(0.0001 * working_size);
  for (anatomy::Surface& surface : surfaces) {
    std::vector<int> merged(surface.positions.size());
    for (int vertex = 0; vertex < size_of(merged); ++vertex) {
      const Vec3 position = surface.positions[vertex];
      merged[vertex] = grid.find(
          position, [&](int other) { return anatomy::difference(mesh.shares[other], surface.shares[vertex]) < 0.1; });
      if (merged[vertex] >= 0) {
        ++character.welded_vertices;
        continue;
      }
      grid.add(position);
      merged[vertex] = mesh.add_vertex(position, std::move(surface.shares[vertex]), surface.mesh);
    }
    for (const source::Face& face : surface.faces)
      mesh.faces.push_back({merged[face[0]], merged[face[1]], merged[face[2]]});
  }
}

int remove_specks(Character& character) {
  SkinMesh& mesh = character.mesh;
  std::vector<int> leader(mesh.positions.size());
  std::iota(leader.begin(), leader.end(), 0);
  const auto piece_of = [&](int vertex) {
    while (leader[vertex] != vertex) vertex = leader[vertex] = leader[leader[vertex]];
    return vertex;
  };
  for (const source::Face& face : mesh.faces) {
    for (const int corner : face) leader[piece_of(corner)] = piece_of(face[0]);
  }
  std::vector<Box> boxes(leader.size());
  for (int vertex = 0; vertex < mesh.vertex_count(); ++vertex) boxes[piece_of(vertex)].add(mesh.positions[vertex]);
  const auto is_speck = [&](int piece) {
    return !boxes[piece].empty() && boxes[piece].diagonal() < 0.008 * working_size;
  };
  int removed = 0;
  for (int vertex = 0; vertex < mesh.vertex_count(); ++vertex) {
    if (!is_speck(vertex)) continue;
    ++character.surfaces[mesh.surfaces[vertex]].specks_removed;
    ++removed;
  }
  std::erase_if(mesh.faces, [&](const source::Face& face) { return is_speck(piece_of(face[0])); });
  return removed;
}

int nearest_role_bone(const Character& character, Vec3 position) {
  const std::vector<anatomy::Bone>& bones = character.armature.bones;
  int best = -1;
  double nearest = HUGE_VAL;
  for (const int bone : character.roles.bones) {
    if (bone < 0) continue;
    const Vec3 start = bones[bone].position;
    const double gap = distance(position, nearest_on_segment(position, start, lerp(start, bones[bone].centroid, 2)));
    if (gap >= nearest) continue;
    nearest = gap;
    best = bone;
  }
  return best;
}

/// An unweighted vertex takes the weights of its neighbours, ring by ring, which cannot leak across a gap to
/// another limb. A piece with no weights at all follows the nearest part of the body.
void repair_weights(Character& character) {
  SkinMesh& mesh = character.mesh;
  const auto unweighted = [&](int vertex) { return mesh.shares[vertex].empty(); };
  for (int vertex = 0; vertex < mesh.vertex_count(); ++vertex)
    character.repaired_vertices += unweighted(vertex) ? 1 : 0;
  constexpr int most_rings = 8;
  for (int ring = 0; ring < most_rings && character.repaired_vertices > 0; ++ring) {
    std::map<int, anatomy::Shares> gathered;
    for (const source::Face& face : mesh.faces) {
      for (int i = 0; i < 9; ++i) {
        if (!unweighted(face[i / 3])) continue;
        for (const anatomy::Share& share : mesh.shares[face[i % 3]])
          anatomy::add_share(gathered[face[i / 3]], share.index, share.weight);
      }
    }
    for (auto& [vertex, shares] : gathered) anatomy::normalize(mesh.shares[vertex] = std::move(shares));
  }
  for (int vertex = 0; vertex < mesh.vertex_count(); ++vertex) {
    if (unweighted(vertex)) mesh.shares[vertex] = {{nearest_role_bone(character, mesh.positions[vertex]), 1}};
  }
}

/// Automatic weighting gives a root bone on the floor a share of the feet. A fighter has no such bone, and the pelvis,
/// which stands in for it, would tear at the ankles in every kick. Returns how many vertices lost such a share.
int drop_floor_root_shares(Character& character) {
  const anatomy::Armature& armature = character.armature;
  Box body;
  for (const Vec3 position : character.mesh.positions) body.add(position);
  const int thigh = character.roles[anatomy::role::thigh[rig::left]];
  const double knee_height = (armature.bones[thigh].position.y + body.low.y) / 2;
  std::vector<bool> is_floor_root(armature.bones.size());
  for (int bone = armature.bones[character.roles[anatomy::role::pelvis]].parent; bone >= 0;
       bone = armature.bones[bone].parent) {
    is_floor_root[bone] = armature.bones[bone].position.y < knee_height;
  }
  const auto is_stray = [&](const anatomy::Share& share) { return is_floor_root[share.index]; };
  int changed = 0;
  for (anatomy::Shares& shares : character.mesh.shares) {
    if (std::all_of(shares.begin(), shares.end(), is_stray) || std::erase_if(shares, is_stray) == 0) continue;
    anatomy::normalize(shares);
    ++changed;
  }
  return changed;
}

}  // namespace

void merge_surfaces(std::vector<anatomy::Surface> surfaces, Character& character, Diagnostics& diagnostics) {
  weld(std::move(surfaces), character);
  const int specks = remove_specks(character);
  compact(character.mesh);
  if (character.mesh.faces.empty())
    refuse("mesh.none"_code, {}, "every mesh is too small to be seen on a body of this size");
  if (const int stray = drop_floor_root_shares(character); stray > 0) {
    diagnostics.note("mesh.root-weights"_code, {},
                     "ignored the share that a root bone on the floor has in " + counted(stray, "vertex", "vertices"));
  }
  repair_weights(character);
  if (character.welded_vertices > 0)
    diagnostics.note("mesh.welded"_code, {},
                     "closed seams by merging " + counted(character.welded_vertices, "vertex", "vertices"));
  if (specks > 0) diagnostics.note("mesh.specks"_code, {}, "removed " + counted(specks, "detached speck"));
  if (character.repaired_vertices > 0) {
    diagnostics.warning("mesh.unweighted"_code, {},
                        counted(character.repaired_vertices, "vertex", "vertices") +
                            " had no bone weights and now follow what is nearest");
  }
}

}  // namespace charpipe::fit
