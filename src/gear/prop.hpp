// A rigid model, as it is measured, moved about and drawn.
#pragma once

#include "charpipe/fit/skin_mesh.hpp"
#include "charpipe/gear/gear.hpp"

namespace charpipe::gear {

struct Prop {
  source::Scene scene;
  std::vector<std::vector<Vec3>> positions;  ///< By mesh; empty for one that is left out.

  void move(const Affine& change);
  Box bounds() const;
  /// Spread evenly over the surface, so that a finely modelled part counts no more than a coarse one.
  std::vector<Vec3> surface_points(int count) const;
  /// Welded, with any number of vertices.
  fit::SkinMesh whole() const;
  /// In colour, as it is seen along -Z from -1 to 1 in X and Y, once `view` has moved it.
  std::string picture(const Affine& view, int pixels) const;
};

/// With Y up, centred, and with a diagonal of 1. Refuses a file with no surface, and a pattern that matches nothing.
Prop load_prop(const GearOptions& options, const source::LoadOptions& load, Diagnostics& diagnostics);
Prop built_in_prop(std::string_view name);
/// Never over the budget.
fit::SkinMesh reduced(const fit::SkinMesh& whole, int most_vertices);

}  // namespace charpipe::gear
