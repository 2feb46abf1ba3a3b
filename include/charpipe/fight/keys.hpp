// The controls, what a move asks of them, and the buffer in which the game remembers them.
#pragma once

#include <bitset>
#include <optional>
#include <string>
#include <vector>

namespace charpipe::fight {

/// The eight directions go round from Up through Forward; the buttons follow.
enum class Control {
  up,
  up_forward,
  forward,
  down_forward,
  down,
  down_back,
  back,
  up_back,
  punch,
  kick,
  ranged,
  magic,
  raid_charge,
  super
};
inline constexpr int control_count = 14;
using Controls = std::vector<Control>;

/// In the game's spelling: "Up-Forward".
std::string_view to_string(Control control);
/// Case is ignored.
std::optional<Control> parse_control(std::string_view name);
/// The label that the game's moves on this direction carry: "UpForward".
std::string label_of(Control direction);
constexpr bool is_direction(Control control) { return control < Control::punch; }
/// Between Forward as the way that a fighter faces and Forward as +X. It is its own inverse.
constexpr Control turned(Control control, int facing) {
  return facing < 0 && is_direction(control) ? static_cast<Control>((8 - static_cast<int>(control)) % 8) : control;
}
/// The diagonal between two directions at right angles.
std::optional<Control> diagonal_of(Control one, Control other);

/// Three bags: repeats count, and order does not.
struct Input {
  Controls taps, holds, releases;

  bool empty() const { return taps.empty() && holds.empty() && releases.empty(); }
  /// Whether entering this also enters `part`. A key that is tapped is down too, and one that is held was tapped.
  bool includes(const Input& part) const;
};
/// "Forward+Punch,Punch": what is held, then what is tapped.
std::string to_string(const Input& input);

/// A control that is down from one tick to another, inclusive. Forward is the way that the fighter faces at the start.
struct KeyPress {
  int from_tick = 0, to_tick = 0;
  Control control = Control::punch;
};
using KeyPresses = std::vector<KeyPress>;
/// "10:Punch" or "4-12:Forward".
std::string to_string(const KeyPress& press);
std::optional<KeyPress> parse_key_press(std::string_view text);

/// A tap is seen for this many ticks, its own included. Starting a move does not use it up.
inline constexpr int tap_life_ticks = 15;

/// Holds screen directions, in which Forward is +X.
class KeyBuffer {
 public:
  /// Returns whether the key was up.
  bool press(Control control);
  void release(Control control);
  /// Once a tick.
  void age(int tick);
  bool matches(const Input& input, int facing) const;

 private:
  std::bitset<control_count> down_;
  Controls taps_, released_;
  int age_ = 0;
};

}  // namespace charpipe::fight
