// Gait labs strap plates of markers to the thigh and shin, and take those on the joints off before the trials.
#include "marker_shape.hpp"

namespace charpipe::anatomy {
namespace {

class ShinFinder {
 public:
  ShinFinder(const std::vector<source::Marker>& markers, const MarkerSet& set, int side)
      : markers_(markers),
        set_(set),
        side_(side),
        up_(up_of(markers)),
        waist_(set.has_both(Site::waist_front) ? Site::waist_front : Site::hip) {}

  /// Three markers that keep their distances, on this side, about a shin's depth below the hip.
  std::vector<int> find_cluster() {
    constexpr double most_slack = 0.04, highest_share = 0.52, lowest_share = 0.9;
    std::vector<double> depths(markers_.size()), outward(markers_.size());
    for (int index = 0; index < size_of(markers_); ++index) {
      for (const int frame : some_frames(markers_)) {
        const Vec3 off = markers_[index].positions[frame] - waist(frame, side_);
        const Vec3 across = waist(frame, side_) - waist(frame, 1 - side_);
        if (!is_finite(off + across)) continue;
        depths[index] = std::max(depths[index], -dot(off, up_));
        outward[index] += dot(off + across / 2, across);
      }
    }
    const double leg = std::max(*std::max_element(depths.begin(), depths.end()), shortest_leg());
    std::vector<int> near, best;
    for (int index = 0; index < size_of(markers_) && near.size() < 16; ++index) {
      if (outward[index] > 0 && depths[index] > highest_share * leg && depths[index] < lowest_share * leg)
        near.push_back(index);
    }
    double largest = 0;
    for (int i = 0; i < size_of(near) * size_of(near) * size_of(near); ++i) {
      const std::vector three{near[i % near.size()], near[i / near.size() % near.size()],
                              near[i / near.size() / near.size()]};
      if (three[0] >= three[1] || three[1] >= three[2]) continue;
      double area = 0;
      for (const int frame : some_frames(markers_)) {
        const Vec3 first = markers_[three[0]].positions[frame];
        const double own =
            length(cross(markers_[three[1]].positions[frame] - first, markers_[three[2]].positions[frame] - first));
        area += std::isfinite(own) ? own : 0;
      }
      const auto is_rigid = [&](int a) {
        return slack_between(markers_[three[a]], markers_[three[(a + 1) % 3]]) < most_slack;
      };
      if (area <= largest || !is_rigid(0) || !is_rigid(1) || !is_rigid(2)) continue;
      largest = area;
      best = three;
    }
    leg_ = leg;
    return best;
  }

  Affine cluster_at(const std::vector<int>& cluster, int frame) const {
    const Vec3 a = markers_[cluster[0]].positions[frame], b = markers_[cluster[1]].positions[frame],
               c = markers_[cluster[2]].positions[frame];
    return is_finite(a + b + c) ? Affine{basis(b - a, c - a), (a + b + c) / 3} : Affine{{}, {NAN, NAN, NAN}};
  }

  /// The knee and the ankle in the cluster's own space. They are placed by proportion where the leg stands straightest.
  std::optional<std::array<Vec3, 2>> find_joints(const std::vector<int>& cluster) const {
    constexpr double knee_depth_share = 0.5, ankle_depth_share = 0.94, shin_radius_share = 0.045;
    int straightest = -1;
    double deepest = 0;
    for (const int frame : some_frames(markers_)) {
      const double depth = dot(waist(frame, side_) - cluster_at(cluster, frame).origin, up_);
      if (!(depth > deepest) || !is_finite(waist(frame, 1 - side_))) continue;
      deepest = depth;
      straightest = frame;
    }
    if (straightest < 0) return std::nullopt;
    const Affine plate = cluster_at(cluster, straightest);
    const Vec3 top = lerp(waist(straightest, side_), waist(straightest, 1 - side_), 0.14);
    // The bone lies under the plate, on the side that is nearer the line below the hip.
    const Vec3 inward =
        plate.axes.c * std::copysign(shin_radius_share * leg_, dot(reject(top - plate.origin, up_), plate.axes.c));
    const Vec3 down = unit(plate.origin + inward - top);
    return std::array{inverse(plate) * (top + down * (knee_depth_share * leg_)),
                      inverse(plate) * (top + down * (ankle_depth_share * leg_))};
  }

 private:
  Vec3 waist(int frame, int side) const { return markers_[set_.at(waist_, side)[0]].positions[frame]; }
  /// Where the feet have no markers either. A leg is at least three times as long as the hips are wide.
  double shortest_leg() const {
    double width = 0;
    for (const int frame : some_frames(markers_))
      width = std::isfinite(distance(waist(frame, 0), waist(frame, 1))) ? distance(waist(frame, 0), waist(frame, 1))
                                                                        : width;
    return (waist_ == Site::hip ? 2.3 : 3) * width;
  }

  const std::vector<source::Marker>& markers_;
  const MarkerSet& set_;
  int side_;
  Vec3 up_;
  Site waist_;
  double leg_ = 0;  // From the waist down, once a cluster has been looked for.
};

}  // namespace

void add_joints_on_clusters(std::vector<source::Marker>& markers, MarkerSet& set) {
  if (!set.has_both(Site::waist_front) && !set.has_both(Site::hip)) return;
  std::vector<source::Marker> added;
  for (const int side : rig::sides) {
    if (set.has(Site::knee, side) && set.has(Site::ankle, side)) continue;
    ShinFinder finder(markers, set, side);
    const std::vector<int> cluster = finder.find_cluster();
    const auto joints = cluster.empty() ? std::nullopt : finder.find_joints(cluster);
    for (int joint = 0; joints && joint < 2; ++joint) {
      const auto [outer, inner] =
          joint == 0 ? std::pair{Site::knee, Site::knee_inner} : std::pair{Site::ankle, Site::ankle_inner};
      if (set.has(outer, side)) continue;
      set.at(outer, side) = set.at(inner, side) = {size_of(markers) + size_of(added)};
      source::Marker& marker = added.emplace_back(source::Marker{"on the cluster of " + markers[cluster[0]].label});
      for (int frame = 0; frame < size_of(markers[0].positions); ++frame)
        marker.positions.push_back(finder.cluster_at(cluster, frame) * (*joints)[joint]);
    }
  }
  std::move(added.begin(), added.end(), std::back_inserter(markers));
}

}  // namespace charpipe::anatomy
