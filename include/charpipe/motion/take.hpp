// A performance from any source, as postures of the standard skeleton: upright, on the floor and at native scale.
#pragma once

#include <optional>

#include "charpipe/base/diagnostics.hpp"
#include "charpipe/base/json.hpp"
#include "charpipe/motion/posture.hpp"
#include "charpipe/source/scene.hpp"

namespace charpipe::motion {

/// Times are source seconds, counted from the file's first frame.
struct Take {
  std::vector<Posture> postures;  ///< At least two, evenly spaced from `start_seconds` to `end_seconds`.
  double start_seconds = 0, end_seconds = 0;
  /// For each posture, where the performer's own ankles were. Their hips are not as wide as ours, so it is these
  /// that stand still on the floor.
  std::vector<std::array<Vec3, 2>> source_ankles;
  /// All but a capture already face the opponent and stand on our floor; keys do so exactly.
  enum class Origin { capture, clip, keys };
  Origin origin = Origin::capture;

  std::optional<std::array<double, 2>> keyed_seconds;  ///< From when to when keys lie over it.

  std::string action;
  double source_rate = 0;
  double units_per_source_unit = 1;
  double source_floor = 0;  ///< In the file's units, along its up.
  bool dropped_calibration_frame = false;
  Json mapping;  ///< Which bone or marker served for what.

  struct DeclaredBlow {
    double from_seconds = 0, to_seconds = 0;
    std::string edge;  ///< One of those that hit, such as EHand_2.
  };
  /// All its blows, if the source lists them.
  std::optional<std::vector<DeclaredBlow>> declared_blows;
  bool is_still = false;  ///< It is one pose, held.
  std::string title;      ///< What its maker called it, which can say whether it holds a blow.

  int count() const { return size_of(postures); }
  double rate() const { return (count() - 1) / (end_seconds - start_seconds); }
  double seconds_of(double index) const { return start_seconds + index / rate(); }
  int index_at(double seconds) const {
    return static_cast<int>(std::clamp(std::round((seconds - start_seconds) * rate()), 0.0, count() - 1.0));
  }
  /// Held before the start and after the end.
  Posture at(double seconds) const;
};

struct TakeOptions {
  std::string action;                       ///< Empty if only one of the file's moves.
  std::string armature;                     ///< Or a marker file's subject.
  Json mapping;                             ///< Roles to bones, or sites to markers.
  std::optional<double> frames_per_second;  ///< Instead of the file's.
  std::optional<int> reference_frame;       ///< One in which the performer stands straight.
};

/// The clock of one animation. Frames are numbered as Blender numbers them when it opens the file.
struct Clock {
  const source::Animation& animation;
  double file_rate;  ///< As the file has it, or as its keys suggest.
  double rate;       ///< As it is played.
  int frame_at_zero;

  double duration() const { return (animation.end_seconds - animation.start_seconds) * file_rate / rate; }
  /// A time on the animation's own tracks.
  double track_time(double seconds) const { return animation.start_seconds + seconds * rate / file_rate; }
  double seconds_of_frame(int frame) const {
    return (frame - frame_at_zero - animation.start_seconds * file_rate) / rate;
  }
};

/// Refuses an action that is not there, is not named when several move, or has no length.
Clock choose_action(const source::Scene& scene, const TakeOptions& options);

Take make_take(const source::Scene& scene, const TakeOptions& options, Diagnostics& diagnostics);
Take native_take(std::vector<Posture> postures, double rate, Take::Origin origin);

}  // namespace charpipe::motion
