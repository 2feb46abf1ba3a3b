// Everything that can be said about a move. One table serves the command line, recipes and keyed moves.
#pragma once

#include <span>

#include "charpipe/base/diagnostics.hpp"
#include "charpipe/base/json.hpp"

namespace charpipe::moves {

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
    events    ///< Objects with a time and a sound.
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
/// The same rules as a JSON Schema, less the source.
Json move_settings_schema();
/// `base` with each key of `over` replacing its own. A null removes one.
Json overlaid(const Json& base, const Json& over);

/// A source that starts with this is one of charpipe's own keyed moves, not a file.
inline constexpr std::string_view builtin_prefix = "builtin:";
/// Between paths as a file in `folder` has them, and as the process can open them.
Json with_paths_from(const Json& settings, const std::string& folder);
Json with_paths_relative_to(const Json& settings, const std::string& folder);

}  // namespace charpipe::moves
