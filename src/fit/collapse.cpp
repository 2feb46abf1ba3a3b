#include "collapse.hpp"

#include <numeric>

#include "charpipe/base/parallel.hpp"

namespace charpipe::fit {
namespace {

/// Surfaces that no view showed may still peep out in play, and must at least stay inside those that did.
constexpr double hidden_share = 0.015;
constexpr double border_weight = 1, tearing_weight = 0.02;

/// What is often on the outline counts for a little more than its share. This is the power 17/16, by roots because
/// std::pow rounds differently on each system, and the skins would then differ.
double emphasised(double exposure) { return exposure * std::sqrt(std::sqrt(std::sqrt(std::sqrt(exposure)))); }

bool has_corner(const source::Face& face, int vertex) {
  return face[0] == vertex || face[1] == vertex || face[2] == vertex;
}

}  // namespace

Collapser::Collapser(SkinMesh mesh, const std::vector<double>& exposure, std::vector<RegionPose> poses)
    : mesh_(std::move(mesh)),
      poses_(std::move(poses)),
      vertices_(mesh_.positions.size()),
      surfaces_(mesh_.positions.size()),
      region_axes_(poses_.at(0).region_count()),
      live_vertices_(mesh_.vertex_count()) {
  std::vector<double> areas(vertices_.size());
  for (Vertex& vertex : vertices_) vertex.faces.reserve(8);
  for (int index = 0; index < size_of(mesh_.faces); ++index) {
    const source::Face& face = mesh_.faces[index];
    const double area = length(cross(mesh_.positions[face[1]] - mesh_.positions[face[0]],
                                     mesh_.positions[face[2]] - mesh_.positions[face[0]]));
    for (const int corner : face) {
      vertices_[corner].faces.push_back(index);
      areas[corner] += area;
    }
  }
  const double per_area =
      std::accumulate(exposure.begin(), exposure.end(), 1.0) / std::accumulate(areas.begin(), areas.end(), 1.0);
  std::vector<std::array<bool, 3>> is_open(mesh_.faces.size());  // By face, and the corner that an edge starts from.
  parallel_batches(mesh_.vertex_count(), [&](int index) {
    const std::vector<int>& faces = vertices_[index].faces;
    Surface& surface = surfaces_[index];
    surface.exposure = emphasised(exposure[index] + hidden_share * per_area * areas[index]);
    surface.rigid_region = surface.main_region = anatomy::heaviest(mesh_.shares[index]);
    for (const int face : faces) {
      // A face bends if any corner of it does.
      for (const int other : mesh_.faces[face]) {
        if (mesh_.shares[other].size() > 1 || mesh_.shares[other][0].index != surface.main_region)
          surface.rigid_region = -1;
      }
      const int corner = mesh_.faces[face][0] == index ? 0 : mesh_.faces[face][1] == index ? 1 : 2;
      const auto shares_edge = [&](int other) {
        return other != face && has_corner(mesh_.faces[other], mesh_.faces[face][(corner + 1) % 3]);
      };
      is_open[face][corner] = std::none_of(faces.begin(), faces.end(), shares_edge);
    }
  });
  std::vector<std::array<int, 2>> borders;
  for (int i = 0; i < 3 * size_of(is_open); ++i) {
    if (is_open[i / 3][i % 3]) borders.push_back({i / 3, i % 3});
  }
  for (int region = 0; region < size_of(region_axes_); ++region) {
    for (int pose = 0; pose < bent_pose_count; ++pose) {
      const Mat3& axes = poses_.at(pose).axes_of(region);
      region_axes_[region][0].set(pose, axes.a);
      region_axes_[region][1].set(pose, axes.b);
      region_axes_[region][2].set(pose, axes.c);
    }
  }
  parallel_for(size_of(poses_) + 1, [&](int stance) {
    add_planes(stance, stance == 0 ? mesh_.positions : poses_[stance - 1].place(mesh_), borders);
  });
}

void Collapser::cost_changed_edges() {
  std::erase_if(candidates_,
                [&](const Candidate& edge) { return vertices_[edge.a].has_changed || vertices_[edge.b].has_changed; });
  std::vector<int> changed;
  for (int vertex = 0; vertex < size_of(vertices_); ++vertex) {
    if (vertices_[vertex].has_changed && !vertices_[vertex].faces.empty()) changed.push_back(vertex);
  }
  constexpr int chunk_size = 64;
  std::vector<std::vector<Candidate>> found((changed.size() + chunk_size - 1) / chunk_size);
  parallel_for(size_of(found), [&](int chunk) {
    std::vector<int> around;
    found[chunk].reserve(std::size_t{8} * chunk_size);
    for (int i = chunk * chunk_size; i < std::min(size_of(changed), (chunk + 1) * chunk_size); ++i) {
      const int a = changed[i];
      neighbours(a, around);
      for (const int b : around) {
        if (a < b || !vertices_[b].has_changed) found[chunk].push_back({static_cast<float>(plan(a, b).cost), a, b});
      }
    }
  });
  for (const std::vector<Candidate>& some : found) candidates_.insert(candidates_.end(), some.begin(), some.end());
  for (Vertex& vertex : vertices_) vertex.has_changed = false;
}

void Collapser::add_planes(int stance, const std::vector<Vec3>& positions,
                           const std::vector<std::array<int, 2>>& borders) {
  std::vector<Quadric> quadrics(positions.size());
  const auto normal_of = [&](const source::Face& face) {
    return unit(cross(positions[face[1]] - positions[face[0]], positions[face[2]] - positions[face[0]]));
  };
  for (const source::Face& face : mesh_.faces) {
    const Quadric plane = Quadric::of_plane(normal_of(face), positions[face[0]], 1);
    for (const int corner : face) quadrics[corner] += plane;
  }
  for (std::size_t i = 0; i < quadrics.size(); ++i)
    quadrics[i] *= surfaces_[i].exposure / std::max(1, size_of(vertices_[i].faces));
  for (const auto& [index, corner] : borders) {
    const source::Face& face = mesh_.faces[index];
    const int a = face[corner], b = face[(corner + 1) % 3];
    const Vec3 outward = unit(cross(positions[b] - positions[a], normal_of(face)));
    for (const int end : {a, b})
      quadrics[end] += Quadric::of_plane(outward, positions[a], border_weight * surfaces_[end].exposure / 2);
  }
  for (std::size_t i = 0; i < quadrics.size(); ++i)
    stance == 0 ? void(surfaces_[i].at_rest = quadrics[i])
                : surfaces_[i].bent.set(stance - 1, positions[i], quadrics[i]);
}

void Collapser::neighbours(int vertex, std::vector<int>& found) const {
  found.clear();
  for (const int face : vertices_[vertex].faces) {
    for (const int corner : mesh_.faces[face]) {
      if (corner != vertex && std::find(found.begin(), found.end(), corner) == found.end()) found.push_back(corner);
    }
  }
}

Collapser::Merge Collapser::plan(int a, int b) const {
  const Surface &first = surfaces_[a], &second = surfaces_[b];
  const Vec3 from = mesh_.positions[a], span = mesh_.positions[b] - from;
  Quadric sum = first.at_rest;
  sum += second.at_rest;
  Merge merge{sum.minimum_near(from + span * (second.exposure / (first.exposure + second.exposure + 1e-12)))};
  merge.cost = sum(merge.position);
  if (first.rigid_region >= 0 && first.rigid_region == second.rigid_region) return merge;

  // The merged vertex rides on the posed edge, which is much quicker than skinning it, and as good here.
  merge.along = std::clamp(dot(merge.position - from, span) / (dot(span, span) + 1e-12), 0.0, 1.0);
  const Vec3 aside = merge.position - (from + span * merge.along);
  const auto& axes = region_axes_[(merge.along < 0.5 ? first : second).main_region];
  const PosedVector posed = first.bent.place + (second.bent.place - first.bent.place) * merge.along +
                            axes[0] * aside.x + axes[1] * aside.y + axes[2] * aside.z;
  for (const float cost : (first.bent(posed) + second.bent(posed)).of) merge.cost += cost;
  merge.cost /= bent_pose_count + 1;
  return merge;
}

/// A strand or blade is so thin that planes barely notice it vanish. This charges for each edge that a collapse
/// would leave with no face.
double Collapser::tearing_cost(int a, int b) const {
  double cost = 0;
  for (const int face : vertices_[a].faces) {
    if (!has_corner(mesh_.faces[face], b)) continue;
    const int third = mesh_.faces[face][0] + mesh_.faces[face][1] + mesh_.faces[face][2] - a - b;
    const auto survives = [&](int other) {
      return has_corner(mesh_.faces[other], a) != has_corner(mesh_.faces[other], b);
    };
    if (std::any_of(vertices_[third].faces.begin(), vertices_[third].faces.end(), survives)) continue;
    const double exposure = std::min(surfaces_[third].exposure, surfaces_[a].exposure + surfaces_[b].exposure);
    cost += tearing_weight * exposure *
            square(distance(mesh_.positions[third], midpoint(mesh_.positions[a], mesh_.positions[b])));
  }
  return cost;
}

void Collapser::join_faces(int a, int b) {
  Vertex &kept = vertices_[a], &gone = vertices_[b];
  for (const int index : gone.faces) {
    source::Face& face = mesh_.faces[index];
    const bool dies = has_corner(face, a);
    std::replace(face.begin(), face.end(), b, a);
    if (!dies) {
      kept.faces.push_back(index);
      continue;
    }
    const int third = face[0] + face[1] + face[2] - 2 * a;
    std::erase(kept.faces, index);
    std::erase(vertices_[third].faces, index);
    live_vertices_ -= vertices_[third].faces.empty() ? 1 : 0;
  }
  live_vertices_ -= kept.faces.empty() ? 2 : 1;
  kept.has_changed = gone.has_changed = true;
  gone.faces.clear();
}

void Collapser::merge_surfaces(int a, int b) {
  const Merge merge = plan(a, b);
  Surface& kept = surfaces_[a];
  const Surface& gone = surfaces_[b];
  if (gone.exposure > kept.exposure) mesh_.surfaces[a] = mesh_.surfaces[b];
  mesh_.positions[a] = merge.position;
  anatomy::Shares& shares = mesh_.shares[a];
  if (merge.along > 0) {
    for (anatomy::Share& share : shares) share.weight *= 1 - merge.along;
    for (const anatomy::Share& share : mesh_.shares[b])
      anatomy::add_share(shares, share.index, share.weight * merge.along);
    anatomy::normalize(shares, 0.004, 8);
  }
  PosedVector place;
  for (int pose = 0; pose < bent_pose_count; ++pose) place.set(pose, poses_[pose].place(merge.position, shares));
  kept.at_rest += gone.at_rest;
  kept.bent = kept.bent.joined(gone.bent, place);
  kept.exposure += gone.exposure;
  kept.rigid_region = kept.rigid_region == gone.rigid_region ? kept.rigid_region : -1;
  kept.main_region = anatomy::heaviest(shares);
}

void Collapser::try_collapse(Candidate& edge) {
  const Vertex &first = vertices_[edge.a], &second = vertices_[edge.b];
  if (first.has_changed || second.has_changed) return;
  if (const double tearing = edge.counts_tearing ? 0 : tearing_cost(edge.a, edge.b); tearing > 0) {
    edge.cost += static_cast<float>(tearing);
    edge.counts_tearing = true;
    return;
  }
  // A collapse that would take the last few faces with it leaves nothing to draw.
  const auto shared = std::count_if(first.faces.begin(), first.faces.end(),
                                    [&](int face) { return has_corner(mesh_.faces[face], edge.b); });
  if (shared == 0 || (live_vertices_ < 16 && 2 * shared == size_of(first.faces) + size_of(second.faces) &&
                      live_vertices_ <= shared + 2)) {
    edge.cost = HUGE_VALF;
    return;
  }
  join_faces(edge.a, edge.b);
  joined_.push_back({edge.a, edge.b});
}

SkinMesh Collapser::collapse_to(int max_vertices) {
  // A round looks at this share of the edges. A larger one would take dear edges while cheap ones wait their turn.
  constexpr double share_of_a_round = 0.2;
  while (live_vertices_ > max_vertices) {
    cost_changed_edges();
    std::erase_if(candidates_, [](const Candidate& edge) { return !(edge.cost < HUGE_VALF); });
    if (candidates_.empty()) break;
    const int wanted =
        std::min(static_cast<int>(share_of_a_round * size_of(candidates_)), 3 * (live_vertices_ - max_vertices) / 2);
    const auto end = candidates_.begin() + std::max(1, wanted);
    std::nth_element(candidates_.begin(), end - 1, candidates_.end());
    std::sort(candidates_.begin(), end);
    for (auto edge = candidates_.begin(); edge != end && live_vertices_ > max_vertices; ++edge) try_collapse(*edge);
    constexpr int batch = 64;
    parallel_for((size_of(joined_) + batch - 1) / batch, [&](int part) {
      for (int i = part * batch; i < std::min(size_of(joined_), (part + 1) * batch); ++i)
        merge_surfaces(joined_[i][0], joined_[i][1]);
    });
    joined_.clear();
  }
  SkinMesh result = mesh_;
  compact(result);
  return result;
}

}  // namespace charpipe::fit
