#include "charpipe/preview/fights.hpp"

#include "charpipe/fight/cards.hpp"
#include "charpipe/fight/trials.hpp"

namespace charpipe::preview {
namespace {

using fight::player;

/// Above all of the game's, the ragdoll's too.
constexpr int overriding_priority = 1000;

int blows_landed(const fight::Setup& setup, const fight::Move& attack, int distance) {
  const fight::Fight fight = fight::play_attack(setup, attack, distance);
  return static_cast<int>(std::ranges::count(fight.log().hits, player, &fight::Hit::side));
}

/// As far out as it can be, since there the fighters overlap least, and never where its keys give a close-range
/// move instead. Empty if the attack touches nobody.
std::optional<int> best_distance(const fight::Setup& setup, const fight::Move& attack) {
  // Hit capsules are thinner than most skins, so this much overlap already reads as a blow that lands.
  constexpr int overlap = 3, stride = 6;
  const fight::Ranges ranges = fight::connecting_distances(setup, attack);
  if (ranges.empty()) return std::nullopt;
  if (ranges.back().far >= fight::widest_distance) return static_cast<int>(fight::usual_distance);
  int nearest = ranges.front().near;
  if (const auto cue = fight::find_cue(setup, attack); cue && fight::starts_from_idle(*cue, attack)) {
    const fight::Ranges chosen = fight::choosing_distances(*cue, attack);
    if (!chosen.empty()) nearest = std::max(nearest, chosen.front().near);
  }
  const int all_blows = size_of(fight::frame_data(attack).blows);
  int best = std::max(ranges.back().near, ranges.back().far - overlap), most = blows_landed(setup, attack, best);
  for (int distance = best - stride; distance >= nearest && most < all_blows; distance -= stride) {
    if (const int landed = blows_landed(setup, attack, distance); landed > most)
      std::tie(best, most) = std::pair(distance, landed);
  }
  return best;
}

fight::MovePointer as_reaction(const render::Act& act, const rig::Model& model) {
  fight::Move move = move_of(act, model, "");
  move.priority = overriding_priority;
  move.events = {{fight::Event::Kind::hit}};
  move.intervals = {{"Uninterrupt"}};
  move.align = fight::Align{};
  return std::make_shared<fight::Move>(std::move(move));
}

/// The first blow, and the move that answers it.
render::Reaction first_reaction(const fight::Log& log, double distance, int ticks) {
  const auto hit = std::ranges::find(log.hits, player, &fight::Hit::side);
  const int contact_tick = hit == log.hits.end() ? ticks : hit->tick;
  const auto answer = std::ranges::find_if(log.starts, [&](const fight::MoveStart& start) {
    return start.side == fight::opponent && start.tick == contact_tick + 1 &&
           start.move->listens_for(fight::Event::Kind::hit);
  });
  return {std::make_shared<render::Act>(render::Act{answer == log.starts.end() ? "" : answer->move->id, rig::Clip()}),
          distance, contact_tick};
}

}  // namespace

void Recorder::add(const fight::Fight& fight) {
  render::RecordedTick& tick = ticks_.emplace_back();
  for (const int side : {player, fight::opponent}) {
    const fight::Fighter& fighter = fight.fighter(side);
    tick.fighters[side] = {fighter.pose, fighter.facing < 0, fighter.move->id, fighter.attacking_edges()};
    for (Vec3& point : tick.fighters[side].body) point.x -= origin_x_;
  }
  const fight::Fighter& own = fight.fighter(player);
  tick.sample = std::max(own.sample, 0);
  if (own.playing && !own.move->is_ragdoll)
    tick.phase = render::phase_at(fight::frame_data(*own.move, own.playhead.start_sample), own.move_ticks - 1);
  if (const auto& hits = fight.log().hits; !hits.empty() && hits.back().tick == fight.tick() - 1)
    tick.blow = hits.back().blocked ? "blocked" : "hit";
}

render::Show show_of_fight(const sparring::Match& match, std::shared_ptr<const render::Recording> recording) {
  const std::string &own = match.corner(player).title, &other = match.corner(fight::opponent).title;
  render::Show show{own == other ? own : fmt::format("{} against {}", own, other), *match.corner(player).outfit.model};
  render::add_plain_body(show.model);
  render::add_plain_body(show.opponent.emplace(*match.corner(fight::opponent).outfit.model));
  show.acts.push_back({.name = "sparring", .clip = rig::Clip({recording->at(0).fighters[player].body})});
  show.acts[0].recording = std::move(recording);
  return show;
}

void pair(render::Act& act, const fight::MovePointer& attack, sparring::Corner own, sparring::Corner other,
          const PairOptions& options, Diagnostics& diagnostics) {
  constexpr int out_of_the_way = 260;
  own.outfit = fight::outfit_for(*attack, own.outfit);
  if (options.forced_reaction) other.moves.push_back(as_reaction(*options.forced_reaction, *other.outfit.model));
  const sparring::Match match(std::move(own), std::move(other), fight::Company::with_the_games_moves);
  fight::Setup setup = match.setup();
  setup.unguarded[fight::opponent] = options.unguarded || options.forced_reaction;
  const std::optional<int> distance = best_distance(setup, *attack);
  if (!distance) diagnostics.warning("move.reach"_code, {}, fmt::format("'{}' touches no opponent in guard", act.name));
  setup.distance = distance.value_or(out_of_the_way);
  setup.opening_moves[player] = attack.get();
  const int ticks = sparring::natural_length_ticks(setup);
  Recorder recorder(setup);
  const fight::Log log = sparring::play(
      match, setup, ticks, [&](const fight::Fight& fight) { recorder.add(fight); }, diagnostics);
  act.recording = recorder.finish();
  act.reaction = first_reaction(log, setup.distance, ticks);
  if (distance && act.reaction->act->name.empty())
    diagnostics.warning("move.reaction"_code, {}, fmt::format("the opponent does not react to '{}'", act.name),
                        "run charpipe validate on the mod");
  if (std::ranges::any_of(log.hits, &fight::Hit::blocked))
    diagnostics.note("preview.blocked"_code, {}, fmt::format("an idle opponent blocks '{}', as in the game", act.name));
}

fight::Move move_of(const render::Act& act, const rig::Model& model, const std::string& hit) {
  // That of the game's plain punch. Only its sign matters, unless the victim becomes a ragdoll.
  constexpr Vec3 usual_impulse{245, 0, 0};
  fight::Move move = render::timing_of(act);
  move.id = move.name = act.name;
  move.clip = std::make_shared<rig::Clip>(act.clip);
  move.align = fight::Align{.pivot = {.node = "NHeel_2"}};
  for (std::size_t i = 0; i < act.attacks.size(); ++i) {
    fight::Attack& attack = move.intervals[i].attack = {.hit = hit.empty() ? "High" : hit, .impulse = usual_impulse};
    for (const int edge : act.attacks[i].edges) attack.edges.push_back(model.edges[edge].name);
  }
  return move;
}

}  // namespace charpipe::preview
