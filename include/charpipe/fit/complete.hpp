// Giving a scene the bones that it lacks, before a character is made of it.
#pragma once

#include "charpipe/fit/character.hpp"

namespace charpipe::fit {

struct Completion {
  std::optional<anatomy::Fitting> fitting;  ///< Set if the scene was rigged.
  Strings grown_chains;                     ///< The first bone of each.
};

/// Rigs a scene that has no skeleton, or any with `auto_rig`; then grows cloth, if asked.
Completion complete_scene(source::Scene& scene, const CharacterOptions& options, Diagnostics& diagnostics);

/// The confidence, the doubts, and the joints as hints would give them.
Json to_json(const anatomy::Fitting& fitting);

}  // namespace charpipe::fit
