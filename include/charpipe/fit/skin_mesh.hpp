// A character as the game's skin format sees it: a mesh in its rest pose, weighted to regions of the visual rig.
#pragma once

#include "charpipe/anatomy/surfaces.hpp"
#include "charpipe/rig/model.hpp"

namespace charpipe::fit {

/// In body space: X forward, Y up, Z to the right.
struct SkinMesh {
  std::vector<Vec3> positions;
  std::vector<anatomy::Shares> shares;  ///< Of bones until the mesh is bound, then of regions.
  std::vector<int> surfaces;            ///< The surface that each vertex came from.
  std::vector<source::Face> faces;

  int vertex_count() const { return size_of(positions); }
  int add_vertex(Vec3 position, anatomy::Shares weights, int surface);
};

/// Drops repeated and degenerate faces, then the vertices that no face uses.
void compact(SkinMesh& mesh);

/// Something that an influence can follow: a segment, a finger joint on a hand, or a spring.
struct Region {
  int segment = 0;
  int spring = -1;
  int curl_level = 0;
  std::array<Vec3, 3> pivots{};  ///< In the hand's frame.
};

struct Binding {
  rig::Proportions proportions;
  rig::Rest rest;  ///< Every segment and spring has its source frame.
  std::vector<Region> regions;

  const Affine& frame_of(const Region& region) const;
};

/// `body` followed by the skin as a document of Local influences. Node names carry the class of their surface.
rig::Model to_model(const rig::Model& body, const SkinMesh& mesh, const Binding& binding,
                    const std::vector<anatomy::SurfaceClass>& classes);
/// The same with nameless nodes and no triangles, which is all that posing needs.
rig::Model to_bare_model(const rig::Model& body, const SkinMesh& mesh, const Binding& binding);
using anatomy::surface_class_of;

}  // namespace charpipe::fit
