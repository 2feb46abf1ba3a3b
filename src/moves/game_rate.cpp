#include "charpipe/moves/game_rate.hpp"

#include "charpipe/fight/keys.hpp"
#include "charpipe/moves/reports.hpp"

namespace charpipe::moves {
namespace {

int nearest_sample(int frame) { return (frame + frames_per_sample / 2) / frames_per_sample; }

/// A move that ends sooner would be started again by its own tap.
int sample_count(int frames) {
  return std::max(nearest_sample(frames - 1), fight::tap_life_ticks / frames_per_sample + 1) + 1;
}

}  // namespace

rig::Clip thinned(const rig::Clip& clip) {
  rig::Clip result(clip.node_count());
  const int last = clip.sample_count() - 1;
  for (int i = 0; i + 1 < sample_count(clip.sample_count()); ++i)
    result.add(clip.pose(std::min(i * frames_per_sample, last)));
  result.add(clip.pose(last));
  return result;
}

MoveScript thinned(MoveScript script) {
  const int last_frame = script.samples - 1;
  script.samples = sample_count(script.samples);
  script.mid_frames = frames_per_sample - 1;
  script.first_frame = 1;
  // The game never reaches the last sample.
  const auto played = [&](int frame) { return std::clamp(nearest_sample(frame), 1, script.samples - 2); };
  int earliest = 1;
  for (motion::Attack& attack : script.attacks) {
    attack.from = std::min(std::max(played(attack.from), earliest), script.samples - 2);
    attack.to = std::clamp(nearest_sample(attack.to + 1) - 1, attack.from, script.samples - 2);
    earliest = attack.to + 1;
  }
  if (script.free_from)
    script.free_from = *script.free_from < last_frame ? nearest_sample(*script.free_from) : script.samples - 1;
  if (script.cry_at) script.cry_at = played(*script.cry_at);
  if (script.floored_from) script.floored_from = played(*script.floored_from);
  if (script.airborne) script.airborne = {played(script.airborne->first), played(script.airborne->second)};
  for (const auto& [frame, names] : std::exchange(script.sounds, {})) {
    Strings& together = script.sounds[played(frame)];
    together.insert(together.end(), names.begin(), names.end());
  }
  for (TimedAction& action : script.actions) {
    if (action.sample) action.sample = played(*action.sample);
  }
  return script;
}

MadeMove at_game_rate(MadeMove move) {
  if (move.full_rate_clip) return move;
  move.full_rate_clip = std::move(move.clip);
  move.clip = thinned(*move.full_rate_clip);
  move.script = thinned(std::move(move.script));
  Json hits = Json::array(), times = Json::array();
  for (Json hit : move.report["hits"].items()) {
    hit.set("frame", nearest_sample(hit["frame"].integer()));
    hits.push(hit);
  }
  const Json& source_seconds = move.report["source_seconds"];
  for (int i = 0; i < move.script.samples && source_seconds.size() > 0; ++i)
    times.push(source_seconds[std::min(i * frames_per_sample, source_seconds.size() - 1)]);
  move.report.set("hits", hits);
  move.report.set("source_seconds", times);
  describe_playback(move, move.report);
  return move;
}

}  // namespace charpipe::moves
