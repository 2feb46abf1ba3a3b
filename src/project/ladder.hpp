// A fighter of a mod's ladder, which is made as one part.
#pragma once

#include "fighter_builder.hpp"

namespace charpipe::project {

PartOrder rung_order(const Recipe& mod, const Recipe& rung, GameData& data, const std::string& recipe_file);
/// Gives a fighter that has no title one. `out_report` is its import.json, with its credits as a page.
Part make_rung_part(const Recipe& mod, Recipe& rung, PartStore& store, GameData& data, Json& out_report,
                    Diagnostics& diagnostics);
/// Puts a move into the recipe of a fighter of the ladder.
moves::MadeMove add_to_rung(const Recipe& mod, Recipe& rung, const std::string& name,
                            const moves::MoveSettings& settings, const PartStore& store, GameData& data,
                            Diagnostics& diagnostics);

}  // namespace charpipe::project
