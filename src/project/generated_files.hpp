// The paths in a mod that charpipe generates. A build touches no other.
#pragma once

#include <optional>
#include <string>

namespace charpipe::project {

inline constexpr const char* character_part = "character";
inline std::string move_part(const std::string& name) { return "moves/" + name; }

/// The part that makes a file, or "" for the small ones that every build writes. None for a path that is never
/// generated.
std::optional<std::string> part_of(const std::string& path);

}  // namespace charpipe::project
