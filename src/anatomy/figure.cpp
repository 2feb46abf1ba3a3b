// The trunk, and the verdict on the whole.
#include "figure.hpp"

namespace charpipe::anatomy {
namespace {

constexpr double shortest_legs = 6, clear_neck = 0.72;

std::string fault_of(const Solid& solid, const Figure& figure) {
  // Percentages are of the figure's height.
  constexpr double most_arm_forward_sine = 0.7, most_arm_rise_sine = 0.75, most_lean_tangent = 0.7;
  constexpr double most_waist_depth_per_half_width = 3.2, deep_waist_percent = 25.0;
  constexpr int shortest_trunk_percent = 8, highest_shoulder_percent = 90, most_head_offset_percent = 18;
  constexpr int most_ankle_offset_percent = 20;
  const Arm& arm = figure.arm;
  const Vec3 reach = unit(arm.tip - arm.shoulder);
  const bool has_legs = figure.leg.crotch >= shortest_legs, has_neck = figure.neck.narrowing < clear_neck;
  const bool stands_at_attention = (!arm.is_free || !has_legs) && has_a_persons_build(solid, figure);
  if (!arm.is_free && !has_legs && !stands_at_attention) return "it has neither legs nor arms";
  // Percentages of the height, from the middle line.
  constexpr double narrowest_shoulder = 5, widest_shoulder = 24, thinnest_leg = 1;
  if (has_legs && figure.leg.radius < thinnest_leg) return "what it stands on are not legs";
  if (!arm.is_free && (arm.shoulder.z < narrowest_shoulder || arm.shoulder.z > widest_shoulder))
    return "it has no arms and no shoulders";
  if (!has_neck && !(arm.is_free && has_legs) && !stands_at_attention)
    return fmt::format("it has no neck and no {}", has_legs ? "arms" : "legs");
  if (arm.shoulder.y < figure.leg.hip.y + shortest_trunk_percent || arm.shoulder.y > highest_shoulder_percent)
    return "it has no trunk between its limbs, or no head above them";
  if (std::abs(reach.x) > most_arm_forward_sine || reach.y > most_arm_rise_sine)
    return "its arms do not reach out to its sides";
  if (std::abs(figure.neck.head.x - arm.shoulder.x) > most_head_offset_percent ||
      std::abs(figure.leg.ankle.x - figure.leg.hip.x) > most_ankle_offset_percent)
    return "its head, trunk and legs are not above one another";
  // A tree or a lamp reaches as far before and behind as to its sides.
  Box crown;
  for (const int at : has_legs ? std::vector<int>{} : solid.cells())
    crown.add(std::abs(solid.center(at).y - arm.tip.y) < 4 ? solid.center(at) : arm.tip);
  if (!has_legs && crown.size().x > 1.5 * arm.tip.z) return "it has no legs, and sticks out all round";
  const Section waist = section_at(solid, {figure.leg.hip.x, (figure.leg.hip.y + arm.shoulder.y) / 2, 0});
  const double lean = std::abs(arm.shoulder.x - figure.leg.hip.x) / std::max(25.0, arm.shoulder.y - figure.leg.hip.y);
  if (lean > most_lean_tangent ||
      waist.box.size().x > std::max(most_waist_depth_per_half_width * waist.box.size().z, deep_waist_percent))
    return "its trunk lies level, like an animal's";
  return misfit_of(solid, figure);
}

void judge(Figure& figure) {
  constexpr double low_hip_share_of_shoulder_height = 0.42;
  constexpr int low_shoulder_percent_of_height = 60;
  const double shoulder = figure.arm.shoulder.y;
  if (!figure.arm.is_free)
    figure.doubt(0.68, "the arms lie against the body, so their joints are placed by proportion");
  if (figure.leg.crotch < shortest_legs) {
    figure.doubt(0.6, "the legs cannot be told apart, so their joints are placed by proportion");
  } else if (figure.leg.is_covered) {
    figure.doubt(0.9, "the hips are covered, and are placed by proportion");
  }
  // People's arms are about half as long as their shoulders are high.
  constexpr double thin_leg_percent = 2.5, long_arm_share_of_shoulder_height = 0.66;
  if (figure.leg.radius < thin_leg_percent)
    figure.doubt(0.68, "the limbs are so thin that a slightly misplaced joint shows");
  if (distance(figure.arm.shoulder, figure.arm.tip) > long_arm_share_of_shoulder_height * shoulder)
    figure.doubt(0.68, "the arms are so long that usual proportions say little of their joints");
  if (figure.neck.narrowing >= clear_neck) figure.doubt(0.8, "there is no clear neck");
  if (figure.leg.crotch >= shortest_legs && figure.leg.is_on_a_stand)
    figure.doubt(0.5, "it seems to be on a stand, which would move with the feet; --exclude can drop it");
  if (shoulder < low_shoulder_percent_of_height)
    figure.doubt(0.65, "the head is so large that usual proportions say little of the joints");
  if (figure.leg.hip.y < low_hip_share_of_shoulder_height * shoulder)
    figure.doubt(0.65, "the legs are very short for the trunk");
}

}  // namespace

Section section_at(const Solid& solid, Vec3 near) {
  const int first = solid.index(0, solid.coordinate(1, near.y), solid.middle()),
            count = solid.size[0] * (solid.middle() + 1);
  int start = -1;
  for (int at = first; at < first + count; ++at) {
    if (solid.filled[at] != 0 && (start < 0 || distance(solid.center(at), near) < distance(solid.center(start), near)))
      start = at;
  }
  if (start < 0) return {0, near};
  std::vector<bool> reached(count);
  reached[start - first] = true;
  std::vector<int> part{start};
  Section section;
  for (std::size_t next = 0; next < part.size(); ++next) {
    section.center += solid.center(part[next]);
    section.box.add(solid.center(part[next]));
    for (const int offset : {-1, 1, -solid.size[0], solid.size[0]}) {
      const int at = part[next] + offset;
      if (at < first || solid.filled[at] == 0 || reached[at - first]) continue;
      reached[at - first] = true;
      part.push_back(at);
    }
  }
  section.center = section.center / size_of(part);
  section.area = size_of(part) * square(solid.step);
  return section;
}

Vec3 centred_in_depth(const Solid& solid, Vec3 point) {
  int back = solid.nearest_filled(point, 3), front = back;
  if (back < 0) return point;
  while (solid.filled[back - 1] != 0) --back;
  while (solid.filled[front + 1] != 0) ++front;
  return {(solid.center(back).x + solid.center(front).x) / 2, point.y, point.z};
}

Neck find_neck(const Solid& solid, double low, double high) {
  std::vector<Section> sections;
  Vec3 near = section_at(solid, {0, low, 0}).center;
  for (near.y = low; near.y < 100; near.y += solid.step)
    near.x = sections.emplace_back(section_at(solid, {near.x, near.y, 0})).center.x;
  if (sections.empty()) return {{near.x, 95, 0}};
  int narrowest = 0;
  Neck neck;
  double largest_above = 0;
  for (int i = size_of(sections) - 1; i >= 0; --i) {
    largest_above = std::max(largest_above, sections[i].area);
    if (low + i * solid.step > high || sections[i].area >= neck.narrowing * largest_above) continue;
    neck.narrowing = sections[i].area / largest_above;
    narrowest = i;
  }
  // The head turns at the top of the neck, where the jaw begins.
  constexpr double jaw_area_ratio = 1.45;
  constexpr int longest_rise_percent_of_height = 4;
  int top = narrowest;
  while (top + 1 < size_of(sections) && (top - narrowest) * solid.step < longest_rise_percent_of_height &&
         sections[top].area < jaw_area_ratio * sections[narrowest].area)
    ++top;
  neck.head = {sections[std::min(top, narrowest + 2)].center.x, low + (top + 0.5) * solid.step, 0};
  return neck;
}

double Figure::evidence() const {
  return (fault.empty() ? 10
          : was_read    ? 1
                        : 0.1) *
         (leg.crotch >= shortest_legs ? 2 : 1) * (arm.is_free ? 1.5 : 1) * (neck.narrowing < clear_neck ? 1.2 : 1);
}

Figure read_figure(const Solid& solid) {
  // Higher up, a narrow place is the root of the ears or of a hat.
  constexpr double longest_neck_percent = 15;
  const double crotch = find_crotch(solid);
  const std::optional<Arm> free_arm = find_free_arm(solid, crotch);
  Figure figure;
  if (free_arm) {
    figure.arm = *free_arm;
    const double shoulder = figure.arm.shoulder.y;
    figure.neck = find_neck(solid, shoulder + 2, shoulder + std::min(0.55 * (100 - shoulder), longest_neck_percent));
    if (figure.neck.narrowing >= clear_neck) {
      figure.neck.head = section_at(solid, {figure.arm.shoulder.x, shoulder + 6.5, 0}).center;
      figure.neck.head = {(figure.neck.head.x + figure.arm.shoulder.x) / 2, shoulder + 6.5, 0};
    }
  } else {
    figure.neck = find_neck(solid, std::max(crotch + 18, 45.0), 91);
    figure.arm = place_hanging_arm(solid, figure.neck.head.y);
  }
  // Of an arm that hangs close, only the hand may be free; and a waist can be narrower than a collar.
  constexpr double lowest_grown_shoulder_percent = 70;
  if (figure.arm.shoulder.y < lowest_grown_shoulder_percent && has_a_persons_build(solid, figure)) {
    figure.neck = find_neck(solid, 82, 91);
    figure.arm = place_hanging_arm(solid, figure.neck.head.y);
  }
  figure.leg = find_leg(solid, crotch, figure.arm.shoulder.y);
  figure.fault = fault_of(solid, figure);
  judge(figure);
  constexpr double least_confidence = 0.2;
  if (figure.fault.empty() && figure.confidence < least_confidence)
    figure.fault = "too little of a body shows in it: " + join(figure.doubts, "; ");
  return figure;
}

}  // namespace charpipe::anatomy
