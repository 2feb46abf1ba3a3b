#include "charpipe/moves/reports.hpp"

#include "charpipe/moves/declaration.hpp"

namespace charpipe::moves {
namespace {

Json attacks_of(const MoveScript& script) {
  Json rows = Json::array();
  for (const motion::Attack& attack : script.attacks) {
    rows.push(Json::object({{"from", attack.from},
                            {"to", attack.to},
                            {"edges", attack.edges},
                            {"hit", attack.hit},
                            {"impulse", Json::array({attack.impulse.x, attack.impulse.y})}}));
  }
  return rows;
}

Json contract_of(const motion::Contract& contract) {
  Json json;
  for (const auto& [key, seconds] : {std::pair{"windup", contract.windup},
                                     {"contact", contract.contact},
                                     {"recovery", contract.recovery},
                                     {"cancel", contract.cancel}}) {
    if (seconds) json.set(key, *seconds);
  }
  return json;
}

}  // namespace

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
  report.set("attacks", attacks_of(script));
  if (const Json contract = contract_of(move.contract); !contract.is_null()) report.set("contract", contract);
  if (script.attacks.empty()) return;
  const fight::FrameData frames = frame_data_of(move);
  report.set("startup", frames.startup());
  report.set("active", frames.active());
  report.set("recovery", frames.recovery());
  report.set("reach", script.reach ? Json(*script.reach) : Json());
  report.set("near", script.reach ? Json(script.nearest_reach) : Json());
}

Json sidecar_extras(const MadeMove& move) {
  Json extras = Json::object();
  if (!move.script.attacks.empty()) {
    extras.set("attacks", attacks_of(move.script));
    extras.set("first_frame", move.script.first_frame);
    extras.set("free_from", sample_reached_by(move.script, frame_data_of(move).free_at));
  }
  if (!move.script.like.empty()) extras.set("like", move.script.like);
  if (const Json contract = contract_of(move.contract); !contract.is_null()) extras.set("contract", contract);
  if (move.ends_alike) extras.set("ends_alike", true);
  return extras;
}

}  // namespace charpipe::moves
