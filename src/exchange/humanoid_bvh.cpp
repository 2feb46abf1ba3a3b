#include "charpipe/exchange/engines.hpp"
#include "charpipe/rig/skeleton.hpp"
#include "charpipe/source/write.hpp"
#include "puppet.hpp"

namespace charpipe::exchange {
namespace {

namespace segment = rig::segment;
using Drive = Puppet::Drive;

/// The native skeleton in a T-pose, under the names that most tools know.
struct Humanoid {
  Puppet puppet;
  Strings names;  ///< Empty for an end site.

  Humanoid() {
    constexpr double ankle_height = 13.5;
    const int hips = add("Hips", -1, y_axis * (ankle_height + 2 * motion::leg_bone_length), Drive::trunk);
    const int spine = add("Spine", hips, y_axis * rig::native_length(segment::pelvis), Drive::trunk, 0, 1);
    const int chest = add("Spine1", spine, y_axis * rig::native_length(segment::stomach), Drive::trunk, 0, 2);
    const Vec3 to_neck = y_axis * rig::native_length(segment::chest);
    const int neck = add("Neck", chest, to_neck, Drive::trunk, 0, 2.5);
    puppet.head = add("Head", neck, y_axis * rig::native_length(segment::neck), Drive::trunk, 0, 3);
    const int top = add("", puppet.head, y_axis * rig::native_length(segment::head), Drive::carried);
    puppet.crown = puppet.bones[top].position;
    for (const int s : rig::sides) {
      const Vec3 out = outward(s);
      const int clavicle = add(prefix(s) + "Shoulder", chest, to_neck, Drive::clavicle, s);
      const Vec3 to_shoulder = unit(out - y_axis * 0.14) * rig::native_length(segment::clavicle[s]);
      add_limb(s, {"Arm", "ForeArm", "Hand"}, clavicle, to_shoulder, out * motion::arm_bone_length);
      puppet.limbs[s].end_axes = basis(out, x_axis);
      add("", puppet.limbs[s].bones[2], out * 12, Drive::carried);
    }
    for (const int s : rig::sides) {
      add_limb(2 + s, {"UpLeg", "Leg", "Foot"}, hips, outward(s) * rig::native_length(segment::hip[s]),
               y_axis * -motion::leg_bone_length);
      Puppet::Limb& leg = puppet.limbs[2 + s];
      const int toes = add(prefix(s) + "ToeBase", leg.bones[2], {16, -ankle_height, 0}, Drive::toes, 2 + s);
      add("", toes, x_axis * 10, Drive::carried);
      leg.ball = leg.tip = puppet.bones[toes].position;
      leg.heel = leg.ball - x_axis * 24;
    }
  }

 private:
  static Vec3 outward(int side) { return side == rig::left ? -z_axis : z_axis; }
  static std::string prefix(int side) { return side == rig::left ? "Left" : "Right"; }

  int add(std::string name, int parent, Vec3 offset, Drive drive, int limb = 0, double place = 0) {
    puppet.bones.push_back({parent < 0 ? offset : puppet.bones[parent].position + offset, drive, parent, limb, place});
    names.push_back(std::move(name));
    return size_of(names) - 1;
  }
  void add_limb(int limb, const Strings& parts, int parent, Vec3 offset, Vec3 bone) {
    for (int part = 0; part < 3; ++part) {
      parent = puppet.limbs[limb].bones[part] = add(prefix(limb % 2) + parts[part], parent, part == 0 ? offset : bone,
                                                    std::array{Drive::upper, Drive::lower, Drive::end}[part], limb);
    }
  }
};

}  // namespace

std::string to_bvh(const std::vector<motion::Posture>& postures) {
  const Humanoid humanoid;
  const std::vector<Puppet::Bone>& bones = humanoid.puppet.bones;
  const Mat3 facing = rotation(y_axis, -pi / 2);
  const auto to_file = [&](Vec3 native) { return facing * native * (100 * rig::metres_per_unit); };
  std::vector<source::Node> nodes;
  for (int i = 0; i < size_of(bones); ++i) {
    const Vec3 offset = bones[i].position - (i == 0 ? Vec3{} : bones[bones[i].carrier].position);
    nodes.push_back({humanoid.names[i], bones[i].carrier, {{}, to_file(offset)}, {}, !humanoid.names[i].empty()});
  }
  std::vector<std::vector<Affine>> frames = perform(humanoid.puppet, postures);
  for (std::vector<Affine>& frame : frames) {
    for (int i = 0; i < size_of(bones); ++i)
      frame[i] = {facing * frame[i].axes * transpose(facing), to_file(frame[i] * bones[i].position)};
  }
  return source::write_bvh(nodes, frames, rig::ticks_per_second);
}

}  // namespace charpipe::exchange
