// The names that charpipe 0.1 gave to project/package.hpp.
#pragma once

#include "charpipe/mod/validate.hpp"
#include "charpipe/project/package.hpp"

namespace charpipe::mod {

using project::LooseClip;
using project::LooseMod;
using project::Package;
using project::package_loose_files;
using project::package_mod;

}  // namespace charpipe::mod
