// The manifest, the texts, and the Lua that puts a mod's fighters on the map.
#include "charpipe/modfile/ids.hpp"
#include "charpipe/modfile/scaffold.hpp"
#include "charpipe/moves/lua_table.hpp"
#include "scripts.hpp"

namespace charpipe::project {
namespace {

Json variable(std::string name) { return moves::lua_expression(std::move(name)); }

std::string description_of(const Recipe& recipe) {
  if (recipe.about.has("description")) return recipe.about["description"].text();
  return fmt::format("A {} against {}.", recipe.boss.is_null() ? "sparring match" : "fight", recipe.title);
}

void add_texts(const Recipe& recipe, const Naming& naming, const std::string& recipe_file, modfile::Texts& texts) {
  texts[naming.id("fighter")] = {recipe.title};
  const Json gear = all_gear(recipe, recipe_file);
  for (const std::string& id : gear.keys())
    texts[naming.id("gear." + id)] = {gear[id].has("title") ? gear[id]["title"].text() : recipe.title};
  for (const char* key : {"says", "says_beaten"}) {
    for (int i = 0; i < recipe.boss[key].size(); ++i)
      texts[naming.id(fmt::format("{}.{}", key, i + 1))] = {recipe.boss[key][i].text()};
  }
  if (recipe.boss["says"].size() > 0) texts["fight"] = {"Fight"};
}

modfile::Texts mod_texts(const Recipe& recipe, const std::string& recipe_file) {
  modfile::Texts texts{
      {"title", {recipe.title}}, {"zones/preview", {recipe.title}}, {"description", {description_of(recipe)}}};
  add_texts(recipe, {}, recipe_file, texts);
  for (const Recipe& rung : recipe.ladder) add_texts(rung, {rung.id}, recipe_file, texts);
  if (recipe.boss["player"].text() == "both") texts["play"] = {"Play as " + recipe.title};
  return texts;
}

std::pair<std::string, Json> rule_named(const std::string& name) {
  for (const char* button : {"Punch", "Kick", "Ranged", "Magic"}) {
    if (name == "no_" + lower(button)) return {"no_button", Json::object({{"target", "player"}, {"name", button}})};
  }
  if (name == "regeneration")
    return {name, Json::object({{"target", "opponent"}, {"rate", 0.0002}, {"frames_after_hit", 180}})};
  if (name == "darkness") return {"light_in_the_darkness", Json::object({{"target", "player"}, {"radius", 0.35}})};
  if (name == "hidden_health") return {"no_health_bar", Json::object({{"target", "opponent"}})};
  return {name == "inverted" ? "invert_joystick" : name, Json::object({{"target", "player"}})};
}

/// main.lua: a battle whose fights are the ladder's and then the boss's, and perhaps another that is played as the
/// boss.
class MapScript {
 public:
  explicit MapScript(const Recipe& recipe) : recipe_(recipe) {}

  std::string write() {
    lua_ =
        "-- Written by charpipe: this mod's fights, and their place on the map.\nlocal sf2 = require(\"sf2\")\n"
        "local fighters = { boss = require(\"character\"), ladder = {} }\n";
    for (const Recipe& rung : recipe_.ladder)
      lua_ += fmt::format("{} = require(\"ladder.{}.character\")\n", fighter_of({rung.id}), rung.id);
    lua_ += "local fights = {}\n\n" + modfile::from_template("arena.lua.in");
    if (has_greeting(recipe_)) lua_ += modfile::from_template("greeting.lua.in");
    lua_ += "\n" + lua_call("local zone", "sf2.zones.register",
                            Json::object({{"id", "preview"}, {"file", "Map1.1"}, {"start", false}}));
    const std::string player = recipe_.boss.has("player") ? recipe_.boss["player"].text() : "shadow";
    add_battle("preview", player == "fighter", 0);
    if (player == "both") add_battle("play", true, -200);
    return lua_ + "\nif sf2.assets.exists(\"scripts/custom\") then require(\"custom\") end\n";
  }

  static bool has_greeting(const Recipe& recipe) {
    return recipe.boss["says"].size() > 0 || std::ranges::any_of(recipe.ladder, has_greeting);
  }

 private:
  static std::string fighter_of(const Naming& naming) {
    return naming.rung.empty() ? "fighters.boss" : fmt::format("fighters.ladder[{}]", modfile::quoted(naming.rung));
  }
  static Json arena_of(const Recipe& fighter) {
    return fighter.boss.has("arena") ? fighter.boss["arena"] : variable("arena");
  }

  void add_battle(const std::string& id, bool is_played_as, int x) {
    const std::string title = is_played_as && x != 0 ? ":localization/play" : ":localization/title";
    lua_ += "\n" + lua_call("local battle", "sf2.battles.register",
                            Json::object({{"id", id},
                                          {"zone", variable("zone")},
                                          {"type", "story"},
                                          {"x", x},
                                          {"y", 0},
                                          {"location", arena_of(recipe_)},
                                          {"alias", title},
                                          {"title", title},
                                          {"description", ":localization/description"}}));
    Json fights;
    for (const Recipe& rung : recipe_.ladder)
      fights.push(add_fight(fmt::format("{}.{}", id, rung.id), rung, {rung.id}, is_played_as));
    // With nobody else to fight, the boss meets their double.
    if (!is_played_as || recipe_.ladder.empty()) fights.push(add_fight(id, recipe_, {}, is_played_as));
    lua_ +=
        "\n" + lua_call("", "sf2.modes.register", Json::object({{"id", id}, {"fights", fights}, {"repeatable", true}}));
    const Json show = Json::object({{"type", "show_battle"}, {"battle", variable("battle")}, {"locked", false}});
    lua_ += "-- This is what puts the battle on the map.\n" +
            lua_call("", "sf2.quests.register",
                     Json::object({{"id", x == 0 ? "entry" : "entry." + id},
                                   {"place", "map"},
                                   {"events", Strings{"session"}},
                                   {"actions", Json::array({show})}}));
  }

  Json add_fight(const std::string& id, const Recipe& fighter, const Naming& naming, bool is_played_as) {
    constexpr int bar_seconds = 99, longest_round_seconds = 300;
    const Json& boss = fighter.boss;
    const std::string name = fmt::format("fights[{}]", modfile::quoted(id)), suffix = id == "preview" ? "" : "." + id;
    Json prizes = Json::array(), rules;
    for (const std::string& item : boss["prize"].boolean(true) ? fighter.gear.keys() : Strings())
      prizes.push(
          Json::object({{"item", variable(fmt::format("{}.gear[{}]", fighter_of(naming), modfile::quoted(item)))}}));
    std::string block = lua_call("local loss", "sf2.rewards.register", Json::object({{"id", "loss" + suffix}}));
    block += lua_call("local win", "sf2.rewards.register",
                      Json::object({{"id", "win" + suffix},
                                    {"gems", boss["gems"].integer(0)},
                                    {"experience", boss["experience"].integer(0)},
                                    {"items", prizes}}));
    const Strings listed = boss["rules"].texts();
    for (const std::string& rule : std::set(listed.begin(), listed.end())) {
      auto [function, fields] = rule_named(rule);
      fields.set("id", rule + suffix);
      block += lua_call("local " + rule, "sf2.rules." + function, fields);
      rules.push(variable(rule));
    }
    Json fields = Json::object(
        {{"id", id},
         {"battle", variable("battle")},
         {"location", arena_of(fighter.boss.has("arena") ? fighter : recipe_)},
         {"rounds", boss["rounds"].integer(2)},
         {"round_time",
          boss["round_time"].integer(std::min(bar_seconds * boss["health_bars"].integer(1), longest_round_seconds))}});
    if (boss.has("music")) fields.set("music", naming.asset("audio", "audio/boss/music"));
    if (boss.has("game_music")) fields.set("music", boss["game_music"]);
    if (is_played_as) fields.set("player_character", variable("fighters.boss.warrior"));
    fields.set("warriors", Json::array({variable(fighter_of(naming) + ".warrior")}));
    fields.set("rewards", Json::array({variable("loss"), variable("win")}));
    if (!rules.is_null()) fields.set("rules", rules);
    block += lua_call(name, "sf2.fights.register", fields);
    // A script may have only 200 local names at once.
    lua_ += fmt::format("\ndo\n    {}\nend\n", replace_all(trim(block), "\n", "\n    "));
    add_dialogue(id, name, boss, naming);
    return variable(name);
  }

  void add_dialogue(const std::string& id, const std::string& fight, const Json& boss, const Naming& naming) {
    Json pages, lines;
    for (int i = 1; i <= boss["says"].size(); ++i)
      pages.push(Json::object({{"text", naming.text(fmt::format("says.{}", i))}}));
    if (!pages.is_null()) {
      lua_ += fmt::format("greet({}, {{\n{}}})\n", fight,
                          moves::lua_fields(Json::object({{"title", naming.text("fighter")},
                                                          {"portrait", naming.asset("sprite", "sprites/portrait")},
                                                          {"button", Naming().text("fight")},
                                                          {"lines", pages}}),
                                            4));
    }
    for (int i = 1; i <= boss["says_beaten"].size(); ++i)
      lines.push(":localization/" + naming.id(fmt::format("says_beaten.{}", i)));
    if (lines.is_null()) return;
    const auto of_fight = [&](const char* kind) { return Json::object({{"kind", kind}, {"fight", variable(fight)}}); };
    const auto compare = [](const char* op, Json left, Json right) {
      return Json::object({{"op", op}, {"left", std::move(left)}, {"right", std::move(right)}});
    };
    const std::string said = ":beaten." + id;
    Json not_yet = compare("eq", Json::object({{"kind", "variable"}, {"name", said}}), "1");
    not_yet.set("[\"not\"]", true);
    lua_ += lua_call(
        "", "sf2.quests.register",
        Json::object(
            {{"id", "beaten." + id},
             {"place", "map"},
             {"events", Strings{"fight_end"}},
             {"conditions", Json::array({compare("eq", Json::object({{"kind", "event_fight"}}), of_fight("fight_id")),
                                         compare("gte", of_fight("fight_wins"), 1), not_yet})},
             {"actions", Json::array({Json::object({{"type", "set_variable"}, {"name", said}, {"value", "1"}}),
                                      Json::object({{"type", "dialog"},
                                                    {"title", ":localization/" + naming.id("fighter")},
                                                    {"lines", lines}})})}}));
  }

  const Recipe& recipe_;
  std::string lua_;
};

}  // namespace

FileSet mod_scripts(const Recipe& recipe, const FighterFacts& facts, const std::string& recipe_file) {
  const bool has_a_story = !recipe.boss.is_null() || !recipe.ladder.empty();
  FileSet files = fighter_scripts(recipe, {}, facts);
  // A plain fighter keeps the plain script, which its user may have edited.
  if (!has_a_story && facts.gear.size() == 0) files.erase("scripts/character.lua");
  if (has_a_story) files["scripts/main.lua"] = MapScript(recipe).write();
  if (recipe.source.empty()) files["scripts/main.lua"] = modfile::from_template("gear_main.lua.in");
  files["localizations/eng.toml"] = modfile::write_localization(mod_texts(recipe, recipe_file));
  modfile::Manifest manifest{recipe.id,
                             recipe.title,
                             "1.0.0",
                             {"Local author"},
                             "scripts/main.lua",
                             {"content.register"},
                             {{"core", ">=1.0 <2.0"}}};
  if (recipe.about.has("mod_version")) manifest.version = recipe.about["mod_version"].text();
  if (recipe.about.has("author")) manifest.authors = {recipe.about["author"].text()};
  if (MapScript::has_greeting(recipe))
    manifest.capabilities.insert(manifest.capabilities.end(), {"story.progression", "story.events", "ui.create"});
  files["mod.toml"] = modfile::write_manifest(manifest);
  files.merge(modfile::write_scaffold({recipe.id, recipe.title, "", recipe.voice}));
  return files;
}

}  // namespace charpipe::project
