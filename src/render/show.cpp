#include "charpipe/render/show.hpp"

namespace charpipe::render {

std::string_view to_string(Phase phase) {
  return std::array{"", "startup", "active", "recovery", "between blows"}[static_cast<int>(phase)];
}

Phase phase_at(const fight::FrameData& frames, int tick) {
  const auto is_now = [&](fight::TickSpan blow) { return blow.first <= tick && tick <= blow.last; };
  if (std::ranges::any_of(frames.blows, is_now)) return Phase::active;
  const int over_at = frames.startup() + frames.active();
  if (tick >= over_at + frames.recovery()) return Phase::none;
  return tick < frames.startup() ? Phase::startup : tick < over_at ? Phase::between : Phase::recovery;
}

fight::Move timing_of(const Act& act) {
  fight::Move move{.clip = std::shared_ptr<const rig::Clip>(std::shared_ptr<void>(), &act.clip),
                   .mid_frames = act.play.mid_frames,
                   .first_frame = act.play.first_frame,
                   .end_frame = act.play.end_frame,
                   .no_interpolation_frames = act.play.no_interpolation_frames};
  for (const Attack& attack : act.attacks)
    move.intervals.push_back({"", attack.from, attack.to, fight::Interval::Type::attack});
  move.intervals.push_back({"Uninterrupt", 0, act.free_from.value_or(fight::to_the_end) - 1});
  return move;
}

fight::FrameData frame_data(const Act& act) { return fight::frame_data(timing_of(act)); }

Phase phase_at(const Act& act, int sample) {
  // The last sample is never reached, and counts as the one before it.
  const skin::Playback playback(act.clip, act.play);
  const int tick = (sample - playback.first_sample() + 1) * (act.play.mid_frames + 1);
  return phase_at(frame_data(act), std::min(tick, playback.tick_count() - 1));
}

Performance::Performance(const Show& show, const Act& act, bool stills, skin::Depth depth)
    : act_(act),
      frames_(frame_data(act)),
      own_edge_count_(size_of(show.model.edges)),
      stills_(stills && !act.reaction && !act.recording),
      fighter_(show.model, act, 0, depth) {
  if (show.opponent && act.recording) {
    opponent_.emplace(*show.opponent, act, 1, depth);
  } else if (show.opponent && act.reaction) {
    opponent_.emplace(*show.opponent, *act.reaction->act, 1, depth);
  }
}

int Performance::frame_count() const {
  if (act_.recording) return size_of(*act_.recording);
  if (stills_) return act_.clip.sample_count();
  return std::max(fighter_.playback.tick_count(),
                  opponent_ && act_.reaction ? act_.reaction->start_tick + opponent_->playback.tick_count() : 0);
}

int Performance::sample_at(int frame) const {
  if (act_.recording) return (*act_.recording)[frame].sample;
  return stills_ ? frame : std::min(fighter_.playback.sample_index(frame), fighter_.playback.last_sample());
}

Phase Performance::phase_at(int frame) const {
  if (act_.recording) return (*act_.recording)[frame].phase;
  return stills_ ? render::phase_at(act_, frame) : render::phase_at(frames_, frame);
}

std::vector<int> Performance::attacking_edges(int frame) const {
  std::vector<int> edges;
  if (act_.recording) {
    const auto& [own, other] = (*act_.recording)[frame].fighters;
    edges = own.attacking_edges;
    for (const int edge : other.attacking_edges) edges.push_back(own_edge_count_ + edge);
    return edges;
  }
  for (const Attack& attack : act_.attacks) {
    if (phase_at(frame) == Phase::active && attack.from <= sample_at(frame) && sample_at(frame) <= attack.to)
      edges.insert(edges.end(), attack.edges.begin(), attack.edges.end());
  }
  return edges;
}

std::string Performance::caption(int frame) const {
  if (!act_.recording) return {};
  const auto& [own, other] = (*act_.recording)[frame].fighters;
  return fmt::format("{} / {}", own.move, other.move);
}

int Performance::frame_of(int sample) const {
  const int ticks = act_.play.mid_frames + 1;
  return std::clamp(stills_ ? sample : (sample - fighter_.playback.first_sample() + 1) * ticks + (ticks - 1) / 2, 0,
                    frame_count() - 1);
}

Performance::Player::Player(const rig::Model& model, const Act& act, int side, skin::Depth depth)
    : playback(act.clip, act.play), evaluator(model, depth), recording_(act.recording.get()), side_(side) {}

const rig::Pose& Performance::Player::step(int tick) {
  if (recording_ == nullptr) return evaluator.step(playback.pose(std::clamp(tick, 0, playback.tick_count() - 1)));
  const RecordedTick::Fighter& now = (*recording_)[std::max(tick, 0)].fighters[side_];
  // A skin is posed as if facing right. After a turn, its springs start afresh instead of flying across.
  if (now.faces_left != (*recording_)[std::max(tick - 1, 0)].fighters[side_].faces_left) evaluator.reset();
  if (!now.faces_left) return evaluator.step(now.body);
  return turned_ = skin::mirrored(evaluator.step(skin::mirrored(now.body)));
}

const rig::Pose& Performance::Player::pose(int tick) {
  // Springs forget within this many ticks, so a far frame needs no more run-up; before the start they settle.
  constexpr int run_up = 60;
  if (latest_ == nullptr || tick < latest_tick_ || tick > latest_tick_ + run_up) {
    evaluator.reset();
    latest_tick_ = tick - run_up - 1;
  }
  while (latest_tick_ < tick) latest_ = &step(++latest_tick_);
  return *latest_;
}

const rig::Pose& Performance::pose(int frame) {
  if (stills_) return fighter_.evaluator.still(act_.clip.pose(frame));
  if (opponent_ && act_.recording) {
    both_ = fighter_.pose(frame);
    const rig::Pose& other = opponent_->pose(frame);
    both_.insert(both_.end(), other.begin(), other.end());
    return both_;
  }
  if (!opponent_ || !act_.reaction) return fighter_.pose(frame);
  const Reaction& reaction = *act_.reaction;
  const double home = reaction.act->clip.at(opponent_->playback.first_sample(), rig::point::pivot).x;
  both_ = fighter_.pose(frame);
  for (const Vec3 node : opponent_->pose(frame - reaction.start_tick))
    both_.push_back({reaction.pelvis_x - (node.x - home), node.y, node.z});
  return both_;
}

}  // namespace charpipe::render
