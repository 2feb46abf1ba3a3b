// The names that charpipe 0.1 gave to modfile/manifest.hpp.
#pragma once

#include <map>
#include <optional>
#include "charpipe/base/diagnostics.hpp"
#include "charpipe/base/text.hpp"
#include "charpipe/modfile/manifest.hpp"

namespace charpipe::mod {

using modfile::Dependency;
using modfile::Manifest;
using modfile::parse_localization;
using modfile::parse_manifest;
using modfile::Text;
using modfile::Texts;
using modfile::version_in_range;
using modfile::write_localization;
using modfile::write_manifest;

}  // namespace charpipe::mod
