// The paths in a mod that charpipe generates. A build touches no other.
#pragma once

#include <optional>
#include <string>

namespace charpipe::project {

inline constexpr const char* character_part = "character";
inline constexpr const char *portrait_part = "portrait", *sounds_part = "sounds";
/// Ids and file names that gear or a fighter of a ladder would clash with.
inline constexpr std::string_view reserved_names = "look imported_body imported_head authored_character preview";
inline std::string gear_part(const std::string& id) { return "gear/" + id; }
inline std::string rung_part(const std::string& name) { return "ladder/" + name; }
inline std::string move_part(const std::string& name) { return "moves/" + name; }

/// The part that makes a file, or "" for the small ones that every build writes. None for a path that is never
/// generated.
std::optional<std::string> part_of(const std::string& path);

/// Where a mod keeps a file of a fighter of its ladder, given where it would keep its own fighter's.
std::string rung_path(const std::string& name, const std::string& path);

}  // namespace charpipe::project
