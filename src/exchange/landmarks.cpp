#include "landmarks.hpp"

namespace charpipe::exchange {
namespace {

constexpr double flattest_share = 0.004, most_leverage = 40;

/// A point whose distance from the vertex should not change.
struct Tether {
  int point;
  double length, weight;
};

template <class Visit>
void for_each_four(const std::vector<int>& points, int count, const Visit& visit) {
  for (int a = 3; a < count; ++a) {
    for (int b = 2; b < a; ++b) {
      for (int c = 1; c < b; ++c) {
        for (int d = 0; d < c; ++d) visit(std::array{points[d], points[c], points[b], points[a]});
      }
    }
  }
}

}  // namespace

double Attachment::leverage() const {
  return std::abs(weights[0]) + std::abs(weights[1]) + std::abs(weights[2]) + std::abs(weights[3]);
}

Vec3 Attachment::place(const rig::Pose& pose) const {
  Vec3 sum;
  for (int i = 0; i < 4; ++i) sum += pose[points[i]] * weights[i];
  return sum;
}

Attachment attach(Vec3 vertex, const std::array<int, 4>& points, const rig::Pose& rest) {
  const Vec3 origin = rest[points[0]];
  const Mat3 spans{rest[points[1]] - origin, rest[points[2]] - origin, rest[points[3]] - origin};
  // The tetrahedron's least height, against its size.
  double largest_face = 0, longest = 0;
  for (int i = 0; i < 4; ++i) {
    const Vec3 a = rest[points[(i + 1) % 4]] - rest[points[i]], b = rest[points[(i + 2) % 4]] - rest[points[i]];
    largest_face = std::max(largest_face, dot(cross(a, b), cross(a, b)));
    longest = std::max({longest, dot(a, a), dot(b, b)});
  }
  if (square(determinant(spans)) <= square(flattest_share) * largest_face * longest + 1e-18) return {points};
  const Vec3 shares = inverse(spans) * (vertex - origin);
  Attachment found{points, {1 - shares.x - shares.y - shares.z, shares.x, shares.y, shares.z}};
  found.fault = found.leverage() <= most_leverage ? Attachment::Fault::none : Attachment::Fault::unstable;
  return found;
}

LandmarkChooser::LandmarkChooser(const rig::Model& body, std::vector<rig::Pose> poses)
    : rest_(body.rest_pose()), poses_(std::move(poses)) {
  // Weapon points fly off when the fighter is disarmed.
  const auto is_usable = [&](int point) {
    return body.nodes[point].kind == rig::Node::Kind::point && !body.nodes[point].name.starts_with("Weapon-");
  };
  for (int point = 0; point < size_of(rest_); ++point) {
    if (is_usable(point)) candidates_.push_back(point);
  }
  looseness_.resize(rest_.size() * rest_.size());
  for (const rig::Pose& pose : poses_) {
    for (const int a : candidates_) {
      for (const int b : candidates_)
        looseness_[a * rest_.size() + b] +=
            static_cast<float>(square(distance(pose[a], pose[b]) - distance(rest_[a], rest_[b])) / size_of(poses_));
    }
  }
  for (const rig::Edge& edge : body.edges) {
    if (!edge.is_muscle && is_usable(edge.end1) && is_usable(edge.end2)) bones_.push_back({edge.end1, edge.end2});
  }
}

Attachment LandmarkChooser::choose(Vec3 vertex) const {
  constexpr int nearest_bones = 3;
  constexpr double falloff = 3, slip = 0.1, shear = 0.1;
  std::vector<std::pair<double, int>> gaps;
  gaps.reserve(bones_.size());
  for (const auto& [start, end] : bones_)
    gaps.emplace_back(distance(vertex, nearest_on_segment(vertex, rest_[start], rest_[end])), size_of(gaps));
  std::sort(gaps.begin(), gaps.end());
  std::vector<Tether> tethers;
  for (int i = 0; i < std::min(nearest_bones, size_of(gaps)); ++i) {
    for (const int point : bones_[gaps[i].second])
      tethers.push_back({point, distance(vertex, rest_[point]), std::exp((gaps[0].first - gaps[i].first) / falloff)});
  }
  // The ends of the nearest bone come first, however long it is.
  const auto remoteness = [&](int point) {
    const bool is_end = !tethers.empty() && (point == tethers[0].point || point == tethers[1].point);
    return is_end ? 0 : distance(vertex, rest_[point]);
  };
  std::vector<int> nearby = candidates_;
  std::stable_sort(nearby.begin(), nearby.end(), [&](int a, int b) { return remoteness(a) < remoteness(b); });

  Attachment best;
  double least = HUGE_VAL;
  for (const int count : {15, 28}) {
    if (best.fault == Attachment::Fault::none) break;
    for_each_four(nearby, std::min(count, size_of(nearby)), [&](const std::array<int, 4>& points) {
      const Attachment tried = attach(vertex, points, rest_);
      if (tried.fault == Attachment::Fault::unstable && least == HUGE_VAL) best = tried;
      if (tried.fault != Attachment::Fault::none) return;
      double cost = 0;
      for (int i = 0; i < 4; ++i) cost += square(slip * tried.weights[i] * distance(vertex, rest_[points[i]]));
      for (const int a : points) {
        for (const int b : points) cost += looseness_[a * rest_.size() + b] * shear;
      }
      for (int i = 0; i < size_of(poses_) && cost < least; ++i) {
        const Vec3 placed = tried.place(poses_[i]);
        for (const Tether& tether : tethers)
          cost += tether.weight * square(distance(placed, poses_[i][tether.point]) - tether.length) / size_of(poses_);
      }
      if (cost >= least) return;
      least = cost;
      best = tried;
    });
  }
  return best;
}

}  // namespace charpipe::exchange
