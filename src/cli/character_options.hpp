// The options of every command that works out what a model is.
#pragma once

#include "charpipe/fit/character.hpp"
#include "command.hpp"

namespace charpipe::cli {

inline constexpr std::string_view character_flags =
    "--armature --mapping --exclude --include --auto-rig --joints --grow-cloth";

std::vector<Option> character_options();
fit::CharacterOptions character_options_of(const Arguments& arguments);

}  // namespace charpipe::cli
