#include "charpipe/moves/controls.hpp"

#include "charpipe/base/text.hpp"

#include <algorithm>

#include <functional>
#include "charpipe/modfile/ids.hpp"

namespace charpipe::moves {
namespace {

using fight::Control;

Control control_named(const std::string& name) { return fight::parse_control(name).value_or(Control::punch); }

}  // namespace

Strings read_controls(std::string_view text, const Place& place) {
  constexpr std::size_t most_controls = 14;
  fight::Controls controls;
  for (const std::string_view piece : split(text, '+')) {
    const std::optional<Control> control = fight::parse_control(trim(piece));
    if (!control) {
      const auto names = words(modfile::control_names);
      const Strings known(names.begin(), names.end());
      refuse("move.key"_code, place, fmt::format("'{}' is not a control; they are {}", trim(piece), join(known)),
             suggest(trim(piece), known));
    }
    if (controls.size() == most_controls)
      refuse("move.key"_code, place, fmt::format("a combination has at most {} controls", most_controls));
    controls.push_back(*control);
  }
  const auto first_direction =
      std::stable_partition(controls.begin(), controls.end(), std::not_fn(fight::is_direction));
  if (first_direction != controls.begin() && controls.end() - first_direction == 2) {
    if (const std::optional<Control> diagonal = fight::diagonal_of(*first_direction, controls.back())) {
      *first_direction = *diagonal;
      controls.pop_back();
    }
  }
  Strings names;
  for (const Control control : controls) names.emplace_back(to_string(control));
  for (const auto& [one, other] : {std::pair{"Forward", "Back"}, {"Up", "Down"}}) {
    if (const std::string all = join(names); contains(all, one) && contains(all, other))
      refuse("move.key"_code, place, fmt::format("{} and {} cannot be held together", one, other));
  }
  return names;
}

std::optional<ControlsFault> controls_fault(const Strings& controls) {
  const fight::Input input = input_for(controls);
  if (input.taps.size() > 2) {
    return ControlsFault{
        fmt::format("{} is {} taps, and the game remembers only the last two", join(controls, "+"), input.taps.size()),
        "use at most two taps, as in Punch+Punch, perhaps with a direction"};
  }
  if (input.holds.size() > 1) {
    return ControlsFault{
        fmt::format("{} holds {} directions, and a stick is in one at a time", join(controls, "+"), input.holds.size()),
        "hold one direction with a button, as in Forward+Kick or Down-Forward+Kick"};
  }
  return std::nullopt;
}

fight::Input input_for(const Strings& controls) {
  fight::Input input;
  for (const std::string& name : controls) {
    const bool is_held = !is_direction(control_named(controls[0])) && is_direction(control_named(name));
    (is_held ? input.holds : input.taps).push_back(control_named(name));
  }
  return input;
}

int priority_for(const fight::Input& input) {
  // A weapon's steps have 11.
  constexpr int direction = 12, direction_twice = 21, button = 111, button_twice = 116, combination = 121,
                combination_twice = 131;
  const bool is_twice = input.taps.size() > 1;
  if (input.taps.empty() || is_direction(input.taps[0])) return is_twice ? direction_twice : direction;
  return input.holds.empty() ? is_twice ? button_twice : button : is_twice ? combination_twice : combination;
}

}  // namespace charpipe::moves
