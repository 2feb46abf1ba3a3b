// The declarations of the stand-ins. The game's own were not to hand, so these follow how they were seen to behave.
#include "stand_in_clips.hpp"

namespace charpipe::fight {
namespace {

using Kind = Condition::Kind;
using Role = CoreMove::Kind;
constexpr int n = stand_in_ticks_per_sample;

Condition named(Kind kind, std::string name) { return {kind, std::move(name)}; }
Condition not_named(Kind kind, std::string name) { return {kind, std::move(name), true}; }
Condition all_of(Conditions parts) { return {Kind::all, "", false, std::move(parts)}; }
Condition any_of(Conditions parts) { return {Kind::any, "", false, std::move(parts)}; }
Condition keys(Input input) { return {.kind = Kind::keys, .input = std::move(input)}; }
Condition item(std::string type, std::string subtype) {
  return {.kind = Kind::item, .name = std::move(type), .item_subtype = std::move(subtype)};
}

Interval during(std::string name, TickSpan ticks, Interval::Type type = Interval::Type::none) {
  return {std::move(name), ticks.first / n, (ticks.last + 1) / n - 1, type};
}

/// The direction that a move is filed under.
std::string way_of(const Input& input) {
  return !input.holds.empty()          ? label_of(input.holds[0])
         : is_direction(input.taps[0]) ? label_of(input.taps[0])
                                       : "Central";
}

Strings labels_of(const CoreMove& core) {
  if (core.kind == Role::idle) return {"IdleStance", "Stance"};
  if (core.input.empty()) return {core.kind == Role::block ? "Block" : "Recoil", "Hit"};
  Strings labels{std::to_string(core.input.holds.size() + core.input.taps.size()) + "key", way_of(core.input),
                 "Controlled"};
  if (!is_direction(core.input.taps[0])) labels.emplace_back(to_string(core.input.taps[0]));
  if (core.kind == Role::step) labels.insert(labels.end(), {"Step", way_of(core.input) + "Step"});
  if (core.name == "DoubleStepForward") labels.emplace_back("DoubleStep");
  if (core.kind == Role::throwing) labels.emplace_back("Throw");
  return labels;
}

/// A combination may cut into the opening of the move that its first keys have started.
Conditions readiness(const Input& input) {
  if (is_direction(input.taps[0]) || input.holds.size() + input.taps.size() == 1) return {{Kind::controllable}};
  Conditions shorter{named(Kind::animation, "1key")};
  if (input.holds.size() + input.taps.size() > 2) shorter.push_back(named(Kind::animation, "2key"));
  return {any_of({not_named(Kind::interval, "SemiUninterrupt"),
                  all_of({any_of(shorter), named(Kind::animation, way_of(input))})}),
          not_named(Kind::interval, "Uninterrupt"), named(Kind::stage, "Fight"),
          not_named(Kind::animation, "Physical")};
}

Conditions conditions_of(const CoreMove& core) {
  const Condition upright = not_named(Kind::animation, "Physical");
  if (core.kind == Role::idle)
    return {upright, any_of({not_named(Kind::animation, "Stance"), named(Kind::animation, "$Move")})};
  if (core.kind == Role::recoil) return {upright};
  if (core.kind == Role::block) return {upright, {Kind::blocking}};
  Conditions conditions = readiness(core.input);
  conditions.insert(conditions.begin(), keys(core.input));
  if (core.kind == Role::step) {
    conditions[0] = any_of({keys(core.input), keys({{}, core.input.taps})});
    conditions.push_back(all_of({named(Kind::interval, "SelfUninterrupt"), named(Kind::animation, "Step")}));
    conditions.back().negated = true;
  }
  if (!core.close_range_heel.empty()) {
    conditions.push_back(
        {.kind = Kind::distance, .from = {Point::Kind::pivot}, .to = {.who = Who::enemy}, .max = core.close_range});
  }
  if (core.kind == Role::throwing)
    conditions.push_back({.kind = Kind::interval, .name = "Throwable", .who = Who::enemy});
  return conditions;
}

/// The game's Block intervals have no name, so a mod's conditions do not see them.
std::vector<Interval> intervals_of(const CoreMove& core, StandInClips& clips) {
  // Long enough for the tap that began a step to have lapsed.
  constexpr int step_ticks_before_the_next = 24;
  const int free_at = core.frames.free_at;
  std::vector<Interval> intervals{{"", core.kind == Role::block ? 0 : free_at / n, to_the_end, Interval::Type::block},
                                  {"Throwable", free_at / n}};
  if (core.opening_ticks > 0) intervals.push_back(during("SemiUninterrupt", {0, core.opening_ticks - 1}));
  if (free_at > 0) intervals.push_back(during("Uninterrupt", {core.opening_ticks, free_at - 1}));
  if (core.kind == Role::step) intervals.push_back(during("SelfUninterrupt", {0, step_ticks_before_the_next - 1}));
  if (core.unstable) intervals.push_back(during("Unstable", *core.unstable));
  for (int i = 0; i < size_of(core.attacks); ++i) {
    Attack& attack = intervals.emplace_back(during("", core.frames.blows[i], Interval::Type::attack)).attack;
    attack = core.attacks[i];
    attack.direct = attack.ignores_block = core.kind == Role::throwing;
    if (!attack.direct) attack.edges = clips.edges_for(core, i);
  }
  return intervals;
}

Move plain_move(const std::string& name, rig::Clip clip, const std::string& align_node) {
  return {.id = name,
          .name = name,
          .is_the_games = true,
          .clip = std::make_shared<rig::Clip>(std::move(clip)),
          .mid_frames = n - 1,
          .first_frame = 1,
          .mirror_node = "NHeel_1",
          .locks = {item("Skeleton", "Skeleton")},
          .align = Align{.pivot = {.node = align_node}}};
}

Move stand_in_for(const CoreMove& core, StandInClips& clips) {
  Move move = plain_move(core.name, clips.clip_for(core), align_node_of(core));
  move.labels = labels_of(core);
  move.priority = core.priority;
  move.conditions = conditions_of(core);
  move.intervals = intervals_of(core, clips);
  if (!core.weapon.empty()) move.locks.push_back(item("Weapon", core.weapon));
  if (core.kind == Role::idle) move.events = {{Event::Kind::animation_end}};
  if (!core.input.empty()) move.events = controlled_events();
  for (const std::string& hit : core.hears) move.events.push_back({Event::Kind::hit, hit});
  if (core.kind != Role::idle)
    move.direction.kind = core.hears.empty() ? Direction::Kind::face_enemy : Direction::Kind::against_impulse;
  return move;
}

/// Only its priority is the game's.
Move getting_up(StandInClips& clips) {
  constexpr int samples = 9, slow_blend_mid_frames = 7;
  Move move = plain_move("GetUp", clips.getting_up(samples), "NPivot");
  move.labels = {"GetUp", "AfterPhysics"};
  move.priority = 400;
  move.mid_frames = slow_blend_mid_frames;
  move.first_frame = 0;
  move.mirror_node.clear();
  move.events = {{Event::Kind::animation_end, "Physical"}};
  move.direction.kind = Direction::Kind::face_enemy;
  move.intervals = {{"Uninterrupt"}, {"Recovery", 0, to_the_end, Interval::Type::invulnerable}};
  return move;
}

}  // namespace

const Moves& stand_ins() {
  static const Moves moves = [] {
    StandInClips clips;
    Moves made;
    for (const CoreMove& core : core_moves()) made.push_back(std::make_shared<Move>(stand_in_for(core, clips)));
    made.push_back(std::make_shared<Move>(getting_up(clips)));
    return made;
  }();
  return moves;
}

}  // namespace charpipe::fight
