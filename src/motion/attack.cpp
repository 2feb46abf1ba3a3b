#include "charpipe/motion/attack.hpp"

#include "charpipe/rig/skeleton.hpp"

namespace charpipe::motion {
namespace {

std::string reaction_to(const Strike& strike) {
  // An opponent in guard has their chin at about 180 units and their belt at 105.
  constexpr double lowest_high = 152, lowest_middle = 85;
  if (strike.technique == Technique::sweep) return "Sweep";
  if (strike.technique == Technique::axe_kick || strike.technique == Technique::overhead) return "Overhead";
  return strike.height >= lowest_high ? "High" : strike.height >= lowest_middle ? "Middle" : "Low";
}

/// On the scale of the game's own moves: about 245 for a quick punch and 525 for the heaviest.
Vec3 impulse_of(const Strike& strike) {
  const double size = std::clamp(46 * length(strike.velocity) * rig::metres_per_unit, 200.0, 525.0);
  const bool lifts = strike.technique == Technique::uppercut;
  const bool drops = strike.technique == Technique::axe_kick || strike.technique == Technique::overhead;
  const Vec3 way = lifts ? Vec3{0.7, -0.7, 0} : drops ? Vec3{0.7, 0.7, 0} : x_axis;
  return {5 * std::round(size * way.x / 5), 5 * std::round(size * way.y / 5), 0};
}

std::array<Vec3, 2> flat_segment(const rig::Pose& pose, const rig::Edge& edge, double facing) {
  const auto at = [&](double share) {
    const Vec3 point = lerp(pose[edge.end1], pose[edge.end2], share);
    return Vec3{facing * point.x, point.y, 0};
  };
  return {at(edge.margin1), at(1 - edge.margin2)};
}

}  // namespace

// The difference of two segments is a parallelogram. Rounded, its outline is made of the four capsules below.
double farthest_touch(std::array<Vec3, 2> blow, std::array<Vec3, 2> target, double radius) {
  const std::array corners{blow[0] - target[0], blow[1] - target[0], blow[1] - target[1], blow[0] - target[1]};
  double farthest = -HUGE_VAL;
  for (int i = 0; i < 4; ++i) {
    const Vec3 a = corners[i], b = corners[(i + 1) % 4];
    if (std::abs(a.y) <= radius) farthest = std::max(farthest, a.x + std::sqrt(square(radius) - square(a.y)));
    const Vec3 normal = unit(cross(b - a, z_axis)), outward = normal * std::copysign(radius, normal.x);
    const double share = (a.y + outward.y) / (a.y - b.y);
    if (share >= 0 && share <= 1) farthest = std::max(farthest, lerp(a, b, share).x + outward.x);
  }
  return farthest;
}

Attack attack_of(const Blow& blow) {
  Attack attack{blow.first_active, blow.last_active, {}, reaction_to(blow.strike), impulse_of(blow.strike)};
  const Limb limb = blow.strike.limb;
  if (limb.part == Limb::Part::head) attack.edges = {"ENeck", "EHead"};
  const char* parts = limb.part == Limb::Part::head     ? ""
                      : limb.part == Limb::Part::middle ? (limb.is_foot ? "EThigh ECalf" : "EArm EForearm")
                      : limb.is_foot                    ? "EThigh ECalf EInstep EToe EFoot"
                                                        : "EForearm EHand EFingers";
  for (const std::string_view part : words(parts)) attack.edges.push_back(fmt::format("{}_{}", part, limb.side + 1));
  return attack;
}

std::optional<double> farthest_contact(std::span<const rig::Pose> poses, const Strings& edges) {
  const rig::Model& skeleton = rig::standard_skeleton();
  double farthest = -HUGE_VAL;
  for (const rig::Edge& target : skeleton.edges) {
    for (const std::string& name : target.collisible ? edges : Strings{}) {
      const int edge = skeleton.find_edge(name);
      for (const rig::Pose& pose : poses.first(edge < 0 ? 0 : poses.size())) {
        farthest = std::max(farthest, farthest_touch(flat_segment(pose, skeleton.edges[edge], 1),
                                                     flat_segment(rig::guard_pose(), target, -1),
                                                     skeleton.edges[edge].radius + target.radius));
      }
    }
  }
  return std::isfinite(farthest) ? std::optional(farthest) : std::nullopt;
}

}  // namespace charpipe::motion
