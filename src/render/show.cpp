#include "charpipe/render/show.hpp"

#include "charpipe/motion/poser.hpp"

namespace charpipe::render {

std::string_view to_string(Phase phase) {
  return std::array{"", "startup", "active", "recovery"}[static_cast<int>(phase)];
}

Phase phase_at(const Act& act, int sample) {
  Phase phase = act.attacks.empty() ? Phase::none : Phase::recovery;
  bool begun = false;
  for (const Attack& attack : act.attacks) {
    if (sample >= attack.from && sample <= attack.to) return Phase::active;
    begun = begun || sample > attack.to;
  }
  return phase == Phase::recovery && !begun ? Phase::startup : phase;
}

Performance::Performance(const rig::Model& model, const Act& act, bool stills, skin::Depth depth)
    : act_(act), stills_(stills), playback_(act.clip, act.play), evaluator_(model, depth) {}

int Performance::frame_of(int sample) const {
  const int ticks = act_.play.mid_frames + 1;
  return std::clamp(stills_ ? sample : (sample - playback_.first_sample() + 1) * ticks + (ticks - 1) / 2, 0,
                    frame_count() - 1);
}

const rig::Pose& Performance::pose(int frame) {
  if (stills_) return evaluator_.still(act_.clip.pose(frame));
  // Springs forget within this many ticks, so a far frame needs no more run-up; before the start they settle.
  constexpr int run_up = 60;
  if (latest_ == nullptr || frame < latest_frame_ || frame > latest_frame_ + run_up) {
    evaluator_.reset();
    latest_frame_ = frame - run_up - 1;
  }
  while (latest_frame_ < frame) latest_ = &evaluator_.step(playback_.pose(std::max(0, ++latest_frame_)));
  return *latest_;
}

Act stock_act() {
  constexpr int ticks_out = 11, ticks_held = 7, ticks_back = 14, ticks_in_guard = 4;
  Act act{"poses", rig::Clip()};
  act.highlights.emplace_back(0, "guard");
  const motion::Posture& guard = motion::guard_posture();
  for (const char* name : {"jab", "cross", "uppercut", "front kick", "high kick", "sweep", "block"}) {
    const motion::Posture posture = motion::to_posture(motion::stock_pose(name));
    act.highlights.emplace_back(act.clip.sample_count() + ticks_out + ticks_held / 2, name);
    for (int tick = -ticks_in_guard; tick < ticks_out + ticks_held + ticks_back + 1; ++tick) {
      const double share = smoothstep(0, ticks_out, tick) - smoothstep(0, ticks_back, tick - ticks_out - ticks_held);
      act.clip.add(motion::to_points(motion::blend(guard, posture, share, 0)));
    }
    act.highlights.back().first += ticks_in_guard;
  }
  return act;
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
