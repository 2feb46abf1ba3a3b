// The optional programs that read a video: ffmpeg, and a Python with OpenCV and the models.
#pragma once

#include <string>

namespace charpipe::tracking {

/// CHARPIPE_TRACKER, or else a folder among the user's data.
std::string tools_folder();
/// Installs whatever is missing there, which needs the network. Returns false if nothing was.
bool set_up_tools();

/// The tracker's own, or else one on PATH. Without either it stops, blaming `video` and saying what to do.
std::string find_ffmpeg(const std::string& video);

}  // namespace charpipe::tracking
