#include "stand_in_clips.hpp"

#include "charpipe/base/embedded.hpp"
#include "charpipe/motion/attack.hpp"
#include "charpipe/motion/library.hpp"
#include "charpipe/rig/skeleton.hpp"
#include "charpipe/skin/playback.hpp"

namespace charpipe::fight {
namespace {

double share_between(double from, double to, double at) { return std::clamp((at - from) / (to - from), 0.0, 1.0); }

void slide(rig::Pose& pose, double x) {
  for (Vec3& point : pose) point.x += x;
}

/// Alignment puts this node of the first played sample where the guard has it.
double alignment_x(const CoreMove& move, const std::vector<rig::Pose>& poses) {
  const int node = rig::standard_skeleton().find_node(align_node_of(move));
  return rig::guard_pose()[node].x - poses[1][node].x;
}

/// How far the blow must be slid forward to connect just as far out as the game's.
double shortfall(const CoreMove& move, const std::vector<rig::Pose>& poses, TickSpan blow, const Strings& edges) {
  const rig::Clip clip(poses);
  const skin::Playback playback(clip, {stand_in_ticks_per_sample - 1, 1});
  std::vector<rig::Pose> active;
  for (int tick = blow.first; tick <= blow.last; ++tick) active.push_back(playback.pose(tick));
  const std::optional<double> farthest = motion::farthest_contact(active, edges);
  return move.far && farthest ? *move.far + 0.5 - *farthest - alignment_x(move, poses) : 0;
}

}  // namespace

std::string align_node_of(const CoreMove& move) {
  return !move.hears.empty() ? "NPivot" : move.close_range_heel.empty() ? "NHeel_2" : move.close_range_heel;
}

const StandInClips::Source& StandInClips::source(const std::string& name) {
  if (const auto known = sources_.find(name); known != sources_.end()) return known->second;
  // These imitate the game's timing and reach; the library's moves of the same names are free not to.
  constexpr std::string_view imitations =
      "back_kick duck elbow flip high_kick jump jump_kick knee low_kick low_punch roll step";
  const std::string_view text =
      is_one_of(name, imitations) ? embedded_file("stand_in_" + name + ".json") : motion::library_move(name);
  const Json json = Json::parse(std::string(text), name), &settings = json["settings"], &hit = settings["hits"][0];
  // A built-in attack opens before it is fully extended.
  Source made{{json, name}, hit["time"].number() + settings["holdwidth"].number(0) / 2};
  if (const auto limb = motion::parse_limb(hit["limb"].text())) made.edges = motion::attack_of({{0, *limb}}).edges;
  return sources_.emplace(name, std::move(made)).first->second;
}

rig::Pose StandInClips::pose_at(const CoreMove& move, int tick) {
  const std::vector<TickSpan>& blows = move.frames.blows;
  // With several blows, each has its own keyed move, and they take over from each other halfway.
  int part = 0;
  const auto handover = [&](int after) { return (blows[after].last + blows[after + 1].first) / 2; };
  while (part + 1 < size_of(blows) && tick > handover(part)) ++part;
  const std::string& name = move.stand_ins[part];
  if (name == "guard") return rig::guard_pose();
  const Source& own = source(name.substr(0, name.find('<')));
  const double start = part == 0 ? 0 : handover(part - 1),
               end = part + 1 < size_of(blows) ? handover(part) : move.frames.ticks, whole = own.keys.end_seconds();
  double seconds = whole * share_between(start, end, tick);
  if (!blows.empty()) {
    const double lands = std::lerp(blows[part].first, blows[part].last, 0.5);
    seconds = tick <= lands ? own.blow_seconds * share_between(start, lands, tick)
                            : std::lerp(own.blow_seconds, whole, share_between(lands, end, tick));
  }
  rig::Pose pose = motion::to_points(own.keys.at(name.ends_with('<') ? whole - seconds : seconds));
  for (int earlier = 0; earlier < part; ++earlier) {
    const motion::KeyedMove& keys = source(move.stand_ins[earlier]).keys;
    slide(pose, keys.at(keys.end_seconds()).pivot.x);
  }
  return pose;
}

rig::Clip StandInClips::clip_for(const CoreMove& move) {
  constexpr int n = stand_in_ticks_per_sample;
  std::vector<rig::Pose> poses;
  for (int tick = 0; tick <= move.frames.ticks; tick += n) poses.push_back(pose_at(move, tick));
  const int last = size_of(poses) - 1;
  // The slide is steady while the last blow is active, and over before the last two samples, where the move ends.
  const TickSpan blow = move.far ? move.frames.blows.back() : TickSpan{n, n};
  const double at_blow = move.far ? shortfall(move, poses, blow, edges_for(move, size_of(move.attacks) - 1)) : 0;
  const double end_x = midpoint(poses[last - 1][rig::point::pivot], poses[last][rig::point::pivot]).x;
  const double at_end = move.travel ? *move.travel - end_x - alignment_x(move, poses) : 0;
  const int arrives = std::max(2, blow.first / n - 1), leaves = move.far ? blow.last / n + 2 : 1;
  for (int i = 0; i <= last; ++i) {
    slide(poses[i], at_blow * smoothstep(1, arrives, i) +
                        (at_end - at_blow) * smoothstep(std::min(leaves, last - 2), last - 1, i));
  }
  return rig::Clip(poses);
}

Strings StandInClips::edges_for(const CoreMove& move, int blow) { return source(move.stand_ins[blow]).edges; }

rig::Clip StandInClips::getting_up(int samples) {
  constexpr double still_lying_seconds = 1.3;
  const motion::KeyedMove& keys = source("knockdown").keys;
  rig::Clip clip;
  for (int i = 0; i < samples; ++i)
    clip.add(motion::to_points(keys.at(std::lerp(still_lying_seconds, keys.end_seconds(), i / (samples - 1.0)))));
  return clip;
}

}  // namespace charpipe::fight
