// A take need not come with a rest pose that stands: a BVH's may have every bone along one axis, and an FBX's may be
// a frame of the motion.
#include "charpipe/anatomy/body.hpp"
#include "observation.hpp"

namespace charpipe::motion {
namespace {

using namespace anatomy;

void repose(Armature& armature, std::vector<Affine> node_to_world) {
  for (Bone& bone : armature.bones) {
    const Vec3 centroid = node_to_world[bone.node] * (inverse(armature.node_to_world[bone.node]) * bone.centroid);
    bone.position = node_to_world[bone.node].origin;
    bone.centroid = is_finite(centroid) ? centroid : bone.position;
  }
  armature.node_to_world = std::move(node_to_world);
}

/// How far, in radians, a pose is from standing straight with both sides alike.
double slouch(const Reference& reference, const std::vector<Affine>& node_to_world) {
  const auto at = [&](int index) {
    return node_to_world[reference.armature.bones[reference.roles[index]].node].origin;
  };
  const auto bone = [&](int index) {
    return reference.roles[index] < 0 || reference.roles[index + 1] < 0 ? Vec3{} : unit(at(index + 1) - at(index));
  };
  const Vec3 hips = at(role::thigh[0]) - at(role::thigh[1]),
             shoulders = at(role::upper_arm[0]) - at(role::upper_arm[1]);
  const Vec3 down = midpoint(at(role::thigh[0]), at(role::thigh[1])) - at(role::head), left = unit(hips);
  constexpr double least_width_share_of_trunk = 0.02;
  if (length(hips) < least_width_share_of_trunk * length(down) ||
      length(shoulders) < least_width_share_of_trunk * length(down))
    return pi;
  double worst = std::max(angle_between(hips, shoulders), std::abs(angle_between(hips, down) - pi / 2));
  for (const rig::Pair pair : {role::thigh, role::shin, role::upper_arm}) {
    const Vec3 one = bone(pair[0]), other = bone(pair[1]);
    worst = std::max(worst, angle_between(one - left * (2 * dot(one, left)), other) / 2);
    if (pair != role::upper_arm) worst = std::max({worst, angle_between(one, down), angle_between(other, down)});
  }
  return worst;
}

constexpr double standing_slouch = radians(25);

}  // namespace

Reference find_reference(const source::Scene& scene, const Clock& clock, const TakeOptions& options,
                         Diagnostics& diagnostics) {
  Diagnostics tentative;
  Reference reference{find_armature(scene, options.armature, tentative)};
  for (const Diagnostic& found : tentative.all()) {
    if (found.severity != Severity::note) diagnostics.add(found);
  }
  const Mapping mapping = options.mapping.is_null() ? Mapping{} : parse_mapping(options.mapping, "");
  const source::Animator animator(scene, clock.animation);
  const auto match = [&](Diagnostics& found) {
    reference.roles = match_roles(scene, reference.armature, mapping, found);
    reference.stands = slouch(reference, reference.armature.node_to_world) < standing_slouch;
  };
  if (options.reference_frame) {
    repose(reference.armature, animator.pose(clock.track_time(clock.seconds_of_frame(*options.reference_frame))));
  } else if (const bool matched = attempt(tentative, [&] { match(tentative); }); !reference.stands) {
    constexpr int tries = 200;
    std::vector<Affine> best = reference.armature.node_to_world;
    if (!matched) {
      repose(reference.armature, animator.pose(clock.track_time(0)));
      match(tentative);
    }
    for (int i = 0; i < tries; ++i) {
      std::vector<Affine> pose = animator.pose(clock.track_time(clock.duration() * i / tries));
      if (slouch(reference, pose) < slouch(reference, best)) best = std::move(pose);
    }
    repose(reference.armature, std::move(best));
  }
  match(diagnostics);
  Armature stored = reference.armature;
  repose(stored, source::stored_pose(scene));
  attempt(tentative, [&] { reference.stored_up = measure_axes(stored, reference.roles).axes.b; });
  return reference;
}

int calibration_frames(const source::Scene& scene, const Clock& clock, const Reference& reference) {
  constexpr int most_frames = 4;
  if (clock.duration() * clock.rate < 2 * most_frames) return 0;
  const source::Animator animator(scene, clock.animation);
  const auto pose = [&](int frame) { return animator.pose(clock.track_time(frame / clock.rate)); };
  const auto step = [&](int frame) {
    const std::vector<Affine> from = pose(frame), to = pose(frame + 1);
    double farthest = 0;
    for (const int bone : reference.roles.bones) {
      const int node = reference.armature.bones[std::max(bone, 0)].node;
      if (bone >= 0) farthest = std::max(farthest, distance(from[node].origin, to[node].origin));
    }
    return farthest;
  };
  const std::vector<Bone>& bones = reference.armature.bones;
  const double trunk =
      distance(bones[reference.roles[role::head]].position, bones[reference.roles[role::thigh[0]]].position);
  constexpr double least_leap_share_of_trunk = 0.2;
  double leap = step(0);
  if (leap < least_leap_share_of_trunk * trunk || slouch(reference, pose(0)) > standing_slouch) return 0;
  // A filter run over the take can have smeared the leap across a few frames.
  for (int frame = 1; frame <= most_frames; leap = std::max(leap, step(frame++))) {
    if (std::max(step(frame), step(frame + 1)) < leap / 5) return frame;
  }
  return 0;
}

}  // namespace charpipe::motion
