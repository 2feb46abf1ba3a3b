#include "limb_path.hpp"

#include "charpipe/motion/foot.hpp"

namespace charpipe::motion {
namespace {

// A sine is of the angle above level.

Technique punch_of(const LimbPath& path, Vec3 way, int extended) {
  constexpr double uppercut_sine = 0.7, overhead_sine = -0.6, above_head_reach = 0.55;
  const Vec3 ahead = unit(level(path.reach(extended)), x_axis);
  const double inward = dot(way, cross(ahead, y_axis)) * (path.limb.side == rig::left ? 1 : -1);
  if (way.y > uppercut_sine && !path.is_thrust(way, extended)) return Technique::uppercut;
  // A straight punch from a high guard also drops as the elbow opens, but not from above the head.
  const int highest = path.best(path.after(extended, -0.3), extended, [&](int i) { return path.reach(i).y; });
  if (way.y < overhead_sine && path.reach(highest).y > above_head_reach) return Technique::overhead;
  // An arm that ends straight may travel further sideways before its blow is a hook or a backfist.
  constexpr double straight_arm_reach = 0.88, straight_arm_sideways_share = 0.75, bent_arm_sideways_share = 0.5;
  if (std::abs(inward) <
      (length(path.reach(extended)) > straight_arm_reach ? straight_arm_sideways_share : bent_arm_sideways_share))
    return Technique::straight;
  return inward > 0 ? Technique::hook : Technique::backfist;
}

Technique kick_of(const LimbPath& path, Vec3 way, int extended) {
  constexpr double axe_sine = -0.5, back_turned_radians = radians(130), knee_down_sine = -0.4;
  constexpr double front_knee_sideways_share = 0.6, front_turned_radians = radians(70);
  constexpr int sweep_ankle_units = 40, sweep_hips_units = 80;
  const Posture& posture = path.take.postures[extended];
  const Vec3 ahead = unit(level(path.reach(extended)), x_axis);
  const double turned_away = std::abs(unwrapped(heading_of(posture.pelvis) - heading_of(ahead), 0));
  const Vec3 knee =
      basis(path.reach(extended), path.take.postures[path.after(extended, -0.06)].legs[path.limb.side].bend).b;
  const double sideways = std::abs(dot(knee, cross(ahead, y_axis)));
  if (path.end(extended).y < sweep_ankle_units && posture.pivot.y < sweep_hips_units) return Technique::sweep;
  if (way.y < axe_sine) return Technique::axe_kick;
  if (turned_away > back_turned_radians && knee.y < knee_down_sine) return Technique::back_kick;
  if (sideways < front_knee_sideways_share && turned_away < front_turned_radians) return Technique::front_kick;
  // A round kick snaps from the knee; a side kick thrusts from the hip, with the thigh swinging back.
  const auto thigh = [&](int i) {
    const Posture& then = path.take.postures[i];
    return unit(solve_limb(hip_of(then, path.limb.side), then.legs[path.limb.side], leg_bone_length).middle -
                then.pivot);
  };
  constexpr double thrusting_thigh_radians = -0.35;
  const bool thrusts = dot(thigh(extended) - thigh(path.after(extended, -0.1)), knee) < thrusting_thigh_radians;
  return thrusts ? Technique::side_kick : Technique::round_kick;
}

}  // namespace

Vec3 LimbPath::facing(int index) const {
  Vec3 sum;
  int count = 0;
  for (double offset = -0.6; offset < 0.35; offset += 0.1, ++count) {
    const Posture& posture = take.postures[after(index, offset)];
    sum += unit(level(posture.head.b * 2 + posture.pelvis.b + posture.chest.b));
  }
  // A mean of unit directions is short in a spin.
  constexpr double steady_mean_length = 0.6;
  return length(sum) > steady_mean_length * count ? unit(sum) : unit(level(reach(index)));
}

int LimbPath::extension(int peak) const {
  if (is_blade) return peak;
  const int first = after(peak, -0.08);
  int last = after(peak, 0.25);
  // A blow that has stopped has landed, though the limb may drift on.
  constexpr double stopped_share_of_speed = 0.12;
  for (int i = peak; i < last && !limb.is_foot; ++i) {
    if (metres_a_second(i) < stopped_share_of_speed * metres_a_second(peak)) last = i;
  }
  const Vec3 ahead = facing(peak);
  const auto out = [&](int i) {
    const Vec3 span = reach(i);
    const double across = length(level(span));
    if (limb.part != Limb::Part::end) return dot(span, ahead) + (limb.is_foot ? span.y : 0);
    return length(span) + (limb.is_foot ? across : 0.4 * across + 0.6 * dot(span, ahead)) + 0.5 * std::max(0.0, span.y);
  };
  constexpr double all_but_reach = 0.015;
  const double furthest = out(best(first, last, out));
  int index = first;
  while (out(index) < furthest - all_but_reach) ++index;
  return index;
}

bool LimbPath::is_supported(int index) const {
  constexpr int supporting_sole_units = 12;
  return lowest_of_sole(take.postures[index].legs[1 - limb.side], 1 - limb.side) < supporting_sole_units;
}

bool LimbPath::is_thrust(Vec3 way, int extended) const {
  constexpr double along_arm_cosine = 0.92, highest_reach = 0.6;
  return dot(way, unit(reach(extended))) > along_arm_cosine && reach(extended).y < highest_reach;
}

Strike LimbPath::describe(int peak, int extended) const {
  // A hand can be fastest in the lunge that comes before its blow.
  const int swing = limb.is_foot || peak >= after(extended, -0.12) ? peak : fastest(after(extended, -0.12), extended);
  const Vec3 way = unit(velocity(is_blade ? peak : std::min(swing, after(extended, -0.03))));
  const Technique technique = limb.part == Limb::Part::head     ? Technique::headbutt
                              : limb.part == Limb::Part::middle ? (limb.is_foot ? Technique::knee : Technique::elbow)
                              : limb.is_foot                    ? kick_of(*this, way, extended)
                                                                : punch_of(*this, way, extended);
  const LimbPath own(take, limb);
  return {take.seconds_of(extended), limb, technique, way * length(own.velocity(peak)), own.end(extended).y};
}

}  // namespace charpipe::motion
