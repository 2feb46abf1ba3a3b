// How the parts of a fighter that hang on springs behave in a clip. docs/cloth.md defines each measure.
#pragma once

#include "charpipe/skin/playback.hpp"
#include "charpipe/validation/validate.hpp"

namespace charpipe::validation {

enum class ClothVerdict {
  ok,
  limited,   ///< Over the limit, but about as far as with rigid springs: the game's springs collide with nothing.
  mistuned,  ///< Over the limit because of a spring's stiffness or damping.
};
std::string_view to_string(ClothVerdict verdict);

/// The worst moment of one check.
struct ClothMeasure {
  std::string_view name;  ///< "shake", "leg" or "floor".
  Code code;
  std::string_view what;  ///< The unit and meaning of the numbers, in words that can follow one.
  double limit = 0;
  double allowance = 0;  ///< How far `value` may pass `rigid_value` before the springs are blamed.
  double value = 0;
  double rigid_value = 0;  ///< The worst of the same clip with springs that do not move.

  int tick = 0;         ///< From the clip's start. A shake can come after its end, while the last pose is held.
  int frame = 0;        ///< The stored sample at that tick.
  int document = -1;    ///< Into the model's documents; -1 if `value` is 0, and then there is no place.
  int spring = -1;      ///< Into that document's springs, and into `fit::Character::spring_bones`.
  std::string place;    ///< Such as "spring 4, left thigh".
  Vec3 arena_position;  ///< In native units, for a fighter facing right.

  ClothVerdict verdict() const {
    if (value <= limit) return ClothVerdict::ok;
    return value > rigid_value + allowance ? ClothVerdict::mistuned : ClothVerdict::limited;
  }
};

struct ClothReport {
  int spring_count = 0;                ///< Those that move some of the skin. With none, there are no measures.
  std::vector<ClothMeasure> measures;  ///< Shake, leg and floor.
  double swing_degrees = 0;            ///< The farthest that a spring strays from its rest: how lively the cloth is.
  int settling_ticks = 0;              ///< From the clip's end until the shake stays within its limit; at most 90.
};

struct ClothOptions {
  skin::PlayOptions play;
  bool is_calm = false;  ///< A quiet idle: the shake counts all through it, and the allowances are small.
};

/// `fighter` is a body with its skins, read without errors. A clip that is not for that body gives no measures.
ClothReport measure_cloth(const rig::Model& fighter, const rig::Clip& clip, const ClothOptions& options = {});
Json to_json(const ClothReport& report);

struct ClothTrial {
  std::string name;                 ///< A move's id, a file, or "builtin:idle".
  const rig::Clip* clip = nullptr;  ///< Not owned.
  ClothOptions options;
};

/// The built-in moves that stand in for the game's own, the calm idle first.
const std::vector<ClothTrial>& standard_cloth_trials();

struct FighterCloth {
  std::string fighter;                                     ///< Its id; empty for loose files.
  std::vector<std::pair<std::string, ClothReport>> clips;  ///< By the trial's name. Empty if it has no springs.

  /// The clip with the worst verdict of one of `ClothReport::measures`, and of those the largest value.
  const std::pair<std::string, ClothReport>& worst_clip(int measure) const;
};

/// Plays the standard trials and `own`. For each check, the worst clip is a warning if mistuned and a note if limited.
FighterCloth check_cloth(const rig::Model& fighter, const std::string& id, const std::vector<ClothTrial>& own,
                         Diagnostics& diagnostics);
/// The same for each look that has springs, with the mod's moves that it can play. The mod has loaded without errors.
std::vector<FighterCloth> check_cloth(const CheckedMod& mod, Diagnostics& diagnostics);
Json to_json(const FighterCloth& cloth);

}  // namespace charpipe::validation
