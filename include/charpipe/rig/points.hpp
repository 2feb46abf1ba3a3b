// The 67-point skeleton by index, and the segments that skins are built on.
#pragma once

#include <array>
#include <string_view>
#include <vector>

#include "charpipe/base/geometry.hpp"

namespace charpipe::rig {

/// A position for each node of a model, in native units and file space: Y up, facing +X, left toward -Z.
using Pose = std::vector<Vec3>;

/// Indexes a pair. The left is the game's `_1`, the right its `_2`.
inline constexpr int left = 0, right = 1;
inline constexpr std::array<int, 2> sides{left, right};
using Pair = std::array<int, 2>;
constexpr std::string_view side_name(int side) { return side == left ? "left" : "right"; }

/// Positions in the standard skeleton's order.
namespace point {
inline constexpr int count = 67;
inline constexpr int top = 0, neck = 1, pivot = 18, stomach = 27, chest = 28, head = 43, center_of_mass = 54;
inline constexpr int chest_front = 48, stomach_front = 49, pelvis_front = 50, head_front = 53;
inline constexpr Pair chest_side{45, 44}, stomach_side{47, 46}, head_side{52, 51};
inline constexpr Pair shoulder{3, 2}, elbow{5, 4}, wrist{7, 6}, knuckles{37, 35}, knuckles_side{38, 36};
inline constexpr Pair fingertips{40, 39}, fingertips_side{42, 41}, finger_end{9, 8};
inline constexpr Pair hip{11, 10}, knee{13, 12}, ankle{15, 14}, heel{31, 30};
inline constexpr Pair toe{17, 16}, toe_tip{33, 29}, toe_side{34, 32};
/// The first of each hand's four weapon points.
inline constexpr Pair weapon{19, 23};
}  // namespace point

/// The first 17 segments carry a frame; all 21 have a length in Proportions. Parents come before children.
namespace segment {
inline constexpr int pelvis = 0, stomach = 1, chest = 2, neck = 3, head = 4;
inline constexpr Pair upper_arm{5, 8}, forearm{6, 9}, hand{7, 10}, thigh{11, 13}, shin{12, 14}, foot{15, 16};
inline constexpr Pair clavicle{17, 18}, hip{19, 20};
inline constexpr int framed_count = 17, count = 21;

/// The ten segments that swing from a rest direction.
constexpr bool is_limb(int index) { return index >= upper_arm[left] && index <= shin[right]; }
constexpr bool is_hand(int index) { return index == hand[left] || index == hand[right]; }
constexpr bool is_forearm(int index) { return index == forearm[left] || index == forearm[right]; }
constexpr bool is_arm(int index) { return index >= upper_arm[left] && index <= hand[right]; }
constexpr bool is_leg(int index) { return index >= thigh[left] && index <= foot[right]; }
constexpr int side_of_arm(int index) { return index >= upper_arm[right] ? right : left; }
/// The frame that a limb segment swings from.
constexpr int parent_of_limb(int index) {
  if (index == upper_arm[left] || index == upper_arm[right]) return chest;
  return index == thigh[left] || index == thigh[right] ? pelvis : index - 1;
}
}  // namespace segment

struct Segment {
  int start, end;  ///< Standard points.
};

inline constexpr std::array<Segment, segment::count> segments = [] {
  std::array<Segment, segment::count> table{{{point::pivot, point::stomach},
                                             {point::stomach, point::chest},
                                             {point::chest, point::neck},
                                             {point::neck, point::head},
                                             {point::head, point::top}}};
  for (const int s : sides) {
    table[segment::upper_arm[s]] = {point::shoulder[s], point::elbow[s]};
    table[segment::forearm[s]] = {point::elbow[s], point::wrist[s]};
    table[segment::hand[s]] = {point::wrist[s], point::fingertips[s]};
    table[segment::thigh[s]] = {point::hip[s], point::knee[s]};
    table[segment::shin[s]] = {point::knee[s], point::ankle[s]};
    table[segment::foot[s]] = {point::heel[s], point::toe_tip[s]};
    table[segment::clavicle[s]] = {point::neck, point::shoulder[s]};
    table[segment::hip[s]] = {point::pivot, point::hip[s]};
  }
  return table;
}();

std::string_view point_name(int standard_point);
/// The segment between two named points, in that direction; -1 if there is none.
int find_segment(std::string_view start, std::string_view end);

}  // namespace charpipe::rig
