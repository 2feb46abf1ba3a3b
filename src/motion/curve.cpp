#include "curve.hpp"

#include "charpipe/base/geometry.hpp"

namespace charpipe::motion {

Curve::Curve(std::vector<Key> keys, Ends ends) : keys_(std::move(keys)), slopes_(keys_.size()) {
  const int last = size_of(keys_) - 1;
  const auto span = [&](int i) { return keys_[i + 1].at - keys_[i].at; };
  const auto slope = [&](int i) { return (keys_[i + 1].value - keys_[i].value) / span(i); };
  for (int i = 1; i < last; ++i) {
    if (slope(i - 1) * slope(i) <= 0) continue;
    const double before = 2 * span(i) + span(i - 1), after = span(i) + 2 * span(i - 1);
    slopes_[i] = (before + after) / (before / slope(i - 1) + after / slope(i));
  }
  if (ends == Ends::at_rest || last == 0) return;
  slopes_.front() = slope(0);
  slopes_.back() = slope(last - 1);
}

double Curve::operator()(double at) const {
  const auto next =
      std::upper_bound(keys_.begin(), keys_.end(), at, [](double a, const Key& key) { return a < key.at; });
  if (next == keys_.begin() || next == keys_.end()) return (next == keys_.end() ? keys_.back() : keys_.front()).value;
  const auto i = next - keys_.begin() - 1;
  const double span = next->at - keys_[i].at, t = (at - keys_[i].at) / span;
  return std::lerp(keys_[i].value, next->value, smoothstep(0, 1, t)) +
         span * t * (1 - t) * (slopes_[i] * (1 - t) - slopes_[i + 1] * t);
}

}  // namespace charpipe::motion
