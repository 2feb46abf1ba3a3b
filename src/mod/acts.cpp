#include "acts.hpp"

#include "charpipe/mod/move_settings.hpp"
#include "charpipe/rig/skeleton.hpp"
#include "move_parts.hpp"

namespace charpipe::mod {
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
  ShownMove shown{{std::move(name), std::move(clip), {mid_frames.value_or(stated)}},
                  sidecar["attacks"][0]["hit"].text()};
  for (const Json& attack : sidecar["attacks"].items()) add_attack(shown.act, attack, attack["edges"], model);
  add_contract(shown.act, sidecar["contract"]);
  return shown;
}

/// For each tick, the farthest that an opponent can stand and be touched; minus infinity while nothing is active.
std::vector<double> contact_distances(const render::Act& act, const rig::Model& model) {
  const skin::Playback playback(act.clip, act.play);
  const render::Attack& attack = act.attacks[0];
  Strings edges;
  for (const int edge : attack.edges) edges.push_back(model.edges[edge].name);
  std::vector<double> distances;
  for (int tick = 0; tick < playback.tick_count() && playback.sample_index(tick) <= attack.to; ++tick) {
    const bool is_active = playback.sample_index(tick) >= attack.from;
    distances.push_back(is_active ? motion::farthest_contact(std::array{playback.pose(tick)}, edges).value_or(-HUGE_VAL)
                                  : -HUGE_VAL);
  }
  return distances;
}

}  // namespace

ShownMove show_move(const CheckedMod& mod, const Move& move, const rig::Model& model) {
  constexpr int slowest_mid_frames = 1000;
  const Json& fields = move.fields;
  ShownMove shown{
      {fields["id"].text(),
       *mod.clip_of(move),
       {std::clamp(fields["mid_frames"].integer(0), 0, slowest_mid_frames), fields["first_frame"].integer(0),
        std::max(0, fields["end_frame"].integer(0)), fields["no_interpolation_frames"].boolean()}}};
  shown.act.control = move.keys;
  for (const Json& interval : fields["intervals"].items()) {
    if (interval["type"].text() != "Attack") continue;
    if (shown.act.attacks.empty()) {
      shown.hit = interval["attack"]["hit"].text();
      shown.hit_move = handle_id(interval["attack"]["hit_move"]);
    }
    add_attack(shown.act, interval, interval["attack"]["edges"], model);
  }
  add_contract(shown.act, mod.sidecar_of(mod.contents.find_asset(fields["animation"])->path)["contract"]);
  return shown;
}

ShownMove show_move(const MadeMove& move, const rig::Model& model) {
  ShownMove shown = show_clip(move.script.id, move.clip, sidecar_extras(move), 0, model);
  shown.hit_move = move.script.hit_move;
  return shown;
}

ShownMove show_file(const std::string& path, const Json& settings, const rig::Model& model, const ShowOptions& options,
                    Diagnostics& diagnostics) {
  if (!path.starts_with(builtin_prefix) &&
      !is_one_of(file_extension(path), ".json .bvh .c3d .vrma .glb .gltf .fbx .dae .blend"))
    return show_clip(file_stem(path), rig::read_clip_file(path), rig::read_sidecar_of(path), options.mid_frames, model);
  Sources sources(options.load);
  sources.fighter = [&] { return model; };
  return show_move(
      make_move("", overlaid(settings, Json::object({{"source", path}})), rig::standard_rig(), sources, diagnostics),
      model);
}

render::Act stock_act(const rig::Model& model) {
  render::Act all{"built-in moves", rig::Clip()};
  all.highlights.emplace_back(0, "guard");
  Diagnostics none;
  Vec3 travel;
  for (const std::string_view name : words("jab cross uppercut front_kick axe_kick sweep")) {
    const render::Act act = show_file(fmt::format("{}{}", builtin_prefix, name), {}, model, {}, none).act;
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

std::string_view stand_in_for(const std::string& hit) {
  if (hit.starts_with("Sweep") || hit == "Physycal" || contains(hit, "HighHeavy")) return "knockdown";
  if (hit.starts_with("Middle")) return contains(hit, "Heavy") ? "chest_push" : "body_fold";
  return hit.starts_with("Low") ? "leg_buckle" : hit.starts_with("Overhead") ? "body_fold" : "head_hit";
}

void pair(render::Act& act, const rig::Model& model, render::Act reaction, Diagnostics& diagnostics) {
  // Hit capsules are thinner than most skins, so this much overlap already reads as a blow that lands.
  constexpr double overlap = 3, out_of_the_way = 260;
  const std::vector<double> distances = contact_distances(act, model);
  const double farthest = distances.empty() ? -HUGE_VAL : *std::max_element(distances.begin(), distances.end());
  const auto lands =
      std::find_if(distances.begin(), distances.end(), [&](double each) { return each >= farthest - overlap; });
  const bool touches = std::isfinite(farthest);
  if (!touches) diagnostics.warning("move.reach"_code, {}, fmt::format("'{}' touches no opponent in guard", act.name));
  act.reaction = {std::make_shared<render::Act>(std::move(reaction)),
                  touches ? farthest - overlap : act.clip.at(0, rig::point::pivot).x + out_of_the_way,
                  static_cast<int>((touches ? lands : distances.end()) - distances.begin())};
}

}  // namespace charpipe::mod
