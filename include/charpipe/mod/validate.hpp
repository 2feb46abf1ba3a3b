// The names that charpipe 0.1 gave to validation/validate.hpp.
#pragma once

#include <memory>
#include "charpipe/mod/contents.hpp"
#include "charpipe/rig/files.hpp"
#include "charpipe/validation/validate.hpp"

namespace charpipe::mod {

using validation::Fighter;
using validation::Game;
using Move = loader::RegisteredMove;
using validation::CheckedMod;
using validation::LooseFiles;
using validation::validate_loose_files;
using validation::validate_mod;
using validation::validate_paths;
using validation::Verdict;

}  // namespace charpipe::mod
