// Everything that can be said about a move. One table serves the command line, recipes and keyed moves.
#pragma once

#include <span>

#include <variant>
#include "charpipe/base/diagnostics.hpp"
#include "charpipe/base/json.hpp"
#include "charpipe/motion/motion.hpp"
#include "charpipe/moves/input_kind.hpp"

namespace charpipe::moves {

struct SoundCue {
  double seconds = 0;
  std::string sound;
};

/// Where on the body an effect can appear.
inline constexpr std::string_view effect_places =
    "left_hand right_hand left_foot right_foot left_elbow right_elbow left_knee right_knee head chest pelvis";

/// One of the game's own picture sequences, such as a puff of dust.
struct EffectCue {
  std::optional<double> seconds;  ///< Of the source. Without them, it happens when a blow lands.
  std::string sequence;
  std::string part;  ///< One of effect_places.
  std::optional<double> scale, speed;
  bool follows = false, is_behind = false;
};

struct ShakeCue {
  std::optional<double> seconds;  ///< As for an effect.
  double strength = 1;
  std::optional<double> duration_seconds;
};

/// Each field is named after its key in a recipe, and is empty unless somebody set it. `retarget --help` explains them.
struct MoveSettings {
  std::string source;
  // The take.
  std::optional<std::string> action, armature, skeleton;
  std::optional<Json> mapping;
  std::optional<double> fps, scale;
  std::optional<int> mid_frames, reference_frame;
  std::optional<bool> clean;
  // The cut.
  std::optional<int> strike, start, end;
  std::optional<double> from, to;
  std::optional<std::vector<motion::Hit>> hits;
  std::optional<std::string> limb;
  std::optional<bool> strikes;
  // The motion.
  std::optional<double> speed, guard_at, hold, holdwidth, intro, outro, windup, contact, recovery, cancel, power;
  std::optional<std::string> pace, guard;
  std::optional<bool> mirror, in_place, loop, raw, turn, blend, plant, floor, clearance;
  // The attack.
  std::optional<std::string> key, hit_type, hit_move, swing_sound, ai_like;
  std::optional<double> damage;
  std::optional<std::array<double, 2>> active, impulse;
  std::optional<Strings> edges, hit_sounds;
  std::optional<std::vector<SoundCue>> events;
  std::optional<bool> sounds, block, ai;
  std::optional<int> priority;
  // For CREDITS.md.
  std::optional<std::string> credit, licence;
  // Its place in a whole fighter.
  std::optional<std::string> role, after, weapon, stance, guard_action;
  std::optional<std::array<double, 2>> window;
  std::optional<Strings> hears;
  std::optional<double> exaggerate;
  std::optional<bool> other_lead;
  // For a video.
  std::optional<int> person;
  std::optional<double> slow_motion;
  // The upper body of another source.
  std::optional<std::string> upper_body, upper_action;
  std::optional<int> upper_strike, upper_mid_frames;
  std::optional<double> upper_from, upper_to, upper_at;
  std::optional<std::vector<motion::Hit>> upper_hits;
  std::optional<bool> upper_mirror;
  // An additive layer.
  std::optional<std::string> additive, additive_action;
  std::optional<int> additive_mid_frames;
  std::optional<double> additive_from, additive_to, additive_at, additive_weight;
  // The timeline.
  std::optional<Strings> footsteps;
  std::optional<std::string> footstep_effect;
  std::optional<std::vector<EffectCue>> game_effects;
  std::optional<std::vector<ShakeCue>> shakes;
};

template <class... Values>
using FieldAmong = std::variant<std::string MoveSettings::*, std::optional<Values> MoveSettings::*...>;
/// One of those fields.
using SettingField =
    FieldAmong<std::string, Json, double, int, bool, Strings, std::array<double, 2>, std::vector<motion::Hit>,
               std::vector<SoundCue>, std::vector<EffectCue>, std::vector<ShakeCue>>;
using SettingFields = std::initializer_list<SettingField>;

/// From an object that check_move_settings has passed.
MoveSettings parse_move_settings(const Json& json);
/// Only those that are set.
Json settings_json(const MoveSettings& settings);
/// `base`, with each field that is set in `over` replaced.
MoveSettings merged(MoveSettings base, const MoveSettings& over);
bool is_any_set(const MoveSettings& settings, SettingFields fields);
/// The flags of those that are set, the source apart.
Strings flags_of(const MoveSettings& settings);
std::string flag_of(SettingField field);

/// How one setting is written and checked.
struct MoveSetting {
  enum class Kind {
    on,   ///< False unless set.
    off,  ///< True unless set; its flag starts with --no-.
    number,
    integer,
    numbers,  ///< Two of them.
    text,
    choice,  ///< One of `choices`.
    symbol,  ///< A name in the game's alphabet.
    symbols,
    path,
    mapping,  ///< An object; on the command line, a file that holds one.
    hits,     ///< Times, or objects with a time and perhaps a limb and a kind.
    events,   ///< Objects with a time and a sound.
    lines,    ///< Lines of text.
    choices,  ///< Several of `choices`.
    sounds,   ///< Objects with an occasion and a file.
    effects,  ///< Objects with a time or "hit", an effect and a place on the body.
    shakes    ///< Objects with a time or "hit", and a strength.
  };
  std::string_view key;
  Kind kind;
  std::string_view values;  ///< As --help shows them.
  std::string_view help;
  double low = 0, high = 0;
  std::string_view choices;

  std::string flag() const;
};

std::span<const MoveSetting> move_settings();
/// What is wrong with a value; nothing if it will do.
std::string setting_fault(const MoveSetting& setting, const Json& value);
/// Refuses unknown keys, with the nearest spelling, and wrong values. `path` is that of the object in `file`.
void check_move_settings(const Json& settings, const std::string& file, const std::string& path);
/// The same for another table.
void check_settings(std::span<const MoveSetting> table, const Json& settings, const std::string& file,
                    const std::string& path);
/// The same rules as a JSON Schema, less the source.
Json move_settings_schema();
/// `base` with each key of `over` replacing its own. A null removes one.
Json overlaid(const Json& base, const Json& over);

/// The keys, in any table of settings, whose values are paths.
inline constexpr std::string_view path_keys = "source guard skeleton stance portrait music upper_body additive";
/// Between paths as a file in `folder` has them, and as the process can open them.
Json with_paths_from(const Json& settings, const std::string& folder);
Json with_paths_relative_to(const Json& settings, const std::string& folder);

}  // namespace charpipe::moves
