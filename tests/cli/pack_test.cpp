// Many mods at once, what changed between two, and the formats for CI.
#include "support/checked.hpp"
#include "support/mods.hpp"

namespace charpipe::test {
namespace {

/// `needs` holds ids and ranges in turn.
void write_scripted(const Workspace& here, const std::string& id, const std::string& lua, const Strings& needs = {}) {
  modfile::Manifest manifest{id,
                             "A",
                             "1.2.0",
                             {"A"},
                             "scripts/main.lua",
                             {"content.register", "content.patch", "extensions.provide", "extensions.call"},
                             {{"core", ">=1.0"}}};
  for (std::size_t i = 0; i < needs.size(); i += 2) manifest.dependencies.push_back({needs[i], needs[i + 1]});
  here.write("Mods/" + id + "/mod.toml", modfile::write_manifest(manifest));
  here.write("Mods/" + id + "/scripts/main.lua", "local sf2 = require('sf2')\n" + lua);
}

/// Each warning and error as "mod code".
std::string faults_of(const Outcome& outcome) {
  std::set<std::string> found;
  for (const Json& each : outcome.json["diagnostics"].items()) {
    if (each["severity"].text() != "note")
      found.insert(fmt::format("{} {}", split(each["file"].text(), '/')[1], each["code"].text()));
  }
  return join({found.begin(), found.end()});
}

Json change_of(const Outcome& outcome, const std::string& name, const std::string& field) {
  for (const Json& row : outcome.json["result"]["changes"].items()) {
    for (const Json& each : row["name"].text() == name ? row["fields"].items() : std::vector<Json>()) {
      if (each["field"].text() == field) return each;
    }
  }
  return {};
}

}  // namespace

TEST_CASE("mods in one folder are checked for dependencies, versions, cycles and each other's ids") {
  const Workspace here;
  write_scripted(
      here, "base",
      "sf2.zones.register { id = 'isle' } sf2.extensions.register { id = 'x', version = 2, handler = print }");
  write_scripted(here, "good", "sf2.zones.get('base:zones/isle') sf2.extensions.get('base:extensions/x', 2)",
                 {"base", ">=1.2 <2"});
  CHECK(here.run({"validate", "Mods", "--strict"}).json["diagnostics"].size() == 0);
  write_scripted(here, "old", "", {"base", "<1.2"});
  write_scripted(here, "lone", "", {"bsae", "1"});
  write_scripted(here, "typo", "sf2.zones.get('base:zones/isel')", {"base", ">=1"});
  write_scripted(here, "stale", "sf2.extensions.get('base:extensions/x', 1)", {"base", ">=1"});
  write_scripted(here, "hen", "", {"egg", ">=1"});
  write_scripted(here, "egg", "", {"hen", ">=1"});
  const Outcome all = here.run({"validate", "Mods"});
  CHECK(all.status == 1);
  CHECK(faults_of(all) ==
        "egg pack.cycle, hen pack.cycle, lone pack.dependency, old pack.version, stale pack.reference, typo "
        "pack.reference");
  CHECK(all.diagnostic("pack.dependency")["hint"].text() == "did you mean 'base'?");
  CHECK(all.diagnostic("pack.version")["line"].integer() > 8);
  CHECK(here.run({"validate", "Mods/typo", "--strict"}).status == 0);
  CHECK(faults_of(here.run({"validate", "Mods/typo", "--game", "."})) == "typo pack.reference");
}

TEST_CASE("of two mods that change one thing or share a key, the one that loads later is faulted") {
  const Workspace here;
  const std::string patch = "sf2.fights.patch { target = 'core:fights/zone_1/boss_lynx/6', rounds = 1 }";
  write_scripted(here, "a", patch, {"b", ">=1"});
  write_scripted(here, "b", patch);
  write_scripted(here, "c", replace_all(patch, "rounds", "round_time"));
  for (const char* id : {"k1", "k2"}) {
    FileSet files = with_edit(main_lua, "--edit", "move.conditions[1] = { item = 'Weapon', subtype = 'Sai' }");
    files["mod.toml"] = edited(files["mod.toml"], "local.test", id);
    write_new_folder(here / fmt::format("Mods/{}", id), files);
  }
  REQUIRE(here.run({"package", "Mods/b", "--output", "Mods/b.zip"}).status == 0);
  CHECK(faults_of(here.run({"validate", "Mods"})) == "a pack.clash, k2 move.control-clash");
  CHECK(faults_of(here.run({"validate", "Mods/b", "--game", "."})) == "b pack.clash");
}

TEST_CASE("with the game at hand its own ids are checked") {
  const Workspace here;
  here.write("game/Assets/vanillaXml/list.xml", R"(<List><Item Name="WEAPON_KATANA"/></List>)");
  here.write("game/Assets/vanillaXml/animations/moves.xml", R"(<Moves><Move Name="HighPunch"/></Moves>)");
  here.write("game/Assets/Resources/gamedata/animations/binary/kick.bytes", "");
  const std::string good =
      "sf2.items.get('core:items/weapon/WEAPON_KATANA') sf2.assets.binary('core:gamedata/animations/binary/kick') "
      "sf2.moves.patch { move = 'HighPunch', disable = true }";
  write_scripted(here, "m", good);
  CHECK(here.run({"validate", "Mods", "--game", "game"}).json["diagnostics"].size() == 0);
  for (const char* name : {"KATANA", "kick", "HighPunch"}) {
    write_scripted(here, "m", replace_all(good, name, std::string(name) + "x"));
    CHECK(faults_of(here.run({"validate", "Mods", "--game", "game"})) == "m game.missing");
    CHECK(here.run({"validate", "Mods", "--strict"}).status == 0);
  }
  CHECK(here.run({"validate", "Mods", "--game", "Mods/m"}).status == 2);
}

TEST_CASE("build, package, preview and spar take a folder of mods, and carry on past a bad one") {
  const WithMod here;
  for (const char* id : {"a", "b", "c"})
    REQUIRE(here.say(fmt::format("import hero.glb --clip p Punch Punch --output Mods/{}", id)).status == 0);
  here.edit("Mods/b/assets/models/skin1.xml", "<Nodes>", "<Nodes");
  here.edit("Mods/c/charpipe.json", "\"voice\": \"Male\"", "\"voice\": \"Female\"");
  for (const char* command : {"validate Mods/c", "preview Mods/c"}) CHECK(here.say(command).has("build.outdated"));
  for (const char* command :
       {"build Mods", "package Mods --output-dir zips", "preview Mods --output-dir pages", "spar Mods"}) {
    INFO(command);
    const Outcome outcome = here.say(command);
    CHECK(outcome.status == 1);
    CHECK(outcome.json["result"]["succeeded"].integer() == 2);
    CHECK_FALSE(outcome.json["result"]["inputs"][1]["ok"].boolean(true));
  }
  CHECK_FALSE(here.say("validate Mods/c").has("build.outdated"));
  CHECK(join(list_names(here / "zips")) == "a.zip, c.zip");
  CHECK(join(list_names(here / "pages")) == "a.html, c.html");
  CHECK(here.say("preview Mods").status == 1);
  CHECK(path_exists(here / "roster.png"));
}

TEST_CASE("a change of the recipe that only the scripts show makes a mod outdated too") {
  const WithMod here;
  REQUIRE(here.say("build local.hero --rounds 3").status == 0);
  CHECK_FALSE(here.say("validate local.hero").has("build.outdated"));
  here.edit("local.hero/charpipe.json", "\"rounds\": 3", "\"rounds\": 4");
  CHECK(here.say("validate local.hero").has("build.outdated"));
}

TEST_CASE("diff tells what changed for a player") {
  const WithMod here;
  for (const char* name : {"jab --key Punch", "front_kick --key Kick"})
    REQUIRE(here.say(fmt::format("bake builtin:{} --into local.hero --damage 0.1", name)).status == 0);
  REQUIRE(here.say("package local.hero --output old.zip").status == 0);
  CHECK(here.say("diff old.zip local.hero --check").json["result"]["same"].boolean());
  REQUIRE(here.say("bake builtin:cross --name jab --key Punch --into local.hero --damage 0.2").status == 0);
  REQUIRE(here.say("build local.hero --remove front_kick").status == 0);
  REQUIRE(here.say("import builtin:sword --weapon --into local.hero").status == 0);
  here.edit("local.hero/mod.toml", "name = \"", "name = \"<b>|@all [x](y) ");
  const Outcome found = here.say("diff old.zip local.hero --output out/changes.md");
  CHECK(found.status == 0);
  CHECK(change_of(found, "jab", "damage").dump() == R"({"field":"damage","old":0.1,"new":0.2})");
  CHECK(change_of(found, "jab", "motion")["distance"].number() > 20);
  CHECK(change_of(found, "jab", "far").has("new"));
  CHECK(change_of(found, "front_kick", "keys")["old"].text() == "Kick");
  CHECK(change_of(found, "authored_character", "outline")["distance"].number() > 50);
  const std::string page = here.read("out/changes.md");
  CHECK(contains(page, "](changes-pictures/01_authored_character.png)"));
  CHECK(list_names(here / "out/changes-pictures").size() == 3);
  for (const char* markup : {"<b>", "@all", "[x](y)"}) CHECK_FALSE(contains(page, markup));
  CHECK(here.say("diff old.zip local.hero --check").status == 1);
  here.write("notes.md", "mine");
  CHECK(here.say("diff old.zip local.hero --output notes.md").has("output.exists"));
}

}  // namespace charpipe::test
