// The sword and the staff that a style brings when its fighter has no weapon.
#include "prop.hpp"

namespace charpipe::gear {
namespace {

struct Ring {
  double y, half_width, half_thickness, x = 0;
};

/// A closed shape through rings of eight points, along Y.
void add_turned(Prop& prop, Vec3 color, const std::vector<Ring>& rings) {
  constexpr int corners = 8;
  source::Mesh mesh{.material = size_of(prop.scene.materials)};
  for (int ring = 0; ring < size_of(rings); ++ring) {
    for (int i = 0; i < corners; ++i) {
      const double angle = 2 * pi * i / corners;
      const auto& [y, half_width, half_thickness, x] = rings[ring];
      mesh.positions.push_back({x + half_width * std::cos(angle), y, half_thickness * std::sin(angle)});
      const int here = ring * corners + i, next = ring * corners + (i + 1) % corners;
      if (ring > 0)
        mesh.faces.insert(mesh.faces.end(), {{here, next, next - corners}, {here, next - corners, here - corners}});
    }
  }
  prop.scene.materials.push_back({.color = color});
  prop.positions.push_back(mesh.positions);
  prop.scene.meshes.push_back(std::move(mesh));
}

}  // namespace

Prop built_in_prop(std::string_view name) {
  constexpr Vec3 steel{0.6, 0.63, 0.68}, brass{0.55, 0.36, 0.08}, wood{0.2, 0.09, 0.035};
  Prop prop;
  if (name == "builtin:sword") {
    add_turned(prop, wood, {{0, 0, 0}, {0.004, 0.018, 0.015}, {0.12, 0.016, 0.013}, {0.24, 0.017, 0.014}});
    add_turned(prop, brass, {{0.238, 0, 0}, {0.24, 0.05, 0.04}, {0.252, 0.05, 0.04}, {0.254, 0, 0}});
    add_turned(prop, steel,
               {{0.25, 0.019, 0.004},
                {0.5, 0.018, 0.004, -0.003},
                {0.75, 0.017, 0.003, -0.012},
                {0.94, 0.015, 0.003, -0.026},
                {1, 0, 0, -0.044}});
  } else {
    add_turned(prop, wood, {{0.05, 0.011, 0.011}, {0.5, 0.012, 0.012}, {0.95, 0.011, 0.011}});
    for (const double from : {0.0, 0.94})
      add_turned(prop, brass,
                 {{from, 0, 0}, {from + 0.004, 0.015, 0.015}, {from + 0.056, 0.015, 0.015}, {from + 0.06, 0, 0}});
  }
  return prop;
}

}  // namespace charpipe::gear
