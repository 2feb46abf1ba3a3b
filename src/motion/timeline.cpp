#include "timeline.hpp"

#include "charpipe/base/text.hpp"
#include "charpipe/rig/clip.hpp"
#include "curve.hpp"

namespace charpipe::motion {
namespace {

/// A blow is still landing for this long after its hit-stop.
constexpr double follow_through_seconds = 0.03;

/// Between the take's time and the clip's, before any contract.
class NaturalTime {
 public:
  explicit NaturalTime(const Timing& timing) : timing_(timing) {
    constexpr int knots_in_a_hold = 8;
    source_ = {timing.core.from_seconds, timing.core.to_seconds};
    for (const double hit : timing.hits) {
      for (int i = 0; i <= knots_in_a_hold; ++i)
        source_.push_back(std::min(hit + hold_width(hit) * i / knots_in_a_hold, timing.core.to_seconds));
    }
    std::sort(source_.begin(), source_.end());
    source_.erase(std::unique(source_.begin(), source_.end()), source_.end());
    for (const double seconds : source_) clip_.push_back(of_source(seconds));
  }

  double of_source(double seconds) const {
    double held = 0;
    for (const double hit : timing_.hits) held += seconds > hit ? smoothstep(hit, hit + hold_width(hit), seconds) : 0;
    return timing_.intro + (seconds - timing_.core.from_seconds) / timing_.speed + timing_.hold * held;
  }
  double end_of_hold(double hit) const { return of_source(hit + hold_width(hit)); }
  double total() const { return clip_.back() + timing_.outro; }

  double blending(double natural) const {
    if (natural < timing_.intro) return natural / timing_.intro - 1;
    return natural > clip_.back() && timing_.outro > 0 ? std::min(1.0, (natural - clip_.back()) / timing_.outro) : 0;
  }

  double to_source(double natural) const {
    const double depth = blending(natural);
    if (depth < 0)
      return source_.front() - coast(-depth, timing_.intro, source_.front() - timing_.available.from_seconds);
    if (depth > 0) return source_.back() + coast(depth, timing_.outro, timing_.available.to_seconds - source_.back());
    const auto i = std::upper_bound(clip_.begin() + 1, clip_.end() - 1, natural) - clip_.begin();
    return std::lerp(source_[i - 1], source_[i],
                     std::clamp((natural - clip_[i - 1]) / (clip_[i] - clip_[i - 1]), 0.0, 1.0));
  }

 private:
  double hold_width(double hit) const { return std::min(timing_.hold_width, timing_.core.to_seconds - hit); }

  /// How much of the take a blend has used at `depth`. It leaves the core at the core's pace.
  double coast(double depth, double blend_seconds, double room) const {
    const double at_full_pace = timing_.speed * blend_seconds, used = std::min(room, at_full_pace / 4);
    return used > 0 ? used * (1 - std::pow(1 - depth, at_full_pace / used)) : 0;
  }

  const Timing& timing_;
  std::vector<double> source_, clip_;
};

double whole_frames(double seconds) { return std::max(1.0, std::round(seconds * rig::ticks_per_second)); }

/// Frames against natural time, for the start, the end, and with a contract the first contact and the last.
std::vector<Curve::Key> landmarks(const Timing& timing, const NaturalTime& natural) {
  const double total = natural.total();
  if (!timing.contract.retimes()) return {{0, 0}, {whole_frames(total), total}};
  const double lands = std::max(natural.of_source(timing.hits.front()), 1e-3 * total);
  const double over = std::min(natural.end_of_hold(timing.hits.back()) + follow_through_seconds, 0.999 * total);
  const double windup = timing.contract.windup.value_or(lands),
               contact = timing.contract.contact.value_or(over - lands);
  const double first = whole_frames(windup), second = std::max(first + 1, whole_frames(windup + contact));
  const double third =
      std::max(second + 1, whole_frames(windup + contact + timing.contract.recovery.value_or(total - over)));
  return {{0, 0}, {first, std::min(lands, over)}, {second, over}, {third, total}};
}

}  // namespace

Timeline make_timeline(const Timing& timing) {
  constexpr int most_samples = std::min(rig::most_clip_samples, rig::most_clip_points / rig::point::count);
  const NaturalTime natural(timing);
  const std::vector<Curve::Key> keys = landmarks(timing, natural);
  if (keys.back().at >= most_samples) {
    refuse("move.length"_code, {},
           fmt::format("the clip would last {:.0f} seconds, over the game's limit of {:.0f}",
                       keys.back().at / rig::ticks_per_second, most_samples / rig::ticks_per_second));
  }
  const Curve natural_at(keys, Curve::Ends::straight);
  Timeline timeline;
  std::vector<double> times;
  for (int frame = 0; frame <= keys.back().at; ++frame) {
    times.push_back(natural_at(frame));
    timeline.source_seconds.push_back(natural.to_source(times.back()));
    timeline.blending.push_back(natural.blending(times.back()));
  }
  if (timing.outro > 0) timeline.blending.back() = 1;
  const auto nearest_frame = [&](double seconds) {
    const auto i = std::upper_bound(times.begin() + 1, times.end() - 1, seconds) - times.begin();
    return static_cast<int>(seconds - times[i - 1] < times[i] - seconds ? i - 1 : i);
  };
  for (const double hit : timing.hits) {
    const int first = nearest_frame(natural.of_source(hit));
    timeline.holds.push_back(
        {first, std::max(first, nearest_frame(natural.end_of_hold(hit) + follow_through_seconds) - 1)});
  }
  return timeline;
}

}  // namespace charpipe::motion
