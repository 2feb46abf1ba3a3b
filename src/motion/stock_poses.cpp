#include <stdexcept>

#include "charpipe/motion/poser.hpp"
#include "charpipe/rig/skeleton.hpp"

namespace charpipe::motion {
namespace {

constexpr double ankle_height = 14;
constexpr Vec3 down{0, -1, 0}, up{0, 1, 0}, ahead{1, 0, 0}, behind{-1, 0, 0};

LimbKey fist(Vec3 target, Vec3 bend) { return {target, bend, {}, 1}; }
LimbKey open_hand(Vec3 target, Vec3 bend) { return {target, bend, {}, 0}; }
LimbKey on_floor(int side, double x, double z, Vec3 bend) {
  return {Vec3{x, 5, z}, bend, side == rig::left ? Turn{28, -8, 90} : Turn{12, -10, -90}, 0};
}
LimbKey raised(Vec3 target, Vec3 bend) { return {target, bend}; }

/// A foot flat on the floor, pointing `heading` degrees from the opponent toward the viewer.
LimbKey standing(int side, double x, double z, double heading) {
  const Vec3 toes = guard_posture().legs[side].axes.a;
  return {Vec3{x, ankle_height, z}, rotation(y_axis, radians(-heading)) * ahead,
          Turn{degrees(std::atan2(toes.z, toes.x)) - heading}};
}

std::vector<std::pair<const char*, PoseKey>> keys() {
  using rig::left;
  using rig::right;
  const LimbKey rides{.closed = 1};
  return {
      {"jab", {{16, -3, 0}, {-5, 4}, {-5, 8}, {15}, {fist({140, 176, 6}, down), rides}}},
      {"cross",
       {{24, -6, 0},
        {75, 6},
        {45, 12},
        {35},
        {fist({62, 165, -22}, down), fist({150, 170, 0}, down)},
        {LimbKey{}, standing(right, -34, 10, 35)}}},
      {"uppercut",
       {{22, 12, 0},
        {65, -4},
        {35, -10},
        {30, -15},
        {rides, fist({52, 258, 4}, ahead)},
        {LimbKey{}, standing(right, -22, 10, 45)}}},
      {"block",
       {{-10, -10, 0},
        {25, -4},
        {10, 14},
        {20, 18},
        {fist({30, 192, 0}, {1, -1, 0}), fist({26, 180, 18}, {1, -1, 0.5})}}},
      {"front kick",
       {{18, 18, 0},
        {75, -26},
        {-15, 14},
        {35, 20},
        {fist({38, 188, -20}, down), fist({-34, 132, 34}, behind)},
        {standing(left, 2, -8, -25), raised({136, 146, 8}, up)}}},
      {"high kick",
       {{-8, 22, 0},
        {-8, -52},
        {0, 14},
        {20, 45},
        {fist({6, 150, 34}, down), fist({-58, 150, 40}, down)},
        {raised({82, 214, 0}, {0, 0.3, 1}), standing(right, -10, 4, 130)}}},
      {"axe kick",
       {{6, 24, 0},
        {70, -24},
        {0, 16},
        {35, 20},
        {open_hand({-20, 170, -75}, down), open_hand({-50, 150, 60}, down)},
        {standing(left, -4, -6, -30), raised({44, 242, 12}, behind)}}},
      {"sweep",
       {{-18, -66, 0},
        {0, -22, 28},
        {0, -10, 24},
        {20, 25, -25},
        {on_floor(left, -20, 48, behind), on_floor(right, -74, 40, behind)},
        {raised({102, 16, 4}, up), standing(right, -36, 2, 110)}}},
      {"crouch", {{4, -52, 0}, {25, 24}, {5, 24}, {25, -15}, {rides, rides}}},
      {"lunge",
       {{26, -30, 0},
        {70, 22},
        {-45, 8},
        {35, -20},
        {open_hand({146, 128, -6}, down), open_hand({-40, 150, 20}, down)},
        {standing(left, 84, -10, 5), standing(right, -70, 10, 60)}}},
      {"tuck",
       {{0, 60, 0},
        {78, 55},
        {0, 55},
        {40, 50},
        {fist({52, 132, -22}, {0, 0, -1}), fist({52, 132, 22}, {0, 0, 1})},
        {raised({-14, 122, -12}, ahead), raised({-16, 124, 12}, ahead)}}},
      {"back arch",
       {{0, 22, 0},
        {78, -62},
        {0, -50},
        {40, -60},
        {open_hand({-122, 62, -22}, behind), open_hand({-122, 62, 22}, behind)},
        {standing(left, 44, -12, 0), standing(right, 40, 12, 0)}}},
      {"handstand",
       {{0, 50, 0},
        {78, -186},
        {0, -14},
        {40, -30},
        {on_floor(left, 6, -24, behind), on_floor(right, 6, 24, behind)},
        {raised({-72, 246, -12}, behind), raised({66, 236, 12}, up)}}},
      {"upright",
       {{0, 27, 0},
        {78},
        {0, -8},
        {40},
        {open_hand({6, 118, -32}, behind), open_hand({6, 118, 32}, behind)},
        {standing(left, 0, -13, -5), standing(right, 0, 13, 5)}}},
      {"fallen",
       {{0, -88, 0},
        {70, -86},
        {0, 6},
        {30, 15},
        {open_hand({-120, 10, -60}, {0, 0, -1}), open_hand({-10, 30, 52}, down)},
        {raised({112, 16, -22}, up), standing(right, 62, 18, 10)}}},
  };
}

}  // namespace

const std::vector<NamedPose>& stock_poses() {
  static const std::vector<NamedPose> poses = [] {
    std::vector<NamedPose> all{{"guard", rig::guard_pose()}};
    for (const auto& [name, key] : keys()) all.push_back({name, to_points(pose_over_guard(key))});
    return all;
  }();
  return poses;
}

const rig::Pose& stock_pose(std::string_view name) {
  for (const NamedPose& pose : stock_poses()) {
    if (pose.name == name) return pose.points;
  }
  throw std::logic_error("no stock pose is called " + std::string(name));
}

}  // namespace charpipe::motion
