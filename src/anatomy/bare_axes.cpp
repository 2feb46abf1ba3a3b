#include "bare_axes.hpp"

#include "charpipe/base/linear_algebra.hpp"
#include "solid.hpp"

namespace charpipe::anatomy {
namespace {

struct Plane {
  Vec3 normal;
  double offset = 0, symmetry = 0;
};

/// The surface as evenly spread points, whatever its triangles, and a way to ask how near it a point is.
class Shape {
 public:
  explicit Shape(const Soup& body) {
    Box box;
    for (const Vec3 position : body.positions) box.add(position);
    center_ = box.center();
    Soup centred = body;
    for (Vec3& position : centred.positions) position -= center_;
    Solid solid(centred, largest_magnitude(box.size()) / 72);
    step = solid.step;
    const std::vector<float> depths = solid.depths();
    std::vector<Solid::Seed> surface;
    for (const int at : solid.cells()) {
      volume.push_back(solid.center(at) + center_);
      if (depths[at] == 0) surface.push_back({at});
    }
    for (std::size_t i = 0; i < surface.size(); i += surface.size() / 1500 + 1)
      samples_.push_back(solid.center(surface[i].at) + center_);
    for (int at = 0; at < solid.cell_count(); ++at) solid.filled[at] = solid.index_of(solid.center(at)) == at ? 1 : 0;
    gaps_ = solid.distances(surface);
    grid_ = std::move(solid);
  }

  double symmetry(Vec3 normal, double offset) const {
    double total = 0;
    for (const Vec3 sample : samples_) {
      const Vec3 image = sample - normal * (2 * (dot(sample, normal) - offset)) - center_;
      const int at = grid_->index_of(image);
      total +=
          1 - smoothstep(0.5 * step, 3 * step, gaps_[at] + std::max(0.0, distance(grid_->center(at), image) - step));
    }
    return total / size_of(samples_);
  }

  /// Climbs to the best offset, and with `may_turn` to the best normal too.
  Plane refined(Plane plane, bool may_turn) const {
    plane.symmetry = symmetry(plane.normal, plane.offset);
    const Vec3 middle = principal_axes(volume).center;
    // A stride is in voxels for the offset, and in degrees for the normal.
    constexpr double finest_stride = 0.1;
    for (double stride = 4; stride > finest_stride; stride /= 2) {
      for (bool improved = true; improved;) {
        improved = false;
        for (int way = 0; way < (may_turn ? 6 : 2); ++way) {
          const Mat3 axes = basis(plane.normal, perpendicular(plane.normal));
          const double amount = way % 2 == 0 ? stride : -stride;
          Plane tried{way < 2 ? plane.normal : rotation(way < 4 ? axes.b : axes.c, radians(amount)) * plane.normal};
          tried.offset = plane.offset + (way < 2 ? amount * step : dot(tried.normal - plane.normal, middle));
          tried.symmetry = symmetry(tried.normal, tried.offset);
          improved = improved || tried.symmetry > plane.symmetry;
          if (tried.symmetry > plane.symmetry) plane = tried;
        }
      }
    }
    return plane;
  }

  double step;
  std::vector<Vec3> volume;

 private:
  Vec3 center_;
  std::optional<Solid> grid_;
  std::vector<Vec3> samples_;
  std::vector<float> gaps_;
};

/// Voxels place a plane only roughly. Where the vertices themselves are mirrored, their extent gives it exactly.
double exact_offset(const Soup& body, const Plane& plane, double step) {
  Box box;
  for (const Vec3 position : body.positions) box.add(x_axis * dot(position, plane.normal));
  constexpr double farthest_voxels = 0.7;
  for (const double offset : {box.center().x, 0.0}) {
    if (std::abs(offset - plane.offset) < farthest_voxels * step) return offset;
  }
  return plane.offset;
}

std::vector<Plane> best_planes(const Shape& shape, const JointHints& hints) {
  constexpr double most_tilt_from_up_sine = 0.3, same_plane_cosine = 0.9, least_share_of_best_symmetry = 0.7;
  const PrincipalAxes spread = principal_axes(shape.volume);
  std::vector<Plane> planes;
  const auto consider = [&](Vec3 normal, bool may_turn, double handicap) {
    Plane plane = shape.refined({normal, dot(spread.center, normal)}, may_turn);
    plane.symmetry -= handicap;
    if (hints.up && std::abs(dot(plane.normal, unit(*hints.up))) > most_tilt_from_up_sine) return;
    const auto alike = std::find_if(planes.begin(), planes.end(), [&](const Plane& other) {
      return std::abs(dot(other.normal, plane.normal)) > same_plane_cosine;
    });
    alike == planes.end() ? planes.push_back(plane) : void(*alike = alike->symmetry < plane.symmetry ? plane : *alike);
  };
  if (hints.up && hints.forward) {
    consider(basis(*hints.forward, *hints.up).c, false, 0);
    return planes;
  }
  // The file's own axes win unless another plane is clearly better.
  for (const Vec3 axis : {x_axis, y_axis, z_axis}) consider(axis, false, 0);
  for (const Vec3 axis : {spread.axes.a, spread.axes.b, spread.axes.c}) consider(axis, true, 0.04);
  std::stable_sort(planes.begin(), planes.end(),
                   [](const Plane& a, const Plane& b) { return a.symmetry > b.symmetry; });
  while (planes.size() > 3 ||
         (planes.size() > 1 && planes.back().symmetry < least_share_of_best_symmetry * planes[0].symmetry))
    planes.pop_back();
  return planes;
}

/// Two perpendicular directions in a plane: along a file's axis if one lies in it, else along the shape's own.
Mat3 axes_in(const Plane& plane, const Shape& shape) {
  constexpr double in_plane_sine = 0.03;
  for (const Vec3 axis : {y_axis, z_axis, x_axis}) {
    if (std::abs(dot(axis, plane.normal)) < in_plane_sine) return basis(axis, plane.normal);
  }
  std::vector<Vec3> flat;
  flat.reserve(shape.volume.size());
  for (const Vec3 point : shape.volume) flat.push_back(reject(point, plane.normal));
  return basis(principal_axes(flat).axes.a, plane.normal);
}

}  // namespace

std::vector<Stance> possible_stances(const Soup& body, const JointHints& hints) {
  constexpr double on_axis_cosine = 0.99;
  const Shape shape(body);
  std::vector<Stance> stances;
  for (Plane plane : best_planes(shape, hints)) {
    const Mat3 axes = hints.up ? basis(*hints.up, plane.normal) : axes_in(plane, shape);
    plane.offset += dot(axes.b - plane.normal, principal_axes(shape.volume).center);
    plane.normal = axes.b;
    for (const Vec3 up : {axes.a, -axes.a, axes.c, -axes.c}) {
      const double likelihood = up.y > on_axis_cosine ? 1 : up.z > on_axis_cosine ? 0.95 : 0.8;
      stances.push_back({{cross(up, plane.normal), up, plane.normal},
                         exact_offset(body, plane, shape.step),
                         plane.symmetry,
                         likelihood});
      if (hints.up) break;
    }
  }
  return stances;
}

}  // namespace charpipe::anatomy
