// The names that charpipe 0.1 gave to preview/shows.hpp.
#pragma once

#include "charpipe/mod/validate.hpp"
#include "charpipe/preview/shows.hpp"
#include "charpipe/render/show.hpp"
#include "charpipe/source/load.hpp"

namespace charpipe::mod {

using preview::Pairing;
using preview::show_of_files;
using preview::show_of_mod;
using preview::ShowOptions;

}  // namespace charpipe::mod
