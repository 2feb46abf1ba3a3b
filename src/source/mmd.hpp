// MikuMikuDance's files are left-handed, and have a unit of 8 cm.
#pragma once

#include "charpipe/base/text.hpp"
#include "charpipe/source/scene.hpp"

namespace charpipe::source {

inline constexpr double mmd_metres_per_unit = 0.08;
constexpr Vec3 from_mmd(Vec3 v) { return {v.x, v.y, -v.z}; }
constexpr Quat from_mmd(Quat turn) { return {turn.w, {-turn.v.x, -turn.v.y, turn.v.z}}; }

/// From a field of fixed size, which holds anything after its first NUL.
inline std::string mmd_text(std::string_view field) { return decode_shift_jis(field.substr(0, field.find('\0'))); }

}  // namespace charpipe::source
