// What marks the parts of an authoring scene. The first four are the game's own.
#pragma once

namespace charpipe::exchange::names {

inline constexpr const char* points = "SF2_Nodes";
inline constexpr const char* skins = "SF2_Skins";
inline constexpr const char* binding = "sf2_node";
inline constexpr const char* mass = "sf2_mass";
inline constexpr const char* body = "SF2_Body";
inline constexpr const char* toward = "sf2_toward";
inline constexpr const char* rig = "sf2_rig";
inline constexpr const char* landmarks = "sf2_landmarks";

}  // namespace charpipe::exchange::names
