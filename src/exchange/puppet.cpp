// What drives each bone of a character.
#include "puppet.hpp"

#include "charpipe/rig/skeleton.hpp"

namespace charpipe::exchange {
namespace {

namespace role = anatomy::role;
namespace segment = rig::segment;
using Drive = Puppet::Drive;

constexpr std::array limb_roles{role::upper_arm[0], role::upper_arm[1], role::thigh[0], role::thigh[1]};

class Maker {
 public:
  explicit Maker(const fit::Character& character)
      : character_(character), armature_(character.armature), roles_(character.all_roles) {
    for (const anatomy::Bone& bone : armature_.bones) {
      const Vec3 at =
          bone.node < 0 ? bone.position : character.world_to_native * armature_.node_to_world[bone.node].origin;
      puppet_.bones.push_back({at, Drive::carried, bone.parent});
    }
  }

  Puppet make() {
    const int top = top_of_body();
    for (int bone = 0; bone < size_of(puppet_.bones); ++bone) classify(bone, top);
    for (int index = 0; index < 4; ++index) describe_limb(index);
    for (Puppet::Bone& bone : puppet_.bones) {
      if (bone.carrier >= 0 && puppet_.bones[bone.carrier].drive <= Drive::floor) bone.carrier = -1;
    }
    puppet_.head = roles_[role::head];
    puppet_.crown =
        character_.binding.frame_of({segment::head}) * (x_axis * character_.binding.proportions.lengths[segment::head]);
    return std::move(puppet_);
  }

 private:
  bool leads_to(int bone, int target) const { return armature_.is_above(bone, roles_[target]); }
  Vec3 at(int target) const { return puppet_.bones[roles_[target]].position; }

  /// Where legs and spine meet, or above that for as long as bones at the hips carry flesh: a 3ds Max Biped hangs its
  /// thighs from the spine, not from its pelvis.
  int top_of_body() const {
    int top =
        armature_.junction(armature_.junction(roles_[role::thigh[0]], roles_[role::thigh[1]]), roles_[role::head]);
    for (int above = top; above >= 0; above = armature_.bones[above].parent) {
      if (armature_.bones[above].weight > 0 && puppet_.bones[above].position.y > at(role::thigh[0]).y / 2) top = above;
    }
    return top;
  }

  int bone_of_segment(int index) const {
    if (index >= segment::foot[0]) return roles_[role::foot[index - segment::foot[0]]];
    if (index >= segment::thigh[0])
      return roles_[role::thigh[(index - segment::thigh[0]) / 2] + (index - segment::thigh[0]) % 2];
    if (index > segment::head)
      return roles_[role::upper_arm[segment::side_of_arm(index)] + (index - segment::upper_arm[0]) % 3];
    return index == segment::head ? roles_[role::head] : index == segment::pelvis ? -1 : roles_[role::chest];
  }

  /// A spine bone turns as the part of the native trunk that is at the height of its middle.
  double place_on_trunk(int bone) const {
    if (bone == roles_[role::head]) return 3;
    if (leads_to(bone, role::thigh[0]) || leads_to(bone, role::thigh[1])) return 0;
    if (!leads_to(bone, role::upper_arm[0]) && armature_.is_above(roles_[role::chest], bone)) return 2.5;
    int next = roles_[role::head];
    while (armature_.bones[next].parent != bone) next = armature_.bones[next].parent;
    if (!leads_to(next, role::upper_arm[0])) return 2;
    const double hips = at(role::thigh[0]).y, shoulders = at(role::upper_arm[0]).y;
    const double middle = (puppet_.bones[bone].position.y + puppet_.bones[next].position.y) / 2;
    return std::clamp(3 * (middle - hips) / (shoulders - hips + epsilon) - 0.5, 0.0, 2.0);
  }

  void classify(int index, int top) {
    Puppet::Bone& bone = puppet_.bones[index];
    const anatomy::Bone& source = armature_.bones[index];
    const bool is_in_body = top < 0 || index == top || armature_.is_above(top, index);
    const int followed = character_.bone_segments[index];
    if (armature_.is_above(index, top)) {
      bone.drive = source.weight > 0 ? Drive::floor : Drive::still;
    } else if (index == roles_[role::head] || leads_to(index, role::head) || leads_to(index, role::thigh[0]) ||
               leads_to(index, role::thigh[1])) {
      bone.drive = Drive::trunk;
      bone.place = place_on_trunk(index);
    } else if (leads_to(index, role::upper_arm[0]) != leads_to(index, role::upper_arm[1])) {
      bone.limb = leads_to(index, role::upper_arm[0]) ? 0 : 1;
      bone.drive = Drive::clavicle;
    } else if (leads_to(index, role::upper_arm[0])) {
      bone = {bone.position, Drive::trunk, bone.carrier, 0, 2};
    } else if (!is_in_body && source.subtree_weight == 0) {
      bone.drive =
          source.parent >= 0 && puppet_.bones[source.parent].drive > Drive::floor ? Drive::carried : Drive::still;
    } else if (character_.bone_springs[index] < 0 && !is_role(index)) {
      // Twist bones and IK feet go with the part that they lie in, whatever they hang from.
      const bool is_adrift = source.parent < 0 || puppet_.bones[source.parent].drive <= Drive::floor;
      if (is_adrift || (followed > segment::head && followed != character_.bone_segments[source.parent]))
        bone.carrier = bone_of_segment(followed);
    }
  }
  bool is_role(int bone) const {
    return std::find(roles_.bones.begin() + role::head, roles_.bones.end(), bone) != roles_.bones.end();
  }

  void describe_limb(int index) {
    Puppet::Limb& limb = puppet_.limbs[index];
    for (int part = 0; part < 3; ++part) {
      Puppet::Bone& bone = puppet_.bones[limb.bones[part] = roles_[limb_roles[index] + part]];
      bone.drive = std::array{Drive::upper, Drive::lower, Drive::end}[part];
      bone.limb = index;
      if (part > 0) bone.carrier = limb.bones[part - 1];
      if (armature_.bones[limb.bones[part]].node < 0) bone.drive = Drive::carried;
    }
    limb.bends = puppet_.bones[limb.bones[1]].drive == Drive::lower;
    index < 2 ? describe_hand(index, limb) : describe_foot(index - 2, limb);
  }

  void describe_hand(int side, Puppet::Limb& limb) {
    const fit::HandShape& hand = character_.hands[side];
    limb.end_axes = basis(hand.palm, hand.thumb_side);
    for (const auto& [bone, turn] : hand.straightened) {
      if (!is_role(bone))
        puppet_.bones[bone] = {puppet_.bones[bone].position, Drive::finger, puppet_.bones[bone].carrier, side, 0, turn};
    }
    for (const std::vector<int>& finger : hand.fingers) {
      for (int level = 0; level < size_of(finger); ++level) {
        for (const int bone : armature_.subtree(finger[level])) puppet_.bones[bone].place = level + 1;
      }
    }
  }

  void describe_foot(int side, Puppet::Limb& limb) {
    const Affine& frame = character_.binding.frame_of({segment::foot[side]});
    const double foot_length = character_.binding.proportions.lengths[segment::foot[side]];
    limb.end_axes = frame.axes;
    limb.heel = {frame.origin.x, 0, frame.origin.z};
    limb.ball = limb.tip = limb.heel + frame.axes.a * foot_length;
    for (const int bone : armature_.subtree(limb.bones[2])) {
      const Vec3 joint = puppet_.bones[bone].position;
      const double along = dot(joint - limb.heel, frame.axes.a) / foot_length;
      if (armature_.bones[bone].weight == 0 || bone == limb.bones[2] || along < 0.45 || along > 0.95) continue;
      puppet_.bones[bone].drive = Drive::toes;
      puppet_.bones[bone].limb = 2 + side;
      limb.ball = limb.tip = {joint.x, 0, joint.z};
      return;
    }
    // A foot that cannot bend stands on its ball until the tip reaches the floor.
    limb.ball = lerp(limb.heel, limb.tip, 0.8);
  }

  const fit::Character& character_;
  const anatomy::Armature& armature_;
  const anatomy::Roles& roles_;
  Puppet puppet_;
};

}  // namespace

Puppet puppet_of(const fit::Character& character) { return Maker(character).make(); }

}  // namespace charpipe::exchange
