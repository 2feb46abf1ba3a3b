// How each class of surface is cel-shaded: hints for an engine, and what the cel-shaded preview draws.
#pragma once

#include <optional>

#include "charpipe/anatomy/surfaces.hpp"

namespace charpipe::exchange {

struct CelLook {
  double outline_height_share = 0;  ///< The width of the ink line, as a share of the character's height.
  Vec3 outline_tint;                ///< Multiplies the surface's colour, as a screen shows it.
  double terminator = 0;            ///< The cosine between the normal and the light at which the shade begins.
  double softness = 0;              ///< How far to each side of that the two tones are mixed.
  Vec3 shade_tint;
};

/// Hair has a thin line, or its strands would run together into a dark cap. Cloth has a heavier line and a crisper
/// terminator than skin, and accessories have the heaviest. A model's own outline shell is not shaded at all.
constexpr std::optional<CelLook> cel_look(anatomy::SurfaceClass kind) {
  switch (kind) {
    case anatomy::SurfaceClass::body:
      return CelLook{0.0020, {0.36, 0.24, 0.24}, 0.15, 0.08, {0.80, 0.69, 0.71}};
    case anatomy::SurfaceClass::cloth:
      return CelLook{0.0028, {0.20, 0.19, 0.26}, 0.25, 0.02, {0.66, 0.66, 0.79}};
    case anatomy::SurfaceClass::hair:
      return CelLook{0.0009, {0.42, 0.36, 0.44}, 0.10, 0.05, {0.74, 0.71, 0.83}};
    case anatomy::SurfaceClass::accessory:
      return CelLook{0.0036, {0.13, 0.13, 0.17}, 0.30, 0.01, {0.60, 0.62, 0.73}};
    default:
      return std::nullopt;
  }
}

}  // namespace charpipe::exchange
