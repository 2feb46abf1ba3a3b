// Seen from the side, a tracker mistakes left for right for a few frames. Limbs do not jump, so of all the ways to
// label the frames, the one with the smoothest paths and the fewest changes is taken.
#include "fitting.hpp"

namespace charpipe::tracking {
namespace {

/// Joints that change sides together.
using SideGroup = std::vector<joint::Pair>;

class Labelling {
 public:
  Labelling(const Landmarks& landmarks, const SideGroup& group, double leg)
      : landmarks_(landmarks), group_(group), leg_(leg) {
    for (int i = 0; i < size_of(landmarks.frames); ++i) {
      const auto& points = landmarks.frames[i].points;
      const auto [less_sure, surer] = std::minmax(points[group[0][0]].confidence, points[group[0][1]].confidence);
      // As it changes its mind, a tracker is unsure and puts both limbs midway, which would hide the jump.
      if (less_sure > 0 && surer >= least_sure_confidence) seen_.push_back(i);
    }
  }

  /// The frames that have the group the wrong way round. A state's bits are this frame's choice and the last one's.
  std::vector<int> swapped_frames() const {
    // In leg lengths for each joint. The tracker is right more often than not.
    constexpr double cost_a_second = 0.9, cost_of_a_change = 0.04;
    if (seen_.size() < 3) return {};
    std::vector<std::array<int, 4>> came_from(seen_.size());
    std::array<double, 4> costs{0, 1, 1, 2};
    for (double& cost : costs) cost *= cost_of_a_change * size_of(group_);
    for (int n = 2; n < size_of(seen_); ++n) {
      std::array<double, 4> next{HUGE_VAL, HUGE_VAL, HUGE_VAL, HUGE_VAL};
      const double seconds = std::min(0.1, time(n) - time(n - 1));
      for (int choices = 0; choices < 8; ++choices) {
        const bool is_swapped = (choices & 1) != 0, changes = is_swapped != ((choices & 2) != 0);
        const double cost =
            costs[choices >> 1] + roughness(n, choices) +
            size_of(group_) * ((is_swapped ? cost_a_second * seconds : 0) + (changes ? cost_of_a_change : 0));
        if (cost >= next[choices & 3]) continue;
        next[choices & 3] = cost;
        came_from[n][choices & 3] = choices >> 1;
      }
      costs = next;
    }
    std::vector<int> frames;
    int state = static_cast<int>(std::min_element(costs.begin(), costs.end()) - costs.begin());
    for (int n = size_of(seen_) - 1; n >= 0; --n) {
      if ((state & 1) != 0) frames.push_back(seen_[n]);
      state = n >= 2 ? came_from[n][state] : state >> 1;
    }
    return frames;
  }

 private:
  double time(int n) const { return landmarks_.seconds_of(seen_[n]); }

  /// How much the joints' speeds change at the frame before `n`, as distances in a thirtieth of a second.
  double roughness(int n, int choices) const {
    double sum = 0;
    for (const joint::Pair pair : group_) {
      for (const int s : rig::sides) {
        std::array<Vec3, 3> at;
        double trust = 1;
        for (int back = 0; back < 3; ++back) {
          const Landmark& point = landmarks_.frames[seen_[n - back]].points[pair[s ^ (choices >> back & 1)]];
          at[back] = {point.x, point.y, std::isfinite(point.depth) ? point.depth / 2 : 0};
          trust = point.confidence > 0 ? trust : 0;
        }
        const Vec3 change = (at[0] - at[1]) / (time(n) - time(n - 1)) - (at[1] - at[2]) / (time(n - 1) - time(n - 2));
        sum += trust * length(change) / 30 / leg_ / 2;
      }
    }
    return sum;
  }

  const Landmarks& landmarks_;
  const SideGroup& group_;
  double leg_;
  std::vector<int> seen_;
};

}  // namespace

int undo_swaps(Landmarks& landmarks) {
  const double leg = leg_pixels(landmarks);
  std::vector<bool> is_changed(landmarks.frames.size());
  for (const SideGroup& group :
       {SideGroup{joint::shoulder}, SideGroup{joint::hip}, SideGroup{joint::ear}, SideGroup{joint::elbow, joint::wrist},
        SideGroup{joint::knee, joint::ankle, joint::heel, joint::toe}}) {
    for (const int frame : Labelling(landmarks, group, leg).swapped_frames()) {
      auto& points = landmarks.frames[frame].points;
      for (const joint::Pair pair : group) std::swap(points[pair[0]], points[pair[1]]);
      is_changed[frame] = true;
    }
  }
  return static_cast<int>(std::count(is_changed.begin(), is_changed.end(), true));
}

}  // namespace charpipe::tracking
