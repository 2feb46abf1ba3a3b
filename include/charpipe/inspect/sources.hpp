// What other tools' files hold, and what charpipe would make of them.
#pragma once

#include "charpipe/anatomy/bare.hpp"
#include "charpipe/fit/character.hpp"
#include "charpipe/moves/takes.hpp"

namespace charpipe::inspect {

enum class SceneContent { character, one_take, several_takes };
SceneContent content_of(const source::Scene& scene);

struct TakeFacts {
  std::string format;
  motion::Take take;
  std::vector<motion::Strike> strikes;
  Json people;  ///< Of footage, as its landmarks list them.
  int person = 1;
};

TakeFacts inspect_take(const moves::MoveSettings& settings, const source::LoadOptions& load, Diagnostics& diagnostics);

struct CharacterFacts {
  struct Body {
    double height_in_file_units = 0, height = 0;
    std::string up, facing;  ///< In the file's axes.
  };
  source::Scene scene;  ///< With any bones that import would add.
  Json auto_rig;        ///< Null unless it was rigged from its shape.
  anatomy::Armature armature;
  anatomy::Roles roles;
  std::optional<fit::Character> character;  ///< Empty if import would refuse it.
  Body body;                                ///< Of that.
};

/// What import would refuse is still described as far as it goes, and the refusal becomes a warning.
CharacterFacts inspect_character(source::Scene scene, const fit::CharacterOptions& options, Diagnostics& diagnostics);

}  // namespace charpipe::inspect
