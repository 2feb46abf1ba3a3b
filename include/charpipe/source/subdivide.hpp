#pragma once

#include <functional>

#include "charpipe/source/scene.hpp"

namespace charpipe::source {

/// Halves edges, longest first, until `excess` is 0 for all. It is asked about two vertices, and says how long their
/// edge is if that must be split. Weights and attributes are interpolated. `added` is told the two that each new vertex
/// lies between.
void subdivide(Mesh& mesh, const std::function<double(int, int)>& excess, const std::function<void(int, int)>& added);

/// The same for any mesh: `middle_of` adds a vertex between two, and returns it.
void split_edges(std::vector<Face>& faces, const std::function<double(int, int)>& excess,
                 const std::function<int(int, int)>& middle_of);

}  // namespace charpipe::source
