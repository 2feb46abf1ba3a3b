#include "stages.hpp"

namespace charpipe::fit {
namespace {

namespace segment = rig::segment;

/// A thickness that stays inside the limb near its far end; 0 if it has no flesh there.
double inner_radius(const Character& character, const std::vector<int>& segments, int upper, Vec3 start, Vec3 joint) {
  std::vector<double> radii;
  for (int vertex = 0; vertex < character.mesh.vertex_count(); ++vertex) {
    const Vec3 position = character.mesh.positions[vertex];
    if (segments[vertex] == upper && distance(position, joint) < distance(position, start))
      radii.push_back(length(reject(position - joint, unit(joint - start))));
  }
  std::sort(radii.begin(), radii.end());
  return radii.empty() ? 0 : 0.8 * radii[radii.size() / 4];
}

/// Just inside the lower piece, where it is nearest the joint.
Vec3 anchor_in(const SkinMesh& mesh, const std::vector<int>& segments, int lower, Vec3 joint) {
  Box piece;
  Vec3 nearest{HUGE_VAL, 0, 0};
  for (int vertex = 0; vertex < mesh.vertex_count(); ++vertex) {
    if (segments[vertex] != lower) continue;
    piece.add(mesh.positions[vertex]);
    if (distance(mesh.positions[vertex], joint) < distance(nearest, joint)) nearest = mesh.positions[vertex];
  }
  return lerp(nearest, piece.center(), 0.5);
}

void add_tube(SkinMesh& mesh, int surface, Vec3 start, Vec3 joint, Vec3 end, double radius, int upper, int lower) {
  constexpr int points = 5;
  const Mat3 axes = basis(joint - start, x_axis);
  const int first = mesh.vertex_count();
  for (const auto& [center, region] :
       {std::pair(lerp(start, joint, 0.6), upper), std::pair(joint, upper), std::pair(end, lower)}) {
    for (int i = 0; i < points; ++i)
      mesh.add_vertex(center + rotation(axes.a, 2 * pi * i / points) * axes.b * radius, {{region, 1}}, surface);
  }
  for (int i = 0; i < 2 * points; ++i) {
    const int here = first + i, next = first + i / points * points + (i + 1) % points;
    mesh.faces.insert(mesh.faces.end(), {{here, next, next + points}, {here, next + points, here + points}});
  }
}

}  // namespace

void bridge_joints(Character& character, Diagnostics& diagnostics) {
  SkinMesh& mesh = character.mesh;
  const Binding& binding = character.binding;
  int bridged = 0;
  for (const int side : rig::sides) {
    for (const auto& [upper, lower] :
         {std::pair(segment::upper_arm[side], segment::forearm[side]),
          std::pair(segment::forearm[side], segment::hand[side]), std::pair(segment::thigh[side], segment::shin[side]),
          std::pair(segment::shin[side], segment::foot[side])}) {
      std::vector<int> segments(mesh.positions.size());
      for (int vertex = 0; vertex < mesh.vertex_count(); ++vertex)
        segments[vertex] = binding.regions[anatomy::heaviest(mesh.shares[vertex])].segment;
      const auto touches = [&](const source::Face& face, int index) {
        return segments[face[0]] == index || segments[face[1]] == index || segments[face[2]] == index;
      };
      bool crossed = false;
      for (const source::Face& face : mesh.faces) crossed = crossed || (touches(face, upper) && touches(face, lower));
      const Affine& frame = binding.frame_of({upper});
      const Vec3 joint = frame * (binding.rest.directions[upper] * binding.proportions.lengths[upper]);
      const double radius = crossed ? 0 : inner_radius(character, segments, upper, frame.origin, joint);
      if (radius <= 0 || std::count(segments.begin(), segments.end(), lower) == 0) continue;
      add_tube(mesh, mesh.surfaces[std::find(segments.begin(), segments.end(), upper) - segments.begin()], frame.origin,
               joint, anchor_in(mesh, segments, lower, joint), radius, upper, lower);
      ++bridged;
    }
  }
  if (bridged > 0)
    diagnostics.note(
        "mesh.bridged"_code, {},
        fmt::format("joined separate pieces at {}, so that a stretched limb shows no gap", counted(bridged, "joint")));
}

}  // namespace charpipe::fit
