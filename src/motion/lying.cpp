#include "lying.hpp"

#include "charpipe/motion/strikes.hpp"
#include "foot.hpp"
#include "limbs.hpp"

namespace charpipe::motion {
namespace {

using namespace rig;
constexpr int trunk = 4;

/// Of a segment or edge between two of the standard points.
int group_of(int first, int second) {
  for (const int s : sides) {
    const auto touches = [&](Pair pair) { return first == pair[s] || second == pair[s]; };
    if (touches(point::wrist) || touches(point::knuckles) || touches(point::fingertips)) return s;
    if (touches(point::ankle) || touches(point::heel) || touches(point::toe) || touches(point::toe_tip)) return 2 + s;
  }
  const auto is_of_trunk = [](int index) {
    return index < point::count && (index <= point::knee[left] || index == point::pivot || index == point::stomach ||
                                    index == point::chest || (index >= point::head && index <= point::head_front));
  };
  return is_of_trunk(first) && is_of_trunk(second) ? trunk : -1;
}

}  // namespace

Underside::Underside(const Flesh& flesh) : evaluator_(flesh.model) {
  const Model& model = flesh.model;
  for (int i = 0; i < size_of(model.nodes); ++i) {
    const std::vector<Influence>& influences = model.nodes[i].influences;
    const auto main = std::max_element(influences.begin(), influences.end(),
                                       [](const Influence& a, const Influence& b) { return a.weight < b.weight; });
    const bool swings = std::any_of(influences.begin(), influences.end(), [](const Influence& each) { return each.spring >= 0; });
    if (main == influences.end() || swings || (i < size_of(flesh.is_loose) && flesh.is_loose[i])) continue;
    probes_.push_back({i, i, 0, 0, group_of(main->start, main->end)});
  }
  for (const Document& document : model.documents) {
    for (const Capsule& capsule : document.capsules) {
      const Edge& edge = model.edges[capsule.edge];
      for (const double along : {capsule.margin1, 1 - capsule.margin2})
        probes_.push_back({edge.end1, edge.end2, along, capsule.radius1, group_of(edge.end1, edge.end2)});
    }
  }
  std::erase_if(probes_, [](const Probe& probe) { return probe.group < 0; });
  // The pelvis itself stands in where nothing is drawn.
  if (std::none_of(probes_.begin(), probes_.end(), [](const Probe& probe) { return probe.group == trunk; }))
    probes_.push_back({point::pivot, point::pivot, 0, 14, trunk});
  sunk_in_guard_ = lowest(guard_posture());
}

Underside::Heights Underside::lowest(const Posture& posture) {
  const Pose& nodes = evaluator_.still(to_points(posture));
  Heights heights{HUGE_VAL, HUGE_VAL, HUGE_VAL, HUGE_VAL, HUGE_VAL};
  for (const Probe& probe : probes_) {
    heights[probe.group] =
        std::min(heights[probe.group], std::lerp(nodes[probe.from].y, nodes[probe.to].y, probe.along) - probe.radius);
  }
  return heights;
}

void Underside::rest(Posture& posture, double share, double lift) {
  constexpr int rounds = 8;
  constexpr double near_enough = 0.2;
  std::optional<double> wanted;
  for (int round = 0; round < rounds; ++round) {
    Heights heights = lowest(posture);
    for (int i = 0; i < size_of(heights); ++i) heights[i] -= (1 - share) * std::min(0.0, sunk_in_guard_[i]);
    if (!wanted) wanted = std::max(0.0, std::lerp(heights[trunk], lift, share));
    const double rise = *wanted - heights[trunk];
    double worst = std::abs(rise);
    if (rise == 0 && *std::min_element(heights.begin(), heights.end()) >= 0) return;
    const Posture before = posture;
    posture.pivot.y += rise;
    for (int i = 0; i < size_of(all_limbs); ++i) {
      const Limb which = all_limbs[i];
      LimbPosture& limb = (which.is_foot ? posture.legs : posture.arms)[which.side];
      const bool is_planted = which.is_foot && ball_of(limb, which.side).y < planted_height(which.side) + 0.5;
      // A limb in the air goes with the trunk; one on the floor stays there.
      const double raised = is_planted ? 0 : std::max(-heights[i], rise * smoothstep(10, 40, heights[i]));
      worst = std::max(worst, is_planted ? 0 : -heights[i]);
      limb.end.y += rise;
      aim(limb, which.root_in(posture), which.in(before).end + y_axis * raised);
    }
    if (worst < near_enough) return;
  }
}

}  // namespace charpipe::motion
