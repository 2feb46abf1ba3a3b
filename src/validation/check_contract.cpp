// Whether a clip, and the move that plays it, keep the timing contract in the clip's sidecar.
#include "checks.hpp"

namespace charpipe::validation {
namespace {

class ContractChecker {
 public:
  ContractChecker(const Json& contract, Place place, int mid_frames, Diagnostics& diagnostics)
      : contract_(contract), place_(std::move(place)), ticks_per_sample_(mid_frames + 1), diagnostics_(diagnostics) {}

  /// Samples count from the one before the first that is played. Each term is checked on its own.
  void check(std::optional<std::pair<int, int>> active, int last_sample, std::optional<int> free_from) const {
    if (active) {
      require("windup", active->first, "the attack becomes active after");
      require("contact", active->second + 1 - active->first, "it is active for");
      require("recovery", last_sample - active->second - 1, "the move ends after a further");
    }
    if (free_from) require("cancel", *free_from, "Uninterrupt ends after");
  }

 private:
  void require(const char* term, int samples, const char* what) const {
    const double seconds = samples * ticks_per_sample_ / rig::ticks_per_second;
    // Rounding both ends of a span to samples costs less than a whole one.
    const double slack_ticks = std::max(1.001, ticks_per_sample_ - 0.4);
    if (!contract_[term].is_number() ||
        std::abs(seconds - contract_[term].number()) * rig::ticks_per_second < slack_ticks)
      return;
    diagnostics_.warning(
        "move.contract"_code, place_,
        fmt::format("the contract's {} is {} s, but {} {:.2f} s", term, contract_[term].number(), what, seconds));
  }

  const Json& contract_;
  Place place_;
  double ticks_per_sample_;
  Diagnostics& diagnostics_;
};

/// From the start of the first to the end of the last.
std::optional<std::pair<int, int>> span_of(const std::vector<Json>& intervals, int first_sample, int last_sample) {
  std::optional<std::pair<int, int>> span;
  for (const Json& interval : intervals) {
    const auto bound = [&](const char* key, int otherwise) {
      return std::clamp(interval[key].integer(otherwise), 0, rig::most_clip_samples) - first_sample;
    };
    const int from = bound("from", first_sample), to = bound("to", last_sample);
    span = span ? std::pair(std::min(span->first, from), std::max(span->second, to)) : std::pair(from, to);
  }
  return span;
}

}  // namespace

void check_contract(const Json& sidecar, const rig::Clip& clip, const std::string& file, Diagnostics& diagnostics) {
  const int last = clip.sample_count() - 1;
  ContractChecker(sidecar["contract"], {file}, std::clamp(sidecar["mid_frames"].integer(0), 0, rig::most_mid_frames),
                  diagnostics)
      .check(span_of(sidecar["attacks"].items(), 0, last), last, {});
}

void check_contracts(const CheckedMod& mod, Diagnostics& diagnostics) {
  std::map<const rig::Clip*, Json> sidecars;
  for (const auto& [path, clip] : mod.clips) sidecars[&clip] = mod.sidecar_of(path);
  for (const loader::RegisteredMove& move : mod.moves()) {
    const rig::Clip* clip = mod.clip_of(move);
    if (clip == nullptr || !sidecars[clip].has("contract")) continue;
    const Json &fields = move.fields, &sidecar = sidecars[clip];
    std::vector<Json> attacks, uninterrupts;
    for (const Json& interval : fields["intervals"].items()) {
      if (interval["type"].text() == "Attack") attacks.push_back(interval);
      if (interval["name"].text() == "Uninterrupt") uninterrupts.push_back(interval);
    }
    const int end = clip->sample_count() - 1, first = std::clamp(fields["first_frame"].integer(0), 1, end + 1) - 1;
    const int last = fields["end_frame"].integer(0) > 0 ? std::min(end, fields["end_frame"].integer()) : end;
    const auto busy = span_of(uninterrupts, first, last);
    const Place& place = move.registration->place;
    ContractChecker(sidecar["contract"], {place.file, place.line, "move " + fields["id"].text()},
                    std::clamp(fields["mid_frames"].integer(0), 0, 1000), diagnostics)
        .check(span_of(attacks.empty() ? sidecar["attacks"].items() : attacks, first, last), last - first,
               busy ? std::min(busy->second + 1, last - first) : 0);
  }
}

}  // namespace charpipe::validation
