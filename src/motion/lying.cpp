#include "lying.hpp"

#include "charpipe/motion/foot.hpp"
#include "charpipe/motion/strikes.hpp"
#include "limbs.hpp"

namespace charpipe::motion {
namespace {

using namespace rig;
constexpr int trunk_part = 4;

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
  return is_of_trunk(first) && is_of_trunk(second) ? trunk_part : -1;
}

}  // namespace

Underside::Underside(const Flesh& flesh) : evaluator_(flesh.model) {
  const Model& model = flesh.model;
  for (int i = 0; i < size_of(model.nodes); ++i) {
    const std::vector<Influence>& influences = model.nodes[i].influences;
    const auto main = std::max_element(influences.begin(), influences.end(),
                                       [](const Influence& a, const Influence& b) { return a.weight < b.weight; });
    const bool swings =
        std::any_of(influences.begin(), influences.end(), [](const Influence& each) { return each.spring >= 0; });
    if (main == influences.end() || swings || (i < size_of(flesh.is_loose) && flesh.is_loose[i])) continue;
    probes_.push_back({i, i, 0, 0, group_of(main->start, main->end)});
  }
  for (const Document& document : model.documents) {
    for (const rig::Capsule& capsule : document.capsules) {
      const Edge& edge = model.edges[capsule.edge];
      for (const double along : {capsule.margin1, 1 - capsule.margin2})
        probes_.push_back({edge.end1, edge.end2, along, capsule.radius1, group_of(edge.end1, edge.end2)});
    }
  }
  std::erase_if(probes_, [](const Probe& probe) { return probe.group < 0; });
  // The pelvis itself stands in where nothing is drawn.
  if (std::none_of(probes_.begin(), probes_.end(), [](const Probe& probe) { return probe.group == trunk_part; }))
    probes_.push_back({point::pivot, point::pivot, 0, 14, trunk_part});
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
  const Posture keyed = posture;
  std::optional<double> wanted;
  std::array<double, 4> raised{};
  for (int round = 0; round < rounds; ++round) {
    Heights heights = lowest(posture);
    for (int i = 0; i < size_of(heights); ++i) heights[i] -= (1 - share) * std::min(0.0, sunk_in_guard_[i]);
    if (!wanted) wanted = std::max(0.0, std::lerp(heights[trunk_part], lift, share));
    double worst = std::abs(*wanted - heights[trunk_part]);
    const double rise = posture.pivot.y - keyed.pivot.y + *wanted - heights[trunk_part];
    posture = keyed;
    move_by(posture, y_axis * rise);
    for (int i = 0; i < size_of(all_limbs); ++i) {
      const Limb which = all_limbs[i];
      const LimbPosture& as_keyed = which.in(keyed);
      // A foot on its way to being planted is less and less free to be raised.
      const double free =
          which.is_foot ? smoothstep(0.5, 14, ball_of(as_keyed, which.side).y - planted_height(which.side)) : 1;
      raised[i] = std::max(0.0, raised[i] - heights[i]);
      worst = std::max(worst, free < 1 ? 0 : -heights[i]);
      // A limb in the air goes with the trunk; one on the floor stays there.
      const double carried = rise * smoothstep(20, 60 + 2 * std::abs(rise), as_keyed.end.y);
      aim((which.is_foot ? posture.legs : posture.arms)[which.side], which.root_in(posture),
          as_keyed.end + y_axis * (carried + free * std::min(raised[i], 40.0)));
    }
    if (worst < near_enough) return;
  }
}

}  // namespace charpipe::motion
