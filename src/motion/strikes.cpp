// A strike is a peak of a limb's speed that ends with the limb out from the body.
// Of the thresholds here, a reach is in lengths of the limb, and a sine is of the angle above level.
#include "charpipe/motion/strikes.hpp"

#include "charpipe/base/text.hpp"
#include "charpipe/motion/foot.hpp"
#include "charpipe/motion/signal.hpp"
#include "charpipe/rig/skeleton.hpp"

namespace charpipe::motion {
namespace {

constexpr double slowest_punch = 3.3 / rig::metres_per_unit, slowest_kick = 3.2 / rig::metres_per_unit;

/// From the shoulder to the wrist, in the chest's axes and in lengths of the arm.
Vec3 held_at(const Posture& posture, int side) {
  return in_axes(posture.chest, posture.arms[side].end - shoulder_of(posture, side)) / (2 * arm_bone_length);
}

/// Whether both hands are held as in `guard`, with either side leading.
bool holds_guard(const Posture& posture, const Posture& guard) {
  constexpr double same_place_reach = 0.2;
  const auto matches = [&](const Posture& other) {
    return std::all_of(rig::sides.begin(), rig::sides.end(), [&](int side) {
      return distance(held_at(posture, side), held_at(other, side)) < same_place_reach;
    });
  };
  return matches(guard) || matches(mirrored(guard));
}

class LimbPath {
 public:
  LimbPath(const Take& take, Limb limb) : take_(take), limb_(limb) {}

  int after(int index, double seconds) const { return take_.index_at(take_.seconds_of(index) + seconds); }
  Vec3 end(int index) const { return limb_.in(take_.postures[index]).end; }
  /// From the shoulder or hip, in lengths of the limb.
  Vec3 reach(int index) const { return (end(index) - limb_.root_in(take_.postures[index])) / limb_.length(); }
  Vec3 velocity(int index) const {
    return velocity_of(index, [&](int i) { return end(i); });
  }
  template <class Score>
  int best(int first, int last, const Score& score) const {
    int found = first;
    for (int i = first; i <= last; ++i) found = score(i) > score(found) ? i : found;
    return found;
  }
  int fastest(int first, int last) const {
    return best(first, last, [&](int i) { return length(velocity(i)); });
  }

  /// The way that the performer faces around this time. In a spin, it is the way that the limb points.
  Vec3 facing(int index) const {
    Vec3 sum;
    int count = 0;
    for (double offset = -0.6; offset < 0.35; offset += 0.1, ++count) {
      const Posture& posture = take_.postures[after(index, offset)];
      sum += unit(level(posture.head.b * 2 + posture.pelvis.b + posture.chest.b));
    }
    // A mean of unit directions is short in a spin.
    constexpr double steady_mean_length = 0.6;
    return length(sum) > steady_mean_length * count ? unit(sum) : unit(level(reach(index)));
  }

  /// When the limb, fastest at `peak`, has all but reached its furthest. An arm that swings on an arc is furthest
  /// when it passes the front.
  int extension(int peak) const {
    const int first = after(peak, -0.08), last = after(peak, 0.25);
    const Vec3 ahead = facing(peak);
    const auto out = [&](int i) {
      const Vec3 limb = reach(i);
      const double across = length(level(limb));
      return length(limb) + (limb_.is_foot ? across : 0.4 * across + 0.6 * dot(limb, ahead)) +
             0.5 * std::max(0.0, limb.y);
    };
    constexpr double all_but_reach = 0.015;
    const double furthest = out(best(first, last, out));
    int index = first;
    while (out(index) < furthest - all_but_reach) ++index;
    return index;
  }

  Strike describe(int peak, int extended) const {
    const Vec3 way = unit(velocity(std::min(peak, after(extended, -0.03))));
    return {take_.seconds_of(extended), limb_, limb_.is_foot ? kick(way, extended) : punch(way, extended),
            way * length(velocity(peak)), end(extended).y};
  }

  bool is_kick(int peak, int extended) const {
    constexpr double least_reach = 0.75, lowest_sine = -0.55, lowest_flying_sine = -0.3, least_swing_reach = 0.5;
    constexpr int raised_ankle_units = 40, crouched_hips_units = 70;
    constexpr int lowest_hips_units = 28, lowest_flying_hips_units = 100;
    const Posture& posture = take_.postures[extended];
    const Vec3 out = reach(extended);
    const bool stands = is_supported(extended);
    const bool is_raised = end(extended).y > raised_ankle_units || posture.pivot.y < crouched_hips_units;
    return length(velocity(peak)) > slowest_kick && length(out) > least_reach && unit(out).y > lowest_sine &&
           is_raised && posture.pivot.y > (stands ? lowest_hips_units : lowest_flying_hips_units) &&
           (stands || unit(out).y > lowest_flying_sine) &&
           distance(out, reach(after(extended, -0.25))) > least_swing_reach;
  }

  bool is_punch(int peak, int extended) const {
    constexpr double ahead_cosine = 0.5, least_level_reach = 0.55, lowest_sine = -0.62, drawing_back_cosine = -0.35;
    constexpr int lowest_hips_units = 50;
    // A very fast hand strikes even if the arm hardly extends.
    constexpr double least_gained_reach = 0.25, very_fast_speed_ratio = 2.5;
    const Posture& posture = take_.postures[extended];
    const Vec3 out = reach(extended), way = unit(velocity(peak));
    const auto nearness = [&](int i) { return -dot(reach(i), unit(out)); };
    const double gain = length(out) + nearness(best(after(extended, -0.3), extended, nearness));
    const double ahead = dot(unit(level(end(extended) - posture.pivot)), facing(peak));
    // Raising an arm to wave, block or wind up is slower than an uppercut, and further to the side.
    constexpr double rising_sine = 0.6, uppercut_ahead_cosine = 0.8, uppercut_height_reach = 0.1;
    constexpr double uppercut_speed_ratio = 1.35;
    const bool rises = way.y > rising_sine && !is_thrust(way, extended);
    const bool is_aimed =
        rises ? ahead > uppercut_ahead_cosine && out.y > uppercut_height_reach &&
                    length(velocity(peak)) > uppercut_speed_ratio * slowest_punch
              : ahead > ahead_cosine && length(level(out)) > least_level_reach && unit(out).y > lowest_sine;
    return is_aimed && length(velocity(peak)) > slowest_punch &&
           (gain > least_gained_reach || length(velocity(peak)) > very_fast_speed_ratio * slowest_punch) &&
           posture.pivot.y > lowest_hips_units && dot(way, unit(out)) > drawing_back_cosine;
  }

  /// The leading hand of a guard is well out in front, so coming back to it looks like a punch. But the arm stays
  /// bent, and the hand stays there. The guard is the game's, or the pose that the take starts in.
  bool returns_to_guard(int extended) const {
    constexpr double bent_arm_reach = 0.85, settling_seconds = 0.25, settled_reach = 0.2;
    const int settled = after(extended, settling_seconds);
    const Posture& posture = take_.postures[settled];
    return !limb_.is_foot && length(reach(extended)) < bent_arm_reach &&
           distance(reach(extended), reach(settled)) < settled_reach &&
           (holds_guard(posture, guard_posture()) || holds_guard(posture, take_.postures[0]));
  }

  /// A hand that drops with the body, in a crouch or a landing, owes its speed to the fall. The legs of a body that is
  /// thrown through the air trail behind it, whereas a flying kick leads.
  bool is_carried(int peak, int extended) const {
    constexpr double most_fall_share_of_speed = 0.5, most_retreat_share_of_speed = 0.25;
    const Vec3 root = velocity_of(peak, [&](int i) { return limb_.root_in(take_.postures[i]); });
    const double speed = length(velocity(peak));
    if (!limb_.is_foot) return -root.y > most_fall_share_of_speed * speed;
    const Vec3 body = velocity_of(extended, [&](int i) { return take_.postures[i].pivot; });
    return !is_supported(extended) && -dot(body, unit(level(reach(extended)))) > most_retreat_share_of_speed * speed;
  }

 private:
  template <class Place>
  Vec3 velocity_of(int index, const Place& place) const {
    const int step = std::max(1, static_cast<int>(std::lround(take_.rate() / 60)));
    const int from = std::max(0, index - step), to = std::min(take_.count() - 1, index + step);
    return (place(to) - place(from)) * (take_.rate() / (to - from));
  }

  /// Whether the other foot is on the floor.
  bool is_supported(int index) const {
    constexpr int supporting_sole_units = 12;
    return lowest_of_sole(take_.postures[index].legs[1 - limb_.side], 1 - limb_.side) < supporting_sole_units;
  }

  bool is_thrust(Vec3 way, int extended) const {
    constexpr double along_arm_cosine = 0.92, highest_reach = 0.6;
    return dot(way, unit(reach(extended))) > along_arm_cosine && reach(extended).y < highest_reach;
  }

  Technique punch(Vec3 way, int extended) const {
    constexpr double uppercut_sine = 0.7, overhead_sine = -0.6, above_head_reach = 0.55;
    const Vec3 ahead = unit(level(reach(extended)), x_axis);
    const double inward = dot(way, cross(ahead, y_axis)) * (limb_.side == rig::left ? 1 : -1);
    if (way.y > uppercut_sine && !is_thrust(way, extended)) return Technique::uppercut;
    // A straight punch from a high guard also drops as the elbow opens, but not from above the head.
    const int highest = best(after(extended, -0.3), extended, [&](int i) { return reach(i).y; });
    if (way.y < overhead_sine && reach(highest).y > above_head_reach) return Technique::overhead;
    // An arm that ends straight may travel further sideways before its blow is a hook or a backfist.
    constexpr double straight_arm_reach = 0.88, straight_arm_sideways_share = 0.75, bent_arm_sideways_share = 0.5;
    if (std::abs(inward) <
        (length(reach(extended)) > straight_arm_reach ? straight_arm_sideways_share : bent_arm_sideways_share))
      return Technique::straight;
    return inward > 0 ? Technique::hook : Technique::backfist;
  }

  Technique kick(Vec3 way, int extended) const {
    constexpr double axe_sine = -0.5, back_turned_radians = radians(130), knee_down_sine = -0.4;
    constexpr double front_knee_sideways_share = 0.6, front_turned_radians = radians(70);
    constexpr int sweep_ankle_units = 40, sweep_hips_units = 80;
    const Posture& posture = take_.postures[extended];
    const Vec3 ahead = unit(level(reach(extended)), x_axis);
    const double turned_away = std::abs(unwrapped(heading_of(posture.pelvis) - heading_of(ahead), 0));
    const Vec3 knee = basis(reach(extended), take_.postures[after(extended, -0.06)].legs[limb_.side].bend).b;
    const double sideways = std::abs(dot(knee, cross(ahead, y_axis)));
    if (end(extended).y < sweep_ankle_units && posture.pivot.y < sweep_hips_units) return Technique::sweep;
    if (way.y < axe_sine) return Technique::axe_kick;
    if (turned_away > back_turned_radians && knee.y < knee_down_sine) return Technique::back_kick;
    if (sideways < front_knee_sideways_share && turned_away < front_turned_radians) return Technique::front_kick;
    // A round kick snaps from the knee; a side kick thrusts from the hip, with the thigh swinging back.
    const auto thigh = [&](int i) {
      const Posture& then = take_.postures[i];
      return unit(solve_limb(hip_of(then, limb_.side), then.legs[limb_.side], leg_bone_length).middle - then.pivot);
    };
    constexpr double thrusting_thigh_radians = -0.35;
    const bool thrusts = dot(thigh(extended) - thigh(after(extended, -0.1)), knee) < thrusting_thigh_radians;
    return thrusts ? Technique::side_kick : Technique::round_kick;
  }

  const Take& take_;
  Limb limb_;
};

void find_with(const Take& take, Limb limb, std::vector<Strike>& strikes) {
  constexpr double chop_sine = -0.7, chop_height_reach = 0.7, straight_leg_reach = 0.92;
  // A foot that was furthest out this long before its peak is on its way back.
  constexpr double withdrawal_seconds = 0.04;
  const LimbPath path(take, limb);
  std::vector<double> speeds(take.count());
  for (int i = 0; i < take.count(); ++i) speeds[i] = length(path.velocity(i));
  for (int peak = 0; peak < take.count(); ++peak) {
    if (speeds[peak] < slowest_punch ||
        path.best(path.after(peak, -0.05), path.after(peak, 0.05), [&](int i) { return speeds[i]; }) != peak)
      continue;
    const int extended = path.extension(peak);
    // An axe kick is furthest out at its top, before it strikes downward.
    const bool chops = limb.is_foot && unit(path.velocity(peak)).y < chop_sine &&
                       path.reach(path.after(peak, -0.12)).y > chop_height_reach &&
                       length(path.reach(peak)) > straight_leg_reach;
    if (limb.is_foot && extended < path.after(peak, -withdrawal_seconds) && !chops) continue;
    if (path.returns_to_guard(extended) || path.is_carried(peak, extended)) continue;
    if (limb.is_foot ? path.is_kick(peak, extended) : path.is_punch(peak, extended))
      strikes.push_back(path.describe(peak, chops ? peak : extended));
  }
}

/// Arms swing to balance a kick, one hand flies back as the other strikes, and one blow can peak twice.
bool overshadows(const Strike& major, const Strike& minor) {
  constexpr double balancing_swing_seconds = 0.6, wind_up_seconds = 0.7, much_slower_share = 0.6;
  constexpr double same_blow_seconds = 0.22, both_sides_seconds = 0.1;
  const double apart = std::abs(major.seconds - minor.seconds);
  if (major.limb.is_foot != minor.limb.is_foot) return major.limb.is_foot && apart < balancing_swing_seconds;
  const bool is_wind_up = minor.technique == Technique::uppercut && major.technique == Technique::overhead;
  if (is_wind_up && apart < wind_up_seconds && minor.seconds < major.seconds) return true;
  const bool is_much_slower = length(minor.velocity) < much_slower_share * length(major.velocity);
  if (apart > (major.limb == minor.limb || is_much_slower ? same_blow_seconds : both_sides_seconds)) return false;
  if ((major.technique == Technique::axe_kick) != (minor.technique == Technique::axe_kick))
    return major.technique == Technique::axe_kick;
  return std::tuple(length(major.velocity), major.limb.side, major.seconds) >
         std::tuple(length(minor.velocity), minor.limb.side, minor.seconds);
}

/// None for an edge of the trunk or a weapon.
std::optional<Limb> limb_of_edge(std::string_view edge) {
  const std::string_view part = edge.substr(0, edge.rfind('_'));
  const bool is_foot = is_one_of(part, "EThigh ECalf EInstep EToe EFoot EHeel");
  if (!is_foot && !is_one_of(part, "EArm EForearm EHand EFingers")) return std::nullopt;
  return Limb{is_foot, edge.ends_with("_1") ? rig::left : rig::right};
}

/// One for each blow: the strike that was found there, or else one made at its start.
std::vector<Strike> declared_strikes(const Take& take, const std::vector<Take::DeclaredBlow>& blows,
                                     const std::vector<Strike>& found) {
  std::vector<Strike> strikes;
  for (const Take::DeclaredBlow& blow : blows) {
    const std::optional<Limb> limb = limb_of_edge(blow.edge);
    const auto same = std::ranges::find_if(found, [&](const Strike& strike) {
      return strike.limb == limb && strike.seconds >= blow.from_seconds && strike.seconds <= blow.to_seconds;
    });
    if (blow.from_seconds <= take.end_seconds)
      strikes.push_back(same != found.end() ? *same : strike_at(take, blow.from_seconds, limb));
  }
  std::ranges::stable_sort(strikes, {}, &Strike::seconds);
  return strikes;
}

}  // namespace

std::string to_string(Limb limb) { return std::string(words(limb_names)[(limb.is_foot ? 2 : 0) + limb.side]); }

std::optional<Limb> parse_limb(std::string_view name) {
  for (const Limb limb : all_limbs) {
    if (to_string(limb) == name) return limb;
  }
  return std::nullopt;
}

std::string_view to_string(Technique technique) {
  return std::array{"straight",   "hook",      "uppercut",  "backfist", "overhead", "front kick",
                    "round kick", "side kick", "back kick", "axe kick", "sweep"}[static_cast<int>(technique)];
}

std::optional<Technique> parse_technique(std::string_view name) {
  for (int i = 0; i <= static_cast<int>(Technique::sweep); ++i) {
    if (to_string(static_cast<Technique>(i)) == name) return static_cast<Technique>(i);
  }
  return std::nullopt;
}

std::vector<Strike> find_strikes(const Take& take) {
  std::vector<Strike> candidates, strikes;
  for (const Limb limb : all_limbs) find_with(take, limb, candidates);
  std::stable_sort(candidates.begin(), candidates.end(),
                   [](const Strike& a, const Strike& b) { return a.seconds < b.seconds; });
  auto earliest = candidates.begin();
  for (const Strike& candidate : candidates) {
    while (earliest->seconds < candidate.seconds - 1) ++earliest;
    const auto latest = std::find_if(earliest, candidates.end(),
                                     [&](const Strike& other) { return other.seconds > candidate.seconds + 1; });
    const bool repeats =
        !strikes.empty() && strikes.back().limb == candidate.limb && strikes.back().seconds == candidate.seconds;
    if (!repeats && std::none_of(earliest, latest, [&](const Strike& other) { return overshadows(other, candidate); }))
      strikes.push_back(candidate);
  }
  return take.declared_blows ? declared_strikes(take, *take.declared_blows, strikes) : strikes;
}

Strike strike_at(const Take& take, double seconds, std::optional<Limb> limb) {
  constexpr int grounded_ankle_units = 25;
  const int index = take.index_at(seconds);
  Strike found;
  double best = -HUGE_VAL;
  for (const Limb each : all_limbs) {
    if (limb && each != *limb) continue;
    const LimbPath path(take, each);
    const int peak = path.fastest(path.after(index, -0.2), index);
    const Vec3 out = path.reach(index);
    const double score = length(path.velocity(peak)) * square(length(level(out)) + std::max(0.0, out.y)) *
                         (each.is_foot && path.end(index).y < grounded_ankle_units ? 0.3 : 1);
    if (score <= best) continue;
    best = score;
    found = path.describe(peak, index);
  }
  found.seconds = seconds;
  return found;
}

Window window_around(const Take& take, const Strike& strike, int leading_side) {
  const LimbPath path(take, strike.limb);
  const int hit = take.index_at(strike.seconds);
  int first = path.after(hit, strike.limb.is_foot ? -0.18 : -0.12), last = path.after(hit, 0.1);
  if (strike.limb.is_foot) {
    // The kick lasts while the leg is still out and up.
    constexpr double still_out_reach = 0.7, still_up_share_of_height = 0.7;
    const double chambered = std::min(55.0, 0.6 * strike.height);
    while (first > path.after(hit, -0.7) && path.end(first).y > chambered) --first;
    while (last < path.after(hit, 0.3) && length(path.reach(last)) > still_out_reach &&
           path.end(last).y > still_up_share_of_height * strike.height)
      ++last;
  } else {
    constexpr double slowest_swing_reach_per_second = 0.8;
    const auto is_swinging = [&](int i) {
      return dot(path.reach(i) - path.reach(i - 1), path.reach(hit)) * take.rate() > slowest_swing_reach_per_second;
    };
    while (first > path.after(hit, -0.3) && is_swinging(first)) --first;
  }
  const Vec3 ahead = unit(level(path.end(hit) - take.postures[hit].pivot));
  const auto lead_at = [&](int i) {
    const auto& legs = take.postures[i].legs;
    return dot(legs[leading_side].end - legs[1 - leading_side].end, ahead);
  };
  constexpr int leading_units = 30, trailing_units = -5;
  while (lead_at(hit) > leading_units && lead_at(first) < trailing_units && first < path.after(hit, -0.12)) ++first;
  return {take.seconds_of(first), take.seconds_of(last)};
}

}  // namespace charpipe::motion
