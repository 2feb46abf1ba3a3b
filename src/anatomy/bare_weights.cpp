// The body is six parts: the trunk, the head and four limbs. A point belongs to the part whose flesh is nearest through
// the solid, and is shared only with the trunk, only near their joint. So nothing passes from one thigh to the other,
// or from an elbow to the ribs, even where they touch. Within a part, weight goes by the place along its bones.
#include "charpipe/base/parallel.hpp"
#include "claims.hpp"
#include "solid.hpp"

namespace charpipe::anatomy {
namespace {

constexpr int trunk_part = 0, head_part = 1, part_count = 6;
/// What is this many of a leg's radii behind it is no part of it.
constexpr double clear_radii = 1.9;

struct Part {
  std::vector<int> roles;
  std::vector<Vec3> line;     ///< A joint for each role, then the end.
  std::vector<double> radii;  ///< At each joint.
  std::vector<float> gaps;    ///< For each voxel, how far it is from the part's flesh; negative inside.
};

using Gaps = std::array<double, part_count>;

class Weigher {
 public:
  Weigher(const Soup& body, Joints joints) : solid_(body, voxel_size(body)), joints_(joints) {
    place_trunk(joints_);
    const double size = distance(joints_[role::head], midpoint(joints_[role::foot[0]], joints_[role::foot[1]]));
    solid_.join_pieces(0.06 * size);
    depths_ = solid_.depths();
    touching_ = 0.045 * size;
    // The head ends at the first gap above it that is this wide.
    constexpr double widest_gap_share_of_size = 0.05;
    double top = joints_[role::head].y;
    for (Vec3 at = joints_[role::head]; at.y < top + widest_gap_share_of_size * size && at.y < top + size &&
                                        solid_.coordinate(1, at.y) < solid_.size[1] - 2;
         at.y += solid_.step)
      top = solid_.filled[solid_.index_of(at)] != 0 ? at.y : top;
    parts_[trunk_part] = {{role::pelvis, role::spine, role::chest, role::neck}};
    parts_[head_part] = {{role::head}};
    for (int limb = 0; limb < 4; ++limb)
      parts_[2 + limb] = {{role::limb_roots[limb], role::limb_roots[limb] + 1, role::limb_roots[limb] + 2}};
    for (Part& part : parts_) {
      for (const int index : part.roles) {
        part.line.push_back(joints_[index]);
        part.radii.push_back(std::max(depth_at(joints_[index]), 0.012 * size));
      }
      const int last = part.roles.back();
      part.line.push_back(last == role::neck ? joints_[role::head]
                          : last == role::head
                              ? Vec3{joints_[last].x, std::max(top, joints_[last].y + 0.05 * size), joints_[last].z}
                          : role::is_arm(last) ? lerp(joints_[last - 1], joints_[last], 1.5)
                                               : joints_[last] + Vec3{0.07, -0.03, 0} * size);
    }
    for (int index = 2; index < part_count; ++index) {
      Part& limb = parts_[index];
      limb.radii[0] =
          std::max(0.012 * size, std::min(limb.radii[0], 1.2 * depth_at(lerp(limb.line[0], limb.line[1], 0.6))));
    }
    parallel_for(part_count, [&](int index) { parts_[index].gaps = solid_.distances(seeds_of(index)); });
  }

  Gaps gaps_at(Vec3 point) const {
    Gaps gaps{};
    for (int index = 0; index < part_count; ++index) gaps[index] = gap_at(parts_[index], point);
    if (!std::isfinite(*std::min_element(gaps.begin(), gaps.end()))) {
      for (int index = 0; index < part_count; ++index) gaps[index] = straight_gap(parts_[index], point);
    }
    return gaps;
  }

  bool are_joined(int part, int other, Vec3 point) const {
    constexpr double least_nearness = 0.5;
    const int outer = std::max(part, other);
    return std::min(part, other) == trunk_part &&
           (outer == head_part || nearness_to_joint(outer, point) > least_nearness);
  }

  /// The nearest part, and those that touch it here without being joined to it.
  Claim claim(Vec3 point, const Gaps& gaps) const {
    Claim found{static_cast<int>(std::min_element(gaps.begin(), gaps.end()) - gaps.begin())};
    for (int index = 0; index < part_count; ++index) {
      if (index != found.part && !are_joined(index, found.part, point) && gaps[index] < gaps[found.part] + touching_)
        found.rivals |= 1U << index;
    }
    return found;
  }

  /// How far a point is behind the flesh of the leg on its side, in that flesh's radii; negative before it.
  double behind_the_leg(Vec3 point, int part) const {
    const Part& leg = parts_[part];
    const int bone = point.y > leg.line[1].y ? 0 : 1;
    return (nearest_on_segment(point, leg.line[bone], leg.line[bone + 1]).x - point.x) /
           std::max(leg.radii[0], leg.radii[1]);
  }
  bool is_leg(int part) const { return part > head_part && !role::is_arm(parts_[part].roles[0]); }
  /// Below this are the heels and toes.
  double above_the_feet() const { return lerp(joints_[role::foot[0]], joints_[role::shin[0]], 0.2).y; }

  Shares weigh(Vec3 point, const Gaps& gaps, int nearest) const {
    const int other = nearest != trunk_part
                          ? nearest
                          : static_cast<int>(std::min_element(gaps.begin() + 1, gaps.end()) - gaps.begin());
    const Part& part = parts_[other];
    const double blend = 1.3 * part.radii[0];
    double share = other == head_part ? head_share(point, gaps[trunk_part] - gaps[head_part])
                                      : smoothstep(-blend, blend, gaps[trunk_part] - gaps[other]);

    if (other != head_part)
      share = std::lerp(nearest == trunk_part ? 0.0 : 1.0, share, nearness_to_joint(other, point));
    if (nearest == trunk_part && is_leg(other))
      share *= 1 - smoothstep(clear_radii, clear_radii + 0.5, behind_the_leg(point, other));
    // Where the thighs meet, each gives way to the pelvis rather than to the other.
    if (other != head_part && !role::is_arm(part.roles[0])) {
      const double from_middle = std::abs(point.z - joints_[role::pelvis].z) /
                                 std::max(epsilon, std::abs(part.line[0].z - joints_[role::pelvis].z));
      share *=
          1 - (1 - smoothstep(0, 0.6, from_middle)) * (1 - smoothstep(blend, 2.2 * blend, part.line[0].y - point.y));
    }
    Shares shares;
    spread(parts_[trunk_part], point, 1 - share, shares);
    spread(part, point, share, shares);
    normalize(shares, 0.02, 4);
    return shares;
  }

 private:
  double nearness_to_joint(int index, Vec3 point) const {
    return 1 - smoothstep(3, 5, distance(point, parts_[index].line[0]) / parts_[index].radii[0]);
  }

  /// As fine as about 120,000 filled voxels allow.
  static double voxel_size(const Soup& body) {
    Box box;
    for (const Vec3 position : body.positions) box.add(Vec3{position.x, position.y, std::abs(position.z)});
    const double extent = std::max({box.size().x, box.size().y, 2 * box.high.z}), rough = extent / 48;
    return std::max(extent / 180, rough * std::cbrt(size_of(Solid(body, rough).cells()) / 160000.0));
  }

  double depth_at(Vec3 point) const {
    const int at = solid_.nearest_filled(point, 2);
    return at < 0 ? 0 : depths_[at];
  }

  /// Balls along the part's bones, as large as fit. A trunk is wider than it is deep, so it gets three rows of them.
  std::vector<Solid::Seed> seeds_of(int index) const {
    const Part& part = parts_[index];
    std::vector<Solid::Seed> seeds;
    const auto add_line = [&](Vec3 from, Vec3 to, double largest) {
      const int count = static_cast<int>(std::min(1e4, 2 * distance(from, to) / solid_.step)) + 1;
      for (int i = 0; i <= count; ++i) {
        const int at = solid_.nearest_filled(lerp(from, to, static_cast<double>(i) / count), 3);
        if (at >= 0) seeds.push_back({at, -std::min<double>(depths_[at], largest)});
      }
    };
    for (int bone = 0; bone < size_of(part.roles); ++bone) {
      const bool is_limb_root = index > head_part && bone == 0;
      add_line(lerp(part.line[bone], part.line[bone + 1], is_limb_root ? 0.12 : 0), part.line[bone + 1],
               is_limb_root ? 1.15 * part.radii[0] : HUGE_VAL);
    }
    for (int s = 0; index == trunk_part && s < 2; ++s) {
      add_line(lerp(joints_[role::spine], joints_[role::thigh[s]], 0.4),
               lerp(joints_[role::chest], joints_[role::upper_arm[s]], 0.45), HUGE_VAL);
    }
    if (index == trunk_part) {
      // The pelvis ends at the hips, and leaves the tops of the thighs to them.
      for (Solid::Seed& seed : seeds)
        seed.distance =
            std::max(seed.distance, joints_[role::pelvis].y - solid_.center(seed.at).y - parts_[3].radii[0]);
    }
    return seeds;
  }

  /// Interpolated over the filled voxels around a point.
  double gap_at(const Part& part, Vec3 point) const {
    const int corner = solid_.index_of(point - Vec3{0.5, 0.5, 0.5} * solid_.step);
    double sum = 0, total = 0;
    for (int i = 0; i < 8; ++i) {
      const int at = corner + solid_.index(i & 1, i >> 1 & 1, i >> 2);
      if (!std::isfinite(part.gaps[at])) continue;
      const Vec3 off = (solid_.center(at) - point) / solid_.step;
      const double weight =
          std::max(0.0, 1 - std::abs(off.x)) * std::max(0.0, 1 - std::abs(off.y)) * std::max(0.0, 1 - std::abs(off.z));
      sum += weight * part.gaps[at];
      total += weight;
    }
    return total > 0 ? sum / total : HUGE_VAL;
  }

  static double straight_gap(const Part& part, Vec3 point) {
    double least = HUGE_VAL;
    for (int bone = 0; bone < size_of(part.roles); ++bone)
      least = std::min(
          least, distance(point, nearest_on_segment(point, part.line[bone], part.line[bone + 1])) - part.radii[bone]);
    return least;
  }

  /// The head is rigid from its joint up, and takes the chin and the nape by nearness.
  double head_share(Vec3 point, double advantage) const {
    const double blend =
        0.5 * std::min(parts_[head_part].radii[0], distance(joints_[role::head], joints_[role::neck]) * 1.5);
    return std::max(smoothstep(-0.3 * blend, blend, advantage),
                    smoothstep(0, 2 * blend, point.y - joints_[role::head].y));
  }

  /// Shares `amount` among a part's bones. Each joint hands on what lies beyond the plane that halves its bend.
  static void spread(const Part& part, Vec3 point, double amount, Shares& shares) {
    for (int bone = 0; bone < size_of(part.roles); ++bone) {
      double beyond = 0;
      if (const int next = bone + 1; next < size_of(part.roles)) {
        const Vec3 before = part.line[next] - part.line[bone], after = part.line[next + 1] - part.line[next];
        const bool is_ankle = next == 2 && part.roles[0] != role::pelvis && !role::is_arm(part.roles[0]);
        const double blend = part.roles[0] == role::pelvis ? 0.7 * std::min(length(before), length(after))
                                                           : std::min(0.9 * part.radii[next], 0.3 * length(before));
        const Vec3 normal = unit(unit(before) + unit(after) * (is_ankle ? 0.6 : 1), unit(before));
        beyond = smoothstep(-blend - epsilon, blend + epsilon, dot(point - part.line[next], normal));
      }
      add_share(shares, part.roles[bone], amount * (1 - beyond));
      amount *= beyond;
    }
  }

  Solid solid_;
  Joints joints_;
  std::vector<float> depths_;
  std::array<Part, part_count> parts_;
  double touching_ = 0;
};

}  // namespace

std::vector<Shares> geodesic_weights(const Soup& body, const Joints& joints, const Soup& skin) {
  const Weigher weigher(body, joints);
  const std::vector<Vec3>& points = skin.positions;
  std::vector<Gaps> gaps(points.size());
  std::vector<Claim> claims(points.size());
  std::vector<Shares> shares(points.size());
  parallel_batches(size_of(points),
                   [&](int i) { claims[i] = weigher.claim(points[i], gaps[i] = weigher.gaps_at(points[i])); });
  settle_claims(
      skin, 1e-5 * distance(joints[role::head], joints[role::foot[0]]),
      [&](int part, int other, Vec3 point) { return weigher.are_joined(part, other, point); }, claims);
  // A tail or a cape trails behind the legs and follows neither. A skirt goes round them, and does.
  std::vector<int> trailing;
  int leading = 0;
  for (int i = 0; i < size_of(points); ++i) {
    if (!weigher.is_leg(claims[i].part) || points[i].y < weigher.above_the_feet()) continue;
    const double behind = weigher.behind_the_leg(points[i], claims[i].part);
    if (behind > clear_radii) trailing.push_back(i);
    leading += behind < -0.7 * clear_radii ? 1 : 0;
  }
  for (const int i : 4 * leading < size_of(trailing) ? trailing : std::vector<int>{}) claims[i].part = -1;
  parallel_batches(size_of(points), [&](int i) {
    shares[i] = claims[i].part < 0 ? Shares{{role::pelvis, 1}} : weigher.weigh(points[i], gaps[i], claims[i].part);
  });
  return shares;
}

}  // namespace charpipe::anatomy
