// mod.toml and localization files. They look like TOML, but the game reads them with a line grammar of its own.
#pragma once

#include <map>
#include <optional>

#include "charpipe/base/diagnostics.hpp"
#include "charpipe/base/text.hpp"

namespace charpipe::modfile {

struct Dependency {
  std::string id, version;
  int line = 0;
};

struct Manifest {
  std::string id, name, version;
  Strings authors;
  std::string entrypoint;  ///< Normalised; empty for a mod with no Lua.
  Strings capabilities;
  std::vector<Dependency> dependencies;

  bool depends_on(std::string_view other) const;
};

/// Reports every fault, and returns what could be read.
Manifest parse_manifest(std::string_view text, const std::string& file, Diagnostics& diagnostics);
std::string write_manifest(const Manifest& manifest);
/// MAJOR.MINOR.PATCH, as the game reads it.
bool is_version(std::string_view text);
/// Nothing if the range is malformed.
std::optional<bool> version_in_range(std::string_view version, std::string_view range);

struct Text {
  std::string value;
  int line = 0;
};
using Texts = std::map<std::string, Text>;

Texts parse_localization(std::string_view text, const std::string& file, Diagnostics& diagnostics);
std::string write_localization(const Texts& texts);

}  // namespace charpipe::modfile
