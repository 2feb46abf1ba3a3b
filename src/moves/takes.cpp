#include "charpipe/moves/takes.hpp"

#include "charpipe/anatomy/surfaces.hpp"
#include "charpipe/base/progress.hpp"
#include "charpipe/motion/bindings.hpp"
#include "charpipe/motion/keys.hpp"
#include "charpipe/motion/library.hpp"
#include "charpipe/moves/move_settings.hpp"
#include "charpipe/rig/bake.hpp"
#include "charpipe/rig/files.hpp"
#include "charpipe/rig/skeleton.hpp"
#include "charpipe/skin/plain_body.hpp"
#include "charpipe/skin/playback.hpp"

namespace charpipe::moves {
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
  for (int i = 0; i < size_of(postures); ++i)
    postures[i] = motion::to_posture(mid_frames == 0 ? clip.pose(i) : playback.pose(i));
  return motion::native_take(std::move(postures), rig::ticks_per_second, motion::Take::Origin::clip);
}

void load_native(const std::string& path, LoadedTake& loaded) {
  forbid(loaded.settings, "action armature mapping fps reference_frame start end scale clean", "to a native clip");
  const bool is_baked = file_extension(path) == ".bytes";
  loaded.format = is_baked ? "native clip" : "frames.json";
  const rig::Clip clip = is_baked ? rig::read_clip_file(path) : rig::bake_frames_file(path, rig::standard_skeleton());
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
  set_stage("transferring the take");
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
      scene, options,
      {settings["start"].maybe_integer(), settings["end"].maybe_integer(), settings["scale"].number(100)}, body,
      diagnostics);
  if (cleans || rig::has_standard_points(body)) loaded.take = take_of_clip(clip, 0);
  if (cleans) loaded.take.origin = motion::Take::Origin::capture;
  if (!cleans) loaded.bound = clip;
  loaded.take.action = clock.animation.name;
  loaded.take.source_rate = clock.rate;
  loaded.take.units_per_source_unit = settings["scale"].number(100) * scene.metres_per_unit;
  loaded.take.mapping = options.mapping["bindings"];
}

void load_recorded(const std::string& path, const rig::Model& body, Sources& sources, LoadedTake& loaded,
                   Diagnostics& diagnostics) {
  loaded.inputs.push_back(path);
  blaming(path, diagnostics, [&](Diagnostics& found) {
    is_one_of(file_extension(path), ".bytes .json") ? load_native(path, loaded)
                                                    : load_capture(path, body, sources, loaded, found);
  });
}

motion::Flesh flesh_of(rig::Model model) {
  skin::add_plain_body(model);
  motion::Flesh flesh{std::move(model)};
  for (const rig::Node& node : flesh.model.nodes) {
    const auto kind = anatomy::surface_class_of(node.name);
    flesh.is_loose.push_back(kind == anatomy::SurfaceClass::hair || kind == anatomy::SurfaceClass::accessory);
  }
  return flesh;
}

/// What a keyed move says of itself gives way to what is asked of it.
Json under(Json own, const Json& asked) {
  for (const char* term : {"windup", "contact", "recovery", "cancel"}) {
    if (own.has(term)) own.set(term, own[term].number() / asked["speed"].number(1));
    if (asked.has("active") || asked.has("hits") || asked.has("from") || asked.has("to") || asked.has("strike"))
      own.set(term, {});
  }
  // The cancel point keeps its distance from the end.
  for (const char* term : {"windup", "contact", "recovery"}) {
    if (own.has("cancel") && own.has(term) && asked.has(term))
      own.set("cancel", std::max(0.0, own["cancel"].number() + asked[term].number() - own[term].number()));
  }
  if (asked.has("hit_move")) own.set("hit_type", {});
  if (asked.has("hit_type")) own.set("hit_move", {});
  return overlaid(own, asked);
}

void load_keyed(const std::string& path, const rig::Model& body, Sources& sources, LoadedTake& loaded,
                Diagnostics& diagnostics) {
  const bool is_built_in = path.starts_with(builtin_prefix);
  const Json json = Json::parse(is_built_in ? std::string(motion::library_move(path.substr(builtin_prefix.size())))
                                            : read_file(loaded.inputs.emplace_back(path)),
                                path);
  if (json.has("settings")) check_move_settings(json["settings"], path, "/settings");
  if (json["settings"].has("source"))
    refuse("json.key"_code, {path, 0, "/settings/source"}, "a keyed move is its own source",
           "name a take under it with \"over\"");
  if (json.has("over") && !json["over"].is_string())
    refuse("json.value"_code, {path, 0, "/over"}, "expected the path of a take");
  loaded.settings = under(with_paths_from(json["settings"], parent_folder(path)), loaded.settings);
  const motion::KeyedMove keys(json, path, loaded.settings["power"].number(1));
  if (!keys.has_power()) forbid(loaded.settings, "power", "to a move that lists nothing under \"power\"");
  std::optional<motion::Flesh> flesh;
  if (keys.lies_down()) flesh = flesh_of(sources.fighter ? sources.fighter() : body);
  if (flesh && !rig::has_standard_points(flesh->model)) flesh = flesh_of(rig::standard_skeleton());
  if (!json.has("over")) {
    forbid(loaded.settings, "action armature mapping fps mid_frames reference_frame start end scale clean",
           "to keys that lie over no take");
    loaded.format = "keyed move";
    loaded.take = keys.perform(flesh ? &*flesh : nullptr);
    return;
  }
  if (is_keyed_source(json["over"].text()) || is_keyed_source(path_from(parent_folder(path), json["over"].text())))
    refuse("json.value"_code, {path, 0, "/over"}, "keys cannot lie over other keys",
           "copy that move with charpipe moves --copy and edit it, or bake it first");
  load_recorded(path_from(parent_folder(path), json["over"].text()), body, sources, loaded, diagnostics);
  if (loaded.bound) refuse("move.settings"_code, {}, "keys can lie over bindings only with --clean");
  loaded.format = "keys over " + loaded.format;
  loaded.take = keys.lay_over(std::move(loaded.take), flesh ? &*flesh : nullptr);
}

}  // namespace

bool is_keyed_source(const std::string& source) {
  if (source.starts_with(builtin_prefix)) return true;
  // Sampled points run to many megabytes, and are not worth parsing twice.
  Diagnostics not_keys;
  bool is_keyed = false;
  if (file_extension(source) == ".json")
    attempt(not_keys, [&] { is_keyed = motion::is_keyed_move(Json::parse(read_file(source, mebibyte), source)); });
  return is_keyed;
}

const source::Scene& Sources::scene(const std::string& path, Diagnostics& diagnostics) {
  if (path != path_) scene_ = source::load_scene(path, options_, diagnostics);
  path_ = path;
  return scene_;
}

LoadedTake load_take(const Json& settings, const rig::Model& body, Sources& sources, Diagnostics& diagnostics) {
  const std::string path = settings["source"].text();
  LoadedTake loaded{settings};
  blaming(path, diagnostics, [&](Diagnostics& found) {
    if (is_keyed_source(path)) return load_keyed(path, body, sources, loaded, found);
    forbid(settings, "power", "except to a keyed move");
    load_recorded(path, body, sources, loaded, found);
  });
  return loaded;
}

}  // namespace charpipe::moves
