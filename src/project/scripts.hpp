// The Lua, manifest and texts around a mod's parts. Users' text goes only into the manifest and the texts.
#pragma once

#include "charpipe/modfile/manifest.hpp"
#include "fighter_builder.hpp"

namespace charpipe::project {

/// How a fighter's things are named in the mod. `rung` is empty for the mod's own fighter.
struct Naming {
  std::string rung;

  std::string id(const std::string& name) const { return rung.empty() ? name : rung + "." + name; }
  /// A call such as sf2.assets.model("models/skin1").
  Json asset(std::string_view kind, const std::string& path) const;
  Json text(const std::string& key) const;
};

/// `name = function { fields }`, or the bare call with no name.
std::string lua_call(std::string_view name, std::string_view function, const Json& fields);

/// character.lua, move_list.lua and the sprites of a fighter, in place of those of the plain scaffold.
/// For a fighter of the ladder, `move_scripts` are folded in, since a mod may have only 128 modules.
FileSet fighter_scripts(const Recipe& recipe, const Naming& naming, const FighterFacts& facts,
                        const Strings& move_scripts = {});
/// All that a build writes anew each time, but for the pages.
FileSet mod_scripts(const Recipe& recipe, const FighterFacts& facts, const std::string& recipe_file);

/// The stat of the game's weapons at a level, which is also how it scales its opponents.
int stat_at_level(int level);

}  // namespace charpipe::project
