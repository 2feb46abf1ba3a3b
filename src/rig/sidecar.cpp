#include "charpipe/base/files.hpp"
#include "charpipe/base/json.hpp"
#include "charpipe/base/text.hpp"
#include "charpipe/rig/clip.hpp"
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

}  // namespace charpipe::rig
