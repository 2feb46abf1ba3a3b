#include "charpipe/preview/acts.hpp"

#include "charpipe/moves/move_settings.hpp"
#include "charpipe/moves/reports.hpp"
#include "charpipe/rig/skeleton.hpp"

namespace charpipe::preview {
namespace {

void add_attack(render::Act& act, const Json& interval, const Json& edges, const rig::Model& model) {
  render::Attack& attack = act.attacks.emplace_back(
      render::Attack{interval["from"].integer(0), interval["to"].integer(act.clip.sample_count())});
  for (const std::string& name : edges.texts()) {
    if (model.find_edge(name) >= 0) attack.edges.push_back(model.find_edge(name));
  }
}

void add_contract(render::Act& act, const Json& contract) {
  Strings terms;
  for (const char* key : {"windup", "contact", "recovery", "cancel"}) {
    if (contract[key].is_number()) terms.push_back(fmt::format("{} {:.2f} s", key, contract[key].number()));
  }
  act.contract = join(terms);
  const auto mark = [&](double seconds, const char* label) {
    const double sample = seconds * rig::ticks_per_second / (act.play.mid_frames + 1);
    if (sample >= 0 && sample < act.clip.sample_count()) act.marks.emplace_back(std::lround(sample), label);
  };
  mark(contract["windup"].number(NAN), "contact");
  mark(contract["windup"].number(NAN) + contract["contact"].number(NAN), "recovery");
  mark(contract["cancel"].number(NAN), "cancel");
}

ShownMove show_clip(std::string name, rig::Clip clip, const Json& sidecar, std::optional<int> mid_frames,
                    const rig::Model& model) {
  const int stated = std::clamp(sidecar["mid_frames"].integer(0), 0, rig::most_mid_frames);
  ShownMove shown{
      {std::move(name), std::move(clip), {mid_frames.value_or(stated), std::max(0, sidecar["first_frame"].integer(0))}},
      sidecar["attacks"][0]["hit"].text()};
  for (const Json& attack : sidecar["attacks"].items()) add_attack(shown.act, attack, attack["edges"], model);
  shown.act.free_from = sidecar["free_from"].maybe_integer();
  add_contract(shown.act, sidecar["contract"]);
  return shown;
}

}  // namespace

ShownMove show_move(const validation::CheckedMod& mod, const loader::RegisteredMove& move, const rig::Model& model) {
  constexpr int slowest_mid_frames = 1000;
  const Json& fields = move.fields;
  ShownMove shown{
      {fields["id"].text(),
       *mod.clip_of(move),
       {std::clamp(fields["mid_frames"].integer(0), 0, slowest_mid_frames), fields["first_frame"].integer(0),
        std::max(0, fields["end_frame"].integer(0)), fields["no_interpolation_frames"].boolean()}}};
  shown.act.control = move.keys;
  shown.name = move.registration->id;
  int free_from = 0;
  for (const Json& interval : fields["intervals"].items()) {
    if (fight::Interval{interval["name"].text()}.is_busy() &&
        interval["from"].integer(0) < shown.act.clip.sample_count() - 1)
      free_from = std::max(free_from, std::min(interval["to"].integer(fight::to_the_end), fight::to_the_end) + 1);
    if (interval["type"].text() != "Attack") continue;
    if (shown.act.attacks.empty()) {
      shown.hit = interval["attack"]["hit"].text();
      shown.hit_move = loader::handle_id(interval["attack"]["hit_move"]);
    }
    add_attack(shown.act, interval, interval["attack"]["edges"], model);
  }
  shown.act.free_from = free_from;
  add_contract(shown.act, mod.sidecar_of(mod.contents.find_asset(fields["animation"])->path)["contract"]);
  return shown;
}

ShownMove show_move(const moves::MadeMove& move, const rig::Model& model) {
  ShownMove shown = show_clip(move.script.id, move.clip, moves::sidecar_extras(move), move.script.mid_frames, model);
  shown.hit_move = move.script.hit_move;
  return shown;
}

ShownMove show_file(const std::string& path, const Json& settings, const rig::Model& model, const ShowOptions& options,
                    Diagnostics& diagnostics) {
  if (!path.starts_with(moves::builtin_prefix) &&
      !is_one_of(file_extension(path), ".json .bvh .c3d .vrma .glb .gltf .fbx .dae .blend"))
    return show_clip(file_stem(path), rig::read_clip_file(path), rig::read_sidecar_of(path), options.mid_frames, model);
  moves::Sources sources(options.load);
  sources.fighter = [&] { return model; };
  return show_move(moves::make_move("", moves::overlaid(settings, Json::object({{"source", path}})),
                                    rig::standard_rig(), sources, diagnostics),
                   model);
}

render::Act stock_act(const rig::Model& model) {
  render::Act all{"built-in moves", rig::Clip()};
  all.highlights.emplace_back(0, "guard");
  Diagnostics none;
  Vec3 travel;
  for (const std::string_view name : words("jab cross uppercut front_kick axe_kick sweep")) {
    const render::Act act = show_file(fmt::format("{}{}", moves::builtin_prefix, name), {}, model, {}, none).act;
    const render::Attack& attack = act.attacks.at(0);
    all.highlights.emplace_back(all.clip.sample_count() + (attack.from + attack.to) / 2, replace_all(name, "_", " "));
    for (int sample = 0; sample < act.clip.sample_count(); ++sample) {
      rig::Pose pose = act.clip.pose(sample);
      for (Vec3& point : pose) point += travel;
      all.clip.add(pose);
    }
    travel.x = all.clip.at(all.clip.sample_count() - 1, rig::point::pivot).x;
  }
  return all;
}

}  // namespace charpipe::preview
