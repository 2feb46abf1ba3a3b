// A show as a contact sheet, a movie, a page or plain numbers.
#pragma once

#include "charpipe/base/diagnostics.hpp"
#include "charpipe/render/sheet.hpp"
#include "charpipe/render/show.hpp"

namespace charpipe::render {

inline constexpr std::string_view view_names = "game front back top three-quarter all";
/// For body, cloth, hair and accessory.
inline constexpr std::array class_colors{ink::fighter, rgb(0x2f6f9f), rgb(0xc2521f), rgb(0x4f8a3a)};

struct PreviewOptions {
  bool stills = false;  ///< Stored samples, each posed alone, instead of playback.
  bool facing_left = false;
  std::string view = "game";  ///< One of view_names.
  bool class_colors = false;
  std::vector<int> samples;  ///< A sheet's cells; empty takes `steps`.
  int steps = 0;             ///< Evenly spaced cells; 0 chooses.
  double slow_motion = 1;    ///< How many times slower a movie plays around the blow.
  bool phase_bar = true;
};

/// One show gives its first act frame by frame; several give a roster.
std::string sheet_png(const std::vector<Show>& shows, const PreviewOptions& options);
/// These use the first act. One that is too long is thinned or trimmed, with a warning.
std::string movie_gif(const Show& show, const PreviewOptions& options, Diagnostics& diagnostics);
std::string nodes_json(const Show& show, const PreviewOptions& options, Diagnostics& diagnostics);
/// What the page draws, as JSON text: the `Show` of data/viewer/clips.js. It is not escaped for HTML.
std::string page_data(const Show& show, const PreviewOptions& options, Diagnostics& diagnostics);
/// Self-contained, with every act.
std::string page_html(const Show& show, const PreviewOptions& options, Diagnostics& diagnostics);

}  // namespace charpipe::render
