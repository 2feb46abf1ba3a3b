// The names that charpipe 0.1 gave to loader/contents.hpp.
#pragma once

#include <set>
#include "charpipe/base/json.hpp"
#include "charpipe/loader/contents.hpp"
#include "charpipe/mod/manifest.hpp"
#include "charpipe/mod/tree.hpp"

namespace charpipe::mod {

using loader::Asset;
using loader::check_installable;
using loader::Contents;
using loader::handle_id;
using loader::handle_kind;
using loader::read_contents;
using loader::Registration;

}  // namespace charpipe::mod
