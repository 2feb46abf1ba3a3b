// A flinch, a breath or a lean on top of a finished motion.
#include "charpipe/base/text.hpp"
#include "charpipe/motion/layers.hpp"
#include "charpipe/motion/pose_mixing.hpp"
#include "charpipe/rig/clip.hpp"
#include "clean_up.hpp"

namespace charpipe::motion {
namespace {

/// As it was performed, facing the opponent.
Take take_to_add(const Layer& layer, bool mirror, Diagnostics& diagnostics) {
  MotionOptions options{{}, layer.options.from, layer.options.to, std::vector<Hit>()};
  options.raw = true;
  options.mirror = mirror;
  std::vector<Posture> postures;
  blaming(layer.file, diagnostics, [&](Diagnostics& found) {
    for (const rig::Pose& pose : make_motion(layer.take, options, found).poses) postures.push_back(to_posture(pose));
  });
  return native_take(std::move(postures), rig::ticks_per_second, Take::Origin::clip);
}

int first_added_frame(const Motion& motion, const Layer& layer) {
  constexpr double frame_seconds = 0.02;
  if (!layer.at_seconds) return 0;
  const double from = motion.source_seconds.front(), to = motion.source_seconds.back();
  if (*layer.at_seconds < from - frame_seconds || *layer.at_seconds >= to) {
    refuse("move.cut"_code, {},
           fmt::format("--additive-at is {:.2f} s, but the cut runs from {:.2f} to {:.2f} s", *layer.at_seconds, from,
                       to));
  }
  return *layer.at_seconds <= from ? 0 : std::min(motion.frame_of(*layer.at_seconds), motion.last_frame() - 1);
}

}  // namespace

void add_layer(Motion& motion, const MotionOptions& options, const Layer& layer, Diagnostics& diagnostics) {
  constexpr int fading_frames = 12;
  const Take added = take_to_add(layer, options.mirror, diagnostics);
  const int first = first_added_frame(motion, layer), last = motion.last_frame();
  const double room_seconds = (last - first) / rig::ticks_per_second;
  // On a loop, a layer that repeats is fitted a whole number of times. Any other has to fade before the end.
  const bool is_fitted = layer.options.loop && motion.loops;
  const bool fades = !is_fitted && (motion.loops || (options.guard && !options.raw));
  const double pace =
      is_fitted ? std::max(1.0, std::round(room_seconds / added.end_seconds)) * added.end_seconds / room_seconds : 1;
  if (!layer.options.loop && room_seconds < added.end_seconds / 2) {
    diagnostics.warning(
        "move.layer"_code, {layer.file},
        fmt::format("the move ends after {:.2f} s of this layer's {:.2f} s", room_seconds, added.end_seconds));
  }
  Frames frames;
  for (int i = 0; i <= last; ++i) {
    const double seconds = std::max(0, i - first) * pace / rig::ticks_per_second;
    const double weight = layer.weight * (fades ? smoothstep(0, fading_frames, last - i) : 1);
    const Posture now = added.at(layer.options.loop ? std::fmod(seconds, added.end_seconds) : seconds);
    frames.push_back({with_upper_change(to_posture(motion.poses[i]), added.postures[0], now, weight)});
  }
  if (!options.raw && options.floor) keep_trunk_above_floor(frames, false);
  for (int round = 0; round < 2 && !options.raw; ++round) {
    if (options.clearance) keep_arms_out_of_body(frames);
    if (options.floor) keep_limbs_above_floor(frames);
  }
  for (Blow& blow : motion.blows) {
    const Limb limb = blow.strike.limb;
    blow.strike.height +=
        limb.tip_in(frames[blow.frame].posture).y - limb.tip_in(to_posture(motion.poses[blow.frame])).y;
  }
  for (int i = first + 1; i <= (fades || is_fitted ? last - 1 : last); ++i)
    motion.poses[i] = to_points(frames[i].posture);
  if (!options.raw && options.floor) keep_weapons_above_floor(motion.poses);
}

}  // namespace charpipe::motion
