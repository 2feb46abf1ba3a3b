// Video whose answers are known: what tools/benchmarks/footage.py needs the library for.
#pragma once

#include <ostream>

#include "exported.hpp"

namespace charpipe::compare {

/// From a tracker's name for a joint to its place in each frame, in the file's space. The limbs' joints are the
/// skeleton's; the nose, ears, heels and toes are vertices.
Json true_landmarks(const Exported& made);

/// Writes each frame as three bytes a pixel. The character must stay in front of the camera. `shot` holds:
///   width, height, focal_pixels   a pinhole that looks at the middle of the picture
///   position, right, up           the camera, in the file's space
///   backdrop                      a file that holds one such frame
///   materials                     for each of the scene's, its `color` on a screen and the file of its `picture`, if
///   any
void film(const Exported& made, const Json& shot, std::ostream& frames);

}  // namespace charpipe::compare
