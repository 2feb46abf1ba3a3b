// Whether a clip, and the move that plays it, keep the timing contract in the clip's sidecar.
#include "charpipe/loader/move_definition.hpp"
#include "checks.hpp"

namespace charpipe::validation {
namespace {

class ContractChecker {
 public:
  ContractChecker(const rig::Contract& contract, Place place, int mid_frames, Diagnostics& diagnostics)
      : contract_(contract), place_(std::move(place)), ticks_per_sample_(mid_frames + 1), diagnostics_(diagnostics) {}

  /// Samples count from the one before the first that is played. Each term is checked on its own.
  void check(std::optional<std::pair<int, int>> active, int last_sample, std::optional<int> free_from) const {
    if (active) {
      require("windup", contract_.windup, active->first, "the attack becomes active after");
      require("contact", contract_.contact, active->second + 1 - active->first, "it is active for");
      require("recovery", contract_.recovery, last_sample - active->second - 1, "the move ends after a further");
    }
    if (free_from) require("cancel", contract_.cancel, *free_from, "Uninterrupt ends after");
  }

 private:
  void require(const char* term, std::optional<double> promised, int samples, const char* what) const {
    const double seconds = samples * ticks_per_sample_ / rig::ticks_per_second;
    // Rounding both ends of a span to samples costs less than a whole one.
    const double slack_ticks = std::max(1.001, ticks_per_sample_ - 0.4);
    if (!promised || std::abs(seconds - *promised) * rig::ticks_per_second < slack_ticks) return;
    diagnostics_.warning("move.contract"_code, place_,
                         fmt::format("the contract's {} is {} s, but {} {:.2f} s", term, *promised, what, seconds));
  }

  const rig::Contract& contract_;
  Place place_;
  double ticks_per_sample_;
  Diagnostics& diagnostics_;
};

/// From the start of the first to the end of the last. Each has the samples `from` and `to`.
template <class Intervals>
std::optional<std::pair<int, int>> span_of(const Intervals& intervals, int first_sample, int last_sample) {
  std::optional<std::pair<int, int>> span;
  for (const auto& interval : intervals) {
    const int from = std::max(interval.from, first_sample) - first_sample,
              to = (interval.to < rig::most_clip_samples ? std::max(interval.to, 0) : last_sample) - first_sample;
    span = span ? std::pair(std::min(span->first, from), std::max(span->second, to)) : std::pair(from, to);
  }
  return span;
}

}  // namespace

void check_contract(const rig::Sidecar& sidecar, const rig::Clip& clip, const std::string& file,
                    Diagnostics& diagnostics) {
  const int last = clip.sample_count() - 1;
  ContractChecker(sidecar.contract, {file}, sidecar.mid_frames, diagnostics)
      .check(span_of(sidecar.attacks, 0, last), last, {});
}

void check_contracts(const CheckedMod& mod, Diagnostics& diagnostics) {
  std::map<const rig::Clip*, rig::Sidecar> sidecars;
  for (const auto& [path, clip] : mod.clips) sidecars[&clip] = mod.sidecar(path);
  for (const loader::RegisteredMove& registered : mod.moves()) {
    const rig::Clip* clip = mod.clip_of(registered);
    if (clip == nullptr) continue;
    const rig::Sidecar& sidecar = sidecars[clip];
    const fight::Move move = loader::define_move(registered.fields, "", nullptr);
    std::vector<fight::Interval> attacks, uninterrupts;
    for (const fight::Interval& interval : move.intervals) {
      if (interval.type == fight::Interval::Type::attack) attacks.push_back(interval);
      if (interval.name == "Uninterrupt") uninterrupts.push_back(interval);
    }
    const int end = clip->sample_count() - 1, first = std::clamp(move.first_frame, 1, end + 1) - 1;
    const int last = move.end_frame > 0 ? std::min(end, move.end_frame) : end;
    const auto busy = span_of(uninterrupts, first, last);
    const Place& place = registered.registration->place;
    ContractChecker(sidecar.contract, {place.file, place.line, "move " + move.id}, move.mid_frames, diagnostics)
        .check(attacks.empty() ? span_of(sidecar.attacks, first, last) : span_of(attacks, first, last), last - first,
               busy ? std::min(busy->second + 1, last - first) : 0);
  }
}

}  // namespace charpipe::validation
