#include "charpipe/validation/check_cloth.hpp"

#include <set>

#include "charpipe/base/parallel.hpp"
#include "charpipe/motion/keys.hpp"
#include "charpipe/motion/library.hpp"
#include "charpipe/rig/skeleton.hpp"

namespace charpipe::validation {
namespace {

/// Between them they stand, travel, lift a leg, land, and come near the floor.
constexpr std::array<std::string_view, 5> cloth_trial_moves{"idle", "step_forward", "front_kick", "jump", "sweep"};

rig::Clip sampled_each_tick(std::string_view name) {
  const std::string file(name);
  const motion::KeyedMove move(Json::parse(std::string(motion::library_move(name)), file), file);
  rig::Clip clip;
  for (int tick = 0; tick <= std::lround(move.end_seconds() * rig::ticks_per_second); ++tick)
    clip.add(motion::to_points(move.at(tick / rig::ticks_per_second)));
  return clip;
}

void report_cloth(const rig::Model& fighter, const std::string& clip, const ClothMeasure& measure,
                  Diagnostics& diagnostics) {
  if (measure.verdict() == ClothVerdict::ok) return;
  const Place place{fighter.documents[measure.document].file, 0, measure.place};
  std::string message = fmt::format("{:.2f} {} in {} at tick {}, where the limit is {}", measure.value, measure.what,
                                    clip, measure.tick, measure.limit);
  if (measure.allowance > 0) message += fmt::format("; rigid springs give {:.2f}", measure.rigid_value);
  if (measure.verdict() == ClothVerdict::mistuned) return diagnostics.warning(measure.code, place, message);
  diagnostics.note("cloth.no-collision"_code, place, message);
}

/// Its own moves, and those that are for anyone. Moves that play a clip alike are tried once.
std::vector<ClothTrial> cloth_trials_of(const CheckedMod& mod, const std::vector<loader::RegisteredMove>& moves,
                                        const Fighter& fighter) {
  std::vector<ClothTrial> trials;
  std::set<std::tuple<const rig::Clip*, int, int, int>> seen;
  for (const loader::RegisteredMove& move : moves) {
    const Fighter* owner = mod.fighter_of(move);
    const rig::Clip* clip = mod.clip_of(move);
    if (clip == nullptr || (owner != nullptr && owner->rig != fighter.rig)) continue;
    const auto field = [&](const char* name, int most) { return std::clamp(move.fields[name].integer(0), 0, most); };
    const skin::PlayOptions play{field("mid_frames", rig::most_mid_frames),
                                 field("first_frame", rig::most_clip_samples),
                                 field("end_frame", rig::most_clip_samples)};
    if (!seen.emplace(clip, play.mid_frames, play.first_frame, play.end_frame).second) continue;
    const std::string& id = move.registration->id;
    trials.push_back({id.substr(id.rfind('/') + 1), clip, {play}});
  }
  return trials;
}

}  // namespace

std::string_view to_string(ClothVerdict verdict) {
  constexpr std::array<std::string_view, 3> names{"ok", "limited", "mistuned"};
  return names[static_cast<int>(verdict)];
}

const std::vector<ClothTrial>& standard_cloth_trials() {
  static std::vector<rig::Clip> clips(cloth_trial_moves.size());
  static const std::vector<ClothTrial> trials = [] {
    std::vector<ClothTrial> all;
    for (int i = 0; i < size_of(clips); ++i) {
      clips[i] = sampled_each_tick(cloth_trial_moves[i]);
      all.push_back({fmt::format("builtin:{}", cloth_trial_moves[i]), &clips[i], {.is_calm = i == 0}});
    }
    return all;
  }();
  return trials;
}

const std::pair<std::string, ClothReport>& FighterCloth::worst_clip(int measure) const {
  return *std::ranges::max_element(clips, {}, [&](const auto& clip) {
    const ClothMeasure& own = clip.second.measures[measure];
    return std::pair(own.verdict(), own.value);
  });
}

FighterCloth check_cloth(const rig::Model& fighter, const std::string& id, const std::vector<ClothTrial>& own,
                         Diagnostics& diagnostics) {
  FighterCloth cloth{id};
  if (std::ranges::none_of(fighter.documents,
                           [](const rig::Document& each) { return each.rest && !each.rest->springs.empty(); }))
    return cloth;
  std::vector<ClothTrial> trials;
  if (rig::has_standard_points(fighter)) trials = standard_cloth_trials();
  trials.insert(trials.end(), own.begin(), own.end());
  cloth.clips.resize(trials.size());
  parallel_for(size_of(trials), [&](int i) {
    cloth.clips[i] = {trials[i].name, measure_cloth(fighter, *trials[i].clip, trials[i].options)};
  });
  std::erase_if(cloth.clips, [](const auto& clip) { return clip.second.measures.empty(); });
  for (int i = 0; !cloth.clips.empty() && i < size_of(cloth.clips[0].second.measures); ++i) {
    const auto& [clip, report] = cloth.worst_clip(i);
    report_cloth(fighter, clip, report.measures[i], diagnostics);
  }
  return cloth;
}

std::vector<FighterCloth> check_cloth(const CheckedMod& mod, Diagnostics& diagnostics) {
  const std::vector<loader::RegisteredMove> moves = mod.moves();
  std::vector<FighterCloth> all;
  std::set<const rig::Rig*> seen;
  for (const Fighter& fighter : mod.fighters) {
    if (!seen.insert(fighter.rig.get()).second) continue;
    FighterCloth cloth = check_cloth(fighter.rig->model, fighter.id, cloth_trials_of(mod, moves, fighter), diagnostics);
    if (!cloth.clips.empty()) all.push_back(std::move(cloth));
  }
  return all;
}

Json to_json(const ClothReport& report) {
  Json checks = Json::object();
  for (const ClothMeasure& measure : report.measures) {
    Json position = Json::array();
    for (int axis = 0; axis < 3; ++axis) position.push(rounded(measure.arena_position[axis], 2));
    checks.set(measure.name, Json::object({{"value", rounded(measure.value, 3)},
                                           {"limit", measure.limit},
                                           {"ok", measure.verdict() == ClothVerdict::ok},
                                           {"verdict", to_string(measure.verdict())},
                                           {"rigid_value", rounded(measure.rigid_value, 3)},
                                           {"allowance", measure.allowance},
                                           {"tick", measure.tick},
                                           {"frame", measure.frame},
                                           {"spring", measure.spring},
                                           {"place", measure.place},
                                           {"position", position}}));
  }
  return Json::object({{"springs", report.spring_count},
                       {"swing_degrees", rounded(report.swing_degrees, 1)},
                       {"settling_ticks", report.settling_ticks},
                       {"checks", checks}});
}

Json to_json(const FighterCloth& cloth) {
  Json clips = Json::array();
  for (const auto& [name, report] : cloth.clips) clips.push(to_json(report)).set("clip", name);
  return Json::object({{"fighter", cloth.fighter}, {"clips", clips}});
}

}  // namespace charpipe::validation
