#include "charpipe/moves/pace.hpp"

#include "charpipe/motion/attack.hpp"
#include "charpipe/moves/game_rate.hpp"

namespace charpipe::moves {
namespace {

/// Beyond these a wind-up is a blur, and a recovery a scramble.
constexpr double most_windup_speed = 4, most_recovery_speed = 2, most_combination_speed = 1.5;
/// A startup within this factor of another's can hold its own against it.
constexpr double startup_tolerance = 1.5;

/// As quick as the game's move of its kind. On a plain button it replaces a move that starts in 12 ticks, so it keeps
/// up with that too, as far as its kind allows.
int startup_for(const motion::Strike& strike) {
  const int own = like_of(strike).frames.startup();
  const int on_a_button = static_cast<int>(startup_tolerance * fight::find_core_move("HighPunch")->frames.startup());
  const int quickest = frames_per_sample * static_cast<int>(std::ceil(own / startup_tolerance / frames_per_sample));
  // A captured kick needs time to shift its weight, where the game's quickest needs none.
  return std::max(strike.limb.is_foot ? on_a_button : std::min(own, on_a_button), quickest);
}

/// Boxers are captured on the spot, and the game's punches step in.
double step_for(const motion::Motion& natural) {
  constexpr double longest_step = 45, shortest_step = 8, wanted_share_of_reach = 0.9;
  const motion::Blow& blow = natural.blows[0];
  const auto active = std::span(natural.poses).subspan(blow.first_active, blow.last_active - blow.first_active + 1);
  const std::optional<double> reach = motion::farthest_contact(active, motion::attack_of(blow).edges);
  if (blow.strike.limb.is_foot || !reach) return 0;
  const double lacking = wanted_share_of_reach * like_of(blow.strike).far.value_or(0) - *reach;
  return lacking < shortest_step ? 0 : std::min(lacking, longest_step);
}

}  // namespace

const fight::CoreMove& like_of(const motion::Strike& strike) {
  // In the order of Technique.
  constexpr std::array names{"HighPunch", "SpinningPunch", "UpperCut",  "SpinningPunch", "HeavyPunch",
                             "FrontKick", "HighKick",      "FrontKick", "BackKick",      "AxeKick",
                             "Sweep",     "HighPunch",     "FrontKick", "HighPunch"};
  const bool is_cross = strike.technique == motion::Technique::straight && strike.limb.side == rig::right;
  return *fight::find_core_move(is_cross ? "HeavyPunch" : names[static_cast<int>(strike.technique)]);
}

Pace game_pace_for(const motion::Motion& natural, int extra_frames) {
  // The game's attacks reach full extension about this long after they open.
  constexpr int frames_on_the_way = 5;
  const motion::Blow &first = natural.blows.front(), &last = natural.blows.back();
  const fight::FrameData& like = like_of(first.strike).frames;
  const int slowest = static_cast<int>(startup_tolerance * like.startup()) / frames_per_sample * frames_per_sample;
  const int wanted = std::min(startup_for(first.strike) + extra_frames, slowest) + frames_on_the_way;
  const double lands = std::clamp<double>(wanted, first.frame / most_windup_speed, first.frame);
  const double speed = first.frame / std::max(lands, 1.0);
  const double contact = (last.last_active + 1 - first.frame) / std::min(speed, most_combination_speed);
  const double returning = natural.last_frame() - last.last_active;
  // Control returns about three samples before the end, and the blow must leave the game's opening before that.
  const double usual_recovery =
      std::max(like.ticks - wanted - 2.0 * frames_per_sample, like.recovery() + 3.0 * frames_per_sample);
  const double recovery = std::clamp(usual_recovery, returning / most_recovery_speed, returning);
  return {{lands / rig::ticks_per_second, contact / rig::ticks_per_second, recovery / rig::ticks_per_second},
          std::max(2, static_cast<int>(lands - frames_on_the_way) / frames_per_sample) * frames_per_sample,
          step_for(natural),
          lands >= wanted + frames_per_sample};
}

}  // namespace charpipe::moves
