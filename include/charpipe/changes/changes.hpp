// What differs for a player between two versions of a mod. docs/diff.md describes the data.
#pragma once

#include "charpipe/validation/validate.hpp"

namespace charpipe::changes {

/// From a folder or ZIP. Refuses a mod whose script does not load, since what it holds is then unknown.
validation::CheckedMod open_version(const std::string& path, Diagnostics& diagnostics);

/// `changes` is a list of rows, each with `kind`, `name`, `change` and `fields`.
Json compare(const validation::CheckedMod& before, const validation::CheckedMod& after);

/// A PNG for each of the first rows that has something to show, by file name. Each such row gets that as `picture`.
FileSet draw_changes(const validation::CheckedMod& before, const validation::CheckedMod& after, Json& comparison);

Strings as_text(const Json& comparison);
/// `picture_folder` is as the page should link to it.
std::string as_markdown(const Json& comparison, const std::string& picture_folder);
/// Every page begins with this.
inline constexpr std::string_view markdown_mark = "<!-- charpipe diff -->";

}  // namespace charpipe::changes
