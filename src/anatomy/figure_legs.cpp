#include "figure.hpp"

namespace charpipe::anatomy {
namespace {

/// How thick the middle of a level is from front to back, against its thickest part. A tail or a cape hangs before or
/// behind the outer half of the leg, and does not count.
double middle_thickness(const Solid& solid, int level, const Section& leg) {
  Box outer;
  for (int z = solid.coordinate(2, leg.center.z); z < solid.size[2]; ++z) {
    int back = solid.nearest_filled({leg.center.x, leg.center.y, solid.origin.z + z * solid.step}, 1), front = back;
    if (back < 0) break;
    while (solid.filled[back - 1] != 0) --back;
    while (solid.filled[front + 1] != 0) ++front;
    outer.add({solid.center(back), solid.center(front)});
  }
  const int first = outer.empty() ? 0 : solid.coordinate(0, outer.low.x),
            last = outer.empty() ? solid.size[0] - 1 : solid.coordinate(0, outer.high.x);
  const auto thickness = [&](int z) {
    const auto* row = &solid.filled[solid.index(0, level, z)];
    return static_cast<double>(std::count(row + first, row + last + 1, 1));
  };
  double thickest = 1;
  for (int z = solid.middle(); z < solid.size[2]; ++z) thickest = std::max(thickest, thickness(z));
  return thickness(solid.middle()) / thickest;
}

/// The foot is the outermost of what touches the floor: a tail or a stand is in the middle.
Section find_foot(const Solid& solid) { return section_at(solid, {0, 2, 8}); }

/// People's hips are at about 65% of the height of their shoulders, and those of large-headed figures lower.
double usual_hip_height(double shoulder_height) {
  return shoulder_height * std::lerp(0.53, 0.645, smoothstep(62, 81, shoulder_height));
}

}  // namespace

double find_crotch(const Solid& solid) {
  constexpr double joined_share = 0.5, shortest_trunk = 9;
  int start = solid.coordinate(1, 1);
  Section leg = find_foot(solid);
  for (int level = start; level < solid.size[1] && (level - start) * solid.step < shortest_trunk; ++level) {
    leg = section_at(solid, {leg.center.x, solid.origin.y + level * solid.step, leg.center.z});
    if (middle_thickness(solid, level, leg) < joined_share) start = level + 1;
  }
  return solid.origin.y + (start - 0.5) * solid.step;
}

Leg find_leg(const Solid& solid, double crotch, double shoulder_height) {
  // Percentages are of the figure's height.
  constexpr double hem_area_ratio = 2.2, covered_share_of_usual_hip = 0.87;
  constexpr int lowest_crotch_percent = 6, grown_shoulder_percent = 73, stand_depth_percent = 22;
  constexpr int stand_area_in_thighs = 5;
  std::vector<Section> sections{find_foot(solid)};
  for (double height = 2 + solid.step; height < 100; height += solid.step)
    sections.push_back(section_at(solid, {sections.back().center.x, height, sections.back().center.z}));
  const auto at = [&](double height) -> const Section& {
    return sections[std::clamp(static_cast<int>(std::lround((height - 2) / solid.step)), 0, size_of(sections) - 1)];
  };
  const Section& thigh = at(crotch - 2.5);
  Leg leg{.crotch = crotch};
  double hip = crotch + std::clamp(0.9 * thigh.radius(), 3.0, 5.5);
  // What looks like a low crotch is a hem if the body widens at once there, or is otherwise built like a grown person.
  const double usual = usual_hip_height(shoulder_height);
  const bool may_be_a_hem = crotch < lowest_crotch_percent ||
                            at(crotch + 2).area > hem_area_ratio * at(crotch - 2).area ||
                            shoulder_height > grown_shoulder_percent;
  leg.is_covered = may_be_a_hem && hip < covered_share_of_usual_hip * usual;
  // Thighs that touch put the crotch too low and a loose join too high, so proportion has a say.
  hip = leg.is_covered ? 0.96 * usual : std::lerp(hip, std::clamp(usual, crotch + 1, hip + 6), 0.6);
  const Section& seat = at(hip);
  leg.hip = {leg.is_covered ? seat.center.x : (thigh.center.x + seat.center.x) / 2, hip,
             std::min(thigh.center.z, seat.box.high.z)};
  if (leg.is_covered) leg.hip.z = std::min(leg.hip.z, 0.55 * seat.box.high.z);

  const double ankle = 2 + 0.06 * hip;
  const Section& shin = at(std::min(ankle + 0.1 * hip, std::max(crotch - 2, 2.0)));
  leg.ankle = {shin.center.x, ankle, std::max(1.5, (shin.center.z + sections[0].center.z) / 2)};
  leg.foot_reach = sections[0].box.center().x - shin.center.x;
  leg.foot_length = sections[0].box.size().x;
  const Section base = section_at(solid, {0, 0.5, 0});
  leg.is_on_a_stand = base.box.low.z < solid.step && base.box.size().x > stand_depth_percent &&
                      base.area > stand_area_in_thighs * thigh.area;
  leg.radius = at(0.55 * hip).radius();
  const Vec3 ahead = x_axis * std::copysign(1.0, leg.foot_reach);
  leg.knee = lerp(leg.ankle, leg.hip, 0.515);
  if (leg.knee.y < crotch - 1) leg.knee = {at(leg.knee.y).center.x, leg.knee.y, at(leg.knee.y).center.z};
  // The calf lies behind its bone, and the instep before the ankle.
  leg.knee += ahead * 0.45;
  leg.ankle -= ahead * 0.5;
  leg.hip.z += 0.2;
  return leg;
}

}  // namespace charpipe::anatomy
