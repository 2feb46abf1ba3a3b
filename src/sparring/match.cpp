#include "charpipe/sparring/match.hpp"

#include <utility>
#include "charpipe/fight/core_moves.hpp"
#include "charpipe/fight/trials.hpp"

namespace charpipe::sparring {
namespace {

using fight::opponent;
using fight::player;

const validation::Fighter* find_warrior(const validation::CheckedMod& mod, const std::string& name) {
  Strings names;
  for (const validation::Fighter& fighter : mod.fighters) {
    names.push_back(fighter.id.substr(fighter.id.find('/') + 1));
    if (name.empty() || fighter.id == lower(name) || names.back() == lower(name)) return &fighter;
  }
  if (name.empty()) return nullptr;
  refuse("preview.warrior"_code, {mod.contents.tree.root},
         fmt::format("the mod has no warrior '{}'; it has {}", name, names.empty() ? "none" : join_some(names)));
}

void add_unknown_edges(const fight::Contender& contender, const fight::Move& move, fight::Doubts& doubts) {
  for (const fight::Interval& interval : move.intervals) {
    for (const std::string& edge : interval.attack.edges) {
      if (contender.model().find_edge(edge) < 0)
        doubts.insert({move.id, fmt::format("its edge {}, which the fighter lacks", edge)});
    }
  }
}

void report_keys(const fight::Setup& setup, Diagnostics& diagnostics) {
  for (const fight::KeyPresses& presses : setup.keys) {
    for (const fight::KeyPress& press : presses) {
      if (!is_one_of(to_string(press.control), "Magic Ranged Super")) continue;
      diagnostics.note(
          "spar.unjudged"_code, {},
          fmt::format("{} is taken to be ready; the game ignores it without a charge or during its cool-down",
                      to_string(press.control)));
    }
  }
}

void report_log(const Match& match, const fight::Log& log, Diagnostics& diagnostics) {
  fight::Doubts doubts = log.doubts;
  Strings stand_ins;
  for (const fight::MoveStart& start : log.starts) {
    add_unknown_edges(*match.setup().contenders[start.side], *start.move, doubts);
    const bool is_worth_saying = start.move->is_the_games &&
                                 (!start.move->is_called("IdleStance") || match.company() == fight::Company::mod_only);
    if (is_worth_saying && std::ranges::count(stand_ins, start.move->id) == 0) stand_ins.push_back(start.move->id);
  }
  for (const fight::Hit& hit : log.hits) {
    const auto hears = [&](const fight::MovePointer& move) {
      return !move->is_ragdoll && move->hears(hit.attack->hit);
    };
    if (match.company() == fight::Company::mod_only || hit.attack->names_a_move || hit.attack->hit == "Physycal" ||
        (hit.attack->hit == "NoReaction" && !hit.move->is_called("Throw")) ||
        std::ranges::any_of(match.setup().contenders[1 - hit.side]->moves(), hears))
      continue;
    doubts.insert({hit.move->id, hit.move->is_called("Throw") ? "what its victim does"
                                                              : "the game's reaction to " + hit.attack->hit});
  }
  for (const fight::Tie& tie : log.ties) {
    Strings names;
    for (const fight::Move* move : tie.moves) names.push_back(move->id);
    diagnostics.warning("spar.tie"_code, {},
                        fmt::format("{} tie at priority {}, and the game would pick one at random",
                                    join(names, " and "), tie.moves[0]->priority));
  }
  if (!stand_ins.empty()) {
    diagnostics.note("preview.stand-in"_code, {},
                     fmt::format("charpipe's own motion stands in for the game's {}", join_some(stand_ins)));
  }
  report_doubts(match, std::move(doubts), diagnostics);
}

}  // namespace

Corner corner_of(const validation::CheckedMod& mod, const validation::Fighter* fighter) {
  const std::vector<loader::RegisteredMove> registered = mod.moves();
  Corner corner{mod.contents.manifest.id, mod.contents.manifest.name, validation::outfit_of(mod, fighter),
                validation::define_moves(mod, registered), fighter != nullptr && fighter->wears_unknown_equipment};
  for (const loader::RegisteredMove& move : registered) {
    if (const loader::Asset* clip = mod.contents.find_asset(move.fields["animation"]))
      corner.likes[move.registration->id] = mod.sidecar(clip->path).like;
  }
  return corner;
}

Corner open_corner(const std::string& path, const std::string& warrior, Diagnostics& diagnostics) {
  Diagnostics found;
  const validation::CheckedMod mod = validation::load_mod(modfile::open_tree(path, found), {}, found);
  for (const Diagnostic& diagnostic : found.all()) {
    const bool is_needed = (diagnostic.code.starts_with("lua.") && !mod.contents.loads) ||
                           diagnostic.code.starts_with("manifest.") ||
                           is_one_of(file_extension(diagnostic.place.file), ".xml .modelz");
    const bool was_cut_short =
        diagnostic.code == "lua.stopped" || contains(diagnostic.message, "not checked past here");
    if ((diagnostic.severity == Severity::error && is_needed) || was_cut_short) diagnostics.add(diagnostic);
  }
  diagnostics.stop_on_errors();
  if (found.has_errors()) {
    diagnostics.warning("preview.invalid-mod"_code, {path},
                        fmt::format("this is played, but the game would not load it: it has {}",
                                    counted(found.count(Severity::error), "error")));
  }
  for (const loader::Registration& each : mod.contents.registrations) {
    if (each.function.starts_with("moves.") && !each.function.starts_with("moves.register"))
      diagnostics.warning("spar.unjudged"_code, each.place,
                          fmt::format("what sf2.{} does to the game's moves is not played", each.function));
  }
  return corner_of(mod, find_warrior(mod, warrior));
}

Corner armed(Corner corner, const std::string& weapon, Diagnostics& diagnostics) {
  if (weapon.empty()) return corner;
  corner.outfit.equip({"Weapon", weapon});
  corner.may_be_armed = false;
  Strings known;
  for (const fight::Moves* moves : {&std::as_const(corner.moves), &fight::stand_ins()}) {
    for (const fight::MovePointer& move : *moves) {
      for (const fight::Condition* lock : fight::all_conditions(move->locks)) {
        if (lock->name == "Weapon") known.push_back(lock->item_subtype);
      }
    }
  }
  if (std::ranges::count(known, weapon) == 0) {
    diagnostics.warning("spar.unjudged"_code, {},
                        fmt::format("no move here is for the weapon '{}', so its attacks are missing", weapon),
                        suggest(weapon, known, "name a subtype that one of the mod's moves is locked to"));
  }
  return corner;
}

Corner evened(Corner corner) {
  corner.outfit.attributes.clear();
  corner.outfit.health_bars = 1;
  return corner;
}

Match::Match(Corner first, Corner second, fight::Company company)
    : corners_{std::move(first), std::move(second)}, company_(company) {
  for (const int side : {player, opponent}) contenders_.push_back(contender_in(side, corners_[side].outfit));
}

fight::Contender Match::contender_in(int side, const fight::Outfit& outfit) const {
  fight::Moves moves = corners_[side].moves;
  if (const Corner& other = corners_[1 - side]; other.mod_id != corners_[side].mod_id)
    moves.insert(moves.end(), other.moves.begin(), other.moves.end());
  return fight::make_contender(outfit, std::move(moves), company_);
}

void report_doubts(const Match& match, fight::Doubts in_play, Diagnostics& diagnostics) {
  for (const int side : {player, opponent}) {
    const fight::Doubts& doubts = match.setup().contenders[side]->doubts();
    in_play.insert(doubts.begin(), doubts.end());
    if (!match.corner(side).may_be_armed) continue;
    diagnostics.warning(
        "spar.unjudged"_code, {},
        fmt::format("{} wears an item that charpipe does not know, and is played unarmed", match.corner(side).title),
        "name the subtype of a weapon with --weapon or --opponent-weapon");
  }
  const auto power = [&](int side) {
    const auto& attributes = match.corner(side).outfit.attributes;
    return attributes.contains("WarriorPower") ? attributes.at("WarriorPower") : 0;
  };
  if (const double lead = power(player) - power(opponent); lead != 0) {
    diagnostics.warning("spar.unjudged"_code, {},
                        fmt::format("{} leads by {:g} WarriorPower, and every 10 double a blow here; the game narrows "
                                    "such a lead by rules that charpipe does not play",
                                    match.corner(lead > 0 ? player : opponent).title, std::abs(lead)),
                        "to compare their moves alone, add --even");
  }
  for (const auto& [move, what] : in_play)
    diagnostics.warning("spar.unjudged"_code, {"", 0, "move " + move}, fmt::format("{} could not be judged", what));
}

int natural_length_ticks(const fight::Setup& setup) {
  constexpr int longest_wait_ticks = 900, last_moment_ticks = 10;
  int last_key = 0;
  for (const fight::KeyPresses& presses : setup.keys) {
    for (const fight::KeyPress& press : presses) last_key = std::max(last_key, press.to_tick);
  }
  fight::Fight fight(setup);
  const auto is_at_rest = [&](int side) {
    const fight::Fighter& fighter = fight.fighter(side);
    return !fighter.pending && (!fighter.playing || fighter.move->is_called("IdleStance"));
  };
  fight.run_until(last_key + 2);
  while (fight.tick() < last_key + longest_wait_ticks && !(is_at_rest(player) && is_at_rest(opponent))) fight.step();
  return fight.tick() + last_moment_ticks;
}

fight::Log play(const Match& match, const fight::Setup& setup, int ticks,
                const std::function<void(const fight::Fight&)>& watch, Diagnostics& diagnostics) {
  fight::Fight fight(setup);
  while (fight.tick() < ticks) {
    fight.step();
    watch(fight);
  }
  report_keys(setup, diagnostics);
  report_log(match, fight.log(), diagnostics);
  return fight.log();
}

}  // namespace charpipe::sparring
