#include "charpipe/validation/check_play.hpp"

#include <deque>

#include "charpipe/base/parallel.hpp"
#include "charpipe/rig/skeleton.hpp"
#include "charpipe/validation/entrants.hpp"
#include "checks.hpp"
#include "examined_move.hpp"

namespace charpipe::validation {
namespace {

using Kind = fight::Condition::Kind;

/// Each move is tried against all the others, so the work grows as their square. A whole fighter has about 50.
constexpr std::size_t most_moves = 300;

bool rests_on_unmodelled_values(const Json& value) {
  // Whatever a perk is, a fight without it is judged rightly.
  if (value.has("perk") || value.has("not_perk")) return false;
  return loader::handle_kind(value) == "unknown" || std::ranges::any_of(value.items(), rests_on_unmodelled_values);
}

/// Projectiles and the punching bag follow rules of their own.
bool is_for_a_fighter(const fight::Move& move) {
  return std::ranges::none_of(fight::requirements(move.locks), [](const fight::Condition* lock) {
    return lock->kind == Kind::item && !lock->negated && lock->name == "Skeleton" && !lock->item_subtype.empty() &&
           lock->item_subtype != "Skeleton";
  });
}

/// The fighters that the moves are tried on: one for each warrior and set of items.
class Testers {
 public:
  Testers(const CheckedMod& mod, const fight::Moves& moves) : mod_(mod), moves_(moves) {}

  /// Null for a body that cannot fight beside the game's moves.
  const fight::Contender* for_move(const loader::RegisteredMove& registered, const fight::Move& move) {
    const Fighter* fighter = mod_.fighter_of(registered);
    for (const fight::Condition* condition : fight::all_conditions(move.conditions)) {
      if (fighter == nullptr && condition->kind == Kind::character && !condition->negated)
        fighter = mod_.fighter_of({.warrior = condition->name});
    }
    return wearing(fight::outfit_for(move, outfit_of(mod_, fighter)));
  }

  const fight::Contender* wearing(const fight::Outfit& outfit) {
    if (!rig::has_standard_points(*outfit.model)) return nullptr;
    for (const fight::Contender& known : contenders_) {
      if (known.outfit().warrior == outfit.warrior && known.outfit().items == outfit.items) return &known;
    }
    return &contenders_.emplace_back(fight::make_contender(outfit, moves_, fight::Company::with_the_games_moves));
  }

 private:
  const CheckedMod& mod_;
  const fight::Moves& moves_;
  std::deque<fight::Contender> contenders_;
};

}  // namespace

Place ExaminedMove::place(std::string_view field) const {
  const Place& call = registered.registration->place;
  return {call.file, call.line, fmt::format("move {}: {}", move.id, field)};
}

bool ExaminedMove::requires_that(Kind kind, std::string_view name, bool negated) const {
  return std::ranges::any_of(fight::requirements(move.conditions), [&](const fight::Condition* condition) {
    const auto is_it = [&](const fight::Condition& each) {
      return each.kind == kind && each.who == fight::Who::me && (name.empty() || each.name == name);
    };
    if (negated && condition->negated && condition->kind == Kind::any)
      return std::ranges::any_of(condition->parts, [&](const auto& part) { return is_it(part) && !part.negated; });
    return is_it(*condition) && condition->negated == negated;
  });
}

bool ExaminedMove::is_idle() const {
  const bool follows_anything = move.events.size() == 1 && move.events[0].kind == fight::Event::Kind::animation_end &&
                                move.events[0].filter.empty() && move.events[0].who == fight::Who::me;
  return move.is_called("IdleStance") ||
         (follows_anything && !move.is_called("Stance") &&
          std::ranges::all_of(fight::requirements(move.conditions), [](const fight::Condition* condition) {
            return condition->negated || condition->kind == Kind::character || condition->kind == Kind::stage;
          }));
}

void check_play(const CheckedMod& mod, Diagnostics& diagnostics) {
  std::vector<loader::RegisteredMove> registered = mod.moves();
  if (registered.size() > most_moves) {
    diagnostics.note("move.not-played"_code, {mod.contents.tree.root},
                     fmt::format("the mod has {} moves; more than {} are not played", registered.size(), most_moves));
    return;
  }
  const fight::Moves moves = define_moves(mod, registered);
  Testers testers(mod, moves);
  std::vector<std::optional<fight::Setup>> setups(moves.size());
  for (std::size_t i = 0; i < moves.size(); ++i) {
    if (!is_for_a_fighter(*moves[i]) || small_body_of(mod.contents, registered[i]) != nullptr ||
        rests_on_unmodelled_values(registered[i].fields))
      continue;
    setups[i] = {{testers.for_move(registered[i], *moves[i]), testers.wearing(fight::plain_outfit())}};
  }
  std::vector<Diagnostics> found(moves.size());
  parallel_for(size_of(moves), [&](int i) {
    const std::optional<fight::Setup>& setup = setups[i];
    if (!setup) return;
    const auto is_its_clash = [&](const Diagnostic& each) {
      return each.code == "move.control-clash" &&
             (each.place.location.starts_with(fmt::format("move {}:", moves[i]->id)) ||
              contains(each.message, fmt::format("'{}'", moves[i]->id)));
    };
    const ExaminedMove examined{*moves[i], registered[i], moves, found[i],
                                std::ranges::any_of(diagnostics.all(), is_its_clash)};
    check_names(examined);
    check_playback(examined);
    check_stances(examined);
    check_reactions(examined);
    if (!check_input(examined)) return;
    const fight::Contender* tester = setup->contenders[fight::player];
    if (tester != nullptr && tester->has(*moves[i])) return check_by_playing(examined, *setup);
    if (found[i].has("move.lock")) return;
    found[i].note("move.not-played"_code, examined.place("animation"),
                  tester == nullptr || moves[i]->clip == nullptr
                      ? "it was not played: that needs a clip of the mod's own, on the standard skeleton"
                      : "it was not played: it is locked to something that cannot be arranged here");
  });
  for (const Diagnostics& each : found) diagnostics.absorb(each);
}

}  // namespace charpipe::validation
