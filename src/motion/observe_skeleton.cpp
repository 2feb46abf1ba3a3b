// Landmarks are fixed to bones in the reference pose and then ride them, so a bone's own axes never matter.
#include <memory>

#include "charpipe/anatomy/body.hpp"
#include "charpipe/anatomy/names.hpp"
#include "charpipe/base/parallel.hpp"
#include "observation.hpp"

namespace charpipe::motion {
namespace {

using namespace anatomy;
using World = std::vector<Affine>;

struct Landmark {
  int node = 0;
  Vec3 local;
  Vec3 point(const World& world) const { return world[node] * local; }
  Vec3 direction(const World& world) const { return unit(world[node].axes * local); }
};

struct LimbLandmarks {
  Landmark root, middle, end;  ///< Points.
  Landmark first_axis, second_axis, hinge;
  std::vector<int> finger;  ///< The nodes of one finger, from its knuckle.
};

class Landmarks {
 public:
  explicit Landmarks(const Reference& reference)
      : armature_(reference.armature), roles_(reference.roles), body_(measure_axes(armature_, roles_).axes) {
    const Vec3 hips = midpoint(joint(role::thigh[0]), joint(role::thigh[1]));
    const Vec3 shoulders = midpoint(joint(role::upper_arm[0]), joint(role::upper_arm[1]));
    stomach_ = on_trunk(hips, shoulders, stomach_share);
    chest_ = on_trunk(hips, shoulders, chest_share);
    neck_ = point_on(roles_[role::chest], shoulders);
    chest_left_ = direction_on(roles_[role::chest], joint(role::upper_arm[0]) - joint(role::upper_arm[1]));
    head_up_ = direction_on(roles_[role::head], body_.b);
    head_forward_ = direction_on(roles_[role::head], body_.a);
    for (const int s : rig::sides) {
      find_hand(role::upper_arm[s], limbs[s] = find_limb(role::upper_arm[s], -body_.a));
      find_foot(role::thigh[s], reference.stands, limbs[2 + s] = find_limb(role::thigh[s], body_.a));
    }
  }

  Seen see(const World& world) const {
    Seen seen{stomach_.point(world), chest_.point(world), neck_.point(world), chest_left_.direction(world),
              basis(head_up_.direction(world), head_forward_.direction(world))};
    for (int i = 0; i < 4; ++i) {
      const LimbLandmarks& marks = limbs[i];
      SeenLimb& limb = (i < 2 ? seen.arms : seen.legs)[i % 2];
      limb = {marks.root.point(world), marks.middle.point(world), marks.end.point(world)};
      limb.usual_bend = cross(unit(limb.end - limb.root), marks.hinge.direction(world));
      limb.axes = basis(marks.first_axis.direction(world), marks.second_axis.direction(world));
      if (marks.finger.size() < 2) continue;
      const Vec3 last = world[marks.finger.back()].origin - world[marks.finger[marks.finger.size() - 2]].origin;
      const double bend = angle_between(limb.axes.a, last) / (marks.finger.size() > 2 ? 1.5 : 0.85);
      limb.curl_radians = std::min(fist_radians, bend);
    }
    return seen;
  }

  /// An elbow or knee bends about one axis of its upper bone; the frames in which it is bent show which.
  void learn_hinge(const World& world) {
    for (LimbLandmarks& limb : limbs) {
      const Vec3 middle = limb.middle.point(world);
      const Vec3 hinge = cross(unit(middle - limb.root.point(world)), unit(limb.end.point(world) - middle));
      const Vec3 local = inverse(world[limb.hinge.node].axes) * hinge;
      if (is_finite(local)) limb.hinge.local += unit(local) * dot(hinge, hinge);
    }
  }

  std::array<LimbLandmarks, 4> limbs;  ///< Arms, then legs.

 private:
  Vec3 joint(int index) const { return armature_.bones[roles_[index]].position; }
  Landmark point_on(int bone, Vec3 point) const {
    const int node = armature_.bones[bone].node;
    return {node, inverse(armature_.node_to_world[node]) * point};
  }
  Landmark direction_on(int bone, Vec3 direction) const {
    const int node = armature_.bones[bone].node;
    const Vec3 local = inverse(armature_.node_to_world[node].axes) * direction;
    return {node, local / length(local)};
  }
  int last_bone(int root) const {
    return roles_[roles_[root + 2] >= 0 ? root + 2 : roles_[root + 1] >= 0 ? root + 1 : root];
  }

  /// A point on the straight line of the trunk, riding the highest spine bone that starts below it.
  Landmark on_trunk(Vec3 hips, Vec3 shoulders, double share) const {
    const Vec3 point = lerp(hips, shoulders, share);
    int bone = roles_[role::chest];
    // Segments that a capture lists side by side do not hang from one another.
    if (!armature_.is_above(roles_[role::pelvis], bone) &&
        armature_.bones[bone].parent == armature_.bones[roles_[role::pelvis]].parent)
      return point_on(share < 0.5 ? roles_[role::pelvis] : bone, point);
    while (bone != roles_[role::pelvis] && armature_.bones[bone].parent >= 0 &&
           dot(armature_.bones[bone].position - point, shoulders - hips) > 0)
      bone = armature_.bones[bone].parent;
    return point_on(bone, point);
  }

  /// Where a limb that lacks its last joint ends: at its end marker, or as far as its mesh suggests.
  Vec3 guess_end(int root) const {
    const Bone& last = armature_.bones[last_bone(root)];
    if (last.weight > 0) return lerp(last.position, last.centroid, 1.7);
    if (!last.children.empty()) return armature_.bones[last.children[0]].position;
    return last.position != joint(root) ? lerp(joint(root), last.position, 2) : last.position - body_.b;
  }

  LimbLandmarks find_limb(int root, Vec3 usual_bend) const {
    const Vec3 end = roles_[root + 2] >= 0 ? joint(root + 2) : guess_end(root);
    LimbLandmarks limb{point_on(roles_[root], joint(root)),
                       roles_[root + 1] >= 0 ? point_on(roles_[root + 1], joint(root + 1))
                                             : point_on(roles_[root], midpoint(joint(root), end)),
                       point_on(last_bone(root), end)};
    limb.hinge = direction_on(roles_[root], basis(end - joint(root), usual_bend).c * -1);
    limb.hinge.local = limb.hinge.local * 0.05;
    return limb;
  }

  std::vector<int> bones_named(int hand, std::string_view list) const {
    std::vector<int> found = armature_.subtree(hand);
    std::erase_if(found, [&](int bone) {
      const Strings name = name_words(armature_.bones[bone].name);
      return bone == hand || !mentions(name, list) || mentions(name, "metacarpal palm") ||
             armature_.bones[bone].position == armature_.bones[hand].position;
    });
    return found;
  }

  void find_hand(int root, LimbLandmarks& limb) const {
    const World& world = armature_.node_to_world;
    const int hand = last_bone(root);
    const Vec3 wrist = limb.end.point(world);
    // Without fingers to show it, the hand continues the forearm, and at rest the thumb is forward.
    Vec3 along = wrist - limb.middle.point(world), thumb = body_.a;
    const std::vector<int> index = bones_named(hand, "index finger1"),
                           little = bones_named(hand, "pinky little finger4");
    const std::vector<int> middle = bones_named(hand, "middle mid finger2");
    const auto at = [&](const std::vector<int>& finger) { return armature_.bones[finger[0]].position; };
    if (!index.empty() && !little.empty()) {
      along = midpoint(at(index), at(little)) - wrist;
      thumb = at(index) - at(little);
    }
    for (const int bone : middle.empty() ? index : middle) {
      if (limb.finger.size() < 3) limb.finger.push_back(armature_.bones[bone].node);
    }
    limb.first_axis = direction_on(hand, along);
    limb.second_axis = direction_on(hand, basis(along, thumb).b);
  }

  void find_foot(int root, bool stands, LimbLandmarks& limb) const {
    const World& world = armature_.node_to_world;
    const int foot = last_bone(root);
    const Vec3 ankle = limb.end.point(world), shin = limb.middle.point(world) - ankle;
    const Vec3 sole_up = stands ? body_.b : unit(shin, body_.b);
    constexpr double least_toe_share_of_shin = 0.1;
    Vec3 toes = body_.a;
    for (const int bone : armature_.subtree(foot)) {
      const Vec3 reach = reject(armature_.bones[bone].position - ankle, sole_up);
      if (length(reach) > least_toe_share_of_shin * length(shin) &&
          angle_between(reach, body_.a) < radians(stands ? 50 : 100))
        toes = reach;
    }
    limb.first_axis = direction_on(foot, basis(sole_up, toes).b);
    limb.second_axis = direction_on(foot, sole_up);
  }

  const Armature& armature_;
  const Roles& roles_;
  Mat3 body_;
  Landmark stomach_, chest_, neck_, chest_left_, head_up_, head_forward_;
};

/// All that it takes to see any frame. The scene must outlive it.
struct SkeletonWatcher {
  Reference reference;
  Landmarks landmarks{reference};
  source::Animator animator;
  Clock clock;
  double start_seconds, end_seconds;
  std::array<bool, 2> keeps_fist{};

  std::vector<Affine> pose_at(double share) const {
    return animator.pose(clock.track_time(std::lerp(start_seconds, end_seconds, share)));
  }
  Seen with_fists(Seen seen) const {
    for (const int s : rig::sides) seen.arms[s].curl_radians = keeps_fist[s] ? fist_radians : seen.arms[s].curl_radians;
    return seen;
  }
};

}  // namespace

Observation observe_skeleton(const source::Scene& scene, const Clock& clock, const TakeOptions& options, Take& take,
                             Diagnostics& diagnostics) {
  Reference reference = find_reference(scene, clock, options, diagnostics);
  for (int index = 0; index < role::count; ++index) {
    if (reference.roles[index] >= 0)
      take.mapping.set(role_name(index), reference.armature.unique_name(reference.roles[index]));
  }
  if (const int frames = calibration_frames(scene, clock, reference); frames > 0) {
    take.dropped_calibration_frame = true;
    take.start_seconds = frames / clock.rate;
    diagnostics.note("take.calibration"_code, {},
                     fmt::format("the take starts with a calibration pose, so its first {} left out",
                                 frames == 1 ? "frame is" : fmt::format("{} frames are", frames)));
  }
  const std::shared_ptr<SkeletonWatcher> watcher(new SkeletonWatcher{.reference = std::move(reference),
                                                                     .animator = {scene, clock.animation},
                                                                     .clock = clock,
                                                                     .start_seconds = take.start_seconds,
                                                                     .end_seconds = take.end_seconds});
  constexpr int lessons = 100, batch = 128, most_held_frames = 32768, sampled_frames = 8192;
  for (int i = 0; i < lessons; ++i) watcher->landmarks.learn_hinge(watcher->pose_at(i / (lessons - 1.0)));
  const int count = sample_count(take, clock.rate), held = count > most_held_frames ? sampled_frames : count;
  Observation observation{std::vector<Seen>(held), watcher->reference.stored_up,
                          !watcher->reference.armature.meshes.empty()};
  std::vector<Seen>& frames = observation.frames;
  parallel_for((held + batch - 1) / batch, [&](int part) {
    for (int i = part * batch; i < std::min(held, (part + 1) * batch); ++i)
      frames[i] = watcher->landmarks.see(watcher->pose_at(i / (held - 1.0)));
  });
  // Most captures record no fingers, and leave them open; a fighter's are closed.
  for (const int s : rig::sides)
    watcher->keeps_fist[s] =
        std::ranges::none_of(frames, [&](const Seen& seen) { return seen.arms[s].curl_radians > radians(60); });
  for (Seen& seen : frames) seen = watcher->with_fists(seen);
  observation.count = count;
  if (held < count)
    observation.see = [watcher, count](int i) {
      return watcher->with_fists(watcher->landmarks.see(watcher->pose_at(i / (count - 1.0))));
    };
  return observation;
}

}  // namespace charpipe::motion
