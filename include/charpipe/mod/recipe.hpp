// charpipe.json: how a mod was made, so that it can be made again. docs/recipe.md describes it.
#pragma once

#include "charpipe/base/files.hpp"
#include "charpipe/fit/character.hpp"
#include "charpipe/fit/reduce.hpp"

namespace charpipe::mod {

inline constexpr const char* recipe_name = "charpipe.json";

/// Paths are as the process can open them; they are relative to the mod only in the file.
struct Recipe {
  std::string id, title;
  std::string voice = "Male";
  std::string source;
  std::string rig;  ///< Empty for the built-in skeleton.
  fit::CharacterOptions character;
  fit::ReduceOptions reduction;
  bool modelz = false;
  std::string credit, licence;
  std::map<std::string, std::string> file_digests;  ///< Of every generated file.
};

/// Refuses an id, title or voice that the game could not take.
void check_recipe(const Recipe& recipe, const std::string& file);
/// Refuses a folder that is not named after the mod's id.
void require_folder_name(const std::string& id, const std::string& folder);
/// Refuses unknown keys by path, with the nearest spelling.
Recipe read_recipe(const std::string& mod_folder);
std::string write_recipe(const Recipe& recipe, const std::string& mod_folder);

}  // namespace charpipe::mod
