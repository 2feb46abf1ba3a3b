// The names that charpipe 0.1 gave to convert/exports.hpp.
#pragma once

#include "charpipe/base/files.hpp"
#include "charpipe/convert/exports.hpp"
#include "charpipe/exchange/authoring.hpp"
#include "charpipe/fit/character.hpp"
#include "charpipe/mod/takes.hpp"

namespace charpipe::mod {

using convert::CharacterExport;
using convert::export_character;
using convert::export_clip;
using convert::ExportedCharacter;
using convert::ExportedClip;
using convert::load_clips;

}  // namespace charpipe::mod
