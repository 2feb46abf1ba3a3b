// Pictures and tables that show whether a track follows its footage, and a move its track. See docs/review.md.
#pragma once

#include "charpipe/moves/move.hpp"
#include "charpipe/tracking/performance.hpp"

namespace charpipe::review {

struct SheetOptions {
  std::optional<double> from, to;     ///< Real seconds.
  std::optional<double> slow_motion;  ///< Instead of what the file says.
  int frames = 24;
};

struct FootageSheet {
  std::string png;
  Json frames;  ///< The number and real time of each that it shows.
};

/// Evenly spaced frames of a video. It needs ffmpeg, and no tracker.
FootageSheet footage_sheet(const std::string& video, const SheetOptions& options);

struct Review {
  FileSet files;
  Json facts;     ///< The angles at key times, and for a move how far it is from the track.
  Strings lines;  ///< The same as tables.
};

/// footage.png, track.png and angles.csv. Without the video or ffmpeg they are on a plain ground, with a warning.
Review review_track(const tracking::Performance& performance, Diagnostics& diagnostics);
/// Those over the cut of a move that was made from footage, then curves.png and the side-by-side sheet and movie.
/// A fighter without a skin is drawn as the plain body.
Review review_move(const moves::MadeMove& move, rig::Model fighter, Diagnostics& diagnostics);
/// The fighter of a mod who has that move.
rig::Model fighter_with(const std::string& move, const std::string& mod, const std::string& warrior);

/// Refuses a folder in which a review would replace a file that no review wrote, or one that has been changed since.
void require_review_folder(const std::string& folder);
/// Replaces the last review in the folder, and leaves all else there.
void write_review(const std::string& folder, const Review& review);

}  // namespace charpipe::review
