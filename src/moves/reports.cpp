#include "charpipe/moves/reports.hpp"

#include "charpipe/moves/declaration.hpp"

namespace charpipe::moves {

fight::FrameData frame_data_of(const MadeMove& move) {
  MoveScript script = move.script;
  script.damage = script.damage.value_or(0);
  return fight::frame_data(definition_of(script, move.clip));
}

void describe_playback(const MadeMove& move, Json& report) {
  const MoveScript& script = move.script;
  report.set("samples", script.samples);
  report.set("mid_frames", script.mid_frames);
  report.set("seconds", rounded((script.samples - 1) * (script.mid_frames + 1) / rig::ticks_per_second, 4));
  report.set("attacks", rig::attacks_json(script.attacks));
  if (const Json contract = rig::contract_json(move.contract); !contract.is_null()) report.set("contract", contract);
  if (script.attacks.empty()) return;
  const fight::FrameData frames = frame_data_of(move);
  report.set("startup", frames.startup());
  report.set("active", frames.active());
  report.set("recovery", frames.recovery());
  report.set("reach", script.reach ? Json(*script.reach) : Json());
  report.set("near", script.reach ? Json(script.nearest_reach) : Json());
}

rig::Sidecar sidecar_for(const MadeMove& move) {
  const MoveScript& script = move.script;
  rig::Sidecar sidecar{script.mid_frames, 0, script.attacks, {}, script.like, move.contract, move.ends_alike, true};
  if (script.attacks.empty()) return sidecar;
  sidecar.first_frame = script.first_frame;
  sidecar.free_from = sample_reached_by(script, frame_data_of(move).free_at);
  return sidecar;
}

}  // namespace charpipe::moves
