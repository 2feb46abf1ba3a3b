#include "charpipe/anatomy/names.hpp"
#include "charpipe/rig/skeleton.hpp"
#include "stages.hpp"

namespace charpipe::fit {
namespace {

namespace role = anatomy::role;
namespace segment = rig::segment;

struct Line {
  Vec3 start, end;
  double distance_to(Vec3 point) const { return distance(point, nearest_on_segment(point, start, end)); }
};

struct Layout {
  std::array<Line, segment::framed_count> lines;
  std::vector<int> segment_of_role_bone;

  Layout(const anatomy::Armature& armature, const anatomy::Roles& roles)
      : segment_of_role_bone(armature.bones.size(), -1) {
    const auto at = [&](int index) { return armature.bones[roles[index]].position; };
    const auto set = [&](int index, int target, Vec3 end) {
      segment_of_role_bone[roles[index]] = target;
      lines[target] = {at(index), end};
    };
    for (const int s : rig::sides) {
      set(role::upper_arm[s], segment::upper_arm[s], at(role::forearm[s]));
      set(role::forearm[s], segment::forearm[s], at(role::hand[s]));
      set(role::hand[s], segment::hand[s], lerp(at(role::forearm[s]), at(role::hand[s]), 1.7));
      set(role::thigh[s], segment::thigh[s], at(role::shin[s]));
      set(role::shin[s], segment::shin[s], at(role::foot[s]));
      set(role::foot[s], segment::foot[s], at(role::foot[s]) + Vec3{0.1, -0.03, 0} * working_size);
    }
    set(role::head, segment::head, at(role::head) + y_axis * (0.1 * working_size));
    const Vec3 hips = midpoint(at(role::thigh[0]), at(role::thigh[1])),
               shoulders = midpoint(at(role::upper_arm[0]), at(role::upper_arm[1]));
    const double pelvis = rig::native_length(segment::pelvis), stomach = rig::native_length(segment::stomach);
    const double trunk = pelvis + stomach + rig::native_length(segment::chest);
    lines[segment::pelvis] = {hips, lerp(hips, shoulders, pelvis / trunk)};
    lines[segment::stomach] = {lines[segment::pelvis].end, lerp(hips, shoulders, (pelvis + stomach) / trunk)};
    lines[segment::chest] = {lines[segment::stomach].end, shoulders};
    lines[segment::neck] = {shoulders, at(role::head)};
  }

  /// Rigs divide the spine as they please, so a bone goes by the height of the flesh that it moves.
  int trunk_segment_at(Vec3 point) const {
    const Vec3 up = unit(lines[segment::chest].end - lines[segment::pelvis].start);
    int index = segment::pelvis;
    while (index < segment::neck && dot(point - lines[index].end, up) > 0) ++index;
    return index;
  }

  int nearest(Vec3 point) const {
    const auto closer = [&](const Line& a, const Line& b) { return a.distance_to(point) < b.distance_to(point); };
    return static_cast<int>(std::min_element(lines.begin(), lines.end(), closer) - lines.begin());
  }
};

/// Twist bones and palms are often parented beside the part that they lie in. Returns that part, or -1.
int limb_holding(const Layout& layout, const anatomy::Bone& bone) {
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

std::vector<int> assign_segments(const anatomy::Armature& armature, const anatomy::Roles& roles) {
  const Layout layout(armature, roles);
  std::vector<int> segments = layout.segment_of_role_bone;
  for (int index = 0; index < size_of(segments); ++index) {
    if (segments[index] >= 0) continue;
    const anatomy::Bone& bone = armature.bones[index];
    const auto leads_to = [&](int target) { return armature.is_above(index, roles[target]); };
    const int inherited = bone.parent < 0 ? -1 : segments[bone.parent];
    if (inherited > segment::neck && !leads_to(role::head)) {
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
