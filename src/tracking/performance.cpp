#include "charpipe/base/progress.hpp"
#include "charpipe/base/text.hpp"
#include "fitting.hpp"

namespace charpipe::tracking {

Performance fit_performance(Landmarks landmarks, Diagnostics& diagnostics) {
  set_stage("fitting a body to the landmarks");
  keep_usable_stretch(landmarks, diagnostics);
  if (const int swapped = undo_swaps(landmarks); swapped > 0)
    diagnostics.note("video.sides-swapped"_code, {},
                     fmt::format("left and right are put right in {}", counted(swapped, "frame")));
  const Sightings sightings = place_in_space(landmarks);
  Performance performance{std::move(landmarks)};
  performance.in_picture = performance.in_world = fit_body(sightings);
  for (int i = 0; i < sightings.count(); ++i) {
    const Lens lens(performance.landmarks, i);
    for (Vec3& place : performance.in_picture[i]) place = lens.to_pixels(place);
  }
  // A fighter's limb has two bones of one length. It is the angles that show from the side, so those are kept.
  for (Joints& at : performance.in_world) set_lengths(at, {.upper_arm = 37, .forearm = 37});
  performance.planted = put_on_ground(performance.in_world, sightings);
  return performance;
}

}  // namespace charpipe::tracking
