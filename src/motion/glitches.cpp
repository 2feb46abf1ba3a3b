// Captures that were filtered as Euler angles jerk for a frame or two wherever the hips turn through 90 degrees.
// A tracker that loses the body for a frame can turn it right round.
#include "charpipe/base/text.hpp"
#include "observation.hpp"

namespace charpipe::motion {
namespace {

/// How far a point goes out and back around each posture, beyond going straight.
template <class Point>
double detour_at(const Take& take, int index, int span, const Point& point) {
  const Vec3 before = point(take.postures[index - span]), at = point(take.postures[index]),
             after = point(take.postures[index + span]);
  return (distance(at, before) + distance(at, after) - distance(before, after)) / 2;
}

/// Bridges each peak of `jerk` over 1, and adds its time.
template <class Jerk>
void bridge_peaks(Take& take, int span, const Jerk& jerk, Strings& times) {
  for (int i = span; i + span + 1 < take.count(); ++i) {
    if (jerk(i) < 1 || jerk(i + 1) > jerk(i)) continue;
    const int from = std::max(0, i - span - 1), to = i + span + 1;
    for (int k = from + 1; k < to; ++k) {
      const double share = (k - from) / static_cast<double>(to - from);
      take.postures[k] = interpolate(take.postures[from], take.postures[to], share);
      for (const int s : rig::sides)
        take.source_ankles[k][s] = lerp(take.source_ankles[from][s], take.source_ankles[to][s], share);
    }
    times.push_back(fmt::format("{:.2f}", take.seconds_of(i)));
  }
}

}  // namespace

void remove_glitches(Take& take, bool is_noisy, Diagnostics& diagnostics) {
  // Nobody's hips leap this far, or turn through 70 degrees, and come back in the next frame.
  constexpr double largest_leap_units = 18, largest_turn_chord = 1.15, slowest_rate = 20;
  const int frame = std::max(1, static_cast<int>(std::lround(take.rate() / take.source_rate)));
  const auto leap = [&](int i) {
    return std::max(detour_at(take, i, frame, [](const Posture& at) { return at.pivot; }) / largest_leap_units,
                    detour_at(take, i, frame, [](const Posture& at) { return at.pelvis.b; }) / largest_turn_chord);
  };
  Strings times;
  if (take.source_rate >= slowest_rate) bridge_peaks(take, frame, leap, times);
  // No trunk goes this far out and back within a twentieth of a second: it would take ten times gravity.
  constexpr double largest_jerk_units = 4, half_span_seconds = 0.025;
  const int span = static_cast<int>(std::lround(half_span_seconds * take.rate()));
  const auto top = [](const Posture& at) { return (at.pelvis.a + at.stomach.a + at.chest.a) * 25; };
  if (is_noisy)
    bridge_peaks(
        take, span, [&](int i) { return detour_at(take, i, span, top) / largest_jerk_units; }, times);
  if (!times.empty())
    diagnostics.note("take.glitch"_code, {},
                     fmt::format("jerks of the whole body are smoothed out at {} s", join_some(times)));
}

}  // namespace charpipe::motion
