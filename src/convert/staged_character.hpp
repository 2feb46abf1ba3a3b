// A model or a mod's source, understood and given its clips: what an export and a cel-shaded sheet start from.
#pragma once

#include <set>

#include "charpipe/convert/exports.hpp"

namespace charpipe::convert {

struct StagedClip {
  ExportedClip clip;
  source::Animation animation;
  std::optional<double> support_units;  ///< As exchange::support_hand_units has it, for a two-handed weapon.
};

struct StagedCharacter {
  std::string source;
  source::Scene scene;  ///< Its own animations have distinct names.
  fit::Character character;
  std::vector<StagedClip> clips;
  std::set<std::string> taken_names;  ///< Of all the animations, in lower case.
  Strings inputs;
};

/// With no clips named, a mod gives all its moves if `all_moves_by_default`.
StagedCharacter stage_character(const CharacterExport& request, const source::LoadOptions& load,
                                bool all_moves_by_default, Diagnostics& diagnostics);
/// `wanted`, with a number if that is taken. It is then taken too.
std::string distinct_name(const std::string& wanted, std::set<std::string>& taken);

}  // namespace charpipe::convert
