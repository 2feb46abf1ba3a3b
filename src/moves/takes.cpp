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
#include "charpipe/tracking/performance.hpp"
#include "charpipe/tracking/video.hpp"
#include "move_parts.hpp"

namespace charpipe::moves {
namespace {

using S = MoveSettings;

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

void load_native(const std::string& path, const source::LoadOptions& load, LoadedTake& loaded) {
  forbid(loaded.settings,
         {&S::action, &S::armature, &S::skeleton, &S::mapping, &S::fps, &S::reference_frame, &S::start, &S::end,
          &S::scale, &S::clean},
         "to a native clip");
  const bool is_baked = identify(path) == InputKind::clip;
  loaded.format = is_baked ? "native clip" : "frames.json";
  const std::string bytes = source::read_input(path, load, is_baked ? rig::largest_clip_bytes : gibibyte);
  const rig::Clip clip =
      is_baked ? rig::Clip::decode(bytes, path) : rig::bake_frames_json(bytes, rig::standard_skeleton(), path);
  rig::Sidecar sidecar;
  if (const std::string file = rig::sidecar_path(path); is_baked && path_exists(file)) {
    const Json json = Json::parse(source::read_input(loaded.inputs.emplace_back(file), load, mebibyte), file);
    sidecar = rig::parse_sidecar(json);
    sidecar.lists_attacks = sidecar.lists_attacks && json["animation_sha256"].text() == sha256(bytes);
  }
  const int mid_frames = loaded.settings.mid_frames.value_or(sidecar.mid_frames);
  loaded.take = take_of_clip(clip, mid_frames);
  declare_blows(sidecar, mid_frames, loaded.take);
}

void load_capture(const std::string& path, const rig::Model& body, Sources& sources, LoadedTake& loaded,
                  Diagnostics& diagnostics) {
  MoveSettings& settings = loaded.settings;
  forbid(settings, {&S::mid_frames}, "except to a native clip");
  const source::Scene& scene = sources.scene(path, diagnostics, settings.skeleton.value_or(""));
  loaded.format = scene.format;
  loaded.credit = scene.credit;
  loaded.inputs.insert(loaded.inputs.end(), scene.other_files.begin(), scene.other_files.end());
  const motion::TakeOptions options{settings.action.value_or(""), settings.armature.value_or(""),
                                    settings.mapping.value_or(Json()), settings.fps, settings.reference_frame};
  set_stage("transferring the take");
  const motion::Clock clock = motion::choose_action(scene, options);
  if (!motion::is_bindings(options.mapping)) {
    forbid(settings, {&S::scale, &S::clean}, "without a mapping that has bindings: the size is measured from the legs");
    for (const auto& [frame, second] : {std::pair{&S::start, &S::from}, {&S::end, &S::to}}) {
      if (!(settings.*frame)) continue;
      forbid(settings, {second}, "together with " + flag_of(frame));
      settings.*second = std::max(0.0, clock.seconds_of_frame(*(settings.*frame)));
    }
    loaded.take = motion::make_take(scene, options, diagnostics);
    // A file of one take is named after it, and the take itself after the program that wrote it.
    if (scene.animations.size() == 1)
      loaded.take.title =
          replace_all(loaded.take.title.substr(loaded.take.title.rfind('|') + 1), ":", " ") + " " + file_stem(path);
    return;
  }
  const bool cleans = settings.clean.value_or(false);
  if (!cleans) {
    forbid(settings,
           {&S::strike, &S::from, &S::to, &S::speed, &S::mirror, &S::in_place, &S::loop, &S::guard, &S::hold,
            &S::holdwidth, &S::intro, &S::outro, &S::windup, &S::contact, &S::recovery},
           "to bindings without --clean");
  }
  const rig::Clip clip = motion::carry_points(
      scene, options, {settings.start, settings.end, settings.scale.value_or(100)}, body, diagnostics);
  if (cleans || rig::has_standard_points(body)) loaded.take = take_of_clip(clip, 0);
  if (cleans) loaded.take.origin = motion::Take::Origin::capture;
  if (!cleans) loaded.bound = clip;
  loaded.take.action = clock.animation.name;
  loaded.take.source_rate = clock.rate;
  loaded.take.units_per_source_unit = settings.scale.value_or(100) * scene.metres_per_unit;
  loaded.take.mapping = options.mapping["bindings"];
}

void load_footage(const std::string& path, Sources& sources, LoadedTake& loaded, Diagnostics& diagnostics) {
  const MoveSettings& settings = loaded.settings;
  forbid(settings, {&S::fps}, "to footage: --slow-motion says how much slower than life it plays");
  forbid(settings, {&S::start, &S::end}, "to footage: cut it with --from and --to");
  forbid(
      settings,
      {&S::action, &S::armature, &S::skeleton, &S::mapping, &S::mid_frames, &S::reference_frame, &S::scale, &S::clean},
      "to footage");
  const bool is_video = identify(path) == InputKind::video;
  if (!is_video) forbid(settings, {&S::person}, "to landmarks, which are of one person: track the video again with it");
  loaded.format = is_video ? "video" : "landmarks";
  loaded.footage = sources.footage(path, settings, diagnostics);
  loaded.take = tracking::make_take(*loaded.footage);
  loaded.take.title = input_stem(path);
}

void load_recorded(const std::string& path, const rig::Model& body, Sources& sources, LoadedTake& loaded,
                   Diagnostics& diagnostics) {
  loaded.inputs.push_back(source::stored_file(path));
  blaming(path, diagnostics, [&](Diagnostics& found) {
    if (is_footage(identify(path))) return load_footage(path, sources, loaded, found);
    forbid(loaded.settings, {&S::person, &S::slow_motion}, "except to a video");
    is_native(identify(path)) ? load_native(path, sources.options(), loaded)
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
MoveSettings merge_keyed_settings(MoveSettings own, const MoveSettings& asked) {
  const bool is_recut = is_any_set(asked, {&S::active, &S::hits, &S::from, &S::to, &S::strike});
  for (std::optional<double>* term : {&own.windup, &own.contact, &own.recovery, &own.cancel}) {
    if (*term) **term /= asked.speed.value_or(1);
    if (is_recut) term->reset();
  }
  // The cancel point keeps its distance from the end.
  for (const auto term : {&S::windup, &S::contact, &S::recovery}) {
    if (own.cancel && own.*term && asked.*term) own.cancel = std::max(0.0, *own.cancel + *(asked.*term) - *(own.*term));
  }
  if (asked.hit_move) own.hit_type.reset();
  if (asked.hit_type) own.hit_move.reset();
  return merged(std::move(own), asked);
}

Json read_keyed(const std::string& path, const Sources& sources, Strings& inputs, Diagnostics& diagnostics) {
  if (sources.unsaved.contains(path)) return Json::parse(sources.unsaved.at(path), path);
  const std::string text = path.starts_with(builtin_prefix)
                               ? std::string(motion::library_move(path.substr(builtin_prefix.size())))
                               : source::read_input(inputs.emplace_back(path), sources.options());
  warn_of_code_page(text, path, diagnostics);
  return Json::parse(text, path);
}

void load_keyed_stance(const Sources& sources, LoadedTake& loaded, Diagnostics& diagnostics) {
  if (!loaded.settings.stance) return;
  const std::string path = *loaded.settings.stance;
  forbid(loaded.settings, {&S::guard}, "together with --stance");
  if (!is_keyed(identify(path)))
    refuse("move.settings"_code, {path}, "--stance takes a keyed move", "for a pose of a clip or take, use --guard");
  loaded.stance = motion::KeyedMove(read_keyed(path, sources, loaded.inputs, diagnostics), path).at(0);
}

void load_keyed(const std::string& path, const rig::Model& body, Sources& sources, LoadedTake& loaded,
                Diagnostics& diagnostics) {
  const Json json = read_keyed(path, sources, loaded.inputs, diagnostics);
  if (json.has("settings")) check_move_settings(json["settings"], path, "/settings");
  if (json["settings"].has("source"))
    refuse("json.key"_code, {path, 0, "/settings/source"}, "a keyed move is its own source",
           "name a take under it with \"over\"");
  if (json.has("over") && !json["over"].is_string())
    refuse("json.value"_code, {path, 0, "/over"}, "expected the path of a take");
  loaded.settings = merge_keyed_settings(parse_move_settings(with_paths_from(json["settings"], parent_folder(path))),
                                         loaded.settings);
  load_keyed_stance(sources, loaded, diagnostics);
  const motion::KeyedMove keys(json, path, loaded.settings.power.value_or(1),
                               loaded.stance.value_or(motion::guard_posture()));
  if (!keys.has_power()) forbid(loaded.settings, {&S::power}, "to a move that lists nothing under \"power\"");
  std::optional<motion::Flesh> flesh;
  if (keys.lies_down()) flesh = flesh_of(sources.fighter ? sources.fighter() : body);
  if (flesh && !rig::has_standard_points(flesh->model)) flesh = flesh_of(rig::standard_skeleton());
  if (!json.has("over")) {
    forbid(loaded.settings,
           {&S::action, &S::armature, &S::skeleton, &S::mapping, &S::fps, &S::mid_frames, &S::reference_frame,
            &S::start, &S::end, &S::scale, &S::clean, &S::person, &S::slow_motion},
           "to keys that lie over no take");
    loaded.format = "keyed move";
    loaded.take = keys.perform(flesh ? &*flesh : nullptr);
    return;
  }
  const std::string take = path_from(parent_folder(path), json["over"].text());
  if (json["over"].text().starts_with(builtin_prefix) || is_keyed(identify(take)))
    refuse("json.value"_code, {path, 0, "/over"}, "keys cannot lie over other keys",
           "copy that move with charpipe moves --copy and edit it, or bake it first");
  load_recorded(take, body, sources, loaded, diagnostics);
  if (loaded.bound) refuse("move.settings"_code, {}, "keys can lie over bindings only with --clean");
  loaded.take.declared_blows.reset();
  loaded.take.title.clear();
  loaded.format = "keys over " + loaded.format;
  loaded.take = keys.lay_over(std::move(loaded.take), flesh ? &*flesh : nullptr);
}

}  // namespace

void forbid(const MoveSettings& settings, SettingFields fields, std::string_view reason) {
  for (const SettingField& field : fields) {
    if (is_any_set(settings, {field}))
      refuse("move.settings"_code, {}, fmt::format("{} does not apply {}", flag_of(field), reason));
  }
}

const source::Scene& Sources::scene(const std::string& path, Diagnostics& diagnostics, const std::string& skeleton) {
  if (path == path_ && skeleton == skeleton_) return scene_;
  source::LoadOptions options = options_;
  options.skeleton = skeleton;
  scene_ = source::load_scene(path, options, diagnostics);
  path_ = path;
  skeleton_ = skeleton;
  return scene_;
}

std::shared_ptr<const tracking::Performance> Sources::footage(const std::string& path, const MoveSettings& settings,
                                                              Diagnostics& diagnostics) {
  const std::string key = fmt::format("{} {} {}", settings.person.value_or(0), settings.slow_motion.value_or(0), path);
  if (key == footage_key_) return footage_;
  const bool is_video = identify(path) == InputKind::video;
  tracking::Landmarks landmarks = tracking::parse_landmarks(
      is_video ? tracking::track_video(path, {settings.person, settings.slow_motion}, options_, diagnostics)
               : Json::parse(source::read_input(path, options_), path),
      path);
  if (is_video) landmarks.video = path;
  landmarks.slow_motion = settings.slow_motion.value_or(landmarks.slow_motion);
  footage_ =
      std::make_shared<const tracking::Performance>(tracking::fit_performance(std::move(landmarks), diagnostics));
  footage_key_ = key;
  return footage_;
}

void declare_blows(const rig::Sidecar& sidecar, int mid_frames, motion::Take& take) {
  if (!sidecar.lists_attacks) return;
  const double sample_seconds = (mid_frames + 1) / rig::ticks_per_second;
  auto& blows = take.declared_blows.emplace();
  for (const rig::Attack& attack : sidecar.attacks)
    blows.push_back(
        {attack.from * sample_seconds, attack.to * sample_seconds, attack.edges.empty() ? "" : attack.edges.back()});
}

LoadedTake load_take(const MoveSettings& settings, const rig::Model& body, Sources& sources, Diagnostics& diagnostics) {
  const std::string& path = settings.source;
  LoadedTake loaded{settings};
  blaming(path, diagnostics, [&](Diagnostics& found) {
    if (is_keyed(identify(path))) return load_keyed(path, body, sources, loaded, found);
    forbid(settings, {&S::power}, "except to a keyed move");
    load_keyed_stance(sources, loaded, found);
    load_recorded(path, body, sources, loaded, found);
  });
  return loaded;
}

}  // namespace charpipe::moves
