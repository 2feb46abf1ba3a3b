// An arm is what lies much farther from the floor, through the body, than it is high. It is followed from its tip in
// shells of equal distance, until those spill into the trunk.
#include "figure.hpp"

namespace charpipe::anatomy {
namespace {

constexpr double wrist_share = 0.72, elbow_share = 0.51;

struct Shell {
  double area = 0;
  Vec3 center;
  bool meets_middle = false;
};

class Limb {
 public:
  Limb(const Solid& solid, const std::vector<int>& half, int tip)
      : from_tip(solid.distances({{tip}})), solid_(solid), thickness_(1.5 * solid.step) {
    for (const int at : half) {
      if (!std::isfinite(from_tip[at])) continue;
      const int index = static_cast<int>(from_tip[at] / thickness_);
      if (index >= size_of(shells_)) shells_.resize(index + 1);
      shells_[index].area += 1;
      shells_[index].center += solid.center(at);
      shells_[index].meets_middle |= solid.cell(at)[2] == solid.middle();
    }
    for (Shell& shell : shells_) {
      shell.center = shell.center / std::max(1.0, shell.area);
      shell.area *= square(solid.step) / 1.5;
    }
    find_root();
  }

  double free_length() const { return root_ * thickness_; }
  double radius() const { return std::sqrt(shells_[root_ * 3 / 4].area / pi); }
  Vec3 root() const { return shells_[root_].center; }
  Vec3 tip() const { return shells_[0].center; }

  Arm to_arm() const {
    Vec3 joint = find_shoulder() + y_axis * 0.6;
    if (!is_filled(joint)) joint.x = root().x;
    std::vector<Vec3> line{centred_in_depth(solid_, joint)};
    for (int i = root_; i >= 0; --i) {
      if (dot(shells_[i].center - line[0], outward()) > 1) line.push_back(shells_[i].center);
    }
    if (line.size() == 1) line.push_back(tip());
    // The shells' centres wander, so length is measured over two straight halves.
    const Vec3 shoulder = line[0], halfway = point_at(line, 0.4 * distance(shoulder, tip()));
    const double span = distance(shoulder, halfway) + distance(halfway, tip());
    const Vec3 wrist = point_at(line, distance(shoulder, tip()) - hand_length(span));
    return {shoulder, point_at(line, elbow_share * distance(shoulder, wrist)), wrist, tip(), radius()};
  }

  std::vector<float> from_tip;

 private:
  /// The first point of a line that is `span` from its start.
  static Vec3 point_at(const std::vector<Vec3>& line, double span) {
    for (std::size_t i = 1; i < line.size(); ++i) {
      const double before = distance(line[0], line[i - 1]), after = distance(line[0], line[i]);
      if (after >= span && after > before) return lerp(line[i - 1], line[i], (span - before) / (after - before));
    }
    return line.back();
  }

  /// A wrist is where the arm is clearly narrowest. Without one, the hand has the usual share of the arm.
  double hand_length(double span) const {
    constexpr double shortest_share = 0.17, longest_share = 0.38, clear_narrowing = 0.8;
    const double usual = (1 - wrist_share) * span;
    const auto area_at = [&](int i) {
      return shells_[std::max(i - 1, 0)].area + 2 * shells_[i].area + shells_[i + 1].area;
    };
    double widest = 0, narrowing = 1, found = usual;
    for (int i = 0; i < root_ && i * thickness_ < longest_share * span; ++i) {
      widest = std::max(widest, area_at(i));
      if (i * thickness_ < shortest_share * span || area_at(i) >= narrowing * widest) continue;
      narrowing = area_at(i) / widest;
      found = distance(shells_[i].center, tip());
    }
    return narrowing < clear_narrowing ? std::lerp(usual, found, 0.5) : usual;
  }

  /// Where the shells grow fastest on their way to the middle.
  void find_root() {
    int last = 0;
    while (last + 1 < size_of(shells_) && !shells_[last].meets_middle) ++last;
    const int span = std::max(1, static_cast<int>(std::lround(5 / thickness_)));
    double steepest = 0;
    for (int i = last / 3; i < last; ++i) {
      const double growth = shells_[std::min(i + span, size_of(shells_) - 1)].area / (shells_[i].area + 8);
      if (growth <= steepest) continue;
      steepest = growth;
      root_ = i;
    }
  }

  /// The last shells sag into the armpit, so the arm's line is taken from a little further out.
  Vec3 upper_arm() const { return shells_[root_ * 6 / 7].center; }
  Vec3 outward() const { return unit(shells_[root_ * 2 / 5].center - upper_arm(), z_axis); }
  bool is_filled(Vec3 point) const { return solid_.filled[solid_.index_of(point)] != 0; }

  /// Of the trunk just below the arm, or further down if a shoulder pad is still in the way there.
  double trunk_half_width() const {
    constexpr double padded_width_ratio = 1.35;
    const double height = root().y - 1.2 * radius() - 2.5, high = half_width_at(height),
                 low = half_width_at(height - 4);
    return high > padded_width_ratio * low && low > 0 ? low : high;
  }

  double half_width_at(double height) const {
    const Section trunk = section_at(solid_, {root().x, height, 0});
    double out = 0;
    for (Vec3 at{trunk.center.x, height, 0}; at.z < trunk.box.high.z + solid_.step / 2; at.z += solid_.step) {
      if (is_filled(at) && from_tip[solid_.index_of(at)] > free_length()) out = at.z;
    }
    return out;
  }

  /// An arm that is held out turns above the side of the trunk. One that hangs turns an arm's radius below the top.
  Vec3 find_shoulder() const {
    // Both are of how steeply the arm slopes down from the shoulder.
    constexpr double hanging_sine = 0.8, sloping_sine = 0.3;
    const Vec3 inward = -outward();
    const double width = trunk_half_width();
    const double side = std::min(1.13 * width, 3.4 + 0.75 * width), headroom = 1.15 * radius() + solid_.step / 2;
    Vec3 at = upper_arm();
    if (inward.y < hanging_sine) {
      at += inward * std::clamp((at.z - side) / std::max(0.2, -inward.z), 0.0, 32.0);
      while (inward.y > sloping_sine && at.z < root().z && at.y > 0 && !is_filled(at + y_axis * (0.8 * headroom)))
        at -= inward * solid_.step;
      return at;
    }
    for (int steps = 0; steps * solid_.step < 30 && is_filled(at + y_axis * headroom); ++steps) {
      at += inward * solid_.step;
      at.z =
          std::max(std::min(at.z, section_at(solid_, at).box.high.z - 0.8 * radius()), 0.85 * std::min(side, root().z));
    }
    return at;
  }

  const Solid& solid_;
  double thickness_;
  std::vector<Shell> shells_;
  int root_ = 0;
};

}  // namespace

std::optional<Arm> find_free_arm(const Solid& solid, double crotch) {
  // Percentages are of the height. A limb that joins the body clearly lower may be shorter than the best so far.
  constexpr double lower_span_ratio = 0.75, clearly_longer_span_ratio = 1.3;
  constexpr int clearly_lower_percent = 8, shortest_span_percent = 16, shortest_trunk_percent = 10;
  constexpr int highest_shoulder_percent = 90, least_shoulder_offset_percent = 2;
  constexpr int most_tried = 4, least_tip_offset_percent = 5;
  constexpr double shortest = 9, thickest_share = 0.5;
  std::vector<int> half = solid.cells();
  std::erase_if(half, [&](int at) { return solid.cell(at)[2] < solid.middle(); });
  std::vector<Solid::Seed> floor;
  for (const int at : half) {
    if (solid.center(at).y < 4) floor.push_back({at, solid.center(at).y});
  }
  std::vector<float> detours = solid.distances(floor);
  for (const int at : half) {
    const Vec3 place = solid.center(at);
    // A tail, a plait or a beard hangs on the middle line.
    detours[at] = std::isfinite(detours[at]) && place.z > least_tip_offset_percent
                      ? static_cast<float>(detours[at] - place.y + 0.3 * place.z)
                      : 0;
  }
  // Hair, ears and brims stick out too, but are shorter or join the body higher up.
  std::optional<Arm> best;
  double best_length = 0;
  for (int tried = 0; tried < most_tried && !half.empty(); ++tried) {
    const int tip = *std::max_element(half.begin(), half.end(), [&](int a, int b) { return detours[a] < detours[b]; });
    if (detours[tip] < shortest) break;
    const Limb limb(solid, half, tip);
    for (const int at : half) {
      if (limb.from_tip[at] < limb.free_length() + 6) detours[at] = 0;
    }
    if (limb.free_length() < shortest || limb.radius() > thickest_share * limb.free_length()) continue;
    const Arm arm = limb.to_arm();
    const double span = distance(arm.shoulder, arm.tip);
    const bool is_better = !best || (arm.shoulder.y < best->shoulder.y - clearly_lower_percent
                                         ? span > lower_span_ratio * best_length
                                         : span > clearly_longer_span_ratio * best_length);
    if (!is_better || span < shortest_span_percent || arm.shoulder.y < crotch + shortest_trunk_percent ||
        arm.shoulder.y > highest_shoulder_percent || arm.shoulder.z < least_shoulder_offset_percent)
      continue;
    best = arm;
    best_length = span;
  }
  return best;
}

Arm place_hanging_arm(const Solid& solid, double neck_height) {
  const double shoulder_height = 0.91 * neck_height, span = 0.53 * shoulder_height;
  const double radius = 0.27 * section_at(solid, {0, shoulder_height - 3, 0}).box.high.z;
  const auto beside = [&](double height, double depth) {
    // The outermost voxels of a level show where the arm lies from front to back.
    const int level = solid.coordinate(1, height);
    Box outermost;
    for (int z = solid.size[2] - 1; z >= solid.middle() && outermost.size().z < depth; --z) {
      for (int at = solid.index(0, level, z); at < solid.index(solid.size[0], level, z); ++at) {
        if (solid.filled[at] != 0) outermost.add(solid.center(at));
      }
    }
    return Vec3{outermost.center().x, height, outermost.empty() ? 0 : outermost.high.z - depth};
  };
  return {beside(shoulder_height, radius),
          beside(shoulder_height - elbow_share * wrist_share * span, 0.8 * radius),
          beside(shoulder_height - wrist_share * span, 0.55 * radius),
          beside(shoulder_height - 0.95 * span, 0.3 * radius),
          radius,
          false};
}

}  // namespace charpipe::anatomy
