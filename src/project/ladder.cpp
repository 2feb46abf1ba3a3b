#include "ladder.hpp"

#include "character_files.hpp"
#include "generated_files.hpp"
#include "scripts.hpp"

namespace charpipe::project {

PartOrder rung_order(const Recipe& mod, const Recipe& rung, GameData& data, const std::string& recipe_file) {
  Json character = character_settings(rung), boss = Json::object();
  character.set("source", rung.source);
  // The rest is about the fight, whose script is written anew each time.
  for (const std::string_view key : words("portrait level power critical_chance health_bars aggression music sounds"))
    boss.set(key, rung.boss[key]);
  if (!boss.has("level")) boss.set("level", mod.boss["level"]);
  return {rung_part(rung.id),
          Json::object({{"character", character},
                        {"boss", boss},
                        {"gear", all_gear(rung, recipe_file)},
                        {"moves", all_moves(rung, recipe_file)},
                        {"modelz", mod.modelz},
                        {"rig", data.rig_digest()}}),
          rung_path(rung.id, "import.json")};
}

moves::MadeMove add_to_rung(const Recipe& mod, Recipe& rung, const std::string& name,
                            const moves::MoveSettings& settings, const PartStore& store, GameData& data,
                            Diagnostics& diagnostics) {
  Recipe own = rung;
  own.id = mod.id;
  PartStore parts(own, store.folder(), store.load(), false);
  FighterBuilder builder(own, rung.id, parts, data, diagnostics);
  moves::MadeMove move = builder.add(name, settings);
  rung.moves = own.moves;
  return move;
}

Part make_rung_part(const Recipe& mod, Recipe& rung, PartStore& store, GameData& data, Json& out_report,
                    Diagnostics& diagnostics) {
  Recipe own = rung;
  own.id = mod.id;
  own.modelz = mod.modelz;
  if (own.boss.is_null()) own.boss = Json::object();
  if (!own.boss.has("level") && mod.boss.has("level")) own.boss.set("level", mod.boss["level"]);
  PartStore parts(own, store.folder(), store.load(), false);
  const FighterFacts facts = FighterBuilder(own, rung.id, parts, data, diagnostics).generate(Scope::stale_parts);
  rung.title = own.title;
  Strings move_scripts;
  for (const Json& move : facts.moves.items())
    move_scripts.push_back(std::move(parts.made.extract(moves::move_script_path(move["name"].text())).mapped()));
  FileSet files = fighter_scripts(own, {rung.id}, facts, move_scripts);
  files.merge(parts.made);
  out_report = facts.report;
  out_report.set("warrior", fmt::format("{}:warriors/{}", mod.id, rung.id));
  out_report.set("credits_page", import_credits(own, facts.report, facts.moves));
  files["import.json"] = out_report.dump(2) + "\n";
  Part part{{}, parts.sources};
  for (auto& [path, bytes] : files) {
    const bool is_shared = path.starts_with("assets/models/body.") || path.starts_with("assets/models/empty.");
    if (!is_shared) part.files[rung_path(rung.id, path)] = std::move(bytes);
  }
  return part;
}

}  // namespace charpipe::project
