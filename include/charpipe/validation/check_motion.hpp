// The motion checks, for clips that are already written.
#pragma once

#include "charpipe/motion/checks.hpp"
#include "charpipe/validation/validate.hpp"

namespace charpipe::validation {

struct MeasuredClip {
  std::string file;
  std::vector<motion::Measure> measures;
};

/// Each failed measure is a warning. A clip that is not on the standard points is passed over with a note, and one
/// that cannot be read in silence: validation has reported it.
std::vector<MeasuredClip> check_motion(const CheckedMod& mod, Diagnostics& diagnostics);
std::vector<MeasuredClip> check_motion(const Strings& clip_files, bool loops, std::optional<int> mid_frames,
                                       Diagnostics& diagnostics);

}  // namespace charpipe::validation
