// Each part is fitted through pose_over itself, so that nothing here repeats what a parameter means.
#include "keys_values.hpp"

#include "charpipe/base/linear_algebra.hpp"
#include "charpipe/motion/checks.hpp"
#include "charpipe/motion/foot.hpp"
#include "charpipe/motion/signal.hpp"
#include "charpipe/rig/clip.hpp"

namespace charpipe::motion {
namespace {

struct Unknown {
  Part part;
  Field field;
  int axis = 0;
};

/// A point to match, perhaps as seen from another.
struct Probe {
  int point;
  double weight = 1;
  int from = -1;
};

std::vector<Unknown> angles_of_part(Part part) {
  return {{part, Field::turn}, {part, Field::bow}, {part, Field::lean}};
}

std::vector<Unknown> with_offset(Part part, std::vector<Unknown> unknowns) {
  for (int axis = 0; axis < 3; ++axis) unknowns.push_back({part, Field::offset, axis});
  return unknowns;
}

/// Follows a clip pose by pose. Each fit starts from the last, which keeps the angles of a spin on one branch.
class Follower {
 public:
  explicit Follower(const KeyingOptions& options) : stance_(options.stance), aims_(options.aims) {
    for (const int s : rig::sides) {
      if (aims_[s]) channels_.aiming[static_cast<int>(part_of({false, s}))].add({{0, x_axis}});
    }
  }

  Snapshot follow(const Posture& wanted, std::array<bool, 2> planted) {
    wanted_ = to_points(wanted);
    const double turn_before = now_.of(Part::pelvis, Field::turn).x;
    fit_trunk(wanted);
    for (const int s : rig::sides) {
      fit_arm(s);
      fit_leg(s, wanted.legs[s], planted[s], now_.of(Part::pelvis, Field::turn).x - turn_before);
    }
    now_.planted = planted;
    const Posture posed = posture();
    for (int i = 0; i < size_of(all_limbs); ++i) now_.bends[i] = all_limbs[i].in(posed).bend;
    return now_;
  }

 private:
  void set(Part part, Field field, Vec3 value) {
    now_.of(part, field) = value;
    const int limb = static_cast<int>(part) - static_cast<int>(Part::left_hand);
    Channel& channel = field == Field::bend ? swivels_[limb] : channels_.of(part, field);
    channel = {};
    channel.add({{0, value}});
  }
  double get(Unknown unknown) const { return now_.of(unknown.part, unknown.field)[unknown.axis]; }
  void set(Unknown unknown, double number) {
    Vec3 value = now_.of(unknown.part, unknown.field);
    value[unknown.axis] = number;
    set(unknown.part, unknown.field, value);
  }
  Posture posture() const { return pose_over(stance_, channels_, swivels_, 0); }

  std::vector<double> misses(const std::vector<Probe>& probes) const {
    const rig::Pose posed = to_points(posture());
    std::vector<double> all;
    for (const Probe& probe : probes) {
      Vec3 miss = wanted_[probe.point] - posed[probe.point];
      if (probe.from >= 0) miss -= wanted_[probe.from] - posed[probe.from];
      for (int axis = 0; axis < 3; ++axis) all.push_back(miss[axis] * probe.weight);
    }
    return all;
  }

  /// Damped Gauss-Newton. What the probes do not settle stays where it was.
  void fit(const std::vector<Unknown>& unknowns, const std::vector<Probe>& probes, int passes) {
    constexpr double nudge = 1e-3, angle_damping = 6, place_damping = 0.02, longest_angle_step = 0.6;
    const int count = size_of(unknowns);
    for (int pass = 0; pass < passes; ++pass) {
      const std::vector<double> before = misses(probes);
      std::vector<std::vector<BandedFit::Term>> equations(before.size());
      BandedFit steps(count, count - 1);
      for (int k = 0; k < count; ++k) {
        const double value = get(unknowns[k]);
        set(unknowns[k], value + nudge);
        const std::vector<double> after = misses(probes);
        set(unknowns[k], value);
        for (int i = 0; i < size_of(before); ++i) equations[i].push_back({k, (before[i] - after[i]) / nudge});
        steps.add(std::array{BandedFit::Term{k, 1}}, 0,
                  unknowns[k].field == Field::offset ? place_damping : angle_damping);
      }
      for (int i = 0; i < size_of(before); ++i) steps.add(equations[i], before[i], 1);
      const std::vector<double> step = steps.solve();
      double share = 1;
      for (int k = 0; k < count; ++k) {
        if (unknowns[k].field != Field::offset && std::abs(step[k]) * share > longest_angle_step)
          share = longest_angle_step / std::abs(step[k]);
      }
      for (int k = 0; k < count; ++k) set(unknowns[k], get(unknowns[k]) + share * step[k]);
    }
  }

  void fit_trunk(const Posture& wanted) {
    using namespace rig::point;
    set(Part::pelvis, Field::offset, wanted.pivot - stance_.pivot);
    std::vector<Unknown> trunk = angles_of_part(Part::pelvis);
    for (const Unknown& unknown : angles_of_part(Part::chest)) trunk.push_back(unknown);
    fit(trunk,
        {{hip[0], 2}, {hip[1], 2}, {pelvis_front}, {stomach}, {chest}, {neck, 2}, {shoulder[0], 2}, {shoulder[1], 2}},
        passes_);
    fit(angles_of_part(Part::head), {{top}, {top, 1, head}, {head_front, 1, head}, {head_side[0], 1, head_side[1]}},
        passes_);
    passes_ = usual_passes;
  }

  void fit_arm(int s) {
    using namespace rig::point;
    const Part part = part_of({false, s});
    // A place beyond reach has no slope to come back by.
    set(part, Field::offset, {});
    fit(with_offset(part, {}), {{wrist[s]}}, 2);
    fit({{part, Field::bend}}, {{elbow[s]}}, usual_passes);
    const std::vector<Probe> hand{{knuckles[s], 2, wrist[s]}, {knuckles_side[s], 2, knuckles[s]}};
    if (aims_[s]) return fit({{part, Field::aim}, {part, Field::turn}, {part, Field::twist}}, hand, 2 * usual_passes);
    fit({{part, Field::twist}}, hand, 2);
    const double curl = to_posture(wanted_).arms[s].curl_radians / stance_.arms[s].curl_radians;
    set(part, Field::open, x_axis * (std::isfinite(curl) ? std::clamp(1 - curl, 0.0, 1.0) : 0));
  }

  void fit_leg(int s, const LimbPosture& wanted, bool is_planted, double pelvis_turned) {
    using namespace rig::point;
    constexpr double lowest_free_ball = 25;
    const Part part = part_of({true, s});
    const Vec3 ball = ball_of(wanted, s) - ball_of(stance_.legs[s], s);
    const FootAngles angles = angles_of(wanted, s), base = angles_of(stance_.legs[s], s);
    // High in the air a foot follows its shin, and its turn only has to come down on the right side of a spin.
    const double turn = now_.of(part, Field::turn).x;
    const bool is_free = ball.y > lowest_free_ball;
    set(part, Field::turn, x_axis * (is_free ? turn + pelvis_turned : unwrapped(angles.heading - base.heading, turn)));
    if (is_planted) {
      if (!now_.planted[s]) set(part, Field::offset, level(ball));
      set(part, Field::heel, x_axis * (angles.heel_lift - base.heel_lift));
    } else if (is_free) {
      // The ankle is matched exactly, from well within reach, because a nearly straight knee magnifies any miss.
      for (int round = 0; round < 2; ++round) {
        set(part, Field::offset, ball + (wanted_[hip[s]] - wanted_[ankle[s]]) * 0.4);
        fit(with_offset(part, {}), {{ankle[s]}}, 2);
        fit({{part, Field::bend}}, {{knee[s]}}, usual_passes);
        if (round == 0) fit({{part, Field::heel}}, {{toe[s], 1, heel[s]}}, 2);
      }
      return;
    } else {
      set(part, Field::offset, ball);
      fit(with_offset(part, {{part, Field::heel}, {part, Field::bend}}),
          {{ankle[s], 2}, {knee[s]}, {toe[s]}, {heel[s]}}, usual_passes);
    }
    fit({{part, Field::bend}}, {{knee[s]}}, usual_passes);
  }

  static constexpr int usual_passes = 4;
  const Posture& stance_;
  std::array<bool, 2> aims_;
  Channels channels_;
  std::array<Channel, 4> swivels_;
  Snapshot now_;
  rig::Pose wanted_;
  int passes_ = 4 * usual_passes;  ///< The first pose may be far from the stance.
};

/// In the stance nothing is left but whole turns and the travel. The trunk may have come by two half turns.
void settle_in_stance(Snapshot& snapshot, const KeyingOptions& options) {
  const Vec3 travel = level(snapshot.of(Part::pelvis, Field::offset));
  for (int index = 0; index < size_of(part_names); ++index) {
    const auto part = static_cast<Part>(index);
    const bool is_hand = part == Part::left_hand || part == Part::right_hand;
    const bool aims = is_hand && options.aims[part == Part::left_hand ? rig::left : rig::right];
    for (int field = 0; field < field_count; ++field) {
      Vec3& value = snapshot.values[index][field];
      const double period = part < Part::left_hand ? pi : 2 * pi;
      if (field_infos()[field].unit != FieldInfo::Unit::degrees) value = {};
      if (!aims) value.x = period * std::round(value.x / period);
    }
    if (part == Part::pelvis || part >= Part::left_foot) snapshot.of(part, Field::offset) = travel;
  }
}

}  // namespace

double key_seconds(int frame) { return rounded(frame / rig::ticks_per_second, 2); }

bool stands_in(const rig::Pose& pose, const Posture& stance) {
  constexpr double same_pose_units = 0.5;
  return pose_distance(pose, to_points(stance)) < same_pose_units;
}

std::vector<Snapshot> snapshots_of(std::span<const rig::Pose> poses, const KeyingOptions& options) {
  constexpr double still_units = 0.15;
  const int last = size_of(poses) - 1;
  std::vector<Posture> postures;
  for (const rig::Pose& pose : poses) postures.push_back(to_posture(pose));
  const auto stays = [&](int from, int to, int s) {
    const Vec3 ball = ball_of(postures[from].legs[s], s);
    return to >= 0 && to <= last && std::abs(ball.y - planted_height(s)) < 2 * still_units &&
           distance(ball, ball_of(postures[to].legs[s], s)) < still_units;
  };
  Follower follower(options);
  std::vector<Snapshot> snapshots;
  for (int i = 0; i <= last; ++i) {
    const double late = i == last ? 0 : key_seconds(i) * rig::ticks_per_second - i;
    Posture wanted = interpolate(postures[i], postures[std::clamp(i + (late < 0 ? -1 : 1), 0, last)], std::abs(late));
    std::array<bool, 2> planted{};
    for (const int s : rig::sides) {
      planted[s] = stays(i, i - 1, s) || stays(i, i + 1, s);
      if (planted[s]) wanted.legs[s] = postures[i].legs[s];
    }
    snapshots.push_back(follower.follow(wanted, planted));
  }
  for (const auto& [end, step] : {std::pair(0, 1), std::pair(last, -1)}) {
    if (!stands_in(poses[end], options.stance)) continue;
    settle_in_stance(snapshots[end], options);
    // The whole plant shares the end's place, or rounding could part them.
    for (const int s : rig::sides) {
      const Part foot = part_of({true, s});
      for (int i = end; stays(i, i + step, s); i += step)
        snapshots[i + step].of(foot, Field::offset) = snapshots[end].of(foot, Field::offset);
    }
  }
  return snapshots;
}

}  // namespace charpipe::motion
