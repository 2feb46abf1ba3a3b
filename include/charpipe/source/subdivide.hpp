#pragma once

#include <functional>

#include "charpipe/source/scene.hpp"

namespace charpipe::source {

/// Far more than a limb or a drape needs. A vertex flung far from its bone would ask for millions.
inline constexpr int usual_most_splits = 50'000;

/// Halves edges, longest first, until `excess` is 0 for all or `most_splits` faces have been added. It is asked about
/// two vertices, and says how long their edge is if that must be split. Weights and attributes are interpolated.
/// `added` is told the two that each new vertex lies between.
void subdivide(Mesh& mesh, const std::function<double(int, int)>& excess, const std::function<void(int, int)>& added,
               int most_splits = usual_most_splits);

/// The same for any mesh: `middle_of` adds a vertex between two, and returns it.
void split_edges(std::vector<Face>& faces, const std::function<double(int, int)>& excess,
                 const std::function<int(int, int)>& middle_of, int most_splits = usual_most_splits);

/// Cuts the mesh along the line where a value, given for each vertex, passes through zero.
void keep_where_positive(Mesh& mesh, const std::vector<double>& values);
/// The mesh with other faces, and only the vertices that they use.
Mesh with_faces(const Mesh& mesh, std::vector<Face> faces);

}  // namespace charpipe::source
