#include "charpipe/base/embedded.hpp"
#include "charpipe/convert/exports.hpp"
#include "charpipe/exchange/engines.hpp"
#include "charpipe/moves/move.hpp"
#include "charpipe/moves/move_settings.hpp"
#include "charpipe/moves/presentation.hpp"
#include "charpipe/moves/reports.hpp"
#include "charpipe/render/show.hpp"
#include "charpipe/rig/bake.hpp"
#include "charpipe/rig/files.hpp"
#include "charpipe/rig/skeleton.hpp"
#include "charpipe/source/write.hpp"

namespace charpipe::convert {
namespace {

Json hit_row(double seconds, const Json& limb, const Json& kind) {
  return Json::object({{"time", rounded(seconds, 4)}, {"limb", limb}, {"kind", kind}});
}

void take_report(const Json& report, ExportedClip& clip) {
  for (const Json& hit : report["hits"].items())
    clip.hits.push(hit_row(hit["time"].number(), hit["limb"], hit["kind"]));
  if (report["attacks"].is_array()) clip.attacks = report["attacks"];
  clip.loops = report["settings"]["loop"].boolean();
  clip.weapon = report["weapon"].text();
}

void take_timing(const rig::Sidecar& sidecar, ExportedClip& clip) {
  clip.contract = sidecar.contract;
  if (sidecar.free_from) clip.free_from_seconds = *sidecar.free_from / clip.points.rate();
}

/// What was written with a clip that charpipe made; null for any other.
Json report_beside(const std::string& path, int samples) {
  const std::string file = file_stem(path) == "retargeted" ? join_path(parent_folder(path), "retarget.json")
                                                           : with_extension(path, ".retarget.json");
  const Json report = path_exists(file) ? Json::parse(read_file(file, 16 * mebibyte), file) : Json();
  return report["samples"].integer() == samples ? report : Json();
}

ExportedClip load_native(const std::string& path, const moves::MoveSettings& settings, const rig::Model& body) {
  const bool is_baked = moves::identify(path) == moves::InputKind::clip;
  const rig::Clip stored = is_baked ? rig::read_clip_file(path) : rig::bake_frames_file(path, body);
  if (stored.node_count() != body.body_node_count()) {
    refuse("clip.node-count"_code, {path},
           fmt::format("the clip has {} nodes and the rig {}", stored.node_count(), body.body_node_count()));
  }
  rig::Sidecar sidecar = is_baked ? rig::read_sidecar(path) : rig::Sidecar();
  const int mid_frames = settings.mid_frames.value_or(sidecar.mid_frames);
  ExportedClip clip{{replace_all(file_stem(path), ".frames", ""), stored.poses(), mid_frames}, path};
  clip.attacks = rig::attacks_json(sidecar.attacks);
  take_timing(sidecar, clip);
  Json report = report_beside(path, stored.sample_count());
  if (mid_frames != report["mid_frames"].integer(0)) report = {};
  if (!report.is_null()) {
    take_report(report, clip);
    if (file_stem(path) == "retargeted") clip.points.name = report["name"].text();
  } else if (rig::has_standard_points(body) && stored.sample_count() > 1) {
    motion::Take take =
        motion::native_take(exchange::postures_of(clip.points), rig::ticks_per_second, motion::Take::Origin::clip);
    moves::declare_blows(sidecar, mid_frames, take);
    clip.hits_estimated = true;
    for (const motion::Strike& strike : motion::find_strikes(take))
      clip.hits.push(hit_row(strike.seconds, to_string(strike.limb), to_string(strike.technique)));
  }
  sidecar.mid_frames = mid_frames;
  if (rig::has_standard_points(body) && stored.sample_count() > 1)
    clip.events = moves::presentation_json(moves::presentation_of(stored, sidecar, report));
  return clip;
}

ExportedClip make_clip(std::string name, const moves::MoveSettings& settings, const rig::Rig& rig,
                       moves::Sources& sources, Diagnostics& diagnostics) {
  const moves::MadeMove move = moves::make_move("", settings, rig, sources, diagnostics);
  ExportedClip clip{{std::move(name), move.clip.poses()}, settings.source};
  take_report(move.report, clip);
  take_timing(moves::sidecar_for(move), clip);
  clip.events = moves::presentation_json(moves::presentation_of(move));
  return clip;
}

}  // namespace

std::vector<ExportedClip> load_clips(const moves::MoveSettings& settings, const rig::Rig& rig, moves::Sources& sources,
                                     Diagnostics& diagnostics) {
  const std::string &path = settings.source, stem = moves::input_stem(path);
  const moves::InputKind kind = moves::identify(path);
  if (is_keyed(kind) || is_footage(kind)) return {make_clip(stem, settings, rig, sources, diagnostics)};
  if (is_native(kind)) {
    const bool is_changed = moves::flags_of(settings).size() > (settings.mid_frames ? 1U : 0U);
    if (!is_changed) return {load_native(path, settings, rig.model)};
    ExportedClip clip = make_clip(stem, merged(settings, {.raw = true}), rig, sources, diagnostics);
    clip.hits_estimated = !settings.hits;
    return {clip};
  }
  Strings actions;
  for (const source::Animation& animation : sources.scene(path, diagnostics).animations) {
    if (animation.end_seconds - animation.start_seconds > 1e-4) actions.push_back(animation.name);
  }
  if (settings.action || actions.size() < 2) {
    const bool is_named = !settings.action && actions.size() == 1;
    return {make_clip(settings.action.value_or(stem), is_named ? merged(settings, {.action = actions[0]}) : settings,
                      rig, sources, diagnostics)};
  }
  std::vector<ExportedClip> clips;
  clips.reserve(actions.size());
  for (const std::string& action : actions)
    clips.push_back(make_clip(action, merged(settings, {.action = action}), rig, sources, diagnostics));
  return clips;
}

std::string export_clip(const exchange::PointClip& clip, const rig::Rig& rig, const std::string& path,
                        const source::LoadOptions& load) {
  const std::string extension = file_extension(path);
  if (is_one_of(extension, ".glb .blend")) {
    rig::Model shown = rig.model;
    shown.documents[0].triangles.clear();
    render::add_plain_body(shown);
    // The guide has the game's frame 0 on Blender's frame 1.
    const double start_seconds = extension == ".blend" ? 1 / rig::ticks_per_second : 0;
    const std::string glb = source::write_glb(exchange::make_authoring_scene(rig, shown, clip, start_seconds));
    return extension == ".glb" ? glb : source::write_blend(glb, embedded_file("blend_authoring.py"), path, load);
  }
  if (extension == ".json") {
    const std::vector<rig::Pose> rest(clip.poses.empty() ? 2 : 0, rig.model.rest_pose());
    return rig::write_frames_json(rig.model.body_node_names(), clip.poses.empty() ? rest : clip.poses, clip.rate());
  }
  if (!rig::has_standard_points(rig.model))
    refuse("rig.not-standard"_code, {rig.model.documents[0].file},
           "a BVH needs the standard skeleton's 67 points, and this rig differs");
  return exchange::to_bvh(clip.poses.empty() ? std::vector(2, motion::guard_posture()) : exchange::postures_of(clip));
}

}  // namespace charpipe::convert
