// Proportions and Rest. The visual rig hangs hips and shoulders sideways from the trunk's ends and pins the foot
// to the native ankle, so those joints are placed where it will put them; the mesh then stands undistorted.
#include "charpipe/rig/skeleton.hpp"
#include "stages.hpp"

namespace charpipe::fit {
namespace {

namespace role = anatomy::role;
using namespace rig;

/// The native ankle in its foot's frame, and how far below the heel point a planted sole lies.
constexpr double ankle_ahead_of_heel = 8.2, ankle_above_heel = 12.55, heel_above_sole = 1.8;

using Flesh = std::array<std::vector<Vec3>, segment::framed_count>;

/// The vertices that mainly follow each segment: of the body and its clothes where there are any, else of whatever is
/// there.
Flesh gather_flesh(const Character& character, const std::vector<int>& segments) {
  Flesh flesh, extras;
  for (int vertex = 0; vertex < character.mesh.vertex_count(); ++vertex) {
    const anatomy::SurfaceClass kind = character.class_of(vertex);
    const int index = segments[anatomy::heaviest(character.mesh.shares[vertex])];
    const bool is_flesh =
        kind == anatomy::SurfaceClass::body || (kind == anatomy::SurfaceClass::cloth && index != segment::head);
    (is_flesh ? flesh : extras)[index].push_back(character.mesh.positions[vertex]);
  }
  for (int index = 0; index < segment::framed_count; ++index) {
    if (flesh[index].empty()) flesh[index] = std::move(extras[index]);
  }
  return flesh;
}

double extent(const std::vector<Vec3>& points, Vec3 origin, Vec3 direction, double at_least) {
  for (const Vec3 point : points) at_least = std::max(at_least, dot(point - origin, direction));
  return at_least;
}

/// Hats, hair and ears in the head's own mesh do not count: a skull is not much taller than its jaw is wide.
double head_height(const std::vector<Vec3>& head, Vec3 joint) {
  constexpr double narrowest_jaw_share_of_body = 0.03, most_height_per_jaw_width = 1.35;
  if (head.empty()) return 0.1 * working_size;
  const double whole = extent(head, joint, y_axis, 1);
  double height = whole;
  for (int pass = 0; pass < 3; ++pass) {
    Box lower_half;
    for (const Vec3 point : head) {
      if (point.y < joint.y + 0.5 * height) lower_half.add(point);
    }
    if (lower_half.size().z > narrowest_jaw_share_of_body * working_size)
      height = std::min(whole, most_height_per_jaw_width * lower_half.size().z);
  }
  return height;
}

/// Joints of the visual rig in the source's rest pose, for a body scaled by `scale` later.
Pose place_joints(const Character& character, const anatomy::Roles& roles, const Flesh& flesh,
                  const std::array<HandShape, 2>& hands, double scale) {
  const auto at = [&](int index) { return character.armature.bones[roles[index]].position; };
  Pose joints(point::count);
  for (const int s : sides) {
    joints[point::shoulder[s]] = at(role::upper_arm[s]);
    joints[point::elbow[s]] = at(role::forearm[s]);
    const Vec3 wrist = joints[point::wrist[s]] = at(role::hand[s]);
    joints[point::fingertips[s]] = wrist + hands[s].palm * extent(flesh[segment::hand[s]], wrist, hands[s].palm, 4);
    joints[point::hip[s]] = at(role::thigh[s]);
    const Vec3 knee = joints[point::knee[s]] = at(role::shin[s]), ankle = at(role::foot[s]);

    const std::vector<Vec3>& foot = flesh[flesh[segment::foot[s]].empty() ? segment::shin[s] : segment::foot[s]];
    const double sole = ankle.y - extent(foot, ankle, -y_axis, 0);
    Box box;
    for (const Vec3 position : foot) box.add(position);
    const Vec3 spread = reject(box.center() - ankle, y_axis);
    constexpr double telling_share_of_foot_length = 0.15;
    const Vec3 toes = spread.x > telling_share_of_foot_length * box.size().x && spread.x > std::abs(spread.z)
                          ? unit(spread + x_axis * spread.x)
                          : x_axis;
    const double height = std::min((ankle_above_heel + heel_above_sole) / scale, 0.6 * (knee.y - sole));
    const double along_shin =
        knee.y - ankle.y > 1 ? std::clamp((knee.y - sole - height) / (knee.y - ankle.y), 0.3, 1.5) : 1;
    const Vec3 pinned = joints[point::ankle[s]] = lerp(knee, ankle, along_shin);
    const Vec3 heel = joints[point::heel[s]] =
        Vec3{pinned.x, sole + heel_above_sole / scale, pinned.z} - toes * (ankle_ahead_of_heel / scale);
    joints[point::toe_tip[s]] = heel + toes * extent(foot, heel, toes, 4);
  }
  const Vec3 pivot = joints[point::pivot] = midpoint(joints[point::hip[left]], joints[point::hip[right]]);
  const Vec3 shoulders = midpoint(joints[point::shoulder[left]], joints[point::shoulder[right]]);
  constexpr double native_shoulder_droop = 0.14;
  const Vec3 neck = joints[point::neck] =
      shoulders + y_axis * (native_shoulder_droop * distance(shoulders, joints[point::shoulder[left]]));
  const double trunk = native_length(segment::pelvis) + native_length(segment::stomach) + native_length(segment::chest);
  joints[point::stomach] = lerp(pivot, neck, native_length(segment::pelvis) / trunk);
  joints[point::chest] = lerp(neck, pivot, native_length(segment::chest) / trunk);
  const Vec3 head = at(role::head);
  // Straight above the neck, or the rig would push the head back by as much as the artist's joint is forward.
  joints[point::head] = neck + y_axis * std::max(3.0, head.y - neck.y);
  joints[point::top] = joints[point::head] +
                       y_axis * std::max(1.0, head.y + head_height(flesh[segment::head], head) - joints[point::head].y);
  return joints;
}

/// The sum of the trunk's segments and one leg's.
template <class Length>
double stature(const Length& length_of) {
  double total = 0;
  for (int index = segment::pelvis; index <= segment::head; ++index) total += length_of(index);
  for (const int s : sides) total += (length_of(segment::thigh[s]) + length_of(segment::shin[s])) / 2;
  return total;
}

struct Measured {
  Pose joints;
  double scale = 1;

  Measured(const Character& character, const anatomy::Roles& roles, const std::vector<int>& segments,
           const std::array<HandShape, 2>& hands, double size) {
    const Flesh flesh = gather_flesh(character, segments);
    // The ankle's place depends a little on the scale, and the scale on it.
    for (int pass = 0; pass < 4; ++pass) {
      joints = place_joints(character, roles, flesh, hands, scale);
      scale = size * stature(native_length) / stature([&](int index) {
                return distance(joints[rig::segments[index].start], joints[rig::segments[index].end]);
              });
    }
  }
  double sole() const {
    return std::min(joints[point::heel[left]].y, joints[point::heel[right]].y) - heel_above_sole / scale;
  }
};

/// The guard lowers every pelvis by the same 29 units, whatever the legs, which sits a short-legged body on the
/// floor. Returns the native units that its legs must gain to keep it clear.
double missing_leg_room(const Character& character, const std::vector<int>& segments, const Measured& measured) {
  constexpr double guard_drop = 29, clearance = 22, most_gained = 30;
  constexpr double least_trunk_weight = 0.3;
  double crotch = measured.joints[point::pivot].y;
  for (int vertex = 0; vertex < character.mesh.vertex_count(); ++vertex) {
    double on_trunk = 0;
    for (const anatomy::Share& share : character.mesh.shares[vertex])
      on_trunk += segments[share.index] <= segment::chest ? share.weight : 0;
    const Vec3 position = character.mesh.positions[vertex];
    const bool under_the_hips = length(reject(position - measured.joints[point::pivot], y_axis)) <
                                distance(measured.joints[point::hip[left]], measured.joints[point::pivot]);
    if (on_trunk > least_trunk_weight && under_the_hips && character.class_of(vertex) == anatomy::SurfaceClass::body)
      crotch = std::min(crotch, position.y);
  }
  // A skirt or a tail can hang low on long legs; those have room enough.
  const double hip_height = (measured.joints[point::pivot].y - measured.sole()) * measured.scale;
  const double room = std::max((crotch - measured.sole()) * measured.scale, 0.5 * hip_height);
  return std::clamp(guard_drop + clearance - room, 0.0, most_gained);
}

/// Stretches the legs downward between hip and ankle.
void lengthen_legs(Character& character, const std::vector<int>& segments, const Measured& measured, double units) {
  const double hip = measured.joints[point::pivot].y, ankle = measured.joints[point::ankle[left]].y;
  const auto drop = [&](Vec3 position, int index) {
    const double share = index >= segment::foot[left] ? 1
                         : segment::is_leg(index) ? std::clamp((hip - position.y) / (hip - ankle + epsilon), 0.0, 1.0)
                                                  : 0;
    return share * units / measured.scale;
  };
  for (int vertex = 0; vertex < character.mesh.vertex_count(); ++vertex) {
    const Vec3 position = character.mesh.positions[vertex];
    for (const anatomy::Share& share : character.mesh.shares[vertex])
      character.mesh.positions[vertex].y -= share.weight * drop(position, segments[share.index]);
  }
  for (int index = 0; index < size_of(segments); ++index) {
    anatomy::Bone& bone = character.armature.bones[index];
    bone.position.y -= drop(bone.position, segments[index]);
    bone.centroid.y -= drop(bone.centroid, segments[index]);
  }
}

void fill_binding(const Pose& joints, const std::array<HandShape, 2>& hands, bool twist, Binding& binding) {
  Rest& rest = binding.rest;
  for (int index = 0; index < segment::count; ++index) {
    const Vec3 start = joints[segments[index].start], span = joints[segments[index].end] - start;
    binding.proportions.lengths[index] = std::clamp(rounded(length(span), 4), 0.01, largest_local_coordinate);
    if (index >= segment::framed_count) continue;
    const Mat3 axes = segment::is_limb(index) ? rest.source_frames[segment::parent_of_limb(index)].value().axes
                                              : basis(span, index <= segment::head ? x_axis : y_axis);
    rest.source_frames[index] =
        Affine{{tidy(axes.a, 7), tidy(axes.b, 7), cross(tidy(axes.a, 7), tidy(axes.b, 7))}, tidy(start, 4)};
    if (segment::is_limb(index)) rest.directions[index] = tidy(unit(in_axes(axes, span), -x_axis), 7);
    if (!segment::is_hand(index)) continue;
    const int side = segment::side_of_arm(index);
    const Vec3 palm = rest.directions[index];
    // With this roll as its rest, the game turns the hand until its thumb lies where the native thumb does.
    if (twist)
      rest.twist_degrees[side] =
          rounded(degrees(signed_angle(perpendicular(palm), in_axes(axes, hands[side].thumb_side), palm)), 3);
    if (!hands[side].fingers.empty()) rest.curl_degrees[side] = 0;
  }
}

}  // namespace

Vec3 tidy(Vec3 value, int decimals) {
  return {rounded(value.x, decimals), rounded(value.y, decimals), rounded(value.z, decimals)};
}

void measure(Character& character, const anatomy::Roles& roles, const std::vector<int>& segments,
             const std::array<HandShape, 2>& hands, const CharacterOptions& options, Diagnostics& diagnostics) {
  Measured measured(character, roles, segments, hands, options.stature);
  if (const double gained = missing_leg_room(character, segments, measured); options.leg_room && gained > 3) {
    lengthen_legs(character, segments, measured, gained);
    measured = Measured(character, roles, segments, hands, options.stature);
    diagnostics.note(
        "body.legs-lengthened"_code, {},
        fmt::format("the legs are {:.0f} units longer than the model's, so that the guard does not sit it on the floor",
                    gained));
  }
  Pose& joints = measured.joints;
  const double scale = measured.scale;
  const Vec3 floor{joints[point::pivot].x, measured.sole(), joints[point::pivot].z};
  const auto to_native = [&](Vec3& position) { position = (position - floor) * scale; };
  std::for_each(joints.begin(), joints.end(), to_native);
  std::for_each(character.mesh.positions.begin(), character.mesh.positions.end(), to_native);
  for (anatomy::Bone& bone : character.armature.bones) {
    to_native(bone.position);
    to_native(bone.centroid);
  }
  character.world_to_native = Affine{Mat3{} * scale, floor * -scale} * character.world_to_native;
  fill_binding(joints, hands, options.twist, character.binding);
  character.binding.proportions.scale = rounded(scale * working_size / character.source_axes.size, 6);
}

}  // namespace charpipe::fit
