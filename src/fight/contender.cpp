#include "charpipe/fight/contender.hpp"

#include "charpipe/base/text.hpp"

#include "charpipe/base/diagnostics.hpp"
#include "charpipe/fight/core_moves.hpp"
#include "charpipe/rig/skeleton.hpp"
#include "conditions.hpp"
#include "ragdoll.hpp"

namespace charpipe::fight {

void Outfit::equip(const Item& item) {
  std::erase_if(items, [&](const Item& held) { return held.type == item.type; });
  items.push_back(item);
}

bool is_meant_for(const Move& move, const Outfit& outfit) {
  const auto may_hold = [&](const Condition& each) {
    if (each.kind == Condition::Kind::character) return (each.name == outfit.warrior) != each.negated;
    return each.kind != Condition::Kind::item || each.who != Who::me || judge_lock({each}, outfit).holds;
  };
  return std::ranges::all_of(requirements(move.conditions), [&](const Condition* each) {
    return each->kind == Condition::Kind::any && !each->negated ? std::ranges::any_of(each->parts, may_hold)
                                                                : may_hold(*each);
  });
}

Outfit outfit_for(const Move& move, Outfit outfit) {
  for (const Conditions* list : {&move.locks, &move.conditions}) {
    for (const Condition* wanted : requirements(*list)) {
      if (wanted->negated || judge_lock({*wanted}, outfit).holds) continue;
      while (wanted->kind == Condition::Kind::any && !wanted->parts.empty()) wanted = wanted->parts.data();
      if (wanted->kind == Condition::Kind::item && !wanted->negated && wanted->who == Who::me)
        outfit.equip({wanted->name, wanted->item_subtype, wanted->item_name});
    }
  }
  return outfit;
}

Contender::Contender(Outfit outfit, const Moves& offered)
    : outfit_(std::move(outfit)), pelvis_(model().find_node("NPivot")) {
  const int node_count = model().body_node_count();
  for (int node = 0; node < node_count; ++node) {
    const int twin = model().twin(node);
    twins_.push_back(twin >= 0 && twin < node_count ? twin : node);
  }
  for (int edge = 0; edge < size_of(model().edges); ++edge) {
    if (model().edges[edge].collisible) targets_.push_back(edge);
  }
  for (const MovePointer& move : offered) {
    const Judgement lock = judge_lock(move->locks, outfit_);
    if (lock.unknown != nullptr) doubts_.insert({move->id, "its lock on " + describe(*lock.unknown)});
    if (!lock.holds) continue;
    if (move->clip && move->clip->node_count() == node_count) {
      moves_.push_back(move);
    } else {
      doubts_.insert({move->id, move->clip ? fmt::format("its clip of {} points", move->clip->node_count())
                                           : "its clip, which is not among the mod's own readable files"});
    }
  }
  moves_.push_back(ragdoll_move());
  for (const MovePointer& move : moves_) {
    for (int kind = 0; kind < event_kind_count; ++kind) {
      if (move->listens_for(static_cast<Event::Kind>(kind))) listeners_[kind].push_back(move.get());
    }
    const bool is_an_idle = move->is_called("IdleStance") && is_meant_for(*move, outfit_);
    if (is_an_idle && (idle_ == nullptr || move->priority > idle_->priority)) idle_ = move.get();
  }
  for (auto& list : listeners_) std::ranges::stable_sort(list, std::greater(), &Move::priority);
}

bool Contender::has(const Move& move) const {
  return std::ranges::any_of(moves_, [&](const MovePointer& own) { return own.get() == &move; });
}

Outfit plain_outfit() {
  // The skeleton lives as long as the program, so nothing owns it.
  return {std::shared_ptr<const rig::Model>(std::shared_ptr<void>(), &rig::standard_skeleton())};
}

Contender make_contender(const Outfit& outfit, Moves moves, Company company) {
  const rig::Model& model = *outfit.model;
  const bool fits_the_games = rig::has_standard_points(model);
  if (fits_the_games && company == Company::with_the_games_moves)
    moves.insert(moves.end(), stand_ins().begin(), stand_ins().end());
  Contender contender(outfit, moves);
  if (contender.idle() == nullptr && fits_the_games) {
    Move idle = **std::ranges::find(stand_ins(), "StanceIdle", &Move::id);
    idle.locks.clear();
    moves.push_back(std::make_shared<Move>(std::move(idle)));
    contender = Contender(outfit, moves);
  }
  if (contender.idle() == nullptr || contender.pelvis() < 0 || contender.pelvis() >= model.body_node_count()) {
    refuse("rig.not-standard"_code, {model.documents[0].file},
           "a fight needs a body with the standard 67 points, or else with NPivot and a move labelled IdleStance");
  }
  return contender;
}

}  // namespace charpipe::fight
