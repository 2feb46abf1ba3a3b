#include "body_lines.hpp"

#include "charpipe/rig/skeleton.hpp"

#include "stages.hpp"

namespace charpipe::fit {

namespace role = anatomy::role;
namespace segment = rig::segment;

BodyLines::BodyLines(const anatomy::Armature& armature, const anatomy::Roles& roles)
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

int BodyLines::trunk_segment_at(Vec3 point) const {
  const Vec3 up = unit(lines[segment::chest].end - lines[segment::pelvis].start);
  int index = segment::pelvis;
  while (index < segment::neck && dot(point - lines[index].end, up) > 0) ++index;
  return index;
}

int BodyLines::nearest(Vec3 point) const {
  const auto closer = [&](const Line& a, const Line& b) { return a.distance_to(point) < b.distance_to(point); };
  return static_cast<int>(std::min_element(lines.begin(), lines.end(), closer) - lines.begin());
}

}  // namespace charpipe::fit
