// A lunge laid over a punch that was thrown on the spot.
#include "charpipe/motion/foot.hpp"
#include "clean_up.hpp"
#include "limbs.hpp"

namespace charpipe::motion {

void step_in(Frames& frames, int landing_frame, double units, bool returns) {
  // The hips stop short of the foot, so that the lead knee takes the weight.
  constexpr double share_of_hips = 0.8;
  constexpr int frames_held = 7, frames_to_follow = 11;
  const int last = size_of(frames) - 1;
  const int follows = landing_frame + frames_held, settles = follows + frames_to_follow;
  if (settles >= last) return;
  const auto& landed = frames[landing_frame].posture.legs;
  const int lead =
      ball_of(landed[rig::left], rig::left).x > ball_of(landed[rig::right], rig::right).x ? rig::left : rig::right;
  for (int i = 0; i <= last; ++i) {
    const double out = smoothstep(1, landing_frame - 1, i), after = smoothstep(follows, settles, i);
    const double hips = std::lerp(share_of_hips * smoothstep(0, landing_frame, i), returns ? 0.0 : 1.0, after);
    Posture& posture = frames[i].posture;
    const std::array<LimbPosture, 2> legs = posture.legs;
    move_by(posture, x_axis * (units * hips));
    for (const int s : rig::sides) {
      const double share = s == lead ? out - (returns ? after : 0) : returns ? 0 : after;
      aim(posture.legs[s], hip_of(posture, s), legs[s].end + x_axis * (units * share));
      const bool steps = (s == lead && out > 0 && out < 1) || ((s == lead) == returns && after > 0 && after < 1);
      frames[i].planted[s] = frames[i].planted[s] && !steps;
    }
  }
}

}  // namespace charpipe::motion
