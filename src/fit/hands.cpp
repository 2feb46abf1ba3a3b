#include "charpipe/anatomy/names.hpp"
#include "charpipe/base/linear_algebra.hpp"
#include "stages.hpp"

namespace charpipe::fit {
namespace {

constexpr std::string_view finger_words = "finger index middle ring pinky little mid";
constexpr std::string_view holder_words =
    "slot socket weapon wep prop attach attachment hold holder grip item ik sword shield sleeve";

struct Digit {
  std::vector<int> bones;
  Vec3 tip;
  bool is_thumb = false, named_finger = false;
};

/// The farthest that the flesh of a bone, and of any tip bones after it, reaches.
Vec3 tip_of(const Character& character, int last, Vec3 direction) {
  const Vec3 joint = character.armature.bones[last].position;
  double reach = 0;
  for (int vertex = 0; vertex < character.mesh.vertex_count(); ++vertex) {
    if (anatomy::heaviest(character.mesh.shares[vertex]) == last)
      reach = std::max(reach, dot(character.mesh.positions[vertex] - joint, direction));
  }
  return joint + direction * reach;
}

/// Every unbranched run of weighted bones that ends the hand.
std::vector<Digit> find_digits(const Character& character, const std::vector<int>& segments, int hand,
                               int hand_segment) {
  const std::vector<anatomy::Bone>& bones = character.armature.bones;
  constexpr double least_flesh_weight = 0.1;
  std::vector<bool> fleshed(bones.size());
  for (int vertex = 0; vertex < character.mesh.vertex_count(); ++vertex) {
    if (character.is_prop(vertex)) continue;
    for (const anatomy::Share& share : character.mesh.shares[vertex])
      fleshed[share.index] = fleshed[share.index] || share.weight > least_flesh_weight;
  }
  std::vector<int> branches(bones.size());
  std::vector<bool> counts(bones.size());
  for (int bone = size_of(bones) - 1; bone >= 0; --bone) {
    counts[bone] = bone != hand && segments[bone] == hand_segment && (fleshed[bone] || branches[bone] > 0) &&
                   !anatomy::mentions(anatomy::name_words(bones[bone].name), holder_words);
    if (counts[bone] && bones[bone].parent >= 0) ++branches[bones[bone].parent];
  }
  std::vector<Digit> digits;
  for (int leaf = 0; leaf < size_of(bones); ++leaf) {
    if (!counts[leaf] || branches[leaf] > 0) continue;
    Digit& digit = digits.emplace_back();
    for (int bone = leaf; bone >= 0 && counts[bone] && branches[bone] <= 1; bone = bones[bone].parent) {
      digit.bones.insert(digit.bones.begin(), bone);
      const Strings name = anatomy::name_words(bones[bone].name);
      digit.is_thumb = digit.is_thumb || anatomy::mentions(name, "thumb finger0");
      digit.named_finger = digit.named_finger || anatomy::mentions(name, finger_words);
    }
    const Vec3 before = bones[digit.bones.size() > 1 ? bones[leaf].parent : hand].position;
    digit.tip = tip_of(character, leaf,
                       unit(unit(bones[leaf].position - before) + unit(bones[leaf].centroid - bones[leaf].position)));
  }
  return digits;
}

/// With no name to go by, the thumb is the digit that ends well short of the others.
void find_unnamed_thumb(std::vector<Digit>& digits, Vec3 wrist) {
  if (digits.size() < 3 || std::any_of(digits.begin(), digits.end(), [](const Digit& digit) { return digit.is_thumb; }))
    return;
  Vec3 mean;
  for (const Digit& digit : digits) mean += (digit.tip - wrist) / size_of(digits);
  const auto reach = [&](const Digit& digit) { return dot(digit.tip - wrist, mean) / dot(mean, mean); };
  Digit& shortest = *std::min_element(digits.begin(), digits.end(),
                                      [&](const Digit& a, const Digit& b) { return reach(a) < reach(b); });
  constexpr double thumb_share_of_mean_reach = 0.8;
  shortest.is_thumb = digits.size() == 5 || reach(shortest) < thumb_share_of_mean_reach;
}

/// Turns each bone of a digit to its direction, recording the map of every bone that moves.
template <class Direction>
void aim(const Character& character, const Digit& digit, const Direction& direction_at, std::vector<Affine>& maps) {
  const std::vector<anatomy::Bone>& bones = character.armature.bones;
  constexpr double shortest_aimed_units = 0.1;
  Affine carried;
  for (int i = 0; i < size_of(digit.bones); ++i) {
    const Vec3 joint = carried * bones[digit.bones[i]].position;
    const Vec3 span = carried * (i + 1 < size_of(digit.bones) ? bones[digit.bones[i + 1]].position : digit.tip) - joint;
    const Mat3 turn = length(span) > shortest_aimed_units ? swing(unit(span), direction_at(i, joint)) : Mat3{};
    carried = Affine{turn, joint - turn * joint} * carried;
    for (const int bone : character.armature.subtree(digit.bones[i])) maps[bone] = carried;
  }
}

void repose(Character& character, const std::vector<Affine>& maps) {
  for (int vertex = 0; vertex < character.mesh.vertex_count(); ++vertex) {
    Vec3& position = character.mesh.positions[vertex];
    Vec3 shift;
    for (const anatomy::Share& share : character.mesh.shares[vertex])
      shift += (maps[share.index] * position - position) * share.weight;
    position += shift;
  }
  for (int bone = 0; bone < size_of(maps); ++bone)
    character.armature.bones[bone].position = maps[bone] * character.armature.bones[bone].position;
}

/// A flat, open hand with no finger bones closes as one piece. A fist, a paw or a ball stays as it is.
void fold_flat_hand(Character& character, int hand, std::vector<int>& segments, HandShape& shape) {
  const Vec3 wrist = character.armature.bones[hand].position;
  std::vector<Vec3> flesh;
  for (int vertex = 0; vertex < character.mesh.vertex_count(); ++vertex) {
    if (!character.is_prop(vertex) && segments[anatomy::heaviest(character.mesh.shares[vertex])] == segments[hand])
      flesh.push_back(character.mesh.positions[vertex]);
  }
  const PrincipalAxes spread = principal_axes(flesh);
  const Vec3 palm = unit(spread.center - wrist), across = unit(cross(spread.axes.c, palm));
  double reach = 0;
  for (const Vec3 position : flesh) reach = std::max(reach, dot(position - wrist, palm));
  constexpr double flat_share_of_reach = 0.12, flat_share_of_width = 0.7, fore_and_aft_cosine = 0.6;
  constexpr int fewest_vertices = 20;
  // Without a thumb to go by, only a hand whose width runs fore and aft shows which side is its palm.
  if (flesh.size() < fewest_vertices || spread.spread.z > flat_share_of_reach * reach ||
      spread.spread.z > flat_share_of_width * spread.spread.y || std::abs(across.x) < fore_and_aft_cosine)
    return;
  shape = {palm, across * std::copysign(1.0, across.x), {add_finger_joints(character, hand, wrist + palm * reach)}};
  segments.resize(character.armature.bones.size(), segments[hand]);
}

}  // namespace

HandShape shape_hand(Character& character, const anatomy::Roles& roles, std::vector<int>& segments, int side,
                     bool with_fingers) {
  const std::vector<anatomy::Bone>& bones = character.armature.bones;
  const int hand = roles[anatomy::role::hand[side]];
  const Vec3 wrist = bones[hand].position;
  // At rest, whether the arms are out or down, thumbs point forward.
  HandShape shape{unit(wrist - bones[roles[anatomy::role::forearm[side]]].position, -y_axis)};
  shape.thumb_side = basis(shape.palm, x_axis + y_axis * 0.01).b;

  std::vector<Digit> fingers = find_digits(character, segments, hand, rig::segment::hand[side]), thumbs;
  find_unnamed_thumb(fingers, wrist);
  std::copy_if(fingers.begin(), fingers.end(), std::back_inserter(thumbs),
               [](const Digit& digit) { return digit.is_thumb; });
  for (Digit& finger : fingers) {
    // Counting from the knuckle leaves out both the bones in the palm and any tip bone.
    constexpr double palm_share_of_reach = 0.33;
    std::erase_if(finger.bones, [&](int bone) {
      return distance(bones[bone].position, wrist) < palm_share_of_reach * distance(finger.tip, wrist);
    });
    finger.bones.resize(std::min<std::size_t>(finger.bones.size(), 3));
  }
  const bool several = fingers.size() > 1;
  std::erase_if(fingers, [&](const Digit& digit) {
    return digit.is_thumb || digit.bones.empty() || !(several || digit.named_finger);
  });
  if (fingers.empty() && with_fingers) fold_flat_hand(character, hand, segments, shape);
  if (fingers.empty()) return shape;

  Vec3 knuckles;
  for (const Digit& finger : fingers) knuckles += bones[finger.bones[0]].position / size_of(fingers);
  shape.palm = unit(knuckles - wrist, shape.palm);
  shape.thumb_side = basis(shape.palm, thumbs.empty() ? shape.thumb_side : thumbs[0].tip - wrist).b;
  const auto toward_thumb = [&](const Digit& a, const Digit& b) {
    return dot(bones[a.bones[0]].position - bones[b.bones[0]].position, shape.thumb_side) < 0;
  };
  std::sort(fingers.begin(), fingers.end(), toward_thumb);
  const Vec3 index_knuckle = bones[fingers.back().bones[0]].position;
  if (fingers.size() > 1) shape.thumb_side = basis(shape.palm, index_knuckle - bones[fingers[0].bones[0]].position).b;
  if (!with_fingers) return shape;

  const Vec3 inward = cross(shape.palm, shape.thumb_side) * (side == rig::left ? 1 : -1);
  std::vector<Affine> maps(bones.size());
  for (const Digit& finger : fingers) {
    // The guard's leading hand only curls by 0.7, so a slight bend is left in to finish its fist.
    aim(
        character, finger,
        [&](int level, Vec3 /*joint*/) { return unit(shape.palm + inward * std::tan(radians(8.0 + 9 * level))); },
        maps);
    shape.fingers.push_back(finger.bones);
  }
  const Vec3 beside_fist = index_knuckle + inward * (0.4 * distance(knuckles, wrist));
  for (const Digit& thumb : thumbs) {
    const Vec3 direction = unit(beside_fist - bones[thumb.bones[0]].position, shape.palm);
    aim(
        character, thumb,
        [&](int level, Vec3 /*joint*/) { return unit(direction + (shape.thumb_side * (0.3 - 0.4 * level))); }, maps);
  }
  repose(character, maps);
  for (int bone = 0; bone < size_of(maps); ++bone) {
    if (maps[bone].origin != Vec3{}) shape.straightened[bone] = maps[bone].axes;
  }
  return shape;
}

}  // namespace charpipe::fit
