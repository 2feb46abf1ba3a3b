#include "charpipe/render/show.hpp"

namespace charpipe::render {

std::string_view to_string(Phase phase) {
  return std::array{"", "startup", "active", "recovery"}[static_cast<int>(phase)];
}

Phase phase_at(const Act& act, int sample) {
  // The fighter has finished, and waits for the opponent to.
  if (act.reaction && sample >= skin::Playback(act.clip, act.play).last_sample()) return Phase::none;
  Phase phase = act.attacks.empty() ? Phase::none : Phase::recovery;
  bool begun = false;
  for (const Attack& attack : act.attacks) {
    if (sample >= attack.from && sample <= attack.to) return Phase::active;
    begun = begun || sample > attack.to;
  }
  return phase == Phase::recovery && !begun ? Phase::startup : phase;
}

Performance::Performance(const Show& show, const Act& act, bool stills, skin::Depth depth)
    : act_(act), stills_(stills && !act.reaction), fighter_(show.model, act, depth) {
  if (act.reaction && show.opponent) opponent_.emplace(*show.opponent, *act.reaction->act, depth);
}

int Performance::frame_count() const {
  if (stills_) return act_.clip.sample_count();
  return std::max(fighter_.playback.tick_count(),
                  opponent_ && act_.reaction ? act_.reaction->start_tick + opponent_->playback.tick_count() : 0);
}

int Performance::sample_at(int frame) const {
  return stills_ ? frame : std::min(fighter_.playback.sample_index(frame), fighter_.playback.last_sample());
}

int Performance::frame_of(int sample) const {
  const int ticks = act_.play.mid_frames + 1;
  return std::clamp(stills_ ? sample : (sample - fighter_.playback.first_sample() + 1) * ticks + (ticks - 1) / 2, 0,
                    frame_count() - 1);
}

const rig::Pose& Performance::Player::pose(int tick) {
  // Springs forget within this many ticks, so a far frame needs no more run-up; before the start they settle.
  constexpr int run_up = 60;
  if (latest_ == nullptr || tick < latest_tick_ || tick > latest_tick_ + run_up) {
    evaluator.reset();
    latest_tick_ = tick - run_up - 1;
  }
  while (latest_tick_ < tick)
    latest_ = &evaluator.step(playback.pose(std::clamp(++latest_tick_, 0, playback.tick_count() - 1)));
  return *latest_;
}

const rig::Pose& Performance::pose(int frame) {
  if (stills_) return fighter_.evaluator.still(act_.clip.pose(frame));
  if (!opponent_ || !act_.reaction) return fighter_.pose(frame);
  const Reaction& reaction = *act_.reaction;
  const double home = reaction.act->clip.at(opponent_->playback.first_sample(), rig::point::pivot).x;
  both_ = fighter_.pose(frame);
  for (const Vec3 node : opponent_->pose(frame - reaction.start_tick))
    both_.push_back({reaction.pelvis_x - (node.x - home), node.y, node.z});
  return both_;
}

bool add_plain_body(rig::Model& model) {
  struct Part {
    std::string_view edge;  ///< With a final '_' it stands for both sides.
    double radius, margin1 = 0, margin2 = 0;
  };
  constexpr Part parts[] = {{"EHead", 13.5, 0.05, 0.5},
                            {"ENeck", 7.5},
                            {"EChest", 17, 0.35},
                            {"EStomach", 15},
                            {"EPelvisM", 14},
                            {"EGroin", 13.5},
                            {"EClavicle_", 9.5},
                            {"EArm_", 8},
                            {"EArm_", 9.5, 0.5},
                            {"EForearm_", 5.5},
                            {"EForearm_", 7.5, 0.55},
                            {"EHand_", 5.5},
                            {"EFingers_", 5},
                            {"EThigh_", 10.5},
                            {"EThigh_", 13, 0.4},
                            {"ECalf_", 6.5},
                            {"ECalf_", 9.5, 0.5},
                            {"EInstep_", 4.5, 0.15},
                            {"EFoot_", 3},
                            {"EToe_", 2.5},
                            {"EHeel_2", 4, 0.15},
                            {"EHeep_1", 4, 0.15}};
  const bool drawn = std::any_of(model.documents.begin(), model.documents.end(), [&](const rig::Document& document) {
    const auto on_a_leg = [&](const rig::Capsule& capsule) {
      return model.edges[capsule.edge].name.starts_with("EThigh");
    };
    return (!document.triangles.empty() && (&document == model.documents.data() || document.proportions)) ||
           std::any_of(document.capsules.begin(), document.capsules.end(), on_a_leg);
  });
  if (drawn) return false;
  std::vector<rig::Capsule>& capsules = model.begin_document("the plain body").capsules;
  for (const Part& part : parts) {
    for (const char* suffix : {"", "1", "2"}) {
      const int edge = model.find_edge(std::string(part.edge) + suffix);
      if (edge >= 0) capsules.push_back({"", edge, part.radius, part.radius, part.margin1, part.margin2});
    }
  }
  // A rig with names of its own is drawn as sticks.
  for (int edge = 0, count = capsules.empty() ? model.end_edge(0) : 0; edge < count; ++edge) {
    if (!model.edges[edge].is_muscle) capsules.push_back({"", edge, std::max(1.5, model.edges[edge].radius)});
  }
  return true;
}

}  // namespace charpipe::render
