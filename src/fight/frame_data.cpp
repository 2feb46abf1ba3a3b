#include "charpipe/fight/frame_data.hpp"

#include "charpipe/base/text.hpp"

namespace charpipe::fight {

int FrameData::active() const {
  return blows.empty() ? 0 : std::ranges::max(blows, {}, &TickSpan::last).last + 1 - startup();
}

std::optional<TickSpan> ticks_of(const Move& move, const Interval& interval, std::optional<int> start_sample) {
  const int start = move.start_sample(start_sample.value_or(move.first_frame));
  const int from = std::max({interval.from, move.start_sample(move.first_frame), start});
  // The first sample is counted for two spans, and the last is never reached.
  const int to = std::min(interval.to, std::max(start, move.last_sample() - 1));
  if (from > to) return std::nullopt;
  return TickSpan{from == start ? 0 : (from - start + 1) * move.ticks_per_sample(),
                  std::min(to - start + 2, move.last_sample() - start + 1) * move.ticks_per_sample() - 1};
}

FrameData frame_data(const Move& move, std::optional<int> start_sample) {
  FrameData data;
  data.ticks =
      (move.last_sample() - move.start_sample(start_sample.value_or(move.first_frame)) + 1) * move.ticks_per_sample();
  for (const Interval& interval : move.intervals) {
    const std::optional<TickSpan> span = ticks_of(move, interval, start_sample);
    if (span && interval.type == Interval::Type::attack) data.blows.push_back(*span);
    if (span && interval.is_busy()) data.free_at = std::max(data.free_at, span->last + 1);
  }
  std::ranges::stable_sort(data.blows, {}, &TickSpan::first);
  return data;
}

std::string to_string(const FrameData& data) {
  Strings spans;
  for (const TickSpan blow : data.blows) spans.push_back(fmt::format("{}-{}", blow.first, blow.last));
  return fmt::format("startup {}, active {}{}, recovery {}", data.startup(), data.active(),
                     spans.size() > 1 ? fmt::format(" (blows on ticks {})", join_some(spans)) : "", data.recovery());
}

}  // namespace charpipe::fight
