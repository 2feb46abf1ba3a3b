#include "charpipe/mod/takes.hpp"

#include "charpipe/mod/move_settings.hpp"
#include "charpipe/motion/bindings.hpp"
#include "charpipe/rig/bake.hpp"
#include "charpipe/rig/files.hpp"
#include "charpipe/rig/skeleton.hpp"
#include "charpipe/skin/playback.hpp"

namespace charpipe::mod {
namespace {

void forbid(const Json& settings, std::string_view keys, std::string_view reason) {
  for (const MoveSetting& setting : move_settings()) {
    if (settings.has(setting.key) && is_one_of(setting.key, keys))
      refuse("move.settings"_code, {}, fmt::format("{} does not apply {}", setting.flag(), reason));
  }
}

motion::Take take_of_clip(const rig::Clip& clip, int mid_frames) {
  if (clip.node_count() != rig::point::count) {
    refuse("clip.node-count"_code, {},
           fmt::format("the clip has {} nodes, not the standard {}", clip.node_count(), rig::point::count));
  }
  if (clip.sample_count() < 2) refuse("take.no-motion"_code, {}, "this is a single pose, not a motion");
  const skin::Playback playback(clip, {mid_frames});
  std::vector<motion::Posture> postures(mid_frames == 0 ? clip.sample_count() : playback.tick_count());
  for (int i = 0; i < size_of(postures); ++i) postures[i] = motion::to_posture(mid_frames == 0 ? clip.pose(i) : playback.pose(i));
  return motion::native_take(std::move(postures), rig::ticks_per_second, motion::Take::Origin::clip);
}

void load_native(const std::string& path, LoadedTake& loaded) {
  forbid(loaded.settings, "action armature mapping fps reference_frame start end scale clean power", "to a native clip");
  const bool is_baked = file_extension(path) == ".bytes";
  loaded.format = is_baked ? "native clip" : "frames.json";
  const rig::Clip clip = is_baked ? rig::read_clip_file(path) : rig::bake_frames_json(read_file(path), rig::standard_skeleton(), path);
  const int stated = is_baked ? rig::read_sidecar_of(path)["mid_frames"].integer(0) : 0;
  loaded.take = take_of_clip(clip, std::clamp(loaded.settings["mid_frames"].integer(stated), 0, rig::most_mid_frames));
}

void load_capture(const std::string& path, const rig::Model& body, Sources& sources, LoadedTake& loaded,
                  Diagnostics& diagnostics) {
  Json& settings = loaded.settings;
  forbid(settings, "mid_frames", "except to a native clip");
  const source::Scene& scene = sources.scene(path, diagnostics);
  loaded.format = scene.format;
  loaded.credit = scene.credit;
  loaded.inputs.insert(loaded.inputs.end(), scene.other_files.begin(), scene.other_files.end());
  const motion::TakeOptions options{settings["action"].text(), settings["armature"].text(), settings["mapping"],
                                    settings["fps"].maybe_number(), settings["reference_frame"].maybe_integer()};
  const motion::Clock clock = motion::choose_action(scene, options);
  if (!motion::is_bindings(options.mapping)) {
    forbid(settings, "scale clean", "without a mapping that has bindings: the size is measured from the legs");
    for (const auto& [frame, second] : {std::pair{"start", "from"}, {"end", "to"}}) {
      if (!settings.has(frame)) continue;
      forbid(settings, second, fmt::format("together with --{}", frame));
      settings.set(second, std::max(0.0, clock.seconds_of_frame(settings[frame].integer())));
    }
    loaded.take = motion::make_take(scene, options, diagnostics);
    return;
  }
  const bool cleans = settings["clean"].boolean();
  if (!cleans) {
    forbid(settings,
           "strike from to speed mirror in_place loop guard hold holdwidth intro outro windup contact recovery",
           "to bindings without --clean");
  }
  const rig::Clip clip = motion::carry_points(
      scene, options, {settings["start"].maybe_integer(), settings["end"].maybe_integer(), settings["scale"].number(100)},
      body, diagnostics);
  if (cleans || rig::has_standard_points(body)) loaded.take = take_of_clip(clip, 0);
  if (cleans) loaded.take.origin = motion::Take::Origin::capture;
  if (!cleans) loaded.bound = clip;
  loaded.take.action = clock.animation.name;
  loaded.take.source_rate = clock.rate;
  loaded.take.units_per_source_unit = settings["scale"].number(100) * scene.metres_per_unit;
  loaded.take.mapping = options.mapping["bindings"];
}

}  // namespace

const source::Scene& Sources::scene(const std::string& path, Diagnostics& diagnostics) {
  if (path != path_) scene_ = source::load_scene(path, options_, diagnostics);
  path_ = path;
  return scene_;
}

LoadedTake load_take(const Json& settings, const rig::Model& body, Sources& sources, Diagnostics& diagnostics) {
  const std::string path = settings["source"].text();
  LoadedTake loaded{settings};
  loaded.inputs = {path};
  blaming(path, diagnostics, [&](Diagnostics& found) {
    is_one_of(file_extension(path), ".bytes .json") ? load_native(path, loaded)
                                                    : load_capture(path, body, sources, loaded, found);
  });
  return loaded;
}

}  // namespace charpipe::mod
