#include "charpipe/rig/sidecar.hpp"
#include "charpipe/base/files.hpp"
#include "charpipe/base/json.hpp"
#include "charpipe/base/text.hpp"
#include "charpipe/rig/clip.hpp"
#include "charpipe/rig/files.hpp"
#include "charpipe/rig/skeleton.hpp"

namespace charpipe::rig {

const Rig& standard_rig() {
  static const Rig rig{standard_skeleton(), standard_skeleton_xml(), sha256(standard_skeleton_xml())};
  return rig;
}

std::string sidecar_path(const std::string& clip_path) { return with_extension(clip_path, ".rig.json"); }

std::string write_sidecar(const Rig& rig, std::string_view clip_bytes, const SidecarOptions& options) {
  Json sidecar = Json::object({{"version", 1},
                               {"fps", ticks_per_second},
                               {"mid_frames", options.mid_frames},
                               {"frames", load<std::int32_t>(clip_bytes, 0)},
                               {"nodes", rig.model.body_node_names()},
                               {"rig_sha256", rig.sha256},
                               {"animation_sha256", sha256(clip_bytes)}});
  if (!options.control.empty()) sidecar.set("control", options.control);
  for (const std::string& key : options.extras.keys()) sidecar.set(key, options.extras[key]);
  return sidecar.dump(2);
}

void check_sidecar(std::string json, const std::string& file, const Rig& rig, std::string_view clip_bytes,
                   Diagnostics& diagnostics) {
  Json sidecar;
  if (!attempt(diagnostics, [&] { sidecar = Json::parse(std::move(json), file); })) return;
  if (sidecar["version"].integer() != 1)
    diagnostics.error("sidecar.version"_code, {file, 0, "/version"}, "the sidecar is not version 1");
  if (sidecar["nodes"] != Json(rig.model.body_node_names())) {
    diagnostics.error("sidecar.nodes"_code, {file, 0, "/nodes"},
                      "the sidecar does not list the body's nodes in the body's order");
  }
  const std::string& digest = sidecar["rig_sha256"].text();
  const bool matches_file = digest == rig.sha256 || (!digest.empty() && digest == rig.unpacked_sha256);
  if (!matches_file && !(is_standard_skeleton(rig.model) && digest == standard_rig().sha256)) {
    diagnostics.error("sidecar.rig"_code, {file, 0, "/rig_sha256"},
                      fmt::format("the clip was baked for another rig file than {}", rig.model.documents[0].file));
  }
  if (sidecar["animation_sha256"].text() != sha256(clip_bytes)) {
    diagnostics.error("sidecar.clip"_code, {file, 0, "/animation_sha256"},
                      "the clip has changed since this sidecar was written");
  }
}

Sidecar parse_sidecar(const Json& json) {
  const auto sample = [](const Json& value, int otherwise) {
    return std::clamp(value.integer(otherwise), 0, most_clip_samples);
  };
  Sidecar sidecar{std::clamp(json["mid_frames"].integer(0), 0, most_mid_frames), sample(json["first_frame"], 0)};
  for (const Json& attack : json["attacks"].items()) {
    sidecar.attacks.push_back({sample(attack["from"], 0),
                               sample(attack["to"], most_clip_samples),
                               attack["edges"].texts(),
                               attack["hit"].text(),
                               {attack["impulse"][0].number(), attack["impulse"][1].number(), 0}});
  }
  if (json["free_from"].is_number()) sidecar.free_from = sample(json["free_from"], 0);
  sidecar.like = json["like"].text();
  const Json& terms = json["contract"];
  sidecar.contract = {terms["windup"].maybe_number(), terms["contact"].maybe_number(), terms["recovery"].maybe_number(),
                      terms["cancel"].maybe_number()};
  sidecar.ends_alike = json["ends_alike"].boolean();
  sidecar.lists_attacks = json["attacks"].is_array();
  return sidecar;
}

Sidecar read_sidecar(const std::string& clip_path) { return parse_sidecar(read_sidecar_of(clip_path)); }

Json sidecar_extras(const Sidecar& sidecar) {
  Json extras = Json::object();
  if (sidecar.lists_attacks || !sidecar.attacks.empty()) extras.set("attacks", attacks_json(sidecar.attacks));
  if (!sidecar.attacks.empty()) extras.set("first_frame", sidecar.first_frame);
  if (sidecar.free_from) extras.set("free_from", *sidecar.free_from);
  if (!sidecar.like.empty()) extras.set("like", sidecar.like);
  if (const Json contract = contract_json(sidecar.contract); !contract.is_null()) extras.set("contract", contract);
  if (sidecar.ends_alike) extras.set("ends_alike", true);
  return extras;
}

Json attacks_json(const std::vector<Attack>& attacks) {
  Json rows = Json::array();
  for (const Attack& attack : attacks) {
    rows.push(Json::object({{"from", attack.from},
                            {"to", attack.to},
                            {"edges", attack.edges},
                            {"hit", attack.hit},
                            {"impulse", Json::array({attack.impulse.x, attack.impulse.y})}}));
  }
  return rows;
}

Json contract_json(const Contract& contract) {
  Json json;
  for (const auto& [key, seconds] : {std::pair{"windup", contract.windup},
                                     {"contact", contract.contact},
                                     {"recovery", contract.recovery},
                                     {"cancel", contract.cancel}}) {
    if (seconds) json.set(key, *seconds);
  }
  return json;
}

}  // namespace charpipe::rig
