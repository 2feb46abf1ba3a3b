#include "charpipe/fight/keys.hpp"

#include <algorithm>
#include <array>

#include "charpipe/base/text.hpp"

namespace charpipe::fight {
namespace {

constexpr std::array<std::string_view, control_count> control_spellings{
    "Up",      "Up-Forward", "Forward", "Down-Forward", "Down",  "Down-Back",  "Back",
    "Up-Back", "Punch",      "Kick",    "Ranged",       "Magic", "RaidCharge", "Super"};

bool is_in_bag(const Controls& wanted, const Controls& bag, int facing = 1) {
  return std::ranges::all_of(wanted, [&](Control control) {
    return std::ranges::count(wanted, control) <= std::ranges::count(bag, turned(control, facing));
  });
}

}  // namespace

std::string_view to_string(Control control) { return control_spellings[static_cast<int>(control)]; }

std::optional<Control> parse_control(std::string_view name) {
  const std::string wanted = lower(name);
  for (int i = 0; i < control_count; ++i) {
    if (control_spellings[i].size() == name.size() && lower(control_spellings[i]) == wanted)
      return static_cast<Control>(i);
  }
  return std::nullopt;
}

std::string label_of(Control direction) { return replace_all(to_string(direction), "-", ""); }

std::optional<Control> diagonal_of(Control one, Control other) {
  const int low = static_cast<int>(std::min(one, other)), high = static_cast<int>(std::max(one, other));
  if (!is_direction(one) || !is_direction(other) || low % 2 != 0) return std::nullopt;
  if (high - low == 2) return static_cast<Control>(low + 1);
  return high - low == 6 ? std::optional(Control::up_back) : std::nullopt;
}

bool Input::includes(const Input& part) const {
  Controls pressed = holds;
  pressed.insert(pressed.end(), taps.begin(), taps.end());
  const Controls last_two(pressed.end() - std::min<std::ptrdiff_t>(2, std::ssize(pressed)), pressed.end());
  return is_in_bag(part.taps, last_two) && is_in_bag(part.holds, pressed) && is_in_bag(part.releases, releases);
}

std::string to_string(const Input& input) {
  Strings parts, taps;
  for (const Control control : input.holds) parts.emplace_back(to_string(control));
  for (const Control control : input.taps) taps.emplace_back(to_string(control));
  if (!taps.empty()) parts.push_back(join(taps, ","));
  for (const Control control : input.releases) parts.push_back(fmt::format("{} released", to_string(control)));
  return join(parts, "+");
}

std::string to_string(const KeyPress& press) {
  return press.from_tick == press.to_tick
             ? fmt::format("{}:{}", press.from_tick, to_string(press.control))
             : fmt::format("{}-{}:{}", press.from_tick, press.to_tick, to_string(press.control));
}

std::optional<KeyPress> parse_key_press(std::string_view text) {
  const auto halves = split(text, ':');
  const auto ticks = split(halves[0], '-');
  if (halves.size() != 2 || ticks.size() > 2) return std::nullopt;
  const std::optional<int> from = parse_integer(ticks.front()), to = parse_integer(ticks.back());
  const std::optional<Control> control = parse_control(trim(halves[1]));
  if (!from || !to || !control || *to < *from) return std::nullopt;
  return KeyPress{*from, *to, *control};
}

bool KeyBuffer::press(Control control) {
  if (down_[static_cast<int>(control)]) return false;
  down_.set(static_cast<int>(control));
  if (taps_.size() == 2) taps_.erase(taps_.begin());
  taps_.push_back(control);
  age_ = 0;
  released_.clear();
  return true;
}

void KeyBuffer::release(Control control) {
  if (!down_[static_cast<int>(control)]) return;
  down_.reset(static_cast<int>(control));
  if (std::ranges::count(taps_, control) == 0) released_.push_back(control);
}

void KeyBuffer::age(int tick) {
  constexpr int release_life_ticks = 30;
  if (tick % release_life_ticks == 0 && tick > 0) released_.clear();
  if (age_ >= tap_life_ticks) {
    taps_.clear();
    age_ = 0;
  }
  ++age_;
}

bool KeyBuffer::matches(const Input& input, int facing) const {
  const auto is_down_once = [&](Control control) {
    return down_[static_cast<int>(turned(control, facing))] && std::ranges::count(input.holds, control) == 1;
  };
  return is_in_bag(input.taps, taps_, facing) && std::ranges::all_of(input.holds, is_down_once) &&
         is_in_bag(input.releases, released_, facing);
}

}  // namespace charpipe::fight
