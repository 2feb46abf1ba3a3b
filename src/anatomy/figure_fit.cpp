// Four ends and a narrow place can be found on a chair or a bus too. A body also lies close around its bones.
#include "figure.hpp"

namespace charpipe::anatomy {
namespace {

using BoneLine = std::array<Vec3, 2>;

/// The trunk, neck and head; then the arm and the leg; then the hand.
std::array<BoneLine, 8> bone_lines(const Figure& figure) {
  const auto& [leg, arm, head] = std::tie(figure.leg, figure.arm, figure.neck.head);
  const Vec3 hips{leg.hip.x, leg.hip.y, 0}, shoulders{arm.shoulder.x, arm.shoulder.y, 0};
  return {{{hips, shoulders},
           {shoulders, head},
           {head, {head.x, 97, 0}},
           {arm.shoulder, arm.elbow},
           {arm.elbow, arm.wrist},
           {leg.hip, leg.knee},
           {leg.knee, leg.ankle},
           {arm.wrist, arm.tip}}};
}

/// From front to back, and from side to side.
std::pair<double, double> depth_and_width(const Solid& solid, const BoneLine& line) {
  const Box box = section_at(solid, midpoint(line[0], line[1])).box;
  return {box.size().x + solid.step, box.empty() ? 0 : 2 * box.high.z + solid.step};
}

}  // namespace

std::string misfit_of(const Solid& solid, const Figure& figure) {
  // Percentages are of the height. On bodies, over 0.9 of the bones are inside, and under 0.24 of the flesh is far off.
  constexpr double least_inside_share = 0.8, most_far_share = 0.27, trunk_reach_percent = 22, limb_reach_percent = 10;
  const auto lines = bone_lines(figure);
  double inside = 0, far = 0;
  for (const int bone : {0, 1, 3, 4, 5, 6}) {
    for (int i = 0; i < 10; ++i)
      inside += solid.nearest_filled(lerp(lines[bone][0], lines[bone][1], i / 9.0), 1) >= 0 ? 1 / 60.0 : 0;
  }
  if (inside < least_inside_share) return "the bones of a body would pass through the air beside it";
  const std::vector<int> cells = solid.cells();
  for (const int at : cells) {
    const Vec3 point{solid.center(at).x, solid.center(at).y, std::abs(solid.center(at).z)};
    bool is_near = false;
    for (int bone = 0; bone < size_of(lines) && !is_near; ++bone)
      is_near = distance(point, nearest_on_segment(point, lines[bone][0], lines[bone][1])) <
                (bone < 3 ? trunk_reach_percent : limb_reach_percent);
    far += is_near ? 0 : 1.0 / size_of(cells);
  }
  if (far > most_far_share) return "too much of it is neither trunk, head nor limb";
  const auto [head_depth, head_width] = depth_and_width(solid, lines[2]);
  constexpr double flattest_head_ratio = 4, widest_head_percent = 80;
  if (head_width > std::min(flattest_head_ratio * std::max(head_depth, 3.0), widest_head_percent))
    return "what is on top of it is a board, not a head";
  constexpr double longest_step_percent = 48;
  Box low;
  for (const int at : cells) low.add(solid.center(at).y < figure.leg.knee.y ? solid.center(at) : figure.leg.ankle);
  return low.size().x > longest_step_percent && far > most_far_share / 3 ? "it stands on more than two feet" : "";
}

bool has_a_persons_build(const Solid& solid, const Figure& figure) {
  // In percent of the height: a round head, on a chest about twice as wide that is wider than deep, on slimmer shins.
  const auto at = [&](double height) {
    const Vec3 point{figure.neck.head.x, height, 0};
    return depth_and_width(solid, {point, point});
  };
  const auto [head_depth, head_width] = at(94);
  const auto [chest_depth, chest_width] = at(77);
  const auto [shin_depth, shin_width] = at(15);
  return head_width > 6 && head_width < 15 && head_depth > 0.8 * head_width && head_depth < 18 &&
         chest_width > 1.7 * head_width && chest_width < 34 && chest_depth > 9 && chest_depth < 0.8 * chest_width &&
         shin_depth < chest_depth && shin_width < 0.8 * chest_width;
}

}  // namespace charpipe::anatomy
