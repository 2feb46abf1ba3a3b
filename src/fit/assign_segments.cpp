#include "body_lines.hpp"
#include "charpipe/anatomy/names.hpp"
#include "charpipe/rig/skeleton.hpp"
#include "stages.hpp"

namespace charpipe::fit {
namespace {

namespace role = anatomy::role;
namespace segment = rig::segment;

/// Twist bones and palms are often parented beside the part that they lie in. Returns that part, or -1.
int limb_holding(const BodyLines& layout, const anatomy::Bone& bone) {
  const int index = layout.nearest(bone.centroid);
  const Strings name = anatomy::name_words(bone.name);
  if (bone.weight == 0 || index <= segment::head || anatomy::mentions(name, anatomy::hair_words) ||
      anatomy::mentions(name, anatomy::loose_cloth_words))
    return -1;
  // How far from a part's line the bone may start, as a share of the part's length.
  constexpr double widest_hand_share = 0.3, widest_limb_share = 0.1;
  const Line& line = layout.lines[index];
  return line.distance_to(bone.position) <
                 (segment::is_hand(index) ? widest_hand_share : widest_limb_share) * distance(line.start, line.end)
             ? index
             : -1;
}

}  // namespace

std::vector<int> assign_segments(const anatomy::Armature& armature, const anatomy::Roles& roles,
                                 const std::vector<int>& strays) {
  const BodyLines layout(armature, roles);
  std::vector<int> segments = layout.segment_of_role_bone;
  for (int index = 0; index < size_of(segments); ++index) {
    if (segments[index] >= 0) continue;
    const anatomy::Bone& bone = armature.bones[index];
    const auto leads_to = [&](int target) { return armature.is_above(index, roles[target]); };
    const int inherited = bone.parent < 0 ? -1 : segments[bone.parent];
    if (strays[index] >= 0) {
      segments[index] = strays[index] <= segment::neck ? layout.trunk_segment_at(bone.centroid) : strays[index];
    } else if (inherited > segment::neck && !leads_to(role::head)) {
      const int holder = inherited == segment::head || segment::is_hand(inherited) ? -1 : limb_holding(layout, bone);
      segments[index] = holder >= 0 ? holder : inherited;
    } else if (leads_to(role::head) || index == roles[role::pelvis] || index == roles[role::chest] || inherited < 0) {
      const int holder = inherited < 0 && bone.children.empty() ? limb_holding(layout, bone) : -1;
      segments[index] = holder >= 0 ? holder : layout.trunk_segment_at(bone.centroid);
    } else if (leads_to(role::upper_arm[rig::left]) || leads_to(role::upper_arm[rig::right])) {
      segments[index] = segment::chest;
    } else if (leads_to(role::thigh[rig::left]) || leads_to(role::thigh[rig::right])) {
      segments[index] = segment::pelvis;
    } else {
      const int holder = limb_holding(layout, bone);
      segments[index] = holder >= 0 ? holder : inherited;
    }
  }
  return segments;
}

}  // namespace charpipe::fit
