// Moves made of snapshots over the guard, or over a capture. docs/keys.md describes the file.
#pragma once

#include <memory>

#include "charpipe/motion/take.hpp"
#include "charpipe/rig/model.hpp"

namespace charpipe::motion {

/// The fighter that a lying body is measured on.
struct Flesh {
  rig::Model model;
  std::vector<bool> is_loose;  ///< By node: hair and props, which bear no weight. May be empty.
};

class KeyedMove {
 public:
  /// Refuses unknown keys by path, with the nearest spelling, and values out of range. `power` scales what the file
  /// says it does. The keys lie over `stance`.
  KeyedMove(const Json& json, const std::string& file, double power = 1, const Posture& stance = guard_posture());

  bool has_power() const;
  bool lies_down() const;
  /// When every curve is back in the stance.
  double end_seconds() const;
  /// Over the stance, with no clean-up.
  Posture at(double seconds) const;
  /// `flesh` is needed only by a move that lies down.
  Take perform(const Flesh* flesh) const;
  /// The keys' times are the take's, and their arena is centred on the performer as the keys begin.
  Take lay_over(Take take, const Flesh* flesh) const;

 private:
  struct Data;
  std::shared_ptr<const Data> data_;
};

/// Whether a JSON file is meant as a keyed move rather than as sampled points.
bool is_keyed_move(const Json& json);
/// A JSON Schema of the file, given one for its settings.
Json keyed_move_schema(const Json& settings_schema);

}  // namespace charpipe::motion
