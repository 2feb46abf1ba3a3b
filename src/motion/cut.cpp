#include "cut.hpp"

#include "charpipe/base/text.hpp"
#include "charpipe/motion/signal.hpp"

namespace charpipe::motion {
namespace {

Window stated_window(const Take& take, const MotionOptions& options) {
  // Times are printed to a hundredth, so one that was copied may lie just outside.
  constexpr double slack = 0.011;
  const Window window{std::max(options.from.value_or(0), take.start_seconds),
                      std::min(options.to.value_or(HUGE_VAL), take.end_seconds)};
  if (window.to_seconds - window.from_seconds < 1e-3 || options.to.value_or(0) > take.end_seconds + slack) {
    refuse("move.cut"_code, {},
           fmt::format("the cut from {:.2f} to {:.2f} s is {}: the take runs from {:.2f} to {:.2f} s",
                       options.from.value_or(take.start_seconds), options.to.value_or(take.end_seconds),
                       options.from && options.to && *options.from >= *options.to ? "empty" : "not inside the take",
                       take.start_seconds, take.end_seconds));
  }
  return window;
}

Strike numbered_strike(const std::vector<Strike>& found, int number) {
  if (number > size_of(found))
    refuse("move.strike"_code, {}, fmt::format("there is no strike {}: the take has {}", number, found.size()));
  return found[number - 1];
}

/// Up to the strikes on either side, so that no part of them shows.
Window room_around(const Take& take, const std::vector<Strike>& found, int number) {
  constexpr double kept_clear = 0.18, least_room = 0.1;
  const double seconds = found[number - 1].seconds;
  const double from = number > 1 ? std::min(found[number - 2].seconds + kept_clear, seconds - least_room) : 0;
  const double to =
      number < size_of(found) ? std::max(found[number].seconds - kept_clear, seconds + least_room) : HUGE_VAL;
  return {std::max(from, take.start_seconds), std::min(to, take.end_seconds)};
}

/// A hit near a strike that was found takes its limb and kind from it, but keeps its own time.
Strike stated_strike(const Take& take, const std::vector<Strike>& found, const Hit& hit) {
  double nearest = 0.12;
  Strike strike = strike_at(take, hit.seconds, hit.limb);
  for (const Strike& each : found) {
    if (std::abs(each.seconds - hit.seconds) >= nearest || (hit.limb && each.limb != *hit.limb)) continue;
    nearest = std::abs(each.seconds - hit.seconds);
    strike = strike_at(take, hit.seconds, each.limb);
    strike.technique = each.technique;
    strike.velocity = each.velocity;
  }
  strike.technique = hit.technique.value_or(strike.technique);
  return strike;
}

void warn_if_another_limb_strikes(const std::vector<Strike>& found, const Strike& stated, Diagnostics& diagnostics) {
  constexpr double same_moment_seconds = 0.12, sure_confidence = 0.8;
  for (const Strike& each : found) {
    if (std::abs(each.seconds - stated.seconds) > same_moment_seconds || each.confidence < sure_confidence ||
        length(stated.velocity) > length(each.velocity) / 3)
      continue;
    diagnostics.warning("move.other-limb"_code, {},
                        fmt::format("at {:.2f} s it is the {} that strikes, and the {} hardly moves", stated.seconds,
                                    to_string(each.limb), to_string(stated.limb)));
  }
}

/// From the body to where the first blow lands, and the blows that go the same way.
double heading_of_blows(const Take& take, const std::vector<Strike>& strikes) {
  constexpr double same_way_cosine = 0.7;
  Vec3 sum;
  for (const Strike& strike : strikes) {
    const Posture posture = take.at(strike.seconds);
    const Vec3 out = level(strike.limb.tip_in(posture) - posture.pivot);
    // A blow straight up says little, and the body's own facing takes over.
    const Vec3 way = unit(out + unit(level(posture.pelvis.b + posture.head.b)) * std::max(0.0, 45 - length(out)));
    if (sum == Vec3{} || dot(way, unit(sum)) > same_way_cosine) sum += way;
  }
  return heading_of(sum);
}

void note_other_lead(const Take& take, const Cut& cut, bool mirror, Diagnostics& diagnostics) {
  const Posture start = take.at(cut.window.from_seconds - 0.3);
  const Vec3 ahead = rotation(y_axis, heading_of_blows(take, cut.strikes)).a;
  if (dot(start.legs[rig::right].end - start.legs[rig::left].end, ahead) * (mirror ? -1 : 1) < 30) return;
  diagnostics.note(
      "move.other-lead"_code, {},
      fmt::format("this starts with the other foot forward than the guard has, so the fighter steps first; "
                  "{} it is quicker",
                  mirror ? "without --mirror" : "with --mirror"));
}

}  // namespace

double facing_of(const Take& take, Window window) {
  const auto mean_until = [&](double seconds) {
    const int first = take.index_at(window.from_seconds), last = take.index_at(std::min(seconds, window.to_seconds));
    Vec3 sum;
    for (int i = first; i <= last; ++i) {
      const Posture& posture = take.postures[i];
      sum += unit(rotation(y_axis, heading_of(posture.pelvis)).a + rotation(y_axis, heading_of(posture.chest)).a +
                  rotation(y_axis, heading_of(posture.head)).a);
    }
    return sum / (last - first + 1);
  };
  // A mean of unit directions is short if the performer turns; then the start of the window decides.
  constexpr double steady_mean_length = 0.8, same_way_cosine = 0.7;
  const Vec3 whole = mean_until(window.to_seconds), start = mean_until(window.from_seconds + 0.1);
  return heading_of(length(whole) > steady_mean_length && dot(unit(whole), start) > same_way_cosine ? whole : start);
}

Cut choose_cut(const Take& take, const MotionOptions& options, Diagnostics& diagnostics) {
  const std::vector<Strike> found = find_strikes(take);
  Cut cut{stated_window(take, options), stated_window(take, options)};
  if (options.strike) {
    cut.strikes = {numbered_strike(found, *options.strike)};
    const Window own = window_around(take, cut.strikes[0], options.mirror ? rig::right : rig::left);
    // With no blends to lead in and out, the cut takes in the wind-up and the recovery itself.
    const bool blends = !options.raw && options.guard && !options.loop;
    cut.available = room_around(take, found, *options.strike);
    cut.window = {std::max(cut.available.from_seconds, own.from_seconds - (blends ? 0 : 0.25)),
                  std::min(cut.available.to_seconds, own.to_seconds + (blends ? 0 : 0.35))};
    if (blends) note_other_lead(take, cut, options.mirror, diagnostics);
  } else if (!options.loop) {
    std::copy_if(found.begin(), found.end(), std::back_inserter(cut.strikes), [&](const Strike& strike) {
      return strike.seconds > cut.window.from_seconds && strike.seconds <= cut.window.to_seconds;
    });
  }
  if (const auto& keyed = take.keyed_seconds;
      keyed && ((*keyed)[0] >= cut.window.to_seconds || (*keyed)[1] <= cut.window.from_seconds)) {
    refuse("move.cut"_code, {},
           fmt::format("the keys run from {:.2f} to {:.2f} s, outside the cut, which runs from {:.2f} to {:.2f} s",
                       (*keyed)[0], (*keyed)[1], cut.window.from_seconds, cut.window.to_seconds));
  }
  // A stated hit this close to the end of a strike's cut extends the cut.
  constexpr double extending_hit_seconds = 0.5;
  if (options.hits) cut.strikes.clear();
  for (const Hit& hit : options.hits.value_or(std::vector<Hit>{})) {
    if (options.strike && std::abs(hit.seconds - cut.window.to_seconds) < extending_hit_seconds) {
      cut.window.to_seconds = std::min(take.end_seconds, std::max(cut.window.to_seconds, hit.seconds + 0.1));
      cut.available.to_seconds = std::max(cut.available.to_seconds, cut.window.to_seconds);
    }
    if (hit.seconds < cut.window.from_seconds || hit.seconds > cut.window.to_seconds) {
      refuse("move.cut"_code, {},
             fmt::format("the hit at {:.2f} s is outside the cut, which runs from {:.2f} to {:.2f} s", hit.seconds,
                         cut.window.from_seconds, cut.window.to_seconds));
    }
    cut.strikes.push_back(stated_strike(take, found, hit));
    if (hit.limb && take.origin == Take::Origin::capture)
      warn_if_another_limb_strikes(found, cut.strikes.back(), diagnostics);
  }
  std::stable_sort(cut.strikes.begin(), cut.strikes.end(),
                   [](const Strike& a, const Strike& b) { return a.seconds < b.seconds; });
  if (!options.raw && !options.strike && !options.hits && cut.strikes.size() > 1) {
    diagnostics.note("move.several-strikes"_code, {},
                     fmt::format("the clip holds {} strikes, and each is a hit", cut.strikes.size()));
  }
  if (take.origin != Take::Origin::capture) return cut;
  const bool by_blows = !options.raw && options.turn && !cut.strikes.empty();
  const double facing = facing_of(take, cut.window), aim = by_blows ? heading_of_blows(take, cut.strikes) : facing;
  // A leg that whips round in a roll can pass for a back kick. Only a blow that was asked for turns the fighter's back.
  const bool is_meant = options.strike || options.hits || options.hurts;
  constexpr double behind_cosine = -0.3;
  cut.heading = is_meant || std::cos(aim - facing) > behind_cosine ? aim : facing;
  return cut;
}

}  // namespace charpipe::motion
