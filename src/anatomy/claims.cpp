#include "claims.hpp"

#include <set>

#include "charpipe/base/groups.hpp"
#include "charpipe/base/point_grid.hpp"

namespace charpipe::anatomy {
namespace {

/// The first vertex in the same place as each.
std::vector<int> weld(const std::vector<Vec3>& positions, double seam_width) {
  PointGrid grid(seam_width);
  std::vector<int> firsts, welded;
  for (const Vec3 position : positions) {
    const int same = grid.find(position, [](int /*any*/) { return true; });
    if (same < 0) firsts.push_back(size_of(welded));
    welded.push_back(firsts[same < 0 ? grid.add(position) : same]);
  }
  return welded;
}

template <class Visit>
void for_each_edge(const Soup& skin, const std::vector<int>& welded, const Visit& visit) {
  for (const source::Face& face : skin.faces) {
    for (int i = 0; i < 3; ++i) visit(welded[face[i]], welded[face[(i + 1) % 3]]);
  }
}

/// A patch is stray if it is a small part of its piece, and meets the rest of it at no joint.
void doubt_stray_patches(const Soup& skin, const std::vector<int>& welded,
                         const std::function<bool(int, int, Vec3)>& are_joined, std::vector<Claim>& claims) {
  Groups pieces(size_of(claims)), patches(size_of(claims));
  for_each_edge(skin, welded, [&](int a, int b) {
    pieces.join(a, b);
    if (claims[a].part == claims[b].part) patches.join(a, b);
  });
  std::vector<int> piece_sizes(claims.size()), patch_sizes(claims.size());
  for (const int vertex : welded) {
    ++piece_sizes[pieces.leader(vertex)];
    ++patch_sizes[patches.leader(vertex)];
  }
  std::vector<bool> is_jointed(claims.size());
  for_each_edge(skin, welded, [&](int a, int b) {
    if (claims[a].part != claims[b].part &&
        are_joined(claims[a].part, claims[b].part, midpoint(skin.positions[a], skin.positions[b])))
      is_jointed[patches.leader(a)] = is_jointed[patches.leader(b)] = true;
  });
  for (const int vertex : welded) {
    const int patch = patches.leader(vertex);
    if (!is_jointed[patch] && 3 * patch_sizes[patch] < piece_sizes[pieces.leader(vertex)]) claims[vertex].rivals = ~0U;
  }
}

}  // namespace

void settle_claims(const Soup& skin, double seam_width, const std::function<bool(int, int, Vec3)>& are_joined,
                   std::vector<Claim>& claims) {
  const std::vector<int> welded = weld(skin.positions, seam_width);
  doubt_stray_patches(skin, welded, are_joined, claims);
  std::vector<std::vector<int>> doubted_neighbours(welded.size());
  for_each_edge(skin, welded, [&](int a, int b) {
    if (claims[b].rivals != 0) doubted_neighbours[a].push_back(b);
    if (claims[a].rivals != 0) doubted_neighbours[b].push_back(a);
  });
  std::set<std::tuple<double, int, int>> open;  // A distance, a vertex, and the part that reaches it.
  const auto offer_neighbours = [&](int vertex, double so_far) {
    for (const int next : doubted_neighbours[vertex]) {
      if (claims[next].rivals != 0)
        open.emplace(so_far + distance(skin.positions[vertex], skin.positions[next]), next, claims[vertex].part);
    }
  };
  for (int vertex = 0; vertex < size_of(welded); ++vertex) {
    if (claims[vertex].rivals == 0) offer_neighbours(vertex, 0);
  }
  while (!open.empty()) {
    const auto [so_far, vertex, part] = *open.begin();
    open.erase(open.begin());
    if (claims[vertex].rivals == 0 || (part != claims[vertex].part && (claims[vertex].rivals >> part & 1U) == 0))
      continue;
    claims[vertex] = {part};
    offer_neighbours(vertex, so_far);
  }
  for (int vertex = 0; vertex < size_of(welded); ++vertex) claims[vertex] = claims[welded[vertex]];
}

}  // namespace charpipe::anatomy
