// Joint centres from markers on the skin. Offsets are shares of the leg's length, so units do not matter.
#include "marker_paths.hpp"
#include "observation.hpp"

namespace charpipe::motion {
namespace {

using anatomy::Site;

constexpr double knee_radius = 0.06, ankle_radius = 0.045, elbow_radius = 0.04, shoulder_depth = 0.05;

class Solver {
 public:
  /// `up` matters only for half a body.
  Solver(const anatomy::MarkerSet& set, const MarkerPaths& paths, double frame, Vec3 up)
      : set_(set),
        paths_(paths),
        index_(std::min(static_cast<int>(frame), paths.count - 2)),
        share_(frame - index_),
        up_(up) {
    const int arm = set.has_arm(rig::left) ? rig::left : rig::right;
    leg_ = set.has_legs() ? 2.1 * distance(at(Site::knee, 0), at(Site::ankle, 0))
                          : 2.7 * distance(at(Site::shoulder, arm), at(Site::elbow, arm));
  }

  /// From the lower of the parts that are seen to the higher.
  Vec3 rise() const {
    return set_.has_legs() ? middle(waist()) - middle(Site::ankle) : middle(Site::shoulder) - middle(waist());
  }

  Seen see() const {
    Seen seen;
    const bool has_chest = set_.has_both(Site::shoulder);
    const Vec3 top = has_chest ? middle(Site::shoulder) : middle(waist()) + up_ * (0.55 * leg_);
    place_hips(top, seen);
    const Site across = has_chest ? Site::shoulder : waist();
    seen.chest_left = unit(at(across, 0) - at(across, 1));
    const Mat3 trunk = basis(top - seen.hips(), cross(seen.chest_left, top - seen.hips()));
    seen.neck = top - trunk.a * under(shoulder_depth);
    seen.stomach = lerp(seen.hips(), seen.neck, stomach_share);
    seen.chest = lerp(seen.hips(), seen.neck, chest_share);
    seen.head = head_axes(trunk);
    for (const int s : rig::sides) {
      const Vec3 outward = seen.chest_left * (s == rig::left ? leg_ : -leg_);
      seen.arms[s] = set_.has_arm(s) ? see_arm(s, trunk) : hanging(seen.neck + outward * 0.2, 0.75 * leg_, -trunk.b);
      if (!set_.has_legs()) seen.legs[s] = hanging(seen.legs[s].root, leg_, trunk.b);
      if (set_.has_legs()) see_leg(s, unit(seen.legs[0].root - seen.legs[1].root), seen.legs[s]);
    }
    return seen;
  }

 private:
  Site waist() const {
    return set_.has_both(Site::waist_front) && set_.has_both(Site::waist_back) ? Site::waist_front : Site::hip;
  }
  SeenLimb hanging(Vec3 root, double span, Vec3 bend) const {
    return {root, root - up_ * (span / 2), root - up_ * span, bend, basis(reject(bend, up_), up_)};
  }
  /// The depth of a joint under its marker.
  double under(double share_of_leg) const { return set_.are_joint_centres ? 0 : share_of_leg * leg_; }

  Vec3 at(Site site, int side) const {
    Vec3 sum;
    for (const int marker : set_.at(site, side))
      sum += lerp(paths_.by_marker[marker][index_], paths_.by_marker[marker][index_ + 1], share_);
    return sum / size_of(set_.at(site, side));
  }
  Vec3 middle(Site site) const { return midpoint(at(site, 0), at(site, 1)); }
  Vec3 centre(Site outer, Site inner, int side, Vec3 inward) const {
    return set_.has(inner, side) ? midpoint(at(outer, side), at(inner, side)) : at(outer, side) + inward * under(1);
  }

  /// Bell, Pedersen and Brand (1990) place the hip joints by the width between the front markers.
  void place_hips(Vec3 shoulders, Seen& seen) const {
    for (const int s : rig::sides) {
      if (!set_.has_both(Site::waist_front) || !set_.has_both(Site::waist_back)) {
        seen.legs[s].root = lerp(middle(Site::hip), at(Site::hip, s), set_.are_joint_centres ? 1 : 0.6);
        continue;
      }
      const Vec3 front = middle(Site::waist_front), across = at(Site::waist_front, 0) - at(Site::waist_front, 1);
      const Mat3 pelvis = basis(across, front - middle(Site::waist_back));
      const Vec3 up = pelvis.c * std::copysign(1.0, dot(pelvis.c, shoulders - front));
      seen.legs[s].root =
          front + across * (s == rig::left ? 0.36 : -0.36) - (pelvis.b * 0.19 + up * 0.3) * length(across);
    }
  }

  Mat3 head_axes(const Mat3& trunk) const {
    if (!set_.has_both(Site::head_front) || !set_.has_both(Site::head_back)) return trunk;
    const Vec3 forward = unit(middle(Site::head_front) - middle(Site::head_back), trunk.b);
    const Vec3 left = unit(at(Site::head_front, 0) - at(Site::head_front, 1), trunk.c);
    return basis(cross(forward, left), forward);
  }

  SeenLimb see_arm(int s, const Mat3& trunk) const {
    SeenLimb arm{at(Site::shoulder, s) - trunk.a * under(shoulder_depth)};
    const bool has_pair = set_.has(Site::wrist_thumb, s) && set_.has(Site::wrist_little, s);
    for (const Site site : {Site::hand, Site::wrist_little, Site::wrist_thumb, Site::wrist}) {
      if (set_.has(site, s)) arm.end = at(site, s);
    }
    if (has_pair) arm.end = midpoint(at(Site::wrist_thumb, s), at(Site::wrist_little, s));
    const Vec3 along = unit(arm.end - arm.root), outward = trunk.c * (s == rig::left ? 1 : -1);
    arm.middle = centre(Site::elbow, Site::elbow_inner, s, reject(outward, along) * -elbow_radius);
    arm.usual_bend = cross(trunk.c, along) - trunk.b * 0.3;
    const Vec3 forearm = unit(arm.end - arm.middle);
    // A hand's marker stands well off the bone, so it only bends the wrist a little.
    const Vec3 hand = set_.has(Site::hand, s) ? unit(at(Site::hand, s) - arm.end) + forearm * 2 : forearm;
    arm.axes = basis(hand, has_pair ? at(Site::wrist_thumb, s) - at(Site::wrist_little, s) : cross(forearm, trunk.c));
    return arm;
  }

  void see_leg(int s, Vec3 pelvis_left, SeenLimb& leg) const {
    const Vec3 shin_up = unit(at(Site::knee, s) - at(Site::ankle, s));
    const bool has_toe = set_.has(Site::toe, s), has_heel = set_.has(Site::heel, s);
    const Vec3 toes =
        has_toe ? at(Site::toe, s) - at(has_heel ? Site::heel : Site::ankle, s) : cross(pelvis_left, shin_up);
    const Vec3 left = unit(cross(shin_up, unit(toes)) + pelvis_left * 0.1), inward = left * (s == rig::left ? -1 : 1);
    leg.middle = centre(Site::knee, Site::knee_inner, s, inward * knee_radius);
    leg.end = centre(Site::ankle, Site::ankle_inner, s, inward * ankle_radius);
    leg.usual_bend = cross(unit(leg.end - leg.root), left);
    leg.axes = basis(has_toe && !has_heel ? at(Site::toe, s) - leg.end : toes, cross(toes, left));
  }

  const anatomy::MarkerSet& set_;
  const MarkerPaths& paths_;
  int index_;
  double share_, leg_;
  Vec3 up_;
};

}  // namespace

Observation observe_markers(const source::Scene& scene, const Clock& clock, const TakeOptions& options, Take& take,
                            Diagnostics& diagnostics) {
  source::Scene marked{.markers = scene.markers};
  anatomy::MarkerSet set = anatomy::find_sites(marked, options.mapping, options.armature, diagnostics);
  const MarkerPaths paths = complete_paths(marked, set, clock.rate, diagnostics);
  take.mapping = anatomy::to_json(set, marked);
  take.start_seconds = paths.first_frame / clock.rate;
  take.end_seconds = (paths.first_frame + paths.count - 1) / clock.rate;
  Observation observation{std::vector<Seen>(sample_count(take, clock.rate))};
  const int count = size_of(observation.frames);
  Vec3 up;
  for (int frame = 0; frame < paths.count; frame += paths.count / 100 + 1) up += Solver(set, paths, frame, {}).rise();
  observation.unseen = {{!set.has_arm(rig::left), !set.has_arm(rig::right)}, !set.has_legs()};
  for (int i = 0; i < count; ++i)
    observation.frames[i] = Solver(set, paths, i * (paths.count - 1.0) / (count - 1), unit(up, z_axis)).see();
  return observation;
}

}  // namespace charpipe::motion
