// The blows in a take.
#pragma once

#include "charpipe/motion/take.hpp"

namespace charpipe::motion {

/// An arm or leg, and the part of it that strikes; or the head.
struct Limb {
  enum class Part { end, middle, head };

  bool is_foot = false;
  int side = 0;
  Part part = Part::end;

  bool operator==(const Limb&) const = default;
  const LimbPosture& in(const Posture& posture) const { return (is_foot ? posture.legs : posture.arms)[side]; }
  Vec3 root_in(const Posture& posture) const {
    return part == Part::head ? posture.pivot : is_foot ? hip_of(posture, side) : shoulder_of(posture, side);
  }
  /// The wrist, ankle, elbow, knee or forehead.
  Vec3 tip_in(const Posture& posture) const;
  double length() const { return 2 * (is_foot ? leg_bone_length : arm_bone_length); }
};
inline constexpr std::string_view limb_names =
    "left_hand right_hand left_foot right_foot left_elbow right_elbow left_knee right_knee head";
inline constexpr std::array<Limb, 4> all_limbs{{{false, 0}, {false, 1}, {true, 0}, {true, 1}}};
/// In the order of limb_names.
inline constexpr std::array<Limb, 9> striking_parts{{all_limbs[0],
                                                     all_limbs[1],
                                                     all_limbs[2],
                                                     all_limbs[3],
                                                     {false, 0, Limb::Part::middle},
                                                     {false, 1, Limb::Part::middle},
                                                     {true, 0, Limb::Part::middle},
                                                     {true, 1, Limb::Part::middle},
                                                     {false, 0, Limb::Part::head}}};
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
  sweep,
  elbow,
  knee,
  headbutt
};
/// "round kick".
std::string_view to_string(Technique technique);
std::optional<Technique> parse_technique(std::string_view name);

struct Strike {
  double seconds = 0;  ///< Of full extension.
  Limb limb;
  Technique technique = Technique::straight;
  Vec3 velocity;           ///< At its fastest, in units a second.
  double height = 0;       ///< Of the part that strikes.
  double confidence = 1;   ///< From 0 to 1. One that the user or the source states is certain.
  std::string_view doubt;  ///< What lowered it most.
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
