// Each half is first made as a move of its own, facing the opponent with no hit-stop. The two are then joined into a
// take, which is timed and cleaned up like a keyed move.
#include "charpipe/base/text.hpp"
#include "charpipe/motion/footfalls.hpp"
#include "charpipe/motion/layers.hpp"
#include "charpipe/motion/signal.hpp"
#include "charpipe/rig/clip.hpp"
#include "limbs.hpp"

namespace charpipe::motion {
namespace {

/// How much of a turn a part has to follow: none of one that a spine can take, and all of a half turn.
Mat3 forced_part_of(const Mat3& turn, Vec3 up) {
  const double by_turn = smoothstep(radians(50), radians(150), turn_radians_of(turn));
  const double by_tilt = smoothstep(radians(30), radians(90), angle_between(up, turn * up));
  return slerp(Mat3{}, turn, std::max(by_turn, by_tilt));
}

/// A punch turns the hips too, as far as two standing feet allow.
void turn_hips_toward(Posture& legs, const Mat3& wanted_pelvis) {
  constexpr double followed_share = 0.45, standing_ankle_height = 25, lifted_ankle_height = 50;
  const double standing =
      1 - smoothstep(standing_ankle_height, lifted_ankle_height, std::max(legs.legs[0].end.y, legs.legs[1].end.y));
  const Vec3 up = legs.pelvis.a;
  const double upright = smoothstep(0.5, 0.85, dot(up, wanted_pelvis.a));
  // The sine makes it fade toward a half turn, where the shorter way round changes sides.
  const double turn = followed_share * std::sin(signed_angle(legs.pelvis.b, wanted_pelvis.b, up));
  legs.pelvis = rotation(up, turn * standing * upright) * legs.pelvis;
}

/// A body that tumbles or lies on the floor needs its own back and arms, to tuck in and to bear its weight.
double tumbling_share(const Posture& legs) {
  constexpr double floored_shoulder_height = 70, free_shoulder_height = 120;
  const double height = midpoint(shoulder_of(legs, 0), shoulder_of(legs, 1)).y;
  return smoothstep(radians(45), radians(80), angle_between(legs.chest.a, y_axis)) *
         (1 - smoothstep(floored_shoulder_height, free_shoulder_height, height));
}

/// The upper body keeps facing the opponent for as long as the legs' own performer does, and the spine allows.
/// An arm that is `aimed` keeps its direction even when the chest cannot.
Posture joined(Posture legs, Posture upper, std::array<double, 2> aimed) {
  const Mat3 looks_away = legs.head * transpose(guard_posture().head);
  upper = turned(upper, slerp(Mat3{}, looks_away, smoothstep(radians(60), radians(140), turn_radians_of(looks_away))));
  turn_hips_toward(legs, upper.pelvis);
  const Mat3 forced = forced_part_of(legs.pelvis * transpose(upper.pelvis), upper.pelvis.a);
  const Posture carried = turned(upper, forced);
  Posture body = carried;
  body.pivot = legs.pivot;
  body.pelvis = legs.pelvis;
  body.legs = legs.legs;
  // The waist shares out what is left between the two halves.
  constexpr double waist_share = 0.4;
  body.stomach = slerp(Mat3{}, legs.pelvis * transpose(carried.pelvis), waist_share) * carried.stomach;
  for (const int s : rig::sides) {
    const Mat3 turn = slerp(forced, Mat3{}, aimed[s]);
    const LimbPosture& arm = upper.arms[s];
    body.arms[s] = {shoulder_of(body, s) + turn * (arm.end - shoulder_of(upper, s)), turn * arm.bend, turn * arm.axes,
                    arm.curl_radians};
  }
  const double tumbling = tumbling_share(legs);
  return tumbling > 0 ? blend(body, legs, tumbling, 0) : body;
}

MotionOptions without_timing(MotionOptions options) {
  for (std::optional<double>* blend : {&options.intro, &options.outro}) {
    if (*blend) **blend *= options.speed;
  }
  options.speed = 1;
  options.hold = options.step_in = 0;
  options.contract = {};
  return options;
}

Motion make_upper_half(const Layer& upper, MotionOptions options, Diagnostics& diagnostics) {
  options.strike = upper.options.strike;
  options.from = upper.options.from;
  options.to = upper.options.to;
  options.hits = upper.options.hits;
  options.loop = upper.options.loop;
  options.mirror = options.mirror != upper.options.mirror;
  options.in_place = false;
  Motion motion;
  blaming(upper.file, diagnostics, [&](Diagnostics& found) { motion = make_motion(upper.take, options, found); });
  return motion;
}

/// Takes out the blows that are not this half's to deal, and returns the frame of the first of them.
std::optional<int> drop_blows(Motion& half, bool keeps_kicks, const std::string& file, Diagnostics& diagnostics) {
  std::optional<int> first;
  const auto is_dropped = [&](const Blow& blow) { return blow.strike.limb.is_foot != keeps_kicks; };
  for (const Blow& blow : half.blows) {
    if (!is_dropped(blow)) continue;
    first = first.value_or(blow.frame);
    diagnostics.note(
        "move.layer"_code, {file},
        fmt::format("the {} at {:.2f} s is left out, since this source gives only the {}",
                    to_string(blow.strike.technique), blow.strike.seconds, keeps_kicks ? "legs" : "upper body"));
  }
  std::erase_if(half.blows, is_dropped);
  return first;
}

/// When a blow of the arms suits the legs: after a tumble, as a jump comes back within reach, or else as a foot comes
/// down after any kick.
std::optional<int> frame_for_a_blow(const Motion& legs, int windup_frames) {
  for (int frame = legs.last_frame(); frame >= 0; --frame) {
    if (tumbling_share(to_posture(legs.poses[frame])) > 0.5) return frame + windup_frames;
  }
  constexpr double least_jump_height = 20;
  const auto height = [](const rig::Pose& pose) {
    return std::min(pose[rig::point::toe[0]].y, pose[rig::point::toe[1]].y);
  };
  const auto highest = std::max_element(legs.poses.begin(), legs.poses.end(),
                                        [&](const rig::Pose& a, const rig::Pose& b) { return height(a) < height(b); });
  if (legs.blows.empty() && height(*highest) > least_jump_height) {
    // From any higher, a punch passes over a standing opponent.
    constexpr double highest_rise = 25;
    const auto is_low_enough = [](const rig::Pose& pose) {
      return pose[rig::point::pivot].y < guard_posture().pivot.y + highest_rise;
    };
    return static_cast<int>(std::find_if(highest, legs.poses.end() - 1, is_low_enough) - legs.poses.begin());
  }
  for (const Footfall& footfall : find_footfalls(legs.poses)) {
    if (legs.blows.empty() || footfall.frame > legs.blows.back().frame) return footfall.frame;
  }
  return legs.blows.empty() ? std::nullopt : std::optional(legs.last_frame());
}

/// A second past the end of the legs' motion is as far past its last frame.
int frame_of_legs(const Motion& legs, double seconds) {
  constexpr double frame_seconds = 0.02, longest_wait_seconds = 2;
  const double from = legs.source_seconds.front(), to = legs.source_seconds.back();
  if (seconds < from - frame_seconds || seconds > to + longest_wait_seconds) {
    refuse("move.cut"_code, {},
           fmt::format("--upper-at is {:.2f} s, but the legs' cut runs from {:.2f} to {:.2f} s", seconds, from, to));
  }
  return seconds <= to ? legs.frame_of(seconds)
                       : legs.last_frame() + static_cast<int>(std::lround((seconds - to) * rig::ticks_per_second));
}

/// The two halves on one clock, whose frames are those of the legs.
class Halves {
 public:
  Halves(Motion legs, Motion upper, int upper_start)
      : legs_(std::move(legs)), upper_(std::move(upper)), upper_start_(upper_start), frames_{0, legs_.last_frame()} {
    if (repeats_upper()) return;
    frames_ = {std::min(0, upper_start), std::max(legs_.last_frame(), upper_start + upper_.last_frame())};
    if (!legs_.loops) return;
    const int period = legs_.last_frame();
    frames_ = {-((period - 1 - frames_.first) / period) * period, (frames_.last + period - 1) / period * period};
  }

  Take take() const {
    std::vector<Posture> postures;
    for (int frame = frames_.first; frame <= frames_.last; ++frame)
      postures.push_back(joined(legs_at(frame), upper_at(frame), {aimed_at(frame, 0), aimed_at(frame, 1)}));
    return native_take(std::move(postures), rig::ticks_per_second, Take::Origin::keys);
  }

  /// In seconds of take().
  std::vector<Hit> hits() const {
    std::vector<Hit> hits;
    for (const auto& [half, start] : {std::pair{&legs_, 0}, {&upper_, upper_start_}}) {
      for (const Blow& blow : half->blows)
        hits.push_back(
            {(start + blow.frame - frames_.first) / rig::ticks_per_second, blow.strike.limb, blow.strike.technique});
    }
    return hits;
  }

  double source_seconds_of(double take_seconds) const {
    const double frame = std::max(0.0, take_seconds * rig::ticks_per_second + frames_.first);
    const std::vector<double>& seconds = legs_.source_seconds;
    if (frame >= legs_.last_frame()) return seconds.back() + (frame - legs_.last_frame()) / rig::ticks_per_second;
    const int before = static_cast<int>(frame);
    return std::lerp(seconds[before], seconds[before + 1], frame - before);
  }

 private:
  bool repeats_upper() const { return upper_.loops && upper_.blows.empty(); }

  Posture legs_at(int frame) const {
    const int period = legs_.last_frame();
    if (!legs_.loops) return to_posture(legs_.poses[std::clamp(frame, 0, period)]);
    const int cycle = static_cast<int>(std::floor(1.0 * frame / period));
    Posture posture = to_posture(legs_.poses[frame - cycle * period]);
    move_by(posture, level(legs_.poses.back()[rig::point::pivot] - legs_.poses[0][rig::point::pivot]) * cycle);
    return posture;
  }

  Posture upper_at(int frame) const {
    const int period = upper_.last_frame();
    if (!repeats_upper()) return to_posture(upper_.poses[std::clamp(frame - upper_start_, 0, period)]);
    // A whole number of its cycles is fitted to the legs.
    const double cycles = std::max(1.0, std::round(1.0 * frames_.last / period));
    const double phase = cycles * (frame - upper_start_) / frames_.last, at = (phase - std::floor(phase)) * period;
    const int before = std::min(static_cast<int>(at), period - 1);
    return interpolate(to_posture(upper_.poses[before]), to_posture(upper_.poses[before + 1]), at - before);
  }

  double aimed_at(int frame, int side) const {
    constexpr double fully_aimed_frames = 3, aiming_frames = 15;
    double aimed = 0;
    for (const Blow& blow : upper_.blows) {
      if (blow.strike.limb.side != side || blow.strike.limb.part == Limb::Part::head) continue;
      const int away = std::abs(frame - upper_start_ - blow.frame);
      aimed = std::max(aimed, 1 - smoothstep(fully_aimed_frames, aiming_frames, away));
    }
    return aimed * smoothstep(0, fully_aimed_frames, std::min(frame - frames_.first, frames_.last - frame));
  }

  Motion legs_, upper_;
  int upper_start_;
  Run frames_;
};

}  // namespace

Motion make_joined_motion(const Take& legs, const MotionOptions& options, const Layer& upper,
                          Diagnostics& diagnostics) {
  Motion of_legs = make_motion(legs, without_timing(options), diagnostics);
  Motion of_upper = make_upper_half(upper, without_timing(options), diagnostics);
  const std::optional<int> replaced_blow = drop_blows(of_legs, true, "", diagnostics);
  drop_blows(of_upper, false, upper.file, diagnostics);
  const int lead = of_upper.blows.empty() ? 0 : of_upper.blows[0].frame;
  int start = 0;
  if (upper.at_seconds) {
    start = frame_of_legs(of_legs, *upper.at_seconds) - lead;
  } else if (!of_upper.blows.empty()) {
    start = (replaced_blow ? replaced_blow : frame_for_a_blow(of_legs, lead)).value_or(lead) - lead;
    if (of_legs.loops) start = std::max(start, 0);
  }
  const Halves halves(std::move(of_legs), std::move(of_upper), start);

  MotionOptions of_whole = options;
  of_whole.strike.reset();
  of_whole.from = of_whole.to = std::nullopt;
  of_whole.hits = halves.hits();
  of_whole.mirror = false;
  of_whole.exaggeration = 1;
  Motion motion = make_motion(halves.take(), of_whole, diagnostics);
  for (double& seconds : motion.source_seconds) seconds = halves.source_seconds_of(seconds);
  for (Blow& blow : motion.blows) blow.strike.seconds = halves.source_seconds_of(blow.strike.seconds);
  return motion;
}

}  // namespace charpipe::motion
