#include "charpipe/exchange/layers.hpp"

#include <set>

namespace charpipe::exchange {
namespace {

using source::Track;

/// A node, and all above it.
std::vector<int> line_to_root(const source::Scene& scene, int node) {
  std::vector<int> line;
  for (; node >= 0; node = scene.nodes[node].parent) line.push_back(node);
  return line;
}

/// Every change is linear in the values, so it suits tangents too, and holds between the keys as well as on them.
void rebase_track(Track& track, const source::Transform& stored, source::Transform& reference) {
  const bool is_cubic = track.interpolation == Track::Interpolation::cubic, turns = track.path == Track::Path::rotation;
  const std::size_t width = turns ? 4 : 3;
  const auto element = [&](std::size_t index) {
    const double* at = &track.values[index * width];
    return Quat{turns ? at[3] : 0, {at[0], at[1], at[2]}};
  };
  const Quat first = element(is_cubic ? 1 : 0);
  if (turns) reference.rotation = normalized(first);
  if (track.path == Track::Path::translation) reference.translation = first.v;
  // Nothing can be a multiple of a scale of 0, so the stored scale is the reference there.
  for (int axis = 0; axis < 3 && track.path == Track::Path::scale; ++axis) {
    if (std::abs(first.v[axis]) > epsilon) reference.scale[axis] = first.v[axis];
  }
  for (std::size_t index = 0; index * width < track.values.size(); ++index) {
    Quat value = element(index);
    if (turns) value = stored.rotation * Quat{reference.rotation.w, -reference.rotation.v} * value;
    if (track.path == Track::Path::translation && (!is_cubic || index % 3 == 1))
      value.v += stored.translation - reference.translation;
    for (int axis = 0; axis < 3 && track.path == Track::Path::scale; ++axis)
      value.v[axis] *= reference.scale[axis] == 0 ? 1 : stored.scale[axis] / reference.scale[axis];
    std::copy_n(std::array{value.v.x, value.v.y, value.v.z, value.w}.begin(), width, &track.values[index * width]);
  }
}

}  // namespace

Mask whole_body_mask(const fit::Character& character) {
  Mask mask;
  for (int bone = 0; bone < size_of(character.armature.bones); ++bone) {
    const bool swings = bone < size_of(character.bone_springs) && character.bone_springs[bone] >= 0;
    if (const int node = character.armature.bones[bone].node; node >= 0 && !swings) mask[node] = 1;
  }
  return mask;
}

Mask upper_body_mask(const source::Scene& scene, const fit::Character& character) {
  namespace role = anatomy::role;
  const auto node_of = [&](int index) {
    return character.roles[index] < 0 ? -1 : character.armature.bones[character.roles[index]].node;
  };
  std::set<int> lower, upper;
  for (int index = 0; index < role::count; ++index) {
    const bool is_lower = index == role::pelvis || (index > role::head && !role::is_arm(index));
    for (const int node : line_to_root(scene, is_lower ? node_of(index) : -1)) lower.insert(node);
    if (!is_lower && index != role::spine) upper.insert(node_of(index));
  }
  std::erase_if(upper, [&](int node) { return lower.contains(node); });
  std::vector<int> spine = line_to_root(scene, node_of(role::chest));
  std::erase_if(spine, [&](int node) { return lower.contains(node); });
  // Where the chest also carries the legs, a collarbone hangs from nothing that is in the mask.
  for (const int index : {role::head, role::upper_arm[0], role::upper_arm[1]}) {
    for (const int node : line_to_root(scene, node_of(index))) {
      if (!lower.contains(node) && std::ranges::count(spine, node) == 0) upper.insert(node);
    }
  }
  Mask mask;
  for (const auto& bone : whole_body_mask(character)) {
    if (lower.contains(bone.first)) continue;
    for (const int above : line_to_root(scene, bone.first)) {
      const int place = static_cast<int>(std::ranges::find(spine, above) - spine.begin());
      if (!upper.contains(above) && place == size_of(spine)) continue;
      mask[bone.first] = upper.contains(above) ? 1 : 1 - static_cast<double>(place) / size_of(spine);
      break;
    }
  }
  return mask;
}

Strings loose_upper_bones(const source::Scene& scene, const fit::Character& character) {
  namespace role = anatomy::role;
  const std::vector<anatomy::Bone>& bones = character.armature.bones;
  const int chest = bones[character.roles[role::chest]].node;
  Strings loose;
  for (const int index : {role::head, role::hand[0], role::hand[1]}) {
    const int bone = character.roles[index];
    if (bone >= 0 && chest >= 0 && std::ranges::count(line_to_root(scene, bones[bone].node), chest) == 0)
      loose.push_back(bones[bone].name);
  }
  return loose;
}

source::Animation masked(const source::Scene& scene, source::Animation animation, const Mask& mask) {
  std::erase_if(animation.tracks, [&](const Track& track) { return !mask.contains(track.node); });
  std::set<int> turned;
  for (const Track& track : animation.tracks) {
    if (track.path == Track::Path::rotation) turned.insert(track.node);
  }
  for (const auto& bone : mask) {
    if (turned.contains(bone.first)) continue;
    const Quat turn = source::decompose(scene.nodes[bone.first].local).rotation;
    animation.tracks.push_back({bone.first,
                                Track::Path::rotation,
                                Track::Interpolation::linear,
                                {std::max(0.0, animation.end_seconds)},
                                {turn.v.x, turn.v.y, turn.v.z, turn.w}});
  }
  return animation;
}

AdditiveClip additive_of(const source::Scene& scene, const source::Animation& animation) {
  AdditiveClip made{animation};
  made.animation.morph_tracks.clear();
  for (Track& track : made.animation.tracks) {
    const source::Transform stored = source::decompose(scene.nodes[track.node].local);
    rebase_track(track, stored, made.reference.try_emplace(track.node, stored).first->second);
  }
  return made;
}

}  // namespace charpipe::exchange
