// A finished move as a keyed move that a person can edit.
#pragma once

#include "charpipe/moves/move.hpp"

namespace charpipe::moves {

inline constexpr double usual_key_tolerance_cm = 5;

struct KeyedCopy {
  std::string text;
  int key_count = 0;
  MadeMove baked;  ///< What the text gives.
  /// Between the joints of that and of the move, frame by frame.
  double mean_cm = 0, worst_cm = 0;
  std::string worst_point;
  int worst_frame = 0;
};

/// For a file in `folder`. Refuses a move that is too long to edit, and warns if the keys give back something else.
KeyedCopy keyed_copy(const MadeMove& move, const std::string& folder, double tolerance_cm,
                     const source::LoadOptions& load, Diagnostics& diagnostics);
/// Stricter than `identify`, which takes nearly any object for an attempt at one.
bool is_keyed_move_text(const std::string& text);

}  // namespace charpipe::moves
