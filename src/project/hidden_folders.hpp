// A mod that the game's Import button makes can be shared with its recipe, so that recipe must not show where the
// player keeps their files. It gives each source's folder an alias, whose meaning stays in the user's own data folder.
#pragma once

#include "charpipe/project/recipe.hpp"

namespace charpipe::project {

/// Gives the folder of a source an alias, unless it has one or needs none, and remembers it for this user.
void hide_folder_of(const std::string& source, const std::string& mod_folder, Recipe& recipe, Diagnostics& diagnostics);
/// A recipe's JSON with the aliases that this user knows replaced by their folders, which are added to `out_folders`.
Json with_folders_shown(const Json& json, std::map<std::string, std::string>& out_folders);
/// The reverse, for JSON whose paths are relative to `mod_folder`.
Json with_folders_hidden(const Json& json, const std::map<std::string, std::string>& folders,
                         const std::string& mod_folder);

}  // namespace charpipe::project
