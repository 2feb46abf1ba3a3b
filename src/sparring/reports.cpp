#include "charpipe/sparring/reports.hpp"

#include "charpipe/base/parallel.hpp"
#include "charpipe/fight/bouts.hpp"
#include "charpipe/fight/cards.hpp"

namespace charpipe::sparring {
namespace {

using fight::opponent;
using fight::player;

Json by_side(Json of_player, Json of_opponent) {
  return Json::object({{"player", std::move(of_player)}, {"opponent", std::move(of_opponent)}});
}

Json event_row(int tick, int side, const fight::Move& move) {
  return Json::object({{"tick", tick}, {"fighter", fight::side_name(side)}, {"move", move.id}});
}

template <class Value>
Json or_null(const std::optional<Value>& value) {
  return value ? Json(*value) : Json();
}

/// A far end that is open is null.
Json far_end(const fight::Range& range) { return range.far >= fight::widest_distance ? Json() : Json(range.far); }

Json to_json(const fight::Ranges& ranges) {
  Json rows = Json::array();
  for (const fight::Range& range : ranges) rows.push(Json::array({range.near, far_end(range)}));
  return rows;
}

void add_frames(const fight::FrameData& frames, Json& row) {
  const auto if_attack = [&](int ticks) { return frames.blows.empty() ? Json() : Json(ticks); };
  row.set("startup", if_attack(frames.startup()));
  row.set("active", if_attack(frames.active()));
  row.set("recovery", if_attack(frames.recovery()));
  Json& blows = row.set("blows", Json::array());
  for (const fight::TickSpan blow : frames.blows) blows.push(Json::array({blow.first, blow.last}));
  row.set("free_at", frames.free_at);
  row.set("ticks", frames.ticks);
  row.set("frame_data", if_attack(0).is_null() ? Json() : Json(to_string(frames)));
}

/// The one that its sidecar names, else the one on the same keys, else the plainest blow of the same limb.
const fight::CoreMove* nearest_core_move(const Corner& corner, const fight::Move& move) {
  const fight::Attack* attack = move.first_attack();
  const auto stated = corner.likes.find(move.name);
  if (attack != nullptr && stated != corner.likes.end() && fight::find_core_move(stated->second) != nullptr)
    return fight::find_core_move(stated->second);
  const std::vector<fight::Input> inputs = fight::inputs_of(move);
  const fight::CoreMove* on_keys = inputs.empty() ? nullptr : fight::core_move_on(inputs[0]);
  if (attack == nullptr || (on_keys != nullptr && !on_keys->attacks.empty())) return on_keys;
  const bool is_kick = contains(join(attack->edges), "ECalf") || contains(join(attack->edges), "EFoot");
  return fight::find_core_move(is_kick ? "FrontKick" : "HighPunch");
}

Json to_json(const fight::CoreMove& core) {
  Json row = Json::object({{"move", core.name}, {"keys", to_string(core.input)}});
  add_frames(core.frames, row);
  row.set("near", or_null(core.near));
  row.set("far", or_null(core.far));
  return row;
}

void add_aftermath(const fight::Card& card, Json& row) {
  const auto name_of = [](const fight::Move* move) { return move == nullptr ? Json() : Json(move->id); };
  const bool lands = !card.connects.empty();
  row.set("measured_at", lands ? Json(card.measured_at) : Json());
  row.set("damage", lands ? Json(rounded(card.on_hit.damage, 4)) : Json());
  row.set("reaction", name_of(card.on_hit.reaction));
  row.set("advantage_on_hit", or_null(card.on_hit.advantage));
  row.set("blocked", lands ? Json(card.on_block.blocked) : Json());
  row.set("reaction_on_block", name_of(card.on_block.blocked ? card.on_block.reaction : nullptr));
  row.set("advantage_on_block", card.on_block.blocked ? or_null(card.on_block.advantage) : Json());
}

std::string role_of(const fight::Move& move) {
  if (move.first_attack() != nullptr) return "attack";
  if (move.listens_for(fight::Event::Kind::hit)) return "reaction";
  return move.is_called("IdleStance") ? "idle" : move.is_called("Stance") ? "stance" : "move";
}

Json to_json(const Corner& corner, const fight::Card& card) {
  const fight::Move& move = *card.move;
  const std::vector<fight::Input> inputs = fight::inputs_of(move);
  Strings presses;
  for (const fight::KeyPress& press : card.cue ? card.cue->setup.keys[player] : fight::KeyPresses{})
    presses.push_back(to_string(press));
  Json row = Json::object({{"move", move.id},
                           {"role", role_of(move)},
                           {"keys", inputs.empty() ? "" : to_string(inputs[0])},
                           {"starts", card.cue.has_value()},
                           {"presses", presses},
                           {"priority", move.priority}});
  add_frames(card.frames, row);
  row.set("near", card.connects.empty() ? Json() : Json(card.connects.front().near));
  row.set("far", card.connects.empty() ? Json() : far_end(card.connects.back()));
  row.set("connects", to_json(card.connects));
  row.set("chosen_at", to_json(card.chosen_at));
  row.set("lead_ticks", or_null(card.lead_ticks));
  row.set("entry_step", rounded(card.entry_step, 1));
  row.set("travel", rounded(card.travel, 1));
  add_aftermath(card, row);
  const fight::CoreMove* nearest = nearest_core_move(corner, move);
  row.set("nearest", nearest == nullptr ? Json() : to_json(*nearest));
  return row;
}

Json card_of(const Match& match, const fight::Move& move, const CardOptions& options, fight::Doubts& doubts) {
  const fight::Outfit& usual = match.corner(player).outfit;
  const fight::Contender contender = match.contender_in(player, fight::outfit_for(move, usual));
  fight::Setup setup = match.setup();
  setup.contenders[player] = &contender;
  setup.facing = options.facing;
  setup.wins_ties = &move;
  const bool can_play = contender.has(move);
  const fight::Card card = can_play ? fight::measure_card(setup, move, options.distance) : fight::Card{&move};
  Json row = to_json(match.corner(player), card);
  Strings needs;
  for (const fight::Item& item : contender.outfit().items) {
    if (std::ranges::count(usual.items, item) == 0)
      needs.push_back(fmt::format("{} {}", item.type, item.name.empty() ? item.subtype : item.name));
  }
  row.set("needs", needs);
  row.set("played", can_play);
  if (!card.cue && can_play && !fight::can_be_arranged(move)) doubts.insert({move.id, "whether it starts"});
  for (const fight::Interval& interval : move.intervals) {
    const auto is_unknown = [&](const std::string& edge) { return contender.model().find_edge(edge) < 0; };
    if (std::ranges::any_of(interval.attack.edges, is_unknown))
      doubts.insert({move.id, "its reach with edges that the fighter lacks"});
  }
  return row;
}

}  // namespace

Json exchange_report(const Match& match, const fight::Setup& setup, int ticks,
                     const std::function<void(const fight::Fight&)>& also, Diagnostics& diagnostics) {
  std::array<Json, 2> pelvis_x{Json::array(), Json::array()};
  const auto watch = [&](const fight::Fight& fight) {
    for (const int side : {player, opponent}) pelvis_x[side].push(rounded(fight.fighter(side).pelvis_x(), 2));
    also(fight);
  };
  const fight::Log log = play(match, setup, ticks, watch, diagnostics);
  Json moves = Json::array(), hits = Json::array(), blows = Json::array();
  for (const fight::MoveStart& start : log.starts) moves.push(event_row(start.tick, start.side, *start.move));
  std::array<double, 2> damage_taken{};
  for (const fight::Hit& hit : log.hits) {
    Json row = event_row(hit.tick, hit.side, *hit.move);
    row.set("blocked", hit.blocked);
    hits.push(row);
    const rig::Model& victim = setup.contenders[1 - hit.side]->model();
    row.set("hit", hit.attack->hit);
    row.set("struck", hit.struck_edge < 0 ? Json() : Json(victim.edges[hit.struck_edge].name));
    row.set("damage", rounded(hit.damage, 4));
    blows.push(row);
    damage_taken[1 - hit.side] += hit.damage;
  }
  return Json::object({{"ticks", ticks},
                       {"distance", setup.distance},
                       {"moves", moves},
                       {"hits", hits},
                       {"blows", blows},
                       {"damage_taken", by_side(rounded(damage_taken[player], 4), rounded(damage_taken[opponent], 4))},
                       {"pelvis_x", by_side(pelvis_x[player], pelvis_x[opponent])}});
}

Json cards_report(const Match& match, const CardOptions& options, Diagnostics& diagnostics) {
  const Corner& corner = match.corner(player);
  std::vector<const fight::Move*> moves;
  Strings names;
  for (const fight::MovePointer& move : corner.moves) {
    // A move that needs other items is shown with them; one that is another warrior's is not.
    if (!fight::is_meant_for(*move, fight::outfit_for(*move, corner.outfit))) continue;
    names.push_back(move->id);
    if (options.move.empty() || lower(move->id) == lower(options.move)) moves.push_back(move.get());
  }
  if (moves.empty() && !options.move.empty()) {
    refuse("preview.clip"_code, {},
           fmt::format("the fighter has no move '{}'; it has {}", options.move,
                       names.empty() ? "none" : join_some(names, 20)),
           suggest(options.move, names));
  }
  std::vector<Json> cards(moves.size());
  std::vector<fight::Doubts> doubts(moves.size() + 1);
  parallel_for(size_of(moves), [&](int i) { cards[i] = card_of(match, *moves[i], options, doubts[i + 1]); });
  for (std::size_t i = 1; i < doubts.size(); ++i) doubts[0].merge(doubts[i]);
  report_doubts(match, doubts[0], diagnostics);
  return Json::array(std::move(cards));
}

Json bouts_report(const Match& match, const fight::Setup& setup, int rounds, Diagnostics& diagnostics) {
  const fight::BoutResults results = fight::play_bouts(setup, rounds);
  report_doubts(match, results.doubts, diagnostics);
  std::array<Json, 2> attacks{Json::array(), Json::array()}, loops = attacks;
  for (const int side : {player, opponent}) {
    for (const fight::Loop& loop : results.loops[side]) {
      Strings names;
      for (const fight::Move* move : loop.moves) names.push_back(move->id);
      loops[side].push(Json::object({{"moves", names}, {"needs_the_wall", loop.needs_the_wall}}));
      diagnostics.warning(
          "spar.loop"_code, {},
          fmt::format("{} can repeat {} for ever{}, and the victim never gets control back", match.corner(side).title,
                      join(names, " then "), loop.needs_the_wall ? " against a wall" : ""));
    }
    for (const fight::MoveTally& tally : results.attacks[side]) {
      attacks[side].push(Json::object({{"move", tally.move->id},
                                       {"is_the_games", tally.move->is_the_games},
                                       {"started", tally.started},
                                       {"landed", tally.landed},
                                       {"blocked", tally.blocked},
                                       {"damage", rounded(tally.damage, 3)}}));
    }
  }
  return Json::object({{"bouts", rounds},
                       {"seed", setup.seed},
                       {"ticks", results.ticks},
                       {"wins", by_side(results.wins[player], results.wins[opponent])},
                       {"draws", results.draws},
                       {"policy", "a simple seeded one of charpipe's, not the game's AI"},
                       {"loops", by_side(loops[player], loops[opponent])},
                       {"attacks", by_side(attacks[player], attacks[opponent])}});
}

}  // namespace charpipe::sparring
