// The one kind of sound file that the game plays.
#pragma once

#include <string>
#include <string_view>

namespace charpipe::modfile {

/// Why the game's decoder would throw; nothing if it would not.
std::string wav_fault(std::string_view bytes);

}  // namespace charpipe::modfile
