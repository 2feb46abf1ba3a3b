#include "charpipe/preview/acts.hpp"

#include "charpipe/loader/move_definition.hpp"
#include "charpipe/moves/move_settings.hpp"
#include "charpipe/moves/reports.hpp"
#include "charpipe/rig/skeleton.hpp"

namespace charpipe::preview {
namespace {

void add_attack(render::Act& act, int from, int to, const Strings& edges, const rig::Model& model) {
  render::Attack& attack = act.attacks.emplace_back(render::Attack{from, std::min(to, act.clip.sample_count())});
  for (const std::string& name : edges) {
    if (model.find_edge(name) >= 0) attack.edges.push_back(model.find_edge(name));
  }
}

void add_contract(render::Act& act, const rig::Contract& contract) {
  Strings terms;
  const Json stated = rig::contract_json(contract);
  for (const std::string& term : stated.keys())
    terms.push_back(fmt::format("{} {:.2f} s", term, stated[term].number()));
  act.contract = join(terms);
  const auto mark = [&](double seconds, const char* label) {
    const double sample = seconds * rig::ticks_per_second / (act.play.mid_frames + 1);
    if (sample >= 0 && sample < act.clip.sample_count()) act.marks.emplace_back(std::lround(sample), label);
  };
  mark(contract.windup.value_or(NAN), "contact");
  mark(contract.windup.value_or(NAN) + contract.contact.value_or(NAN), "recovery");
  mark(contract.cancel.value_or(NAN), "cancel");
}

ShownMove show_clip(std::string name, rig::Clip clip, const rig::Sidecar& sidecar, std::optional<int> mid_frames,
                    const rig::Model& model) {
  ShownMove shown{{std::move(name), std::move(clip), {mid_frames.value_or(sidecar.mid_frames), sidecar.first_frame}},
                  sidecar.attacks.empty() ? "" : sidecar.attacks[0].hit};
  for (const rig::Attack& attack : sidecar.attacks) add_attack(shown.act, attack.from, attack.to, attack.edges, model);
  shown.act.free_from = sidecar.free_from;
  add_contract(shown.act, sidecar.contract);
  return shown;
}

}  // namespace

ShownMove show_move(const validation::CheckedMod& mod, const loader::RegisteredMove& registered,
                    const rig::Model& model) {
  const fight::Move move = loader::define_move(registered.fields, registered.registration->id, nullptr);
  ShownMove shown{{move.id,
                   *mod.clip_of(registered),
                   {move.mid_frames, move.first_frame, move.end_frame, move.no_interpolation_frames}}};
  shown.act.control = registered.keys;
  shown.name = move.name;
  if (const fight::Attack* attack = move.first_attack())
    (attack->names_a_move ? shown.hit_move : shown.hit) = attack->hit;
  int free_from = 0;
  for (const fight::Interval& interval : move.intervals) {
    if (interval.is_busy() && interval.from < shown.act.clip.sample_count() - 1)
      free_from = std::max(free_from, interval.to + 1);
    if (interval.type == fight::Interval::Type::attack)
      add_attack(shown.act, interval.from, interval.to, interval.attack.edges, model);
  }
  shown.act.free_from = free_from;
  add_contract(shown.act, mod.sidecar(mod.contents.find_asset(registered.fields["animation"])->path).contract);
  return shown;
}

ShownMove show_move(const moves::MadeMove& move, const rig::Model& model) {
  ShownMove shown = show_clip(move.script.id, move.clip, moves::sidecar_for(move), move.script.mid_frames, model);
  shown.hit_move = move.script.hit_move;
  return shown;
}

ShownMove show_file(const std::string& path, std::optional<double> power, const rig::Model& model,
                    const ShowOptions& options, Diagnostics& diagnostics) {
  if (const moves::InputKind kind = moves::identify(path); kind == moves::InputKind::clip || !may_hold_motion(kind))
    return show_clip(file_stem(path), rig::read_clip_file(path), rig::read_sidecar(path), options.mid_frames, model);
  moves::Sources sources(options.load);
  sources.fighter = [&] { return model; };
  return show_move(moves::make_move("", {.source = path, .power = power}, rig::standard_rig(), sources, diagnostics),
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
