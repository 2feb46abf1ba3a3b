#include "collapse.hpp"

#include <numeric>

#include "charpipe/base/parallel.hpp"

namespace charpipe::fit {
namespace {

/// Surfaces that no view showed may still peep out in play, and must at least stay inside those that did.
constexpr double hidden_share = 0.02;
constexpr double border_weight = 1, tearing_weight = 0.02;

bool has_corner(const source::Face& face, int vertex) {
  return face[0] == vertex || face[1] == vertex || face[2] == vertex;
}

}  // namespace

Quadric Quadric::of_plane(Vec3 normal, Vec3 point, double weight) {
  const Vec3 scaled = normal * weight;
  const double offset = dot(normal, point);
  return {scaled.x * normal.x, scaled.x * normal.y, scaled.x * normal.z, scaled.y * normal.y,
          scaled.y * normal.z, scaled.z * normal.z, scaled * offset,     weight * offset * offset};
}

Quadric& Quadric::operator+=(const Quadric& other) {
  return *this = {xx + other.xx, xy + other.xy, xz + other.xz,         yy + other.yy,
                  yz + other.yz, zz + other.zz, linear + other.linear, constant + other.constant};
}

double Quadric::operator()(Vec3 point) const {
  return dot(point, Mat3{{xx, xy, xz}, {xy, yy, yz}, {xz, yz, zz}} * point - linear * 2) + constant;
}

Vec3 Quadric::minimum_near(Vec3 anchor) const {
  const double hold = 1e-3 * (xx + yy + zz) + 1e-12;
  const Vec3 a{xx + hold, xy, xz}, b{xy, yy + hold, yz}, c{xz, yz, zz + hold}, target = linear + anchor * hold;
  return Vec3{dot(cross(b, c), target), dot(cross(c, a), target), dot(cross(a, b), target)} / dot(a, cross(b, c));
}

Collapser::Collapser(SkinMesh mesh, const std::vector<double>& exposure, std::vector<RegionPose> poses)
    : mesh_(std::move(mesh)),
      poses_(std::move(poses)),
      vertices_(mesh_.positions.size()),
      quadrics_(poses_.size() + 1),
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
  std::vector<std::array<int, 2>> borders;  // A face, and the corner that its open edge starts from.
  for (int index = 0; index < mesh_.vertex_count(); ++index) {
    Vertex& vertex = vertices_[index];
    vertex.exposure = exposure[index] + hidden_share * per_area * areas[index];
    vertex.rigid_region = mesh_.shares[index][0].index;
    for (const int face : vertex.faces) {
      // A face bends if any corner of it does.
      for (const int other : mesh_.faces[face]) {
        if (mesh_.shares[other].size() > 1 || mesh_.shares[other][0].index != vertex.rigid_region)
          vertex.rigid_region = -1;
      }
      const int corner = static_cast<int>(std::find(mesh_.faces[face].begin(), mesh_.faces[face].end(), index) -
                                          mesh_.faces[face].begin());
      const auto shares_edge = [&](int other) {
        return other != face && has_corner(mesh_.faces[other], mesh_.faces[face][(corner + 1) % 3]);
      };
      if (std::none_of(vertex.faces.begin(), vertex.faces.end(), shares_edge)) borders.push_back({face, corner});
    }
  }
  parallel_for(size_of(quadrics_), [&](int stance) {
    add_planes(stance, stance == 0 ? mesh_.positions : poses_[stance - 1].place(mesh_), borders);
  });

  constexpr int chunks = 8;
  std::vector<std::vector<Candidate>> found(chunks);
  parallel_for(chunks, [&](int chunk) {
    Merge merge;
    std::vector<int> around;
    for (int a = chunk * mesh_.vertex_count() / chunks; a < (chunk + 1) * mesh_.vertex_count() / chunks; ++a) {
      neighbours(a, around);
      for (const int b : around) {
        if (a < b) found[chunk].push_back({static_cast<float>(plan(a, b, merge)), a, b, 0});
      }
    }
  });
  for (int chunk = 1; chunk < chunks; ++chunk)
    found[0].insert(found[0].end(), found[chunk].begin(), found[chunk].end());
  queue_ = std::priority_queue<Candidate>({}, std::move(found[0]));
}

void Collapser::add_planes(int stance, const std::vector<Vec3>& positions,
                           const std::vector<std::array<int, 2>>& borders) {
  std::vector<Quadric>& quadrics = quadrics_[stance];
  quadrics.resize(positions.size());
  const auto normal_of = [&](const source::Face& face) {
    return unit(cross(positions[face[1]] - positions[face[0]], positions[face[2]] - positions[face[0]]));
  };
  for (const source::Face& face : mesh_.faces) {
    const Vec3 normal = normal_of(face);
    for (const int corner : face)
      quadrics[corner] +=
          Quadric::of_plane(normal, positions[corner], vertices_[corner].exposure / size_of(vertices_[corner].faces));
  }
  for (const auto& [index, corner] : borders) {
    const source::Face& face = mesh_.faces[index];
    const int a = face[corner], b = face[(corner + 1) % 3];
    const Vec3 outward = unit(cross(positions[b] - positions[a], normal_of(face)));
    for (const int end : {a, b})
      quadrics[end] += Quadric::of_plane(outward, positions[a], border_weight * vertices_[end].exposure / 2);
  }
}

void Collapser::neighbours(int vertex, std::vector<int>& found) const {
  found.clear();
  for (const int face : vertices_[vertex].faces) {
    for (const int corner : mesh_.faces[face]) {
      if (corner != vertex && std::find(found.begin(), found.end(), corner) == found.end()) found.push_back(corner);
    }
  }
}

double Collapser::plan(int a, int b, Merge& merge) const {
  const Vec3 from = mesh_.positions[a], span = mesh_.positions[b] - from;
  Quadric sum = quadrics_[0][a];
  sum += quadrics_[0][b];
  merge.position =
      sum.minimum_near(from + span * (vertices_[b].exposure / (vertices_[a].exposure + vertices_[b].exposure + 1e-12)));
  merge.shares = mesh_.shares[a];
  double cost = sum(merge.position);
  if (vertices_[a].rigid_region >= 0 && vertices_[a].rigid_region == vertices_[b].rigid_region) return cost;

  const double along = std::clamp(dot(merge.position - from, span) / (dot(span, span) + 1e-12), 0.0, 1.0);
  for (anatomy::Share& share : merge.shares) share.weight *= 1 - along;
  for (const anatomy::Share& share : mesh_.shares[b])
    anatomy::add_share(merge.shares, share.index, share.weight * along);
  anatomy::normalize(merge.shares, 0.004, 8);
  for (std::size_t pose = 0; pose < poses_.size(); ++pose) {
    const Vec3 posed = poses_[pose].place(merge.position, merge.shares);
    cost += quadrics_[pose + 1][a](posed) + quadrics_[pose + 1][b](posed);
  }
  return cost / size_of(quadrics_);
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
    const double exposure = std::min(vertices_[third].exposure, vertices_[a].exposure + vertices_[b].exposure);
    cost += tearing_weight * exposure *
            square(distance(mesh_.positions[third], midpoint(mesh_.positions[a], mesh_.positions[b])));
  }
  return cost;
}

void Collapser::collapse(int a, int b, const Merge& merge) {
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
  if (gone.exposure > kept.exposure) mesh_.surfaces[a] = mesh_.surfaces[b];
  kept = {std::move(kept.faces), kept.exposure + gone.exposure,
          kept.rigid_region == gone.rigid_region ? kept.rigid_region : -1, kept.version + 1};
  gone.faces.clear();
  mesh_.positions[a] = merge.position;
  mesh_.shares[a] = merge.shares;
  for (std::vector<Quadric>& quadrics : quadrics_) quadrics[a] += quadrics[b];
}

SkinMesh Collapser::collapse_to(int max_vertices) {
  Merge merge;
  std::vector<int> around;
  while (live_vertices_ > max_vertices && !queue_.empty()) {
    const Candidate next = queue_.top();
    queue_.pop();
    const Vertex &first = vertices_[next.a], &second = vertices_[next.b];
    const int versions = first.version + second.version;
    if (first.faces.empty() || second.faces.empty() || (next.versions != versions && next.versions != ~versions))
      continue;
    if (const double tearing = next.versions < 0 ? 0 : tearing_cost(next.a, next.b); tearing > 0) {
      queue_.push({static_cast<float>(next.cost + tearing), next.a, next.b, ~versions});
      continue;
    }
    // A collapse that would take the last few faces with it leaves nothing to draw.
    const auto shared = std::count_if(first.faces.begin(), first.faces.end(),
                                      [&](int face) { return has_corner(mesh_.faces[face], next.b); });
    if (shared == 0 || (live_vertices_ < 16 && 2 * shared == size_of(first.faces) + size_of(second.faces) &&
                        live_vertices_ <= shared + 2))
      continue;
    plan(next.a, next.b, merge);
    collapse(next.a, next.b, merge);
    neighbours(next.a, around);
    for (const int other : around)
      queue_.push(
          {static_cast<float>(plan(next.a, other, merge)), next.a, other, first.version + vertices_[other].version});
  }
  SkinMesh result = mesh_;
  compact(result);
  return result;
}

}  // namespace charpipe::fit
