#include "charpipe/motion/footfalls.hpp"

#include "charpipe/motion/foot.hpp"
#include "charpipe/motion/signal.hpp"

namespace charpipe::motion {
namespace {

std::vector<double> sole_heights(std::span<const rig::Pose> poses, int side) {
  using namespace rig::point;
  // The game's own clips stand a few units above or below the floor.
  constexpr double highest_floor_units = 6;
  std::vector<double> heights;
  heights.reserve(poses.size());
  for (const rig::Pose& pose : poses)
    heights.push_back(std::min({pose[heel[side]].y, pose[toe[side]].y, pose[toe_tip[side]].y, pose[toe_side[side]].y}));
  const double floor = percentile(heights, 0.1);
  for (double& height : heights) height -= floor > 0 && floor < highest_floor_units ? floor : 0;
  return heights;
}

}  // namespace

std::vector<Footfall> find_footfalls(std::span<const rig::Pose> poses) {
  constexpr double least_step_units = 8, highest_lying_neck_units = 60, hard_fall_units_per_frame = 10;
  constexpr int least_air_frames = 3, falling_frames = 6;
  std::vector<Footfall> footfalls;
  if (poses.empty()) return footfalls;
  for (const int side : rig::sides) {
    const std::vector<double> heights = sole_heights(poses, side);
    const int ball = rig::point::toe[side];
    for (const Run air : runs_where(size_of(poses), [&](int i) { return heights[i] > floor_contact_height - 0.5; })) {
      const int lands = air.last + 1;
      if (lands == size_of(poses) || (air.size() < least_air_frames && air.first > 0)) continue;
      const double peak = *std::max_element(heights.begin() + air.first, heights.begin() + lands);
      const double stride = length(level(poses[lands][ball] - poses[std::max(air.first - 1, 0)][ball]));
      if (std::max(peak, stride) < least_step_units || poses[lands][rig::point::neck].y < highest_lying_neck_units)
        continue;
      double fastest = 0;
      for (int i = std::max(air.first, lands - falling_frames); i < lands; ++i)
        fastest = std::max(fastest, heights[i] - heights[i + 1]);
      footfalls.push_back({lands, side, std::min(1.0, fastest / hard_fall_units_per_frame)});
    }
  }
  std::stable_sort(footfalls.begin(), footfalls.end(),
                   [](const Footfall& a, const Footfall& b) { return a.frame < b.frame; });
  return footfalls;
}

}  // namespace charpipe::motion
