// The model itself, cel-shaded as the hints in its sidecar say, from all round.
#pragma once

#include "charpipe/convert/exports.hpp"

namespace charpipe::convert {

struct CelSheetOptions {
  std::string view = "all";       ///< One of render::view_names.
  bool class_colors = false;      ///< A flat colour for each class of surface, in place of the materials.
  std::optional<double> seconds;  ///< Into the clip. Empty takes its first blow, or with none its start.
};

struct CelSheet {
  std::string png;
  std::string clip;  ///< Empty for the pose that the model rests in.
  double seconds = 0;
  Strings views, inputs;
};

/// Poses the model by the first of the request's clips.
CelSheet draw_cel_sheet(const CharacterExport& request, const CelSheetOptions& options, const source::LoadOptions& load,
                        Diagnostics& diagnostics);

}  // namespace charpipe::convert
