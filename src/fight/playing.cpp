#include "playing.hpp"

namespace charpipe::fight {
namespace {

/// How near the pelvis may come to the wall behind the fighter, and to the one ahead.
constexpr double back_wall_margin = 30, front_wall_margin = 100;

Vec3 in_arena_axes(Vec3 declared, int facing) { return {declared.x * facing, -declared.y, declared.z}; }

/// A point of the clip, turned to the fighter's facing but not yet aligned.
Vec3 clip_point(const Fighter& fighter, int sample, int node, bool mirrored) {
  Vec3 point = fighter.move->clip->at(sample, mirrored ? fighter.contender->twins()[node] : node);
  point.x *= fighter.facing;
  return point;
}

Vec3 key_point(const Fighter& fighter, int key, int node) {
  const Playhead& head = fighter.playhead;
  const Vec3 point = key < 2 ? head.lead_in[key][node]
                             : clip_point(fighter, head.start_sample + key - 2, node, head.mirrored) + head.alignment;
  return point + x_axis * head.wall_shifts[key];
}

/// -1 if the body has no such node.
int body_node(const Fighter& fighter, const std::string& name, bool mirrored) {
  const int node = fighter.contender->model().find_node(name);
  return node < 0 || node >= size_of(fighter.pose) ? -1 : mirrored ? fighter.contender->twins()[node] : node;
}

/// Whether the other foot is in front than in the clip.
bool needs_mirroring(const Fighter& fighter) {
  const int node = body_node(fighter, fighter.move->mirror_node, false), start = fighter.playhead.start_sample;
  if (node < 0) return false;
  return (fighter.pose[node].x >= fighter.pose[fighter.contender->twins()[node]].x) !=
         (clip_point(fighter, start, node, false).x >= clip_point(fighter, start, node, true).x);
}

std::optional<Vec3> align_pivot(const Fighter& fighter, const Point& pivot) {
  if (pivot.kind == Point::Kind::animation) return Vec3{};
  const int node = pivot.kind == Point::Kind::node ? body_node(fighter, pivot.node, false) : -1;
  // The twin's place in a mirrored copy is the node's own place in the clip.
  return node < 0 ? std::nullopt : std::optional(clip_point(fighter, fighter.playhead.start_sample, node, false));
}

std::optional<Vec3> align_position(const Fighter& fighter, const Fighter& enemy, const Align& align) {
  const Point& position = align.position;
  if (position.who != Who::me && position.who != Who::enemy) return std::nullopt;
  const Fighter& owner = position.who == Who::me ? fighter : enemy;
  const auto posed = [&](const Point& point) {
    const int node = point.kind == Point::Kind::node ? body_node(owner, point.node, owner.playhead.mirrored) : -1;
    return node < 0 ? std::nullopt : std::optional(owner.pose[node]);
  };
  switch (position.kind) {
    case Point::Kind::pivot:
      return owner.move != nullptr && owner.move->align ? posed(owner.move->align->pivot) : std::nullopt;
    case Point::Kind::wall_back:
    case Point::Kind::wall_front:
      return x_axis * ((owner.facing > 0) == (position.kind == Point::Kind::wall_front) ? right_wall_x : left_wall_x);
    case Point::Kind::animation:
      return owner.playhead.alignment;
    default:
      return posed(position);
  }
}

/// Where the points cannot be placed, the pelvis stays where it is.
bool align_clip(Fighter& fighter, const Fighter& enemy) {
  Playhead& head = fighter.playhead;
  if (!fighter.move->align) {
    head.alignment = {};
    return true;
  }
  const Align& align = *fighter.move->align;
  const std::optional<Vec3> pivot = align_pivot(fighter, align.pivot), position = align_position(fighter, enemy, align);
  const int pelvis = fighter.contender->pelvis();
  const Vec3 offset = pivot && position
                          ? *position + Vec3{align.position.forward * fighter.facing, align.position.up, 0} - *pivot
                          : fighter.pose[pelvis] - clip_point(fighter, head.start_sample, pelvis, false);
  for (int axis = 0; axis < 3; ++axis) head.alignment[axis] = align.axes[axis] ? offset[axis] : 0;
  return pivot && position && !align.shifts_model_node;
}

void make_lead_in(Fighter& fighter) {
  Playhead& head = fighter.playhead;
  const Move& move = *fighter.move;
  const int early_sample = std::min(head.start_sample + 2, move.clip->sample_count() - 1);
  head.lead_in.fill(fighter.pose);
  for (int node = 0; node < size_of(fighter.pose); ++node) {
    if (move.no_interpolation_frames) {
      head.lead_in[0][node] = head.lead_in[1][node] = clip_point(fighter, early_sample, node, false) + head.alignment;
    } else {
      const Vec3 carried = (fighter.pose[node] - fighter.previous[node]) * (move.ticks_per_sample() / 2.0);
      head.lead_in[0][node] -= carried;
      head.lead_in[1][node] += carried;
    }
  }
}

void push_from_walls(Fighter& fighter, int wall_facing) {
  Playhead& head = fighter.playhead;
  const int key = head.next_span + 2;
  if (fighter.move->no_wall_repulsion || key >= size_of(head.wall_shifts)) return;
  const double x = key_point(fighter, key, fighter.contender->pelvis()).x;
  const double shift = std::clamp(x, left_wall_x + (wall_facing > 0 ? back_wall_margin : front_wall_margin),
                                  right_wall_x - (wall_facing > 0 ? front_wall_margin : back_wall_margin)) -
                       x;
  head.wall_shifts[key] += shift;
  if (key + 1 < size_of(head.wall_shifts)) head.wall_shifts[key + 1] += shift;
}

void begin_span(Fighter& fighter, std::array<int, 3> keys) {
  Playhead& head = fighter.playhead;
  for (int i = 0; i < 3; ++i) {
    const int key = std::min(keys[i], head.sample_count + 1);
    head.span_keys[i].resize(fighter.pose.size());
    for (int node = 0; node < size_of(fighter.pose); ++node) head.span_keys[i][node] = key_point(fighter, key, node);
  }
  head.poses_left = fighter.move->ticks_per_sample();
}

/// On the quadratic B-spline through the span's keys.
void apply_next_pose(Fighter& fighter) {
  Playhead& head = fighter.playhead;
  const double t = 1 - static_cast<double>(--head.poses_left) / fighter.move->ticks_per_sample();
  const double before = square(1 - t) / 2, after = square(t) / 2, middle = 1 - before - after;
  head.drift += head.speed;
  head.speed += in_arena_axes(fighter.move->velocity.acceleration, fighter.facing);
  fighter.previous.swap(fighter.pose);
  const auto& [a, b, c] = head.span_keys;
  for (int node = 0; node < size_of(fighter.pose); ++node)
    fighter.pose[node] = a[node] * before + b[node] * middle + c[node] * after + head.drift;
}

}  // namespace

bool start_move(Fighter& fighter, const Choice& choice, const Fighter& enemy) {
  const Move& move = *choice.move;
  fighter.move = &move;
  fighter.facing = choice.facing;
  fighter.playing = true;
  fighter.move_ticks = 0;
  fighter.sample = -1;
  fighter.spent = nullptr;
  fighter.active.clear();
  if (move.is_ragdoll) return true;
  Playhead& head = fighter.playhead;
  head.start_sample = choice.start_sample;
  head.sample_count = move.last_sample() - head.start_sample + 1;
  head.wall_shifts.assign(head.sample_count + 2, 0);
  head.next_span = head.poses_left = 0;
  head.drift = {};
  if (!move.velocity.keeps_speed) head.speed = in_arena_axes(move.velocity.speed, fighter.facing);
  head.mirrored = needs_mirroring(fighter);
  const bool is_aligned = align_clip(fighter, enemy);
  make_lead_in(fighter);
  return is_aligned;
}

Progress play_tick(Fighter& fighter, int wall_facing) {
  Playhead& head = fighter.playhead;
  const int sample_before = fighter.sample;
  push_from_walls(fighter, wall_facing);
  if (head.poses_left == 0) {
    if (const int span = head.next_span; span < head.sample_count) {
      begin_span(fighter, {span, span + 1, span + 2});
      fighter.sample = head.start_sample + std::max(0, span - 1);
      ++head.next_span;
    } else if (fighter.move->looped) {
      // The engine takes the start sample for a place among the keys, so only a loop from sample 1 is seamless.
      head.next_span = head.start_sample + 1;
      begin_span(fighter, {head.sample_count, head.next_span, head.next_span + 1});
    } else {
      return Progress::ended;
    }
  }
  apply_next_pose(fighter);
  return fighter.sample == sample_before ? Progress::same_sample : Progress::new_sample;
}

void nudge(Fighter& fighter, const Choice& choice) {
  if (choice.move->velocity.speed == Vec3{}) return;
  fighter.previous = fighter.pose;
  for (Vec3& point : fighter.pose) point += in_arena_axes(choice.move->velocity.speed, choice.facing);
}

}  // namespace charpipe::fight
