// The blows in a take.
#pragma once

#include "charpipe/motion/take.hpp"

namespace charpipe::motion {

/// In the order of limb_names.
struct Limb {
  bool is_foot = false;
  int side = 0;

  bool operator==(const Limb&) const = default;
  const LimbPosture& in(const Posture& posture) const { return (is_foot ? posture.legs : posture.arms)[side]; }
  Vec3 root_in(const Posture& posture) const { return is_foot ? hip_of(posture, side) : shoulder_of(posture, side); }
  double length() const { return 2 * (is_foot ? leg_bone_length : arm_bone_length); }
};

inline constexpr std::string_view limb_names = "left_hand right_hand left_foot right_foot";
inline constexpr std::array<Limb, 4> all_limbs{{{false, 0}, {false, 1}, {true, 0}, {true, 1}}};
std::string to_string(Limb limb);
std::optional<Limb> parse_limb(std::string_view name);

enum class Technique {
  straight,
  hook,
  uppercut,
  backfist,
  overhead,
  front_kick,
  round_kick,
  side_kick,
  back_kick,
  axe_kick,
  sweep
};
/// "round kick".
std::string_view to_string(Technique technique);
std::optional<Technique> parse_technique(std::string_view name);

struct Strike {
  double seconds = 0;  ///< Of full extension.
  Limb limb;
  Technique technique = Technique::straight;
  Vec3 velocity;      ///< At its fastest, in units a second.
  double height = 0;  ///< Of the wrist or ankle.
};

/// In time order. A take that declares its blows has just those.
std::vector<Strike> find_strikes(const Take& take);
/// The blow that lands at a given time: with `limb`, or else with whichever limb strikes out most then.
Strike strike_at(const Take& take, double seconds, std::optional<Limb> limb);

struct Window {
  double from_seconds = 0, to_seconds = 0;
  bool operator==(const Window&) const = default;
};
/// From the start of the limb's swing until it has been drawn back. The foot on `leading_side` is already forward in
/// the guard, so the window leaves out its coming from behind.
Window window_around(const Take& take, const Strike& strike, int leading_side);

}  // namespace charpipe::motion
