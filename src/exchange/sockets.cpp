#include "charpipe/exchange/sockets.hpp"

#include "charpipe/motion/weapon_hold.hpp"
#include "charpipe/rig/clip.hpp"

namespace charpipe::exchange {
namespace {

int nearest_own_bone(const anatomy::Armature& armature, int bone) {
  while (bone >= 0 && armature.bones[bone].node < 0) bone = armature.bones[bone].parent;
  return bone;
}

/// Finds the outside of the body and its clothes. Hair, props and parts that swing carry nothing.
class BodySurface {
 public:
  explicit BodySurface(const fit::Character& character) : character_(character) {}

  /// The farthest place along `way` from `from` at which a ray meets the trunk and thighs, or else the arms.
  Vec3 outside(Vec3 from, Vec3 way, bool of_arms) const {
    const fit::SkinMesh& mesh = character_.mesh;
    constexpr double least_units = 2;
    double reach = least_units;
    for (const source::Face& face : mesh.faces) {
      const Vec3 a = mesh.positions[face[0]], ab = mesh.positions[face[1]] - a, ac = mesh.positions[face[2]] - a;
      const double volume = dot(ab, cross(way, ac));
      if (std::abs(volume) < 1e-12) continue;
      const Vec3 across = cross(from - a, ab);
      const double u = dot(from - a, cross(way, ac)) / volume, v = dot(way, across) / volume;
      if (std::min({u, v, 1 - u - v}) >= -epsilon && counts(face[0], of_arms))
        reach = std::max(reach, dot(ac, across) / volume);
    }
    return from + way * reach;
  }

 private:
  bool counts(int vertex, bool of_arms) const {
    const int heaviest = anatomy::heaviest(character_.mesh.shares[vertex]);
    if (heaviest < 0 || character_.is_prop(vertex) || character_.class_of(vertex) == anatomy::SurfaceClass::hair)
      return false;
    const fit::Region& region = character_.binding.regions[heaviest];
    return region.spring < 0 && region.segment != rig::segment::head && rig::segment::is_arm(region.segment) == of_arms;
  }

  const fit::Character& character_;
};

/// Y along one direction, and Z as near to another as that allows.
Mat3 socket_axes(Vec3 y, Vec3 z) {
  const Mat3 axes = basis(y, z);
  return {axes.c, axes.a, axes.b};
}

}  // namespace

Socket fist_socket(const fit::Character& character, int side) {
  const fit::HandShape& hand = character.hands[side];
  const int bone = character.all_roles[anatomy::role::hand[side]];
  const Mat3 axes = basis(hand.palm, hand.thumb_side);
  const double size = character.binding.proportions.lengths[rig::segment::hand[side]];
  return {
      side == rig::left ? "left_hand" : "right_hand",
      nearest_own_bone(character.armature, bone),
      {axes, character.armature.bones[bone].position + axes * Vec3{0.48, 0, side == rig::left ? 0.15 : -0.15} * size}};
}

Socket weapon_socket(const fit::Character& character, int side) {
  const Socket fist = fist_socket(character, side);
  const Mat3 weapon = motion::weapon_axes(fist.frame.axes, side);
  return {side == rig::left ? "weapon_l" : "weapon_r", fist.bone, {{weapon.b, weapon.a, -weapon.c}, fist.frame.origin}};
}

std::vector<Socket> sockets_of(const fit::Character& character) {
  namespace role = anatomy::role;
  const auto at = [&](int index) { return character.armature.bones[character.all_roles[index]].position; };
  const auto bone = [&](int index) { return nearest_own_bone(character.armature, character.all_roles[index]); };
  const BodySurface body(character);
  const Vec3 hips = midpoint(at(role::thigh[0]), at(role::thigh[1])),
             shoulders = midpoint(at(role::upper_arm[0]), at(role::upper_arm[1]));
  const Vec3 belt = lerp(hips, shoulders, 0.12), breast = lerp(hips, shoulders, 0.8);
  const auto worn = [&](const char* name, int carrier, Vec3 from, Vec3 outward, Vec3 along) {
    return Socket{name, bone(carrier), {socket_axes(along, outward), body.outside(from, unit(outward), false)}};
  };
  const Socket left_fist = fist_socket(character, rig::left);
  const Vec3 elbow = at(role::forearm[rig::left]), wrist = at(role::hand[rig::left]);
  const Mat3 shield = socket_axes(wrist - elbow, -left_fist.frame.axes.c), upright = socket_axes(y_axis, x_axis);
  Box head;
  head.add(at(role::head));
  for (int vertex = 0; vertex < character.mesh.vertex_count(); ++vertex) {
    const int heaviest = anatomy::heaviest(character.mesh.shares[vertex]);
    if (heaviest < 0 || character.is_prop(vertex)) continue;
    const fit::Region& region = character.binding.regions[heaviest];
    if (region.segment == rig::segment::head && region.spring < 0) head.add(character.mesh.positions[vertex]);
  }
  return {left_fist,
          fist_socket(character, rig::right),
          weapon_socket(character, rig::left),
          weapon_socket(character, rig::right),
          {"shield_l", bone(role::forearm[rig::left]), {shield, body.outside(midpoint(elbow, wrist), shield.c, true)}},
          worn("back_2h", role::chest, breast, -x_axis, {0, -1, -0.5}),
          worn("quiver", role::chest, lerp(hips, shoulders, 0.65), -x_axis, {0, 1, 0.35}),
          worn("hip_l", role::pelvis, belt, -z_axis, {-0.6, -1, 0}),
          worn("hip_r", role::pelvis, belt, z_axis, {-0.6, -1, 0}),
          worn("lantern_l", role::pelvis, belt, {-1, 0, -1}, y_axis),
          worn("fx_chest", role::chest, breast, x_axis, y_axis),
          {"fx_head", bone(role::head), {upright, {at(role::head).x, head.center().y, at(role::head).z}}},
          {"fx_feet", -1, {upright, reject(hips, y_axis)}}};
}

std::optional<double> support_hand_units(std::span<const motion::Posture> postures) {
  constexpr double most_units_off = 3;
  std::vector<double> along;
  for (const motion::Posture& posture : postures) {
    const Vec3 to_tip = motion::weapon_axes(posture.arms[rig::left].axes, rig::left).a,
               to_right = posture.arms[rig::right].end - posture.arms[rig::left].end;
    if (length(reject(to_right, to_tip)) < most_units_off) along.push_back(dot(to_right, to_tip));
  }
  // Between the samples of a thinned clip, a fast swing parts the hands for a few frames.
  if (4 * along.size() <= 3 * postures.size()) return std::nullopt;
  std::sort(along.begin(), along.end());
  return along[along.size() / 2];
}

double support_gap_units(const source::Scene& scene, const fit::Character& character,
                         const source::Animation& animation, double support_units) {
  const std::array sockets{weapon_socket(character, rig::left), weapon_socket(character, rig::right)};
  const source::Animator animator(scene, animation);
  double worst = 0;
  for (int frame = 0; frame <= std::lround(animation.end_seconds * rig::ticks_per_second); ++frame) {
    const std::vector<Affine> pose = animator.pose(frame / rig::ticks_per_second);
    const auto placed = [&](const Socket& socket) {
      const int node = character.armature.bones[socket.bone].node;
      return character.world_to_native * pose[node] *
             inverse(character.world_to_native * character.armature.node_to_world[node]) * socket.frame;
    };
    worst = std::max(worst, distance(placed(sockets[0]) * (y_axis * support_units), placed(sockets[1]).origin));
  }
  return worst;
}

}  // namespace charpipe::exchange
