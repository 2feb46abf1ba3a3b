// The names that charpipe 0.1 gave to convert/exports.hpp.
#pragma once

#include "charpipe/base/files.hpp"
#include "charpipe/convert/exports.hpp"
#include "charpipe/exchange/authoring.hpp"
#include "charpipe/fit/character.hpp"
#include "charpipe/mod/takes.hpp"

namespace charpipe::mod {

using convert::export_clip;
using convert::ExportedCharacter;
using convert::ExportedClip;

struct CharacterExport {
  std::string source;
  fit::CharacterOptions options;
  Strings clips;
  Json settings;
  bool own_animations = true;
};

std::vector<ExportedClip> load_clips(const Json& settings, const rig::Rig& rig, Sources& sources,
                                     Diagnostics& diagnostics);
ExportedCharacter export_character(const CharacterExport& request, const source::LoadOptions& load,
                                   Diagnostics& diagnostics);

}  // namespace charpipe::mod
