// charpipe.json: how a mod was made, so that it can be made again. docs/recipe.md describes it.
#pragma once

#include "charpipe/base/files.hpp"
#include "charpipe/fit/character.hpp"
#include "charpipe/fit/reduce.hpp"

namespace charpipe::project {

inline constexpr const char* recipe_name = "charpipe.json";

/// What the character or a move was last made from.
struct BuiltPart {
  std::string fingerprint;
  Strings inputs;
};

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
  Strings move_lists;
  /// By name: a move's settings, changes to a move of the lists, or false to leave one of those out.
  Json moves = Json::object();
  std::map<std::string, BuiltPart> parts;
  std::map<std::string, std::string> file_digests;  ///< Of every generated file.
  /// Folders that the file must not name, each by the alias that it has there instead.
  std::map<std::string, std::string> hidden_folders;
  Json about = Json::object();  ///< These three follow the tables of recipe_settings.hpp.
  Json gear = Json::object();   ///< By id. A recipe with gear needs no source.
  Json boss;                    ///< Null for a plain sparring partner.
  bool look_moves = false;      ///< A helm gives Shadow the fighter's moves.
  /// The fighters who come before this one. Of each, the id is its name in the ladder, and the rig, the parts and the
  /// files are the mod's.
  std::vector<Recipe> ladder;
};

/// Refuses an id, title or voice that the game could not take.
void check_recipe(const Recipe& recipe, const std::string& file);
/// Refuses a folder that is not named after the mod's id.
void require_folder_name(const std::string& id, const std::string& folder);
/// Refuses unknown keys by path, with the nearest spelling.
Recipe parse_recipe(std::string text, const std::string& mod_folder);
Recipe read_recipe(const std::string& mod_folder);
std::string write_recipe(const Recipe& recipe, const std::string& mod_folder);
/// All of the recipe that the skin, its picture and import.json depend on.
Json character_settings(const Recipe& recipe);

void require_move_name(const std::string& name, const Place& place);
/// Checks the "moves" of a recipe or move list, and resolves their paths.
Json read_moves(const Json& json, const std::string& file);
/// Settings by name for every move that the mod has. A move comes after its reaction.
Json all_moves(const Recipe& recipe, const std::string& recipe_file);
/// A move's settings, over those that its source brings if that is a keyed move.
Json with_keyed_settings(const Json& settings);
/// Settings by id: the recipe's, and a style's own weapon if the fighter has no other.
Json all_gear(const Recipe& recipe, const std::string& recipe_file);
/// The id of the weapon that the fighter wields; empty if there is none.
std::string wielded(const Json& gear);
/// Adds or replaces an item. A prop that is part of the character's own model is taken out of the skin.
void set_gear(Recipe& recipe, const std::string& id, const Json& settings);
/// Adds moves by name, in place of any of the shared lists that have their role or keys. The recipe's own stay.
void add_offered_moves(Recipe& recipe, const Json& offered);
void set_move(Recipe& recipe, const std::string& name, const Json& settings);
void remove_move(Recipe& recipe, const std::string& name, const std::string& recipe_file);

}  // namespace charpipe::project
