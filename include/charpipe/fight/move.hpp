// A move as the game's engine holds it: plain data, with the fields of sf2.moves.register.
#pragma once

#include <memory>

#include "charpipe/base/text.hpp"
#include "charpipe/fight/keys.hpp"
#include "charpipe/rig/clip.hpp"

namespace charpipe::fight {

/// `other` is a parent or a child, which a fight of two bodies does not have.
enum class Who { me, enemy, both, other };

struct Point {
  enum class Kind { node, pivot, wall_back, wall_front, animation, center_of_mass, unknown };
  Kind kind = Kind::node;
  std::string node = "NPivot";
  Who who = Who::me;
  double forward = 0, up = 0;
};

struct Condition {
  enum class Kind {
    all,
    any,
    keys,
    controllable,
    animation,
    interval,
    distance,
    direction,
    stage,
    round_result,
    item,
    player_number,
    character,
    effect,  ///< The field `mod`.
    perk,
    screen,
    blocking,   ///< An interval of type Block is active. Only the game's own moves can ask this, or the next.
    struck_by,  ///< The blow of this tick has this hit name.
    unknown     ///< `name` says what it is.
  };
  enum class Measure { x, y, full };

  Kind kind = Kind::all;
  std::string name;
  bool negated = false;
  std::vector<Condition> parts;
  Input input;
  Who who = Who::me;
  std::string item_subtype, item_name;
  Measure measure = Measure::x;
  Point from, to;
  double min = -HUGE_VAL, max = HUGE_VAL;
};
using Conditions = std::vector<Condition>;

struct Event {
  enum class Kind {
    key_pressed,
    animation_start,
    animation_end,
    interval_start,
    interval_end,
    hit,
    strike,
    every_frame,
    round_stage_start,
    never_raised  ///< One that a plain fight does not have, such as a projectile's birth.
  };
  Kind kind = Kind::key_pressed;
  std::string filter;  ///< Empty matches every event of the kind.
  Who who = Who::me;
};
inline constexpr int event_kind_count = 10;
/// What `events = "controlled"` stands for.
std::vector<Event> controlled_events();

struct Attack {
  struct Term {
    std::string attribute;
    double shift = 0;
  };
  Strings edges;
  bool direct = false;
  double damage = 0;
  std::vector<Term> terms{{"UnarmedDamage"}};
  std::string defense;       ///< Empty leaves it to the block or the struck edge.
  std::string hit = "High";  ///< One of the game's hit names, or with `names_a_move` a move's run-time name.
  bool names_a_move = false;
  Vec3 impulse;  ///< X along the attacker's facing, Y down.
  bool ignores_block = false, ignores_all_invulnerable = false;
  Strings ignores_invulnerable;
};

inline constexpr int to_the_end = 1 << 24;

/// Bounds are samples, inclusive.
struct Interval {
  enum class Type { none, attack, block, invulnerable };
  std::string name;
  int from = 0, to = to_the_end;
  Type type = Type::none;
  Attack attack;

  /// Whether `controllable` fails during it.
  bool is_busy() const { return name == "Uninterrupt" || name == "SemiUninterrupt"; }
};

struct Align {
  std::array<bool, 3> axes{true, false, true};
  Point pivot, position{Point::Kind::pivot};
  bool shifts_model_node = false;  ///< What that does in the engine is not known.
};

struct Direction {
  enum class Kind { keep, face_enemy, between_points, against_impulse, with_impulse };
  Kind kind = Kind::keep;
  Point from, to;
};

struct Transition {
  Conditions conditions;
  std::optional<int> first_frame;  ///< Without one, the move goes on from the old move's sample plus `frame_shift`.
  int frame_shift = 0;
};

/// X is along the facing and Y points down, in units a tick.
struct Velocity {
  Vec3 speed, acceleration;
  bool keeps_speed = false;
};

struct Move {
  std::string id;    ///< As people call it.
  std::string name;  ///< At run time: "<mod id>:moves/<id>", or for one of the game's its id.
  Strings labels;
  bool is_the_games = false;
  bool is_ragdoll = false;  ///< Then it has no clip.
  std::shared_ptr<const rig::Clip> clip;
  int priority = 0;
  int mid_frames = 0, first_frame = 0, end_frame = 0;
  std::string mirror_node;
  std::vector<Event> events;
  Conditions conditions, locks;
  std::vector<Interval> intervals;
  std::optional<Align> align;
  Direction direction;
  std::vector<Transition> transitions;
  Velocity velocity;
  bool looped = false, ends_stage = false, no_wall_repulsion = false, no_interpolation_frames = false;

  bool is_called(std::string_view name_or_label) const;
  bool listens_for(Event::Kind kind) const;
  /// Whether a blow with this hit name wakes it on the victim.
  bool hears(std::string_view hit) const;
  /// Null if it has none.
  const Attack* first_attack() const;

  int ticks_per_sample() const { return mid_frames + 1; }
  int last_sample() const;
  /// The game pulls a start back to before the last sample.
  int start_sample(int wanted) const { return std::clamp(wanted, 0, std::max(0, last_sample() - 1)); }
  bool is_active(const Interval& interval, int sample) const {
    return std::max(interval.from, start_sample(first_frame)) <= sample && sample <= interval.to;
  }
};
using MovePointer = std::shared_ptr<const Move>;
using Moves = std::vector<MovePointer>;

/// The conditions that must all hold, with each `all` opened up.
std::vector<const Condition*> requirements(const Conditions& conditions);
/// Null if there is no such requirement that is not negated.
const Condition* find_requirement(const Conditions& conditions, Condition::Kind kind);
/// Every condition at any depth.
std::vector<const Condition*> all_conditions(const Conditions& conditions);
/// The ways to enter a move, one for each choice that its `any` conditions leave. Empty if it asks for no key.
std::vector<Input> inputs_of(const Move& move);

}  // namespace charpipe::fight
