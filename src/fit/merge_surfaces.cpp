#include <meshoptimizer.h>

#include "charpipe/base/groups.hpp"

#include "charpipe/base/point_grid.hpp"
#include "stages.hpp"

namespace charpipe::fit {
namespace {

/// Coincident vertices on different bones part when the body moves, so they are not a seam.
void weld(std::vector<anatomy::Surface> surfaces, Character& character) {
  SkinMesh& mesh = character.mesh;
  constexpr double coincident_share_of_body = 0.0001, same_weights_difference = 0.1;
  PointGrid grid(coincident_share_of_body * working_size);
  for (anatomy::Surface& surface : surfaces) {
    std::vector<int> merged(surface.positions.size());
    for (int vertex = 0; vertex < size_of(merged); ++vertex) {
      const Vec3 position = surface.positions[vertex];
      merged[vertex] = grid.find(position, [&](int other) {
        return anatomy::difference(mesh.shares[other], surface.shares[vertex]) < same_weights_difference;
      });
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

/// Every later pass over a dense mesh waits on memory unless neighbours in space are neighbours in the lists.
void sort_faces_by_place(SkinMesh& mesh) {
  std::vector<std::array<float, 3>> places;
  places.reserve(mesh.faces.size());
  for (const source::Face& face : mesh.faces) {
    const Vec3 corner = mesh.positions[face[0]];
    places.push_back({static_cast<float>(corner.x), static_cast<float>(corner.y), static_cast<float>(corner.z)});
  }
  std::vector<unsigned> ranks(places.size());
  meshopt_spatialSortRemap(ranks.data(), places[0].data(), places.size(), sizeof places[0]);
  std::vector<source::Face> sorted(ranks.size());
  for (std::size_t i = 0; i < ranks.size(); ++i) sorted[ranks[i]] = mesh.faces[i];
  mesh.faces = std::move(sorted);
}

/// A damaged file can put a vertex anywhere. Its faces would hide the body, and every measurement would be wrong.
void refuse_flung_vertices(const Character& character) {
  const SkinMesh& mesh = character.mesh;
  for (int vertex = 0; vertex < mesh.vertex_count(); ++vertex) {
    if (largest_magnitude(mesh.positions[vertex]) <= 20 * working_size) continue;
    refuse("mesh.flung"_code, {},
           fmt::format("part of '{}' is many body lengths away", character.surfaces[mesh.surfaces[vertex]].name));
  }
}

int remove_specks(Character& character) {
  SkinMesh& mesh = character.mesh;
  Groups pieces(mesh.vertex_count());
  const auto piece_of = [&](int vertex) { return pieces.leader(vertex); };
  for (const source::Face& face : mesh.faces) {
    for (const int corner : face) pieces.join(corner, face[0]);
  }
  std::vector<Box> boxes(mesh.positions.size());
  for (int vertex = 0; vertex < mesh.vertex_count(); ++vertex) boxes[piece_of(vertex)].add(mesh.positions[vertex]);
  constexpr double speck_share_of_body = 0.008;
  const auto is_speck = [&](int piece) {
    return !boxes[piece].empty() && boxes[piece].diagonal() < speck_share_of_body * working_size;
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

/// As a bare mesh is weighted. A joint that the skeleton lacks is put where its limb's flesh suggests, and what it
/// would move goes to the bone above it.
void weigh_by_shape(Character& character, const std::vector<int>& vertices) {
  namespace role = anatomy::role;
  SkinMesh& mesh = character.mesh;
  anatomy::Joints joints;
  std::array<int, role::count> bones = character.roles.bones;
  for (int index = 0; index < role::count; ++index) {
    const bool is_missing = bones[index] < 0;
    if (is_missing) bones[index] = bones[index - 1];
    const anatomy::Bone& bone = character.armature.bones[bones[index]];
    joints[index] = is_missing ? joints[index - 1] + (bone.centroid - bone.position) * 0.8 : bone.position;
  }
  const anatomy::Soup body{mesh.positions, mesh.faces};
  const std::vector<anatomy::Shares> by_role = anatomy::geodesic_weights(body, joints, body);
  for (const int vertex : vertices) {
    for (const anatomy::Share& share : by_role[vertex])
      anatomy::add_share(mesh.shares[vertex], bones[share.index], share.weight);
  }
}

/// Among weighted vertices, an unweighted one takes their weights, so that the artist's work has no seam.
void repair_weights(Character& character) {
  SkinMesh& mesh = character.mesh;
  const auto unweighted = [&](int vertex) { return mesh.shares[vertex].empty(); };
  for (int vertex = 0; vertex < mesh.vertex_count(); ++vertex)
    character.repaired_vertices += unweighted(vertex) ? 1 : 0;
  if (character.repaired_vertices == 0) return;
  std::map<int, anatomy::Shares> gathered;
  std::map<int, int> surplus;  // Of weighted neighbours over unweighted ones.
  for (const source::Face& face : mesh.faces) {
    for (int i = 0; i < 9; ++i) {
      const int vertex = face[i / 3], neighbour = face[i % 3];
      if (!unweighted(vertex) || neighbour == vertex) continue;
      surplus[vertex] += unweighted(neighbour) ? -1 : 1;
      for (const anatomy::Share& share : mesh.shares[neighbour])
        anatomy::add_share(gathered[vertex], share.index, share.weight);
    }
  }
  for (auto& [vertex, shares] : gathered) {
    if (surplus[vertex] >= 0) anatomy::normalize(mesh.shares[vertex] = std::move(shares));
  }
  std::vector<int> left;
  for (int vertex = 0; vertex < mesh.vertex_count(); ++vertex) {
    if (unweighted(vertex)) left.push_back(vertex);
  }
  if (!left.empty()) weigh_by_shape(character, left);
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
  constexpr int dense_face_count = 100'000;
  if (size_of(character.mesh.faces) > dense_face_count) sort_faces_by_place(character.mesh);
  const int specks = remove_specks(character);
  compact(character.mesh);
  refuse_flung_vertices(character);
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
    // A stray one or two among weighted neighbours come out as the artist meant.
    constexpr double most_unseen_share = 0.002;
    diagnostics.report(character.repaired_vertices > most_unseen_share * character.mesh.vertex_count()
                           ? Severity::warning
                           : Severity::note,
                       "mesh.unweighted"_code, {},
                       "gave the weights of what is nearest through the body to " +
                           counted(character.repaired_vertices, "vertex", "vertices") + " that had none");
  }
}

}  // namespace charpipe::fit
