#include "charpipe/motion/motion.hpp"

#include "charpipe/base/text.hpp"
#include "charpipe/motion/checks.hpp"
#include "charpipe/motion/foot.hpp"
#include "clean_up.hpp"
#include "cut.hpp"
#include "timeline.hpp"

namespace charpipe::motion {
namespace {

/// The take, turned and mirrored as the move wants it.
class Performance {
 public:
  Performance(const Take& take, double heading, bool mirror)
      : take_(take), turn_(rotation(y_axis, -heading)), mirror_(mirror) {}

  Frames at(const std::vector<double>& source_seconds) const {
    const auto contacts = find_contacts(take_, source_seconds);
    Frames frames;
    frames.reserve(contacts.size());
    for (int i = 0; i < size_of(contacts); ++i) {
      const Posture posture = turned(take_.at(source_seconds[i]), turn_);
      frames.push_back(mirror_ ? Frame{mirrored(posture), {contacts[i][1], contacts[i][0]}}
                               : Frame{posture, contacts[i]});
    }
    return frames;
  }

  Strike as_performed(Strike strike) const {
    strike.velocity = turn_ * strike.velocity;
    if (mirror_) {
      strike.velocity = across_the_middle(strike.velocity);
      if (strike.limb.part != Limb::Part::head) strike.limb.side = 1 - strike.limb.side;
    }
    return strike;
  }

 private:
  const Take& take_;
  Mat3 turn_;
  bool mirror_;
};

/// Beyond this, stepping back to the start in one blend would be a leap.
constexpr double farthest_step_home = 170;
constexpr double onward_seconds = 0.1;

bool returns_home(const Frame& edge, const Posture& start, const MotionOptions& options) {
  return options.in_place && length(level(edge.posture.pivot - start.pivot)) < farthest_step_home;
}

/// An end that is already in the stance needs no blend.
bool is_in(const Posture& stance, const Frame& frame) {
  constexpr double same_pose_units = 0.5;
  return pose_distance(to_points(frame.posture), to_points(stance)) < same_pose_units;
}

/// The stance that the move ends in, on the spot where `start` stands. With the other lead it is what the game gets by
/// exchanging left and right, as near as a body can be that way round.
Posture final_stance(const Posture& start, const MotionOptions& options) {
  if (!options.other_lead) return start;
  Posture other = mirrored(start);
  move_by(other, level(start.pivot - other.pivot));
  return other;
}

void plan_blends(const Performance& performance, const Cut& cut, const MotionOptions& options, Timing& timing) {
  const Posture stance = options.stance.value_or(guard_posture());
  const Window window = cut.window;
  const Frames edges = performance.at({window.from_seconds, window.from_seconds - onward_seconds, window.to_seconds,
                                       window.to_seconds + onward_seconds});
  const Arrival intro = plan_intro(edges[0], edges[1], stance);
  const Arrival outro = plan_outro(edges[2], edges[3], final_stance(intro.stance, options),
                                   returns_home(edges[2], intro.stance, options));
  const double shortest = 2 / rig::ticks_per_second;
  timing.intro =
      is_in(stance, edges[0]) ? 0 : std::max(shortest, options.intro.value_or(intro.seconds / options.speed));
  timing.outro = is_in(final_stance(stance, options), edges[2])
                     ? 0
                     : std::max(shortest, options.outro.value_or(outro.seconds / options.speed));
  if (cut.window != cut.available) return;
  // A stated cut is all there is, so the blends overlap its ends, but never a blow.
  const double middle = (window.from_seconds + window.to_seconds) / 2;
  const double before = (timing.hits.empty() ? middle : timing.hits.front()) - window.from_seconds;
  const double after = window.to_seconds - (timing.hits.empty() ? middle : timing.hits.back());
  timing.core.from_seconds += std::min(options.speed * timing.intro / 4, before / 4);
  timing.core.to_seconds -= std::min(options.speed * timing.outro / 4, after / 4);
}

/// Changes the last frames so that the very last is `wanted`.
void end_on(Frames& frames, const Posture& wanted, int span) {
  const Posture last = frames.back().posture;
  span = std::clamp(span, 1, size_of(frames) - 1);
  for (int k = 1; k < span; ++k) {
    Posture& posture = frames[frames.size() - 1 - k].posture;
    posture = shifted(posture, last, wanted, 1 - smoothstep(0, span, k));
  }
  frames.back().posture = wanted;
}

void blend_ends(Frames& frames, const std::vector<double>& blending, const MotionOptions& options) {
  const Posture stance = options.stance.value_or(guard_posture());
  // Each end is handled from the core outward, so the intro is done on the reversed clip.
  const auto blend_last = [&](const std::vector<double>& progress, const Posture& wanted, const auto& plan) {
    const auto edge = std::max<std::ptrdiff_t>(
        0,
        std::find_if(progress.begin(), progress.end(), [](double share) { return share > 0; }) - progress.begin() - 1);
    if (edge + 1 == size_of(frames)) {
      Posture exact = wanted;
      move_by(exact, level(ball_of(frames.back().posture.legs[0], 0) - ball_of(wanted.legs[0], 0)));
      frames.back().planted = {true, true};
      return end_on(frames, exact, 8);
    }
    const Frame& onward = frames[std::min<std::size_t>(edge + 8, frames.size() - 1)];
    arrive(std::span(frames).subspan(edge), std::span(progress).subspan(edge), plan(frames[edge], onward));
  };
  std::vector<double> backward(blending.rbegin(), blending.rend());
  for (double& share : backward) share = -share;
  std::reverse(frames.begin(), frames.end());
  blend_last(backward, stance,
             [&](const Frame& edge, const Frame& onward) { return plan_intro(edge, onward, stance); });
  std::reverse(frames.begin(), frames.end());
  Posture start = stance;
  move_by(start, level(frames[0].posture.pivot - stance.pivot));
  blend_last(blending, final_stance(stance, options), [&](const Frame& edge, const Frame& onward) {
    return plan_outro(edge, onward, final_stance(start, options), returns_home(edge, start, options));
  });
}

/// Makes the last frame the first again, a cycle's travel further on. Returns that travel.
Vec3 close_loop(Frames& frames, int span) {
  Posture again = frames[0].posture;
  Vec3 travel = level(frames.back().posture.pivot - again.pivot);
  for (const int s : rig::sides) {
    if (frames[0].planted[s] && frames.back().planted[s])
      travel = level(ball_of(frames.back().posture.legs[s], s) - ball_of(again.legs[s], s));
  }
  move_by(again, travel);
  end_on(frames, again, span);
  frames.back().planted = frames[0].planted;
  return travel;
}

/// Three cycles, so that the clean-up sees the middle one with its true neighbours.
Frames repeated(Frames cycle) {
  const Vec3 travel = close_loop(cycle, std::min(size_of(cycle) / 2, 30));
  Frames frames = cycle;
  for (int i = size_of(cycle); i < 3 * size_of(cycle) - 2; ++i) {
    frames.push_back(frames[i - size_of(cycle) + 1]);
    move_by(frames.back().posture, travel);
  }
  return frames;
}

void clear_body(Frames& frames, bool is_keyed, const MotionOptions& options) {
  smooth_flips(frames);
  if (options.plant) settle_feet(frames);
  if (options.floor) keep_trunk_above_floor(frames, !is_keyed);
  if (options.plant) keep_feet_in_reach(frames);
  // Each of these can undo a little of the others.
  for (int round = 0; round < 2; ++round) {
    if (round > 0) smooth_flips(frames);
    if (options.clearance) keep_arms_out_of_body(frames);
    if (options.floor) keep_limbs_above_floor(frames);
  }
}

void clean_up(Frames& frames, const Timeline& timeline, bool is_keyed, const MotionOptions& options) {
  const int count = size_of(frames);
  if (options.loop) frames = repeated(std::move(frames));
  if (options.plant && !is_keyed) follow_standing_feet(frames);
  if (options.plant) pin_feet(frames, is_keyed);
  const bool ends_in_stance = options.guard && !options.loop;
  if (ends_in_stance) blend_ends(frames, timeline.blending, options);
  if (options.step_in > 0 && !timeline.holds.empty())
    step_in(frames, timeline.holds[0].first, options.step_in, options.in_place);
  const Posture first = frames.front().posture, last = frames.back().posture;
  clear_body(frames, is_keyed, options);
  if (options.loop) {
    frames = Frames(frames.begin() + count - 1, frames.end() - count + 1);
    close_loop(frames, std::min(count / 2, 12));
  } else if (ends_in_stance && options.stance) {
    // The guard needs no clean-up, but another stance may have been changed by it.
    end_on(frames, last, 8);
    std::reverse(frames.begin(), frames.end());
    end_on(frames, first, 8);
    std::reverse(frames.begin(), frames.end());
  }
}

std::vector<rig::Pose> place_on_stage(Frames& frames, bool in_place) {
  const Vec3 start = level(frames[0].posture.pivot), travel = level(frames.back().posture.pivot) - start;
  std::vector<rig::Pose> poses;
  poses.reserve(frames.size());
  for (int i = 0; i < size_of(frames); ++i) {
    move_by(frames[i].posture, -start - travel * (in_place ? i / (size_of(frames) - 1.0) : 0));
    poses.push_back(to_points(frames[i].posture));
  }
  return poses;
}

/// A blow is dangerous over the last stretch of its way in, and while it is held.
Blow time_blow(const Motion& motion, const Strike& strike, Run held, bool by_contract) {
  constexpr double dangerous_within = 34;
  constexpr int most_early_frames = 4, least_active_frames = 4;
  const Limb limb = strike.limb;
  const int tip = limb.part == Limb::Part::head     ? rig::point::head
                  : limb.part == Limb::Part::middle ? (limb.is_foot ? rig::point::knee : rig::point::elbow)[limb.side]
                                                    : (limb.is_foot ? rig::point::ankle : rig::point::wrist)[limb.side];
  Blow blow{strike, held.first, held.first, held.last};
  blow.strike.height = motion.poses[held.first][tip].y;
  if (!by_contract) {
    // An uppercut meets the chin on its way up.
    const bool rises = strike.technique == Technique::uppercut;
    const auto is_dangerous = [&](int frame) {
      const Vec3 at = motion.poses[frame][tip];
      return rises ? at.y > 150 && at.y < motion.poses[frame + 1][tip].y
                   : distance(at, motion.poses[held.first][tip]) < dangerous_within;
    };
    const int earliest = std::max(motion.blows.empty() ? 1 : motion.blows.back().last_active + 1,
                                  held.first - most_early_frames * (rises ? 3 : 1));
    while (blow.first_active > earliest && is_dangerous(blow.first_active - 1)) --blow.first_active;
    blow.last_active = std::max(held.last, blow.first_active + least_active_frames - 1);
  }
  // The game never tests the last sample.
  blow.last_active = std::min(blow.last_active, motion.last_frame() - 1);
  blow.first_active = std::min(blow.first_active, blow.last_active);
  return blow;
}

}  // namespace

int Motion::frame_of(double seconds) const {
  const auto next = std::lower_bound(source_seconds.begin() + 1, source_seconds.end() - 1, seconds);
  return static_cast<int>(next - source_seconds.begin()) - (seconds - *(next - 1) < *next - seconds ? 1 : 0);
}

Motion make_motion(const Take& take, const MotionOptions& options, Diagnostics& diagnostics) {
  const Cut cut = choose_cut(take, options, diagnostics);
  if (options.contract.retimes() && cut.strikes.empty())
    refuse("move.no-strike"_code, {}, "a timing contract needs a blow to time, and none was found in the cut");
  const Performance performance(take, cut.heading, options.mirror);
  Timing timing{cut.window, cut.available};
  timing.speed = options.speed;
  timing.hold = options.raw ? 0 : options.hold;
  timing.hold_width = options.hold_width;
  timing.contract = options.contract;
  for (const Strike& strike : cut.strikes) timing.hits.push_back(strike.seconds);
  if (!options.raw && options.guard && !options.loop) plan_blends(performance, cut, options, timing);
  Timeline timeline = make_timeline(timing);

  Frames frames = performance.at(timeline.source_seconds);
  if (options.exaggeration != 1) exaggerate(frames, options.exaggeration);
  if (!options.raw) clean_up(frames, timeline, take.origin == Take::Origin::keys, options);
  Motion motion{place_on_stage(frames, options.in_place), std::move(timeline.source_seconds), {}, options.loop};
  if (!options.raw && options.floor) keep_weapons_above_floor(motion.poses);
  for (int i = 0; i < size_of(cut.strikes); ++i) {
    motion.blows.push_back(
        time_blow(motion, performance.as_performed(cut.strikes[i]), timeline.holds[i], options.contract.retimes()));
  }
  return motion;
}

Posture stance_from(const Take& take, double seconds) {
  if (take.origin != Take::Origin::capture) return take.at(seconds);
  Posture posture = take.at(seconds);
  Frames frames{{turned(posture, rotation(y_axis, -heading_of(posture.head))), {true, true}}};
  follow_standing_feet(frames);
  pin_feet(frames, false);
  clear_body(frames, false, {});
  return frames[0].posture;
}

}  // namespace charpipe::motion
