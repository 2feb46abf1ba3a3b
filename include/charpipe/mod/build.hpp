// The names that charpipe 0.1 gave to project/build.hpp.
#pragma once

#include "charpipe/mod/move.hpp"
#include "charpipe/mod/recipe.hpp"
#include "charpipe/project/build.hpp"

namespace charpipe::mod {

using project::BuildOptions;
using project::Built;
using project::import_character;
using project::rebuild;
using project::warn_if_outdated;

Built add_move(const std::string& folder, const std::string& name, const Json& settings, bool force,
               const source::LoadOptions& load, Diagnostics& diagnostics);

}  // namespace charpipe::mod
