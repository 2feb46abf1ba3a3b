// Changing a recipe as JSON, the way that an editor does.
#pragma once

#include <set>

#include "charpipe/project/build.hpp"

namespace charpipe::project {

/// The folder of a mod that holds the sources which were dropped on the studio. It stays out of the ZIP.
inline constexpr const char* sources_folder = "charpipe-sources";

/// All of the recipe that a person decides, as charpipe would write it.
Json editable_settings(Recipe recipe, const std::string& folder);
/// The reverse. What was built stays. Refuses settings that no recipe may have.
void set_settings(Recipe& recipe, const Json& settings, const std::string& folder);
/// Changes the recipe and builds nothing. It is for a mod that cannot be built yet.
void edit_recipe(const std::string& folder, const std::function<void(Recipe&)>& edit);

/// `json` after each of `changes`, which are objects with a `path` of keys and indices, and a `value`. Without a value,
/// what is there is removed.
Json with_changes(Json json, const Json& changes);
/// The files that any settings name, as absolute paths. Their own paths are relative to `folder`.
std::set<std::string> named_files(const Json& settings, const std::string& folder);

/// A control that none of `moves` has, on Kick for a kick and else on Punch if one is left.
std::string free_key(const Json& moves, bool is_kick);
/// A name like `wanted` that `taken` lacks.
std::string free_name(const std::string& wanted, const Json& taken);
/// A move that works at once: a source's best strike, or all of it, on a key that `moves` leave free.
moves::MoveSettings first_move_of(const std::string& source, const Json& moves, const source::LoadOptions& load);

}  // namespace charpipe::project
