#include "charpipe/preview/sequences.hpp"

#include "charpipe/motion/pose_mixing.hpp"
#include "charpipe/motion/signal.hpp"

namespace charpipe::preview {
namespace {

/// An act while it is put together. Its samples are ticks.
struct Mix {
  render::Act act;
  std::vector<rig::Pose> poses;
  Strings captions;  ///< What plays in each tick.
  std::vector<int> telling_ticks;
};

int ticks_in(double seconds) { return static_cast<int>(std::lround(seconds * rig::ticks_per_second)); }

Mix played(const render::Act& act) {
  const skin::Playback playback(act.clip, act.play);
  const fight::FrameData frames = render::frame_data(act);
  Mix mix{{act.name, rig::Clip(), {0, 1}}, {}, Strings(playback.tick_count(), act.name)};
  skin::SideMemory memory;
  for (int tick = 0; tick < playback.tick_count(); ++tick) {
    // The mix is smoothed when it is played, so a clip that has a sample for each tick is not smoothed here too.
    mix.poses.push_back(act.play.mid_frames == 0 ? act.clip.pose(playback.sample_index(tick)) : playback.pose(tick));
    motion::put_sides_right(mix.poses.back(), memory);
  }
  for (const render::Attack& attack : act.attacks) {
    const auto is_active = [&](int tick) {
      return render::phase_at(frames, tick) == render::Phase::active && attack.from <= playback.sample_index(tick) &&
             playback.sample_index(tick) <= attack.to;
    };
    for (const motion::Run run : motion::runs_where(playback.tick_count(), is_active)) {
      mix.act.attacks.push_back({run.first, run.last, attack.edges});
      mix.telling_ticks.push_back((run.first + run.last) / 2);
    }
  }
  if (!frames.blows.empty()) mix.act.free_from = frames.free_at;
  return mix;
}

void fade_into(Mix& mix, const Mix& next, int wanted_ticks, Diagnostics& diagnostics) {
  const int end = size_of(mix.poses);
  const int busy_until = mix.act.attacks.empty() ? 0 : mix.act.attacks.back().to;
  const int free_until = next.act.attacks.empty() ? size_of(next.poses) - 1 : next.act.attacks[0].from;
  const int overlap = std::max(0, std::min({wanted_ticks, end - 1 - busy_until, free_until})), start = end - overlap;
  const std::string before = mix.captions.back();
  if (overlap < wanted_ticks) {
    diagnostics.note("preview.short-fade"_code, {},
                     fmt::format("the fade from {} to {} is cut to {:.2f} s, so that it covers no blow or whole clip",
                                 before, next.act.name, overlap / rig::ticks_per_second));
  }
  const Vec3 shift = motion::level(mix.poses.back()[rig::point::pivot] - next.poses[0][rig::point::pivot]);
  for (int tick = 0; tick < size_of(next.poses); ++tick) {
    rig::Pose pose = next.poses[tick];
    for (Vec3& point : pose) point += shift;
    if (tick < overlap) {
      mix.poses[start + tick] = motion::pose_between(mix.poses[start + tick], pose, smoothstep(-1, overlap, tick));
      mix.captions[start + tick] = "into " + next.act.name;
    } else {
      mix.poses.push_back(std::move(pose));
      mix.captions.push_back(next.act.name);
    }
  }
  for (const render::Attack& attack : next.act.attacks)
    mix.act.attacks.push_back({start + attack.from, start + attack.to, attack.edges});
  if (overlap > 0) mix.telling_ticks.push_back(start + overlap / 2);
  for (const int tick : next.telling_ticks) mix.telling_ticks.push_back(start + tick);
  if (next.act.free_from) mix.act.free_from = start + *next.act.free_from;
  mix.act.marks.emplace_back(start, next.act.name);
  mix.act.name = fmt::format("{}, {}", mix.act.name, next.act.name);
}

/// The last pose is held if the flinch outlasts the clips.
void add_flinch(Mix& mix, const Flinch& flinch) {
  const int start = flinch.at_seconds ? ticks_in(*flinch.at_seconds) : size_of(mix.poses) / 3;
  if (start >= size_of(mix.poses)) {
    cannot_run("usage"_code, {},
               fmt::format("--flinch-at is {:.2f} s, but '{}' lasts {:.2f} s", start / rig::ticks_per_second,
                           mix.act.name, size_of(mix.poses) / rig::ticks_per_second));
  }
  const std::vector<rig::Pose> layer = played(flinch.act).poses;
  const int count = std::max(size_of(mix.poses), start + size_of(layer));
  mix.poses.resize(count, rig::Pose(mix.poses.back()));
  mix.captions.resize(count, std::string(mix.captions.back()));
  const motion::Posture reference = motion::to_posture(layer[0]);
  constexpr int fading_ticks = 6;
  int deepest_tick = start;
  double deepest = 0;
  for (int tick = 0; tick < size_of(layer); ++tick) {
    rig::Pose& pose = mix.poses[start + tick];
    const Vec3 top = pose[rig::point::top];
    pose = motion::with_upper_change(pose, reference, motion::to_posture(layer[tick]),
                                     flinch.weight * smoothstep(0, fading_ticks, size_of(layer) - 1 - tick));
    mix.captions[start + tick] = fmt::format("{} + {}", mix.captions[start + tick], flinch.act.name);
    if (const double moved = distance(top, pose[rig::point::top]); moved > deepest)
      std::tie(deepest, deepest_tick) = std::pair(moved, start + tick);
  }
  mix.telling_ticks.push_back(deepest_tick);
  mix.act.marks.emplace_back(start, flinch.act.name);
  mix.act.name = fmt::format("{} + {}", mix.act.name, flinch.act.name);
}

/// The blows, the middle of each fade and the depth of the flinch, with the widest gaps between them filled.
std::vector<std::pair<int, std::string>> highlights_of(const Mix& mix) {
  constexpr int usual_cells = 12;
  std::vector<int> ticks = mix.telling_ticks;
  ticks.insert(ticks.end(), {0, size_of(mix.poses) - 1});
  std::sort(ticks.begin(), ticks.end());
  ticks.erase(std::unique(ticks.begin(), ticks.end()), ticks.end());
  while (size_of(ticks) < std::min(usual_cells, size_of(mix.poses))) {
    int widest = 1;
    for (int i = 2; i < size_of(ticks); ++i) {
      if (ticks[i] - ticks[i - 1] > ticks[widest] - ticks[widest - 1]) widest = i;
    }
    ticks.insert(ticks.begin() + widest, (ticks[widest - 1] + ticks[widest]) / 2);
  }
  std::vector<std::pair<int, std::string>> highlights;
  highlights.reserve(ticks.size());
  for (const int tick : ticks)
    highlights.emplace_back(tick, fmt::format("{:.2f} s  {}", tick / rig::ticks_per_second, mix.captions[tick]));
  return highlights;
}

}  // namespace

render::Act mixed_act(const std::vector<render::Act>& acts, double fade_seconds, const std::optional<Flinch>& flinch,
                      Diagnostics& diagnostics) {
  Mix mix = played(acts.at(0));
  for (int i = 1; i < size_of(acts); ++i) fade_into(mix, played(acts[i]), ticks_in(fade_seconds), diagnostics);
  if (flinch) add_flinch(mix, *flinch);
  std::sort(mix.act.marks.begin(), mix.act.marks.end());
  mix.act.highlights = highlights_of(mix);
  // Playback never reaches the last sample.
  mix.poses.push_back(rig::Pose(mix.poses.back()));
  mix.act.clip = rig::Clip(mix.poses);
  return std::move(mix.act);
}

}  // namespace charpipe::preview
