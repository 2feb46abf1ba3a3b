// Getting between the stance and the take. One foot stays down while the other steps.

#include "charpipe/motion/foot.hpp"
#include "charpipe/motion/signal.hpp"
#include "clean_up.hpp"
#include "limbs.hpp"

namespace charpipe::motion {
namespace {

/// A foot this near its place in the stance is in it.
constexpr double same_spot = 0.3;

double stride(const Posture& from, const Posture& to, int side) {
  return distance(ball_of(from.legs[side], side), ball_of(to.legs[side], side));
}

Posture placed(Posture stance, Vec3 offset) {
  move_by(stance, level(offset));
  return stance;
}

/// The stance with one of its feet where the take has that foot planted: whichever costs least.
template <class Cost>
std::optional<Posture> on_a_planted_foot(const Frame& edge, const Posture& stance, const Cost& cost) {
  std::optional<Posture> best;
  for (const int s : rig::sides) {
    const Posture candidate = placed(stance, ball_of(edge.posture.legs[s], s) - ball_of(stance.legs[s], s));
    if (edge.planted[s] && (!best || cost(candidate) < cost(*best))) best = candidate;
  }
  return best;
}

/// Through the front, where the opponent is, unless the body is already spinning the other way round.
double choose_turn(const Frame& edge, const Frame& onward, const Posture& stance) {
  const double now = heading_of(edge.posture.pelvis), wanted = heading_of(stance.pelvis);
  const double spin = unwrapped(heading_of(onward.posture.pelvis) - now, 0);
  const double by_the_front = wanted - now, by_the_back = by_the_front - std::copysign(2 * pi, by_the_front);
  return std::abs(by_the_back - 2 * spin) + radians(70) < std::abs(by_the_front - 2 * spin) ? by_the_back
                                                                                            : by_the_front;
}

/// The stance on its other side is left or regained by changing feet on the spot; a step through would be a lunge.
bool is_switched(const Frame& edge, const Posture& stance) {
  const auto spread = [](const Posture& posture) { return ball_of(posture.legs[0], 0) - ball_of(posture.legs[1], 1); };
  return distance(spread(edge.posture), spread(mirrored(stance))) < 12;
}

double step_seconds(double units) { return units < same_spot ? 0 : 0.04 + 0.019 * std::sqrt(units); }

Arrival plan(const Frame& edge, const Frame& onward, const Posture& stance, double least_seconds) {
  constexpr double fastest_turn = radians(640), fastest_pelvis = 280, longest_seconds = 0.9;
  const Posture& from = edge.posture;
  const double turn = choose_turn(edge, onward, stance);
  const double steps = step_seconds(stride(from, stance, 0)) + step_seconds(stride(from, stance, 1));
  const double rising = angle_between(from.chest.a, stance.chest.a) / radians(150);
  const double seconds = std::max({least_seconds, steps, std::abs(turn) / fastest_turn, rising,
                                   distance(from.pivot, stance.pivot) / fastest_pelvis});
  return {stance, turn, std::min(seconds, longest_seconds)};
}

struct Step {
  double from = 0, to = 1;  ///< Progress.
  bool moves = true;
};

/// A foot that is in the air comes down before a planted one lifts.
std::array<Step, 2> schedule_steps(const Frame& edge, const Posture& stance) {
  constexpr double all_down = 0.92;
  std::array<Step, 2> steps{{{0, all_down}, {0, all_down}}};
  const std::array<double, 2> seconds{step_seconds(stride(edge.posture, stance, 0)),
                                      step_seconds(stride(edge.posture, stance, 1))};
  for (const int s : rig::sides) {
    if (edge.planted[s] && seconds[s] == 0) steps[s] = {0, 1, false};
  }
  if (!steps[0].moves || !steps[1].moves || (!edge.planted[0] && !edge.planted[1])) return steps;
  const int first = edge.planted[0] != edge.planted[1] ? (edge.planted[0] ? 1 : 0) : (seconds[0] > seconds[1] ? 0 : 1);
  const double changeover = all_down * std::clamp(seconds[first] / (seconds[0] + seconds[1]), 0.3, 0.7);
  steps[first].to = steps[1 - first].from = changeover;
  return steps;
}

}  // namespace

Arrival plan_intro(const Frame& edge, const Frame& onward, const Posture& stance) {
  // An attack should carry the fighter a little toward the opponent, and never start by backing away.
  constexpr double usual_advance = 18, least_advance = -14;
  if (is_switched(edge, stance)) return plan(edge, onward, placed(stance, edge.posture.pivot - stance.pivot), 0.15);
  const auto advance = [&](const Posture& start) { return edge.posture.pivot.x - start.pivot.x; };
  const auto start =
      on_a_planted_foot(edge, stance, [&](const Posture& each) { return std::abs(advance(each) - usual_advance); });
  const Posture behind = placed(stance, edge.posture.pivot - stance.pivot - x_axis * (start ? usual_advance : 0));
  return plan(edge, onward, start && advance(*start) > least_advance ? *start : behind, 0.15);
}

Arrival plan_outro(const Frame& edge, const Frame& onward, const Posture& start, bool must_return) {
  auto end = is_switched(edge, start) ? std::nullopt : on_a_planted_foot(edge, start, [&](const Posture& each) {
    return distance(each.pivot, start.pivot) + distance(each.pivot, edge.posture.pivot);
  });
  // Settling on the planted foot must not take a dodge back past where it began.
  constexpr double farthest_overshoot = 40;
  const Vec3 way = unit(level(edge.posture.pivot - start.pivot));
  if (end && dot(end->pivot - start.pivot, way) < -farthest_overshoot) end.reset();
  return plan(edge, onward, must_return ? start : end.value_or(placed(start, onward.posture.pivot - start.pivot)),
              0.25);
}

void arrive(std::span<Frame> outward, std::span<const double> progress, const Arrival& arrival) {
  const Frame edge = outward[0];
  const Posture& stance = arrival.stance;
  const std::array<Step, 2> steps = schedule_steps(edge, stance);
  double turn = arrival.turn_radians;
  for (int i = 1; i < size_of(outward); ++i) {
    Frame& frame = outward[i];
    const Posture own = frame.posture;
    turn = unwrapped(heading_of(stance.pelvis) - heading_of(own.pelvis), turn);
    frame.posture = blend(own, stance, smoothstep(0, 1, progress[i]), turn);
    for (const int s : rig::sides) {
      const LimbPosture &from = (edge.planted[s] ? edge.posture : own).legs[s], &to = stance.legs[s];
      const double share = smoothstep(steps[s].from, steps[s].to, progress[i]);
      const double lift = steps[s].moves ? std::min(9.0, 0.15 * stride(edge.posture, stance, s)) : 0;
      LimbPosture& leg = frame.posture.legs[s];
      Vec3 ball = lerp(ball_of(from, s), ball_of(to, s), share) + y_axis * (lift * std::sin(pi * share));
      // A raised foot swings down on the blend's arc, since a straight line could pass through its hip.
      ball = lerp(ball, ball_of(leg, s), (1 - square(share)) * smoothstep(40, 90, ball_of(edge.posture.legs[s], s).y));
      leg.axes = slerp_turning(from.axes, to.axes, share, turn);
      aim(leg, hip_of(frame.posture, s), leg.end + ball - ball_of(leg, s));
      frame.planted[s] = !steps[s].moves || share == 1 || (share == 0 && edge.planted[s]);
    }
  }
  outward.back() = {stance, {true, true}};
}

}  // namespace charpipe::motion
