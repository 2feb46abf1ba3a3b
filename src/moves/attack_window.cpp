#include "charpipe/moves/attack_window.hpp"

#include "charpipe/fight/core_moves.hpp"
#include "charpipe/fight/trials.hpp"
#include "charpipe/moves/controls.hpp"
#include "charpipe/moves/declaration.hpp"
#include "charpipe/moves/game_rate.hpp"
#include "charpipe/rig/skeleton.hpp"
#include "move_parts.hpp"

namespace charpipe::moves {
namespace {

/// The game's idle sways by about this much, and ours stands still.
constexpr int sway_units = 8;

/// It has only an idle, so the game's other moves need not be made.
const fight::Contender& sparring_dummy() {
  static const fight::Contender dummy(
      fight::plain_outfit(),
      {std::make_shared<fight::Move>(fight::Move{.labels = {"IdleStance"},
                                                 .clip = std::make_shared<rig::Clip>(std::vector(2, rig::guard_pose())),
                                                 .align = fight::Align{}})});
  return dummy;
}

fight::Ranges connecting_distances(MoveScript script, const rig::Clip& thinned_clip) {
  script.damage = 0;
  fight::Outfit outfit = fight::plain_outfit();
  if (script.weapon) outfit.model = std::make_shared<rig::Model>(armed_body(*outfit.model, script.weapon));
  const fight::Contender attacker(outfit, {sparring_dummy().moves()[0]});
  return fight::connecting_distances({{&attacker, &sparring_dummy()}},
                                     definition_of(thinned(std::move(script)), thinned_clip));
}

/// Where the stretch that runs out to the full reach begins.
int nearest_without_a_gap(const fight::Ranges& ranges) {
  return ranges.empty() ? fight::widest_distance : ranges.back().near;
}

}  // namespace

void fit_attack_windows(MoveScript& script, const rig::Clip& clip, std::optional<int> opening_frame) {
  // The game's attacks connect from about here. Each sample more is kept only if it gains some ground.
  constexpr int wanted_nearest = 50, least_gain = 5, earliest_frame = 2 * frames_per_sample;
  // A move that has been paced opens sooner only to cover the distances beyond the game's close-range moves.
  constexpr int close_range = 100 - sway_units;
  int earliest = 0;
  for (motion::Attack& attack : script.attacks) {
    if (opening_frame && earliest == 0) attack.from = std::min(attack.from, *opening_frame);
    attack.from = std::max(attack.from / frames_per_sample * frames_per_sample, earliest);
    attack.to = std::min(std::max(attack.to / frames_per_sample * frames_per_sample, attack.from + frames_per_sample) +
                             frames_per_sample - 1,
                         script.samples - 2);
    attack.from = std::min(attack.from, attack.to);
    earliest = attack.to + 1;
  }
  const rig::Clip thinned_clip = thinned(clip);
  MoveScript trial = script;
  trial.attacks.resize(1);
  const motion::Attack own = script.attacks[0];
  const int latest_frame = script.attacks.size() > 1 ? script.attacks[1].from - 1 : script.samples - 2;
  int nearest = nearest_without_a_gap(connecting_distances(trial, thinned_clip));
  for (const auto& [sooner, later] : {std::pair{1, 0}, {2, 0}, {0, 1}, {3, 0}, {0, 2}}) {
    trial.attacks[0].from = std::min(script.attacks[0].from, own.from - sooner * frames_per_sample);
    trial.attacks[0].to = std::max(script.attacks[0].to, own.to + later * frames_per_sample);
    const bool is_allowed = sooner > 0
                                ? (!opening_frame || nearest > close_range) && trial.attacks[0].from >= earliest_frame
                                : trial.attacks[0].to <= latest_frame;
    if (nearest <= wanted_nearest || !is_allowed) continue;
    const int reached = nearest_without_a_gap(connecting_distances(trial, thinned_clip));
    if (reached > nearest - least_gain) continue;
    nearest = reached;
    script.attacks[0] = trial.attacks[0];
  }
}

double entry_step_of(const rig::Clip& clip) {
  const fight::Move move{.clip = std::make_shared<rig::Clip>(thinned(clip)),
                         .mid_frames = frames_per_sample - 1,
                         .first_frame = 1,
                         .mirror_node = "NHeel_1",
                         .align = fight::Align{.pivot = {.node = "NHeel_2"}}};
  return fight::entry_step({{&sparring_dummy(), &sparring_dummy()}}, move).units;
}

void measure_reach(MoveScript& script, const rig::Clip& clip) {
  const fight::Ranges ranges = connecting_distances(script, thinned(clip));
  if (ranges.empty()) return;
  script.reach = ranges.back().far;
  script.nearest_reach = ranges.front().near;
  if (script.weapon || role_of(script) != Role::on_keys) return;
  const fight::CoreMove* replaced = fight::core_move_on(input_for(script.controls));
  const int surely_from = nearest_without_a_gap(ranges) + sway_units;
  if (replaced != nullptr && replaced->chosen_from > 0 && surely_from > replaced->chosen_from &&
      surely_from < *script.reach)
    script.nearest_chosen = surely_from;
}

}  // namespace charpipe::moves
