#include "charpipe/motion/library.hpp"

#include "charpipe/rig/skeleton.hpp"
#include "support/support.hpp"

namespace charpipe::test {

using namespace rig;

TEST_CASE("an empty key is the guard") {
  const Pose pose = motion::to_points(motion::pose_over_guard({}));
  for (int i = 0; i < point::count; ++i)
    CHECK(distance(pose[i], guard_pose()[i]) < (i == point::center_of_mass ? 1 : 0.5));
}

TEST_CASE("a limb arrives at its target or straightens toward it") {
  const Vec3 near{60, 170, 0}, far{500, 100, 0};
  const Pose pose =
      motion::to_points(motion::pose_over_guard({.offset = {0, -10, 0}, .hands = {{{near, -y_axis}, {far}}}}));
  CHECK(distance(pose[point::wrist[left]], near) < 1e-9);
  CHECK(pose[point::elbow[left]].y < near.y - 15);
  CHECK(std::abs(distance(pose[point::wrist[right]], pose[point::shoulder[right]]) - 90) < 0.1);
  CHECK(distance(pose[point::heel[left]], guard_pose()[point::heel[left]]) < 1e-9);
}

TEST_CASE("stock poses and blends to them keep native lengths and stay above the floor") {
  for (const motion::NamedPose& stock : motion::stock_poses()) {
    INFO(stock.name);
    const Pose halfway =
        motion::to_points(motion::blend(motion::guard_posture(), motion::to_posture(stock.points), 0.5, 0));
    double worst = 0;
    for (const Edge& edge : standard_skeleton().edges) {
      for (const Pose* pose : {&stock.points, &halfway}) {
        if (!edge.is_muscle)
          worst = std::max(worst, std::abs(distance((*pose)[edge.end1], (*pose)[edge.end2]) - edge.length));
      }
    }
    CHECK(worst < 1);
    for (const Segment& each : segments) CHECK(stock.points[each.end].y > -2);
  }
}

}  // namespace charpipe::test
