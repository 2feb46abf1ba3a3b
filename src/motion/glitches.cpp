// Captures that were filtered as Euler angles jerk for a frame or two wherever the hips turn through 90 degrees.
#include "charpipe/base/text.hpp"
#include "observation.hpp"

namespace charpipe::motion {

void remove_glitches(Take& take, Diagnostics& diagnostics) {
  // No trunk goes this far out and back within a twentieth of a second: it would take ten times gravity.
  constexpr double largest_jerk = 4, half_span_seconds = 0.025;
  const int span = static_cast<int>(std::lround(half_span_seconds * take.rate()));
  const auto top = [&](int i) {
    const Posture& posture = take.postures[i];
    return (posture.pelvis.a + posture.stomach.a + posture.chest.a) * 25;
  };
  const auto jerk = [&](int i) {
    return (distance(top(i), top(i - span)) + distance(top(i), top(i + span)) -
            distance(top(i - span), top(i + span))) /
           2;
  };
  Strings times;
  for (int i = span; i + span + 1 < take.count(); ++i) {
    if (jerk(i) < largest_jerk || jerk(i + 1) > jerk(i)) continue;
    const int from = std::max(0, i - span - 1), to = i + span + 1;
    for (int k = from + 1; k < to; ++k) {
      const double share = (k - from) / static_cast<double>(to - from);
      take.postures[k] = interpolate(take.postures[from], take.postures[to], share);
      for (const int s : rig::sides)
        take.source_ankles[k][s] = lerp(take.source_ankles[from][s], take.source_ankles[to][s], share);
    }
    times.push_back(fmt::format("{:.2f}", take.seconds_of(i)));
  }
  if (!times.empty())
    diagnostics.note("take.glitch"_code, {},
                     fmt::format("jerks of the whole body are smoothed out at {} s", join_some(times)));
}

}  // namespace charpipe::motion
