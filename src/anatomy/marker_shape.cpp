// The frame in which the body is most symmetric shows it standing. Places in it are shares of the shoulders' height,
// from anthropometric tables, with X forward, Y up from the lowest marker, and Z out to the side.
#include "marker_shape.hpp"

#include "charpipe/anatomy/names.hpp"

namespace charpipe::anatomy {
namespace {

using Markers = std::vector<source::Marker>;

struct Spot {
  int marker;
  Vec3 at;
};
using Spots = std::vector<Spot>;

struct Upright {
  Spots spots;  ///< With Z toward one side.
  double asymmetry = HUGE_VAL;
};

double asymmetry_of(const Spots& spots) {
  double total = 0;
  for (const Spot& spot : spots) {
    double nearest = 0.1;
    for (const Spot& other : spots) nearest = std::min(nearest, distance({spot.at.x, spot.at.y, -spot.at.z}, other.at));
    total += nearest;
  }
  return total / size_of(spots);
}

/// In heights of the whole figure.
Upright stand_up(const Markers& markers, int frame, Vec3 up) {
  Spots seen;
  Box box;
  Vec3 sum;
  for (int index = 0; index < size_of(markers); ++index) {
    if (!is_finite(markers[index].positions[frame])) continue;
    sum += seen.emplace_back(Spot{index, in_axes(basis(up, perpendicular(up)), markers[index].positions[frame])}).at;
    box.add(seen.back().at);
  }
  Upright best;
  for (int angle_degrees = 0; angle_degrees < 180 && box.size().x > 0; angle_degrees += 6) {
    Spots spots = seen;
    Box low_half;
    for (Spot& spot : spots) {
      const Vec3 off = (spot.at - sum / size_of(seen)) / box.size().x;
      spot.at = rotation(y_axis, radians(angle_degrees)) * Vec3{off.z, (spot.at.x - box.low.x) / box.size().x, off.y};
      if (spot.at.y < 0.35) low_half.add(spot.at);
    }
    // Seen from the side, a flat figure is symmetric too; but its legs are not apart.
    const double asymmetry =
        asymmetry_of(spots) + (low_half.size().z < 0.07 ? 1 : 0) + std::max(0.0, low_half.size().x - 0.2);
    Box whole;
    for (const Spot& spot : spots) whole.add(spot.at);
    if (asymmetry < best.asymmetry && whole.size().z > 0.2) best = {std::move(spots), asymmetry};
  }
  return best;
}

Upright most_upright(const Markers& markers) {
  constexpr int most_tried = 48;
  const Vec3 up = up_of(markers);
  std::vector<std::pair<double, int>> heights;
  std::vector<int> counts;
  for (const int frame : some_frames(markers)) {
    Box box;
    int count = 0;
    for (const source::Marker& marker : markers) {
      if (is_finite(marker.positions[frame]) && ++count > 0) box.add(x_axis * dot(marker.positions[frame], up));
    }
    heights.emplace_back(box.size().x, frame);
    counts.push_back(count);
  }
  std::vector<std::pair<double, int>> whole;
  for (int i = 0; i < size_of(counts); ++i) {
    if (counts[i] >= 0.93 * *std::max_element(counts.begin(), counts.end())) whole.push_back(heights[i]);
  }
  // A crouch can be symmetric too, so only the taller half of the frames is tried.
  std::sort(whole.rbegin(), whole.rend());
  Upright best;
  for (int i = 0; 2 * i < size_of(whole); i += size_of(whole) / (2 * most_tried) + 1) {
    if (Upright tried = stand_up(markers, whole[i].second, up); tried.asymmetry < best.asymmetry)
      best = std::move(tried);
  }
  return best;
}

template <class Holds>
Spots where(Spots spots, const Holds& holds) {
  std::erase_if(spots, [&](const Spot& spot) { return !holds(spot.at); });
  return spots;
}

template <class Score>
std::optional<Spot> best_of(const Spots& spots, const Score& score) {
  const auto found =
      std::max_element(spots.begin(), spots.end(), [&](const Spot& a, const Spot& b) { return score(a) < score(b); });
  return found == spots.end() ? std::nullopt : std::optional(*found);
}

/// One side of the body, with Z outward.
class SideReader {
 public:
  SideReader(const Markers& markers, Spots spots, int side, MarkerSet& set)
      : markers_(markers), spots_(std::move(spots)), side_(side), set_(set) {}

  bool read() {
    const auto shoulder = best_of(where(spots_, [](Vec3 at) { return at.z > 0.07 && at.z < 0.16 && at.y > 0.7; }),
                                  [](const Spot& spot) { return spot.at.y; });
    if (!shoulder) return false;
    put(Site::shoulder, shoulder);
    for (Spot& spot : spots_) spot.at = spot.at / shoulder->at.y;
    read_arm({shoulder->marker, shoulder->at / shoulder->at.y});
    read_pelvis();
    read_leg();
    return true;
  }

 private:
  void put(Site site, const std::optional<Spot>& spot) {
    if (spot) set_.at(site, side_).push_back(spot->marker);
  }

  /// The marker that keeps about `span` from the last joint, and any as far, on the joint's other side.
  std::optional<Spot> next_joint(const Spots& arm, const Spot& from, double span, Site site) {
    const auto miss = [&](const Spot& spot) {
      return std::abs(distance(spot.at, from.at) - span) + slack_between(markers_[spot.marker], markers_[from.marker]);
    };
    std::optional<Spot> joint = best_of(arm, [&](const Spot& spot) { return -miss(spot); });
    if (!joint || miss(*joint) > 0.45 * span) return std::nullopt;
    Vec3 sum;
    for (const Spot& spot : arm) {
      if (std::abs(distance(spot.at, from.at) - distance(joint->at, from.at)) > 0.02 ||
          distance(spot.at, joint->at) > 0.085)
        continue;
      put(site, spot);
      sum += spot.at;
    }
    joint->at = sum / size_of(set_.at(site, side_));
    return joint;
  }

  void read_arm(const Spot& shoulder) {
    Spots arm = where(spots_, [](Vec3 at) { return at.z > 0.135 && at.y > 0.46; });
    const auto elbow = next_joint(arm, shoulder, 0.235, Site::elbow);
    if (!elbow) return;
    arm = where(arm, [&](Vec3 at) { return distance(at, elbow->at) > 0.1 && distance(at, shoulder.at) > 0.2; });
    const auto wrist = next_joint(arm, *elbow, 0.19, Site::wrist);
    if (!wrist) return;
    // What is left there is the hand, and no part of the hip beside it.
    spots_ = where(spots_, [&](Vec3 at) {
      return at.z <= 0.135 || distance(at, nearest_on_segment(at, shoulder.at, lerp(elbow->at, wrist->at, 1.6))) > 0.09;
    });
  }

  void read_pelvis() {
    const Spots girdle = where(spots_, [](Vec3 at) { return at.y > 0.6 && at.y < 0.79 && at.z < 0.15; });
    const auto front = best_of(where(girdle, [](Vec3 at) { return at.z > 0.045; }),
                               [](const Spot& spot) { return spot.at.x + 0.3 * spot.at.y; });
    const auto back = best_of(girdle, [](const Spot& spot) { return -spot.at.x; });
    if (!front || !back) return;
    // Markers on the skin are a hand's length apart from front to back. Points that a solver placed are in one plane.
    set_.are_joint_centres = front->at.x - back->at.x < 0.06;
    if (set_.are_joint_centres) return put(Site::hip, front);
    put(Site::waist_front, front);
    put(Site::waist_back, back);
  }

  /// Of those at a joint's height, the outermost and any across from it.
  std::optional<Spot> put_pair(const Spots& near, double height, Site outer, Site inner) {
    const auto first = best_of(near, [&](const Spot& spot) { return spot.at.z - 2 * std::abs(spot.at.y - height); });
    if (!first) return first;
    put(outer, first);
    put(inner, best_of(where(near,
                             [&](Vec3 at) {
                               return at.z < first->at.z - 0.045 && std::abs(at.y - first->at.y) < 0.025 &&
                                      std::abs(at.x - first->at.x) < 0.04;
                             }),
                       [](const Spot& spot) { return -spot.at.z; }));
    return first;
  }

  void read_leg() {
    constexpr double knee_height = 0.335, ankle_height = 0.045;
    const Spots leg = where(spots_, [](Vec3 at) { return at.z > 0 && at.y < 0.45; });
    put_pair(where(leg, [](Vec3 at) { return std::abs(at.y - knee_height) < 0.04; }), knee_height, Site::knee,
             Site::knee_inner);
    const Spots foot = where(leg, [](Vec3 at) { return at.y < 0.1; });
    const auto heel = best_of(foot, [](const Spot&spot) { return -spot.at.x; }),
               toe = best_of(foot, [](const Spot&spot) { return spot.at.x; });
    if (!heel || !toe) return;
    const bool has_toe = toe->at.x > heel->at.x + 0.06;
    // The ankle is above the back half of the foot.
    Spots back = where(foot, [&](Vec3 at) { return !has_toe || at.x < (heel->at.x + toe->at.x) / 2; });
    if (back.size() > 1) std::erase_if(back, [&](const Spot& spot) { return spot.marker == heel->marker; });
    const auto ankle = put_pair(back, ankle_height, Site::ankle, Site::ankle_inner);
    if (has_toe) put(Site::toe, toe);
    if (has_toe && ankle && ankle->marker != heel->marker) put(Site::heel, heel);
  }

  const Markers& markers_;
  Spots spots_;
  int side_;
  MarkerSet& set_;
};

BoneNames read_as_bones(const Markers& markers) {
  Strings labels;
  for (const source::Marker& marker : markers) labels.push_back(marker.label);
  return parse_bone_names(labels);
}

/// +1 or -1 along X: by the sides that the labels give, if most agree. A foot is highest at its back.
double toeward(const Markers& markers, const Spots& spots) {
  const BoneNames names = read_as_bones(markers);
  double votes = 0;
  for (const Spot& spot : spots) {
    if (const int side = names.bones[spot.marker].side; side >= 0)
      votes += std::copysign(1.0, side == rig::right ? spot.at.z : -spot.at.z);
  }
  if (3 * std::abs(votes) > size_of(spots)) return std::copysign(1.0, votes);
  double slope = 0;
  for (const double side : {-1, 1}) {
    const Spots foot = where(spots, [&](Vec3 at) { return at.y < 0.085 && at.z * side > 0; });
    Box box;
    for (const Spot& spot : foot) box.add(spot.at);
    if (const auto ankle = best_of(foot, [](const Spot& spot) { return spot.at.y; }))
      slope += box.center().x - ankle->at.x;
  }
  return std::copysign(1.0, slope);
}

/// A wrong guess shows as a bone that changes its length.
bool holds_together(const Markers& markers, const MarkerSet& set, double most_slack) {
  for (const int s : rig::sides) {
    for (const auto& [from, to] : {std::pair{Site::shoulder, Site::elbow},
                                   {Site::elbow, Site::wrist},
                                   {Site::knee, Site::ankle},
                                   {set.are_joint_centres ? Site::hip : Site::waist_front, Site::knee}}) {
      if (!set.has(from, s) || !set.has(to, s) ||
          slack_between(markers[set.at(from, s)[0]], markers[set.at(to, s)[0]]) >
              (from == Site::waist_front ? 2 : 1) * most_slack)
        return false;
    }
  }
  return true;
}

}  // namespace

std::vector<int> some_frames(const Markers& markers) {
  std::vector<int> frames;
  const int count = markers.empty() ? 0 : size_of(markers[0].positions);
  for (int frame = 0; frame < count; frame += count / 300 + 1) frames.push_back(frame);
  return frames;
}

Vec3 up_of(const Markers& markers) {
  Vec3 sum;
  for (const int frame : some_frames(markers)) {
    std::vector<Vec3> seen;
    Vec3 mean;
    for (const source::Marker& marker : markers) {
      if (is_finite(marker.positions[frame])) mean += seen.emplace_back(marker.positions[frame]);
    }
    for (const Vec3 at : seen) {
      for (int axis = 0; axis < 3; ++axis) sum[axis] += std::abs(at[axis] - mean[axis] / size_of(seen));
    }
  }
  return sum.z >= std::max(sum.x, sum.y) ? z_axis : sum.y >= sum.x ? y_axis : x_axis;
}

double slack_between(const source::Marker& a, const source::Marker& b) {
  double sum = 0, squares = 0, count = 0;
  for (std::size_t frame = 0; frame < a.positions.size(); frame += a.positions.size() / 300 + 1) {
    const double span = distance(a.positions[frame], b.positions[frame]);
    if (!std::isfinite(span)) continue;
    sum += span;
    squares += square(span);
    ++count;
  }
  return sum > 0 ? std::sqrt(std::max(0.0, squares * count - square(sum))) / sum : 1;
}

std::optional<MarkerSet> sites_by_shape(Markers& markers) {
  constexpr int fewest_markers = 12, most_markers = 150;
  constexpr double most_asymmetry = 0.06;
  const auto seen = std::count_if(markers.begin(), markers.end(), [](const source::Marker& marker) {
    return std::any_of(marker.positions.begin(), marker.positions.end(), [](Vec3 at) { return is_finite(at); });
  });
  if (seen < fewest_markers || seen > most_markers) return std::nullopt;
  Upright upright = most_upright(markers);
  if (upright.asymmetry > most_asymmetry) return std::nullopt;
  const double forward = toeward(markers, upright.spots);
  MarkerSet set;
  for (const int side : rig::sides) {
    Spots spots = upright.spots;
    for (Spot& spot : spots)
      spot.at = {forward * spot.at.x, spot.at.y, forward * (side == rig::right ? spot.at.z : -spot.at.z)};
    if (!SideReader(markers, where(spots, [](Vec3 at) { return at.z > -0.015; }), side, set).read())
      return std::nullopt;
  }
  add_joints_on_clusters(markers, set);
  constexpr double most_slack_on_skin = 0.07;
  // Feet that are close together, or turned out, can lend each other a marker.
  for (const int s : rig::sides) {
    for (const Site site : {Site::heel, Site::toe}) {
      if (set.has(site, s) && set.has(Site::ankle, s) &&
          slack_between(markers[set.at(site, s)[0]], markers[set.at(Site::ankle, s)[0]]) > 3 * most_slack_on_skin)
        set.at(site, s).clear();
    }
  }
  return holds_together(markers, set, most_slack_on_skin) ? std::optional(set) : std::nullopt;
}

std::optional<MarkerSet> sites_by_bone_names(const Markers& markers) {
  constexpr std::pair<Site, std::string_view> starts_of_bones[] = {{Site::hip, "thigh upleg upperleg femur"},
                                                                   {Site::knee, "leg lowerleg shin calf shank tibia"},
                                                                   {Site::ankle, "foot"},
                                                                   {Site::toe, "toe toes toebase"},
                                                                   {Site::shoulder, "arm upperarm uparm"},
                                                                   {Site::elbow, "forearm lowerarm"},
                                                                   {Site::wrist, "hand"}};
  const BoneNames names = read_as_bones(markers);
  MarkerSet set;
  set.are_joint_centres = true;
  for (int marker = 0; marker < size_of(markers); ++marker) {
    for (const auto& [site, bones] : starts_of_bones) {
      const int side = names.bones[marker].side;
      if (side >= 0 && is_one_of(names.bones[marker].core, bones) && !set.has(site, side))
        set.at(site, side).push_back(marker);
    }
  }
  // Markers on the skin have such names too, but lie half-way along, and so come closer as a limb bends.
  constexpr double most_slack_of_a_bone = 0.02;
  return holds_together(markers, set, most_slack_of_a_bone) ? std::optional(set) : std::nullopt;
}

}  // namespace charpipe::anatomy
