// A strike is a peak in the speed of a part of the body that looks like a blow, and is not the lesser half of another.
#include "charpipe/motion/strikes.hpp"

#include "limb_path.hpp"

namespace charpipe::motion {
namespace {

/// A strike is listed from this confidence. In a take that is named as an attack, the best is listed from the second.
constexpr double least_confidence = 0.5, least_confidence_of_a_named_attack = 0.08;

void find_with(const LimbPath& path, const NameHint& hint, std::vector<Strike>& strikes) {
  constexpr double slowest_metres_a_second = 1.5;
  constexpr double chop_sine = -0.7, chop_height_reach = 0.7, straight_leg_reach = 0.92;
  // A foot that was furthest out this long before its peak is on its way back.
  constexpr double withdrawal_seconds = 0.04;
  std::vector<double> speeds(path.take.count());
  for (int i = 0; i < size_of(speeds); ++i) speeds[i] = path.metres_a_second(i);
  for (int peak = 0; peak < size_of(speeds); ++peak) {
    if (speeds[peak] < slowest_metres_a_second ||
        path.best(path.after(peak, -0.05), path.after(peak, 0.05), [&](int i) { return speeds[i]; }) != peak)
      continue;
    const int extended = path.extension(peak);
    // An axe kick is furthest out at its top, before it strikes downward.
    const bool chops = path.limb == Limb{true, path.limb.side} && unit(path.velocity(peak)).y < chop_sine &&
                       path.reach(path.after(peak, -0.12)).y > chop_height_reach &&
                       length(path.reach(peak)) > straight_leg_reach;
    if (path.limb.is_foot && extended < path.after(peak, -withdrawal_seconds) && !chops) continue;
    std::string_view doubt;
    const double by_motion = weigh_blow(path, peak, extended, doubt),
                 confidence = by_motion * hint.factor_for(path.limb);
    if (confidence < least_confidence_of_a_named_attack) continue;
    Strike& strike = strikes.emplace_back(path.describe(peak, chops ? peak : extended));
    strike.confidence = confidence;
    strike.doubt = confidence < by_motion ? "the take's name says otherwise" : doubt;
  }
}

/// Arms swing to balance a kick, one hand flies back as the other strikes, and one blow can peak twice.
bool overshadows(const Strike& major, const Strike& minor) {
  constexpr double balancing_swing_seconds = 0.6, wind_up_seconds = 0.7, much_slower_share = 0.6;
  constexpr double same_blow_seconds = 0.22, both_sides_seconds = 0.16, clearly_surer = 0.15,
                   own_blow_confidence = 0.85;
  const double apart = std::abs(major.seconds - minor.seconds);
  const auto is_arm = [](const Strike& strike) { return !strike.limb.is_foot && strike.limb.part != Limb::Part::head; };
  // The head goes with every blow, and a knee with every kick.
  if ((major.limb.part == Limb::Part::head) != (minor.limb.part == Limb::Part::head))
    return minor.limb.part == Limb::Part::head && apart < balancing_swing_seconds / 2;
  if (major.limb.is_foot != minor.limb.is_foot) {
    const bool follows_by_itself = minor.seconds > major.seconds + same_blow_seconds &&
                                   minor.confidence > own_blow_confidence &&
                                   (minor.technique == Technique::elbow || minor.technique == Technique::straight);
    return major.limb.is_foot && apart < balancing_swing_seconds && !follows_by_itself;
  }
  if (major.limb.is_foot && major.limb.part != minor.limb.part)
    return major.limb.part == Limb::Part::end && apart < balancing_swing_seconds;
  const bool is_same_arm = is_arm(major) && major.limb.side == minor.limb.side && major.limb.part != minor.limb.part;
  // An elbow swings out as its hand comes back.
  if (is_same_arm && minor.limb.part == Limb::Part::middle && minor.seconds > major.seconds + same_blow_seconds)
    return apart < balancing_swing_seconds;
  const bool is_wind_up = minor.technique == Technique::uppercut && major.technique == Technique::overhead;
  if (is_wind_up && apart < wind_up_seconds && minor.seconds < major.seconds) return true;
  const bool is_much_slower = length(minor.velocity) < much_slower_share * length(major.velocity);
  if (is_much_slower && is_arm(major) && major.limb == minor.limb && minor.seconds > major.seconds)
    return apart < 2 * same_blow_seconds;
  if (apart > (major.limb.side == minor.limb.side || is_much_slower ? same_blow_seconds : both_sides_seconds))
    return false;
  if ((major.technique == Technique::axe_kick) != (minor.technique == Technique::axe_kick))
    return major.technique == Technique::axe_kick;
  // Whenever an elbow strikes, its hand passes by too.
  const auto merit = [&](const Strike& strike) {
    return strike.confidence + (strike.limb.part == Limb::Part::middle ? clearly_surer : 0);
  };
  if (is_same_arm) return merit(major) > merit(minor);
  if (std::abs(major.confidence - minor.confidence) > clearly_surer) return major.confidence > minor.confidence;
  return std::tuple(length(major.velocity), major.limb.side, major.seconds, major.confidence) >
         std::tuple(length(minor.velocity), minor.limb.side, minor.seconds, minor.confidence);
}

std::vector<Strike> without_overshadowed(std::vector<Strike> candidates) {
  std::stable_sort(candidates.begin(), candidates.end(),
                   [](const Strike& a, const Strike& b) { return a.seconds < b.seconds; });
  std::vector<Strike> strikes;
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
  return strikes;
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

Vec3 Limb::tip_in(const Posture& posture) const {
  constexpr double neck_units = 20, to_forehead_units = 16;
  if (part == Part::head)
    return midpoint(shoulder_of(posture, rig::left), shoulder_of(posture, rig::right)) + posture.neck * neck_units +
           posture.head.a * to_forehead_units;
  return part == Part::end ? in(posture).end : solve_limb(root_in(posture), in(posture), length() / 2).middle;
}

std::string to_string(Limb limb) {
  if (limb.part == Limb::Part::head) return "head";
  return std::string(words(limb_names)[(limb.part == Limb::Part::middle ? 4 : 0) + (limb.is_foot ? 2 : 0) + limb.side]);
}

std::optional<Limb> parse_limb(std::string_view name) {
  for (const Limb limb : striking_parts) {
    if (to_string(limb) == name) return limb;
  }
  return std::nullopt;
}

std::string_view to_string(Technique technique) {
  return std::array{
      "straight",  "hook",      "uppercut", "backfist", "overhead", "front kick", "round kick",
      "side kick", "back kick", "axe kick", "sweep",    "elbow",    "knee",       "headbutt"}[static_cast<int>(
      technique)];
}

std::optional<Technique> parse_technique(std::string_view name) {
  for (int i = 0; i <= static_cast<int>(Technique::headbutt); ++i) {
    if (to_string(static_cast<Technique>(i)) == name) return static_cast<Technique>(i);
  }
  return std::nullopt;
}

std::vector<Strike> find_strikes(const Take& take) {
  const NameHint hint(take.title);
  std::vector<Strike> candidates, likely;
  for (const Limb limb : striking_parts) find_with({take, limb}, hint, candidates);
  for (const int side : rig::sides) find_with({take, {false, side}, true}, hint, candidates);
  std::copy_if(candidates.begin(), candidates.end(), std::back_inserter(likely),
               [](const Strike& strike) { return strike.confidence >= least_confidence; });
  if (likely.empty() && hint.is_attack && !candidates.empty())
    likely.push_back(*std::max_element(candidates.begin(), candidates.end(),
                                       [](const Strike& a, const Strike& b) { return a.confidence < b.confidence; }));
  const std::vector<Strike> strikes = without_overshadowed(std::move(likely));
  return take.declared_blows ? declared_strikes(take, *take.declared_blows, strikes) : strikes;
}

Strike strike_at(const Take& take, double seconds, std::optional<Limb> limb) {
  constexpr int grounded_ankle_units = 25;
  const int index = take.index_at(seconds);
  Strike found;
  double best = -HUGE_VAL;
  for (const Limb each : striking_parts) {
    if (limb ? each != *limb : each.part != Limb::Part::end) continue;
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
  if (strike.limb.part != Limb::Part::end) {
    // These have no stretch of their own to show where they start, and a head is first drawn back.
    first = path.after(hit, -0.3);
  } else if (strike.limb.is_foot) {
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
