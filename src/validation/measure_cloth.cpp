#include "charpipe/skin/evaluator.hpp"
#include "charpipe/skin/visual_rig.hpp"
#include "charpipe/validation/check_cloth.hpp"
#include "sprung_parts.hpp"

namespace charpipe::validation {
namespace {

/// At 6 degrees a second, the tip of a 30-unit spring moves a twentieth of a unit in a tick, which reads as still.
constexpr double most_shake_degrees_a_tick = 0.1;
/// 25 mm, about the thickness of a hem with its folds.
constexpr double most_depth_units = 3.4;
/// 100 mm. Cloth that moves at all trails a fast body, so in a move only a plain excess is blamed on its springs.
constexpr double moving_allowance_units = 13.5;
/// A swing that outlasts its move by a second is no longer seen as that move's.
constexpr int grace_ticks = 60;
/// Longer than a swing to and fro of a spring with a stiffness of 0.05, so that the fastest part of one is seen.
constexpr int watched_ticks = 30;
/// A minute. Only a hostile file has a longer move, and the check must end.
constexpr int most_played_ticks = 3600;

struct Worst {
  double value = 0;
  int tick = 0, skin = -1, spring = -1, leg_segment = -1;
  Vec3 arena_position;

  void keep(const Worst& other) {
    if (other.value > value) *this = other;
  }
};

/// Follows the joints and springs of one skin, which the evaluator keeps to itself.
class SpringWatch {
 public:
  SpringWatch(const SprungParts& parts, int skin)
      : parts_(parts),
        skin_(skin),
        proportions_(parts.model.documents[skin + 1].proportions.value_or(rig::Proportions{})),
        rest_(parts.model.documents[skin + 1].rest.value_or(rig::Rest{})),
        landmarks_(parts.model.landmarks()),
        links_(rest_.springs.size()) {}

  /// Returns the fastest turn, in degrees, of a spring against the part of the body that its chain hangs from.
  Worst step(const rig::Pose& pose, int tick) {
    skin::StandardPose native{};
    for (int i = 0; i < rig::point::count; ++i) native[i] = landmarks_[i] >= 0 ? pose[landmarks_[i]] : Vec3{};
    skin::correct_sides(native, sides_);
    joints = skin::solve_joints(native, proportions_);
    const skin::Frames frames = skin::solve_frames(native, joints, rest_);
    Worst fastest;
    for (int i = 0; i < size_of(links_); ++i) {
      const rig::Spring& spring = rest_.springs[i];
      Link& link = links_[i];
      const bool is_root = spring.parent_spring < 0;
      link.segment = is_root ? spring.parent_segment : links_[spring.parent_spring].segment;
      const Affine& body = frames.segments[link.segment];
      link.frame = skin::step_spring(spring, is_root ? body : links_[spring.parent_spring].frame, link.state);
      if (!parts_.skins[skin_].moves_skin[i]) continue;
      const Vec3 direction = in_axes(body.axes, link.frame.axes * spring.direction);
      fastest.keep({degrees(angle_between(direction, link.direction_in_segment)), tick, skin_, i, -1, link.state.tip});
      swing_degrees = std::max(swing_degrees, degrees(angle_between(direction, spring.direction)));
      link.direction_in_segment = direction;
    }
    return fastest;
  }

  skin::StandardPose joints{};
  double swing_degrees = 0;

 private:
  struct Link {
    skin::SpringState state;
    Affine frame;
    int segment = 0;
    Vec3 direction_in_segment;
  };
  const SprungParts& parts_;
  int skin_;
  rig::Proportions proportions_;
  rig::Rest rest_;
  std::array<int, rig::point::count> landmarks_;
  skin::SideMemory sides_;
  std::vector<Link> links_;
};

struct Depths {
  Worst leg, floor;

  void add(const SprungParts& parts, int skin, const skin::StandardPose& joints, const rig::Pose& pose, int tick) {
    const rig::Document& document = parts.model.documents[skin + 1];
    for (int node = document.first_node; node < parts.model.end_node(skin + 1); ++node)
      floor.keep({-pose[node].y, tick, skin, parts.spring_of_node[node], -1, pose[node]});
    const std::vector<SprungParts::LegBall>& balls = parts.skins[skin].legs;
    std::vector<Vec3> centers;
    centers.reserve(balls.size());
    for (const SprungParts::LegBall& ball : balls) {
      const rig::Segment bone = rig::segments[ball.segment];
      centers.push_back(lerp(joints[bone.start], joints[bone.end], ball.share_along));
    }
    for (const rig::Triangle& triangle : document.triangles) {
      const std::array face{pose[triangle.nodes[0]], pose[triangle.nodes[1]], pose[triangle.nodes[2]]};
      const double span_units = std::max(distance(face[0], face[1]), distance(face[0], face[2]));
      for (int i = 0; i < size_of(balls); ++i) {
        const double to_beat_units = balls[i].radius_units - leg.value;
        const Vec3 away = centers[i] - face[0];
        if (to_beat_units <= 0 || dot(away, away) > square(span_units + to_beat_units)) continue;
        const Vec3 nearest = nearest_on_face(centers[i], face);
        leg.keep({balls[i].radius_units - distance(centers[i], nearest), tick, skin,
                  parts.spring_of_node[triangle.nodes[0]], balls[i].segment, nearest});
      }
    }
  }
};

ClothMeasure placed(ClothMeasure measure, const Worst& worst, const SprungParts& parts,
                    const skin::Playback& playback) {
  if (worst.skin < 0) return measure;
  measure.value = worst.value;
  measure.tick = worst.tick;
  measure.frame = std::min(playback.sample_index(worst.tick), playback.last_sample());
  measure.document = parts.skins[worst.skin].fighter_document;
  measure.spring = worst.spring;
  measure.arena_position = worst.arena_position;
  measure.place = fmt::format("spring {}", worst.spring);
  for (const int side : rig::sides) {
    if (worst.leg_segment == rig::segment::thigh[side])
      measure.place += fmt::format(", {} thigh", rig::side_name(side));
    if (worst.leg_segment == rig::segment::shin[side]) measure.place += fmt::format(", {} shin", rig::side_name(side));
  }
  return measure;
}

}  // namespace

ClothReport measure_cloth(const rig::Model& fighter, const rig::Clip& clip, const ClothOptions& options) {
  ClothReport report;
  if (fighter.documents.empty() || clip.sample_count() == 0 || clip.node_count() != fighter.body_node_count())
    return report;
  const SprungParts parts = cut_out_sprung_parts(fighter);
  if (parts.skins.empty()) return report;
  std::vector<SpringWatch> watches;
  watches.reserve(parts.skins.size());
  for (int skin = 0; skin < size_of(parts.skins); ++skin) {
    watches.emplace_back(parts, skin);
    report.spring_count += static_cast<int>(std::ranges::count(parts.skins[skin].moves_skin, true));
  }
  // A spring with a stiffness of 1 is at its goal on every tick.
  rig::Model rigid_model = parts.model;
  for (rig::Document& document : rigid_model.documents) {
    if (!document.rest) continue;
    for (rig::Spring& spring : document.rest->springs) spring.stiffness = 1;
  }

  const skin::Playback playback(clip, options.play);
  const int end_tick = std::clamp(playback.tick_count(), 1, most_played_ticks);
  skin::Evaluator sprung(parts.model, skin::Depth::solid), rigid(rigid_model, skin::Depth::solid);
  Worst shake;
  Depths depths, rigid_depths;
  for (int tick = -grace_ticks; tick < end_tick + grace_ticks + watched_ticks; ++tick) {
    const bool is_playing = tick >= 0 && tick < end_tick;
    const rig::Pose body = playback.pose(std::clamp(tick, 0, end_tick - 1));
    const rig::Pose& pose = sprung.step(body);
    const rig::Pose* rigid_pose = is_playing ? &rigid.step(body) : nullptr;
    for (int skin = 0; skin < size_of(watches); ++skin) {
      const Worst turn = watches[skin].step(pose, tick);
      if (tick >= end_tick + grace_ticks || (is_playing && options.is_calm)) shake.keep(turn);
      if (tick >= end_tick && turn.value > most_shake_degrees_a_tick) report.settling_ticks = tick - end_tick + 1;
      report.swing_degrees = std::max(report.swing_degrees, watches[skin].swing_degrees);
      if (!is_playing) continue;
      depths.add(parts, skin, watches[skin].joints, pose, tick);
      rigid_depths.add(parts, skin, watches[skin].joints, *rigid_pose, tick);
    }
  }

  const double allowance_units = options.is_calm ? most_depth_units : moving_allowance_units;
  report.measures = {placed({"shake", "cloth.shake"_code, "degrees a tick of shake at rest", most_shake_degrees_a_tick},
                            shake, parts, playback),
                     placed({"leg", "cloth.leg"_code, "units of leg through cloth", most_depth_units, allowance_units,
                             0, rigid_depths.leg.value},
                            depths.leg, parts, playback),
                     placed({"floor", "cloth.floor"_code, "units of cloth under the floor", most_depth_units,
                             allowance_units, 0, rigid_depths.floor.value},
                            depths.floor, parts, playback)};
  return report;
}

}  // namespace charpipe::validation
