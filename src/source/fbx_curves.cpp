#include "fbx_curves.hpp"

#include "charpipe/base/text.hpp"

namespace charpipe::source::fbx {
namespace {

using Onward = Track::Interpolation;

void require_in_order(const Document& document, const Record& record, const Curve& curve) {
  double latest = -HUGE_VAL;
  for (const Curve::Key& key : curve.keys) {
    if (!(key.seconds >= latest && std::abs(key.seconds) < 1e9))
      document.damaged(record.name, "the keys of a curve are not in time order");
    latest = key.seconds;
  }
}

/// For keys that leave their slopes to the reader: the line through their neighbours, and level at a turn.
void find_slopes(Curve& curve, const std::vector<bool>& is_automatic) {
  std::vector<Curve::Key>& keys = curve.keys;
  for (int i = 1; i + 1 < size_of(keys); ++i) {
    const bool turns = (keys[i].value - keys[i - 1].value) * (keys[i + 1].value - keys[i].value) <= 0;
    const double span = keys[i + 1].seconds - keys[i - 1].seconds;
    const double slope = turns || span <= 0 ? 0 : (keys[i + 1].value - keys[i - 1].value) / span;
    if (is_automatic[i]) keys[i].slope = slope;
    if (is_automatic[i - 1]) keys[i - 1].next_slope = slope;
  }
}

}  // namespace

double Curve::at(double seconds) const {
  const auto to = std::upper_bound(keys.begin(), keys.end(), seconds,
                                   [](double time, const Key& key) { return time < key.seconds; });
  if (to == keys.begin()) return to->value;
  const Key& from = to[-1];
  if (to == keys.end() || from.onward == Onward::step || seconds == from.seconds) return from.value;
  const double span = to->seconds - from.seconds, t = (seconds - from.seconds) / span;
  if (from.onward == Onward::linear) return from.value + (to->value - from.value) * t;
  return from.value + (to->value - from.value) * smoothstep(0, 1, t) +
         span * t * (from.slope * square(1 - t) + from.next_slope * t * (t - 1));
}

Curve read_curve(const Document& document, const Record& curve) {
  constexpr int constant_flag = 0x2, cubic_flag = 0x8, own_slopes_flag = 0x400;
  const std::vector<double> times = document.numbers(curve["KeyTime"]),
                            values = document.numbers(curve["KeyValueFloat"]),
                            flags = document.numbers(curve["KeyAttrFlags"]),
                            data = document.numbers(curve["KeyAttrDataFloat"]),
                            uses = document.numbers(curve["KeyAttrRefCount"]);
  if (times.size() != values.size()) document.damaged(curve.name, "a curve's times and values differ in number");
  // A text file has the bits of each slope as a whole number.
  const auto slope_at = [&](std::size_t index) -> double {
    const double stored = index < data.size() ? data[index] : 0;
    const bool is_bits =
        !document.is_binary() && stored == std::trunc(stored) && std::abs(stored) > 1e6 && std::abs(stored) < 0x1p32;
    const double slope =
        is_bits ? std::bit_cast<float>(static_cast<std::uint32_t>(static_cast<std::int64_t>(stored))) : stored;
    return std::isfinite(slope) ? slope : 0;
  };
  Curve read;
  std::vector<bool> is_automatic;
  std::size_t shape = 0;
  double used = 0;
  for (std::size_t i = 0; i < times.size(); ++i, ++used) {
    // Keys in a row share a shape.
    for (; shape + 1 < uses.size() && used >= uses[shape]; ++shape) used = 0;
    const int flag = shape < flags.size() && std::abs(flags[shape]) < 0x1p31 ? static_cast<int>(flags[shape]) : 0;
    const Onward onward = (flag & cubic_flag) != 0      ? Onward::cubic
                          : (flag & constant_flag) != 0 ? Onward::step
                                                        : Onward::linear;
    const Curve::Key& key = read.keys.emplace_back(
        Curve::Key{document.seconds(times[i]), values[i], onward, slope_at(4 * shape), slope_at(4 * shape + 1)});
    is_automatic.push_back((flag & own_slopes_flag) == 0 && key.slope == 0 && key.next_slope == 0);
  }
  require_in_order(document, curve, read);
  find_slopes(read, is_automatic);
  return read;
}

Curve read_channel(const Document& document, const Record& channel) {
  const std::vector<Value> values = document.values(channel["Key"]);
  std::size_t at = 0;
  const auto is_letter = [&] { return at < values.size() && values[at].text.size() == 1 && values[at].text[0] > '9'; };
  const auto letter = [&] { return is_letter() ? values[at++].text[0] : '\0'; };
  const auto number = [&] { return at < values.size() && !is_letter() ? values[at++].number : 0; };
  Curve read;
  std::vector<bool> is_automatic;
  // A key is a time, a value, a letter for its shape, and whatever that shape needs.
  while (at + 1 < values.size()) {
    Curve::Key key{document.seconds(number()), number()};
    const char shape = letter();
    char slopes = 'a';
    if (shape == 'C') {
      key.onward = Onward::step;
      letter();
    } else if (shape == 'U') {
      key.onward = Onward::cubic;
      slopes = letter();
      if (slopes != 'a' || !is_letter()) std::tie(key.slope, key.next_slope) = std::pair{number(), number()};
      if (slopes == 't') number();
      // Each further letter says which of the two tangents have weights.
      while (const char weights = letter()) {
        for (int i = weights == 'a' ? 2 : weights == 'l' || weights == 'r' ? 1 : 0; i > 0; --i) number();
      }
    } else if (shape != 'L') {
      document.damaged(channel.name, "a key has no known shape");
    }
    is_automatic.push_back(slopes != 's' && slopes != 'b');
    read.keys.push_back(key);
  }
  if (read.keys.empty() && channel["Default"].exists())
    read.keys.push_back({0, document.value(channel["Default"]).number});
  require_in_order(document, channel, read);
  find_slopes(read, is_automatic);
  return read;
}

}  // namespace charpipe::source::fbx
