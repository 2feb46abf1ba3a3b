// What a keyed move can change, and how each of those changes over time.
#pragma once

#include <optional>
#include <span>
#include <string>

#include "charpipe/base/json.hpp"
#include "charpipe/base/text.hpp"
#include "charpipe/motion/strikes.hpp"
#include "curve.hpp"

namespace charpipe::motion {

enum class Part { root, pelvis, chest, head, left_hand, right_hand, left_foot, right_foot };
inline constexpr std::array<std::string_view, 8> part_names{"root",      "pelvis",     "chest",     "head",
                                                            "left_hand", "right_hand", "left_foot", "right_foot"};
constexpr Part part_of(Limb limb) { return static_cast<Part>(4 + (limb.is_foot ? 2 : 0) + limb.side); }

enum class Field { offset, at, body, bend, turn, bow, lean, heel, twist, open, fist, flat, lying, lift, aim };
inline constexpr int field_count = 15;

struct FieldInfo {
  std::string_view name;
  enum class Unit { place, direction, degrees, metres, share } unit;
  std::string_view parts;  ///< Those that have it; "hand" and "foot" stand for both sides.
  std::string_view help;

  bool is_vector() const { return unit == Unit::place || unit == Unit::direction; }
  bool belongs_to(Part part) const;
  /// The largest value that a file may give, in its own unit.
  double limit() const { return unit == Unit::share ? 1 : unit == Unit::degrees ? 3600 : 100; }
};
/// In the order of Field.
std::span<const FieldInfo, field_count> field_infos();

/// In native units, radians and the arena's axes. A single number is in x.
struct TimedValue {
  double seconds;
  Vec3 value;
};

/// A curve through keys, with any effects added on.
class Channel {
 public:
  void add(const std::vector<TimedValue>& keys);
  bool is_empty() const { return layers_.empty(); }
  Vec3 operator()(double seconds) const;

 private:
  std::vector<std::array<Curve, 3>> layers_;
};

struct Channels {
  double start_seconds = 0, end_seconds = 0;
  bool has_power = false;
  std::array<std::array<Channel, field_count>, part_names.size()> values;
  /// For each limb, how far it goes to its `at` (x) and to its `body` (y) rather than to its offset.
  std::array<Channel, part_names.size()> modes;
  /// For each hand, how far it is turned to its `aim`.
  std::array<Channel, part_names.size()> aiming;
  /// For each limb, the directions that its joint was told to point in.
  std::array<std::vector<TimedValue>, part_names.size()> bends;

  const Channel& of(Part part, Field field) const { return values[static_cast<int>(part)][static_cast<int>(field)]; }
  Channel& of(Part part, Field field) { return values[static_cast<int>(part)][static_cast<int>(field)]; }
};

/// Adds the value 0 at the start and the end of the move, unless a key is there.
std::vector<TimedValue> from_and_to_rest(std::vector<TimedValue> keys, const Channels& channels);
Channels read_channels(const Json& json, const std::string& file, double power);

/// The posture at one time. `swivels` turn each elbow and knee from where it would naturally point.
Posture pose_over(const Posture& base, const Channels& channels, const std::array<Channel, 4>& swivels, double seconds);

}  // namespace charpipe::motion
