// Whole fighters: styles, gear, roles, bosses and ladders.
#include "charpipe/base/bytes.hpp"
#include "charpipe/project/recipe_settings.hpp"
#include "charpipe/rig/files.hpp"
#include "charpipe/rig/skeleton.hpp"
#include "support/mods.hpp"
#include "support/props.hpp"

namespace charpipe::test {
namespace {

std::string started_by(const WithMod& here, const std::string& command) {
  Strings names;
  const Outcome outcome = here.say(command);
  for (const Json& start : outcome.json["result"]["moves"].items()) {
    if (start["fighter"].text() == "player") names.push_back(start["move"].text());
  }
  return join(names, " ");
}

std::string short_wav(std::uint16_t bits) {
  std::string bytes = "RIFFsizeWAVEfmt ";
  append(bytes, std::array<std::uint16_t, 10>{16, 0, 1, 1, 8000, 0, 16000, 0, 2, bits});
  bytes += "data";
  append(bytes, std::array<std::uint32_t, 2>{4, 0});
  return bytes;
}

}  // namespace

TEST_CASE("each style is clean, all its moves start and connect, and none beats another of its class too often") {
  const WithMod here;
  for (const std::string_view style : words(project::style_names)) {
    INFO(style);
    REQUIRE(here.say(fmt::format("import hero.glb --style {0} --output local.{0} --strict", style)).status == 0);
    CHECK(here.say(fmt::format("validate local.{} --strict --motion", style)).status == 0);
    const Json cards = here.say(fmt::format("spar local.{}", style)).json["result"]["cards"];
    CHECK(cards.size() >= 20);
    for (const Json& card : cards.items()) {
      INFO(card["move"].text());
      CHECK(card["starts"].boolean());
      CHECK((card["role"].text() == "attack") == card.has("far"));
    }
  }
  for (const auto& [one, other] :
       {std::pair{"karate", "boxer"}, {"karate", "brawler"}, {"boxer", "brawler"}, {"sword", "staff"}}) {
    const Outcome bouts = here.say(fmt::format("spar local.{} --opponent local.{} --bouts 200 --seed 1", one, other));
    INFO(one << " against " << other);
    CHECK(std::abs(bouts.json["result"]["wins"]["player"].integer() - 100) <= 30);
    CHECK_FALSE(bouts.has("spar.loop"));
  }
}

TEST_CASE("a style can be copied and changed, and swapped for another") {
  const WithMod here;
  REQUIRE(here.say("moves --copy boxer").status == 0);
  here.edit("boxer_style.json", R"("builtin:jab", "key": "Punch", "damage": 0.08)",
            R"("builtin:jab", "key": "Punch", "damage": 0.31)");
  REQUIRE(here.say("build local.hero --style boxer_style.json").status == 0);
  CHECK(contains(here.script("jab"), "damage = 0.31"));
  REQUIRE(here.say("build local.hero --style staff").status == 0);
  CHECK_FALSE(here.files().contains("scripts/moves/jab.lua"));
  CHECK(here.say("build local.hero --check").status == 0);
  CHECK(here.say("build local.hero --style karat").diagnostic("move.name")["hint"].text() == "did you mean 'karate'?");
}

TEST_CASE("a chain starts only in its window, and holds its leader in the mod") {
  const WithMod here;
  CHECK(here.say("bake builtin:cross --into local.hero --after jab --key Kick").has("move.name"));
  REQUIRE(here.say("bake builtin:jab --into local.hero --damage 0.1").status == 0);
  REQUIRE(here.say("bake builtin:cross --into local.hero --after jab --window 0.3 0.4 --key Kick --damage 0.1 --strict")
              .status == 0);
  CHECK(contains(started_by(here, "spar local.hero --distance 200 --keys 2:Punch,22:Kick"), "jab cross"));
  CHECK_FALSE(contains(started_by(here, "spar local.hero --distance 200 --keys 2:Punch,31:Kick"), "cross"));
  CHECK_FALSE(contains(started_by(here, "spar local.hero --distance 200 --keys 2:Kick"), "cross"));
  CHECK(here.say("build local.hero --remove jab").status == 1);
  REQUIRE(here.say("build local.hero --remove cross").status == 0);
  CHECK_FALSE(contains(here.script("jab"), "Chain_"));
}

TEST_CASE("a loop that the victim cannot leave is reported") {
  const WithMod here;
  REQUIRE(here.say("bake builtin:jab --into local.hero --damage 0.02 --cancel 0.3 --hit-type MiddleHeavy --impulse 1 0")
              .status == 0);
  const Outcome bouts = here.say("spar local.hero --bouts 2");
  CHECK(bouts.has("spar.loop"));
  CHECK(bouts.json["result"]["loops"]["player"][0]["moves"].texts() == Strings{"jab"});
}

TEST_CASE("a weapon takes the place of a style's own, and both hands stay on it") {
  const WithMod here;
  here.write("Big Maul.OBJ", obj_of(hammer_boxes()));
  REQUIRE(here.say("build local.hero --style sword").status == 0);
  REQUIRE(here.run({"import", "Big Maul.OBJ", "--weapon", "--into", "local.hero", "--strict"}).status == 0);
  CHECK(contains(here.script("slash"), "WEAPON_TWO-HAND_MACE-Edge3"));
  CHECK(contains(here.script("slash"), R"(subtype = "TwoHandedBlunt")"));
  CHECK_FALSE(here.files().contains("gear/style_weapon.png"));
  REQUIRE(here.say("retarget take.bvh --strike 1 --into local.hero --name swing --key Magic --damage 0.1").status == 0);
  for (const char* move : {"slash", "spin", "jump", "swing"}) {
    for (const rig::Pose& pose :
         rig::read_clip_file(here / fmt::format("local.hero/assets/animations/{}.bytes", move)).poses()) {
      const Vec3 origin = pose[rig::point::weapon[rig::left] + 1],
                 along = unit(pose[rig::point::weapon[rig::left]] - origin);
      for (const int wrist : rig::point::wrist)
        CHECK(length(reject(pose[wrist] - origin, along)) * rig::metres_per_unit < 0.01);
    }
  }
  CHECK(here.say("build local.hero --style karate").has("move.weapon"));
}

TEST_CASE("gear makes a mod by itself, whose moves belong to whoever holds it") {
  const WithMod here;
  here.write("blade.obj", obj_of(sword_boxes()));
  REQUIRE(here.say("import blade.obj --weapon --level 7 --strength 140 --strict").status == 0);
  REQUIRE(here.say("import blade.obj --helm --name hat --into local.blade").status == 0);
  REQUIRE(here.say("bake builtin:sword_spin --into local.blade --key Back+Punch --damage 0.2").status == 0);
  CHECK(contains(here.read("local.blade/scripts/character.lua"), "weapon_damage = 140"));
  CHECK(
      contains(here.read("local.blade/scripts/moves/sword_spin.lua"), R"(name = sf2.mod.id .. ":items/weapon/blade")"));
  CHECK(here.say("spar local.blade").json["result"]["cards"][0]["far"].integer() > 250);
  CHECK(here.say("build local.blade --check").status == 0);
  CHECK(here.say("package local.blade").status == 0);
  here.write("local.blade/assets/models/gear/blade.xml",
             replace_all(here.read("local.blade/assets/models/gear/blade.xml"), "WEAPON_KATANA", "MINE"));
  CHECK(contains(here.say("validate local.blade").diagnostic("move.edge-unknown")["message"].text(), "Katana moves"));
}

TEST_CASE("a helm is cut to the fighter, and comes off again") {
  const WithMod here;
  const FileSet before = here.files();
  here.write("hat.obj", obj_of({{{-1, 0, -1}, {1, 2, 1}}}));
  REQUIRE(here.say("import hat.obj --helm --into local.hero").status == 0);
  REQUIRE(here.say("import hat.obj --armor --name box --no-worn --into local.hero").status == 0);
  CHECK(contains(here.read("local.hero/scripts/character.lua"), "models/worn/hat"));
  CHECK_FALSE(contains(here.read("local.hero/scripts/character.lua"), "models/worn/box"));
  REQUIRE(here.say("build local.hero --remove hat --remove box").status == 0);
  CHECK(here.files() == before);
}

TEST_CASE("a weapon that is taken away gives way to the one before it, and a doubtful one makes the verdict doubtful") {
  const WithMod here;
  here.write("épée.obj", obj_of(sword_boxes()));
  here.write("2H_Hammer.obj", obj_of(hammer_boxes()));
  REQUIRE(here.say("import épée.obj --weapon --into local.hero").status == 0);
  REQUIRE(here.say("import 2H_Hammer.obj --weapon --into local.hero").status == 0);
  CHECK(contains(here.read("local.hero/scripts/character.lua"), "weapon_2h_hammer.wielded"));
  REQUIRE(here.say("build local.hero --remove gear/weapon_2h_hammer").status == 0);
  CHECK(contains(here.read("local.hero/scripts/character.lua"), "epee.wielded"));
  CHECK(here.say("import épée.obj --helm --output local.hat").json["result"]["verdict"].text() == "doubtful");
  here.write("long_bow.obj", obj_of(sword_boxes()));
  const Outcome archer = here.say("import hero.glb --wield long_bow.obj --level 9 --output local.archer");
  CHECK(archer.json["result"]["verdict"].text() == "doubtful");
  CHECK(contains(here.read("local.archer/scripts/character.lua"), "level = 9, price"));
  CHECK(here.say("spar local.archer --opponent local.hero --bouts 1").has("spar.unjudged"));
  CHECK_FALSE(here.say("spar local.archer --opponent local.hero --bouts 1 --even").has("spar.unjudged"));
}

TEST_CASE("a fighter of the ladder has the boss's level, and takes moves and gear of their own") {
  const WithMod here;
  here.write("blade.obj", obj_of(sword_boxes()));
  REQUIRE(here.say("build local.hero --level 7").status == 0);
  REQUIRE(here.say("import hero.glb --into local.hero --name guard").status == 0);
  REQUIRE(here.say("import blade.obj --weapon --into local.hero --warrior guard").status == 0);
  REQUIRE(here.say("bake builtin:front_kick --into local.hero --warrior guard --damage 0.1").status == 0);
  const auto script = [&] { return here.read("local.hero/scripts/ladder/guard/character.lua"); };
  for (const char* part : {"level = 7", "guard.blade.wielded", "guard.front_kick"}) CHECK(contains(script(), part));
  CHECK(here.say("build local.hero --check").status == 0);
  REQUIRE(here.say("build local.hero --warrior guard --remove front_kick --level 3").status == 0);
  CHECK_FALSE(contains(script(), "guard.front_kick"));
  CHECK(contains(script(), "level = 3"));
  CHECK(here.say("build local.hero --warrior gaurd --level 2").has("preview.warrior"));
}

TEST_CASE("a motion that does not suit its role is said to, and a captured throw throws") {
  const WithMod here;
  CHECK(here.say("retarget take.bvh --strike 1 --into local.hero --name a --role throw").status == 0);
  CHECK(contains(here.script("a"), "thrown"));
  CHECK(here.say("bake builtin:bow --into local.hero --name b --role defeat").has("move.role"));
  CHECK(here.say("bake builtin:bow --into local.hero --name c --role jump").has("move.role"));
}

TEST_CASE("a captured blow lands with the point of the weapon") {
  const WithMod here;
  const Outcome made = here.say("retarget hero.glb --action Punch --weapon Katana --damage 0.1 --output cut");
  REQUIRE(made.status == 0);
  const rig::Pose pose =
      rig::Clip::decode(here.read("cut/retargeted.bytes"), "").pose(made.json["result"]["hits"][0]["frame"].integer());
  const int tip = rig::point::weapon[rig::left];
  CHECK(unit(pose[tip] - pose[tip + 1]).x > 0.85);
}

TEST_CASE("a boss keeps its user's text out of the Lua, and a ladder is made again only where it changed") {
  const WithMod here;
  const std::string text = R"(Ça "va" ]] ${x} \n)";
  here.write("cry.wav", short_wav(16));
  REQUIRE(here.run({"build",     "local.hero", "--author",      text,
                    "--version", "2.1.0",      "--description", text,
                    "--says",    text,         "--says-beaten", text,
                    "--level",   "12",         "--rules",       "no_kick,darkness",
                    "--sound",   "hurt",       "cry.wav",       "--player",
                    "both",      "--strict"})
              .status == 0);
  REQUIRE(here.say("import hero.glb --into local.hero --name guard --style boxer --health-bars 3 --strict").status ==
          0);
  for (const auto& [path, bytes] : here.files()) CHECK_FALSE((path.ends_with(".lua") && contains(bytes, "va\\\"")));
  CHECK(contains(here.read("local.hero/mod.toml"), R"(version = "2.1.0")"));
  CHECK(contains(here.read("local.hero/scripts/character.lua"), "WarriorPower = 261"));
  CHECK(
      contains(here.read("local.hero/scripts/main.lua"), R"(fights = { fights["preview.guard"], fights["preview"] })"));
  CHECK(contains(started_by(here, "spar local.hero --warrior guard --distance 200 --keys 2:Punch"), "guard.jab"));
  CHECK_FALSE(contains(started_by(here, "spar local.hero --distance 200 --keys 2:Punch"), "guard.jab"));
  CHECK(here.say("build local.hero --gems 5").json["result"]["remade"].size() == 0);
  here.edit("local.hero/charpipe.json", R"("health_bars": 3)", R"("health_bars": 4)");
  CHECK(here.say("build local.hero").json["result"]["remade"].texts() == Strings{"ladder/guard"});
  CHECK(here.say("import hero.glb --into local.hero --name guard --says Hi --strict").status == 0);
}

TEST_CASE("a boss's bad settings are refused, and change nothing") {
  const WithMod here;
  const FileSet before = here.files();
  here.write("deep.wav", short_wav(24));
  here.write("cry.wav", short_wav(16));
  CHECK(here.say("build local.hero --sound hurt deep.wav").has("asset.audio-format"));
  CHECK(here.say("build local.hero --sound hurts cry.wav").diagnostic("json.value")["hint"].text() ==
        "did you mean 'hurt'?");
  CHECK(here.say("build local.hero --portrait cry.wav").has("boss.picture"));
  CHECK(here.say("build local.hero --version 1.0").status == 1);
  CHECK(here.say("build local.hero --level 0").status == 2);
  CHECK(here.files() == before);
}

TEST_CASE("Shadow gets a fighter's moves with the helm, unless the recipe is from before that") {
  const WithMod here;
  REQUIRE(here.say("bake builtin:jab --into local.hero --damage 0.1").status == 0);
  CHECK(contains(here.script("jab"), ":items/helm/look"));
  CHECK(contains(here.read("local.hero/scripts/move_list.lua"), "sf2.shop.addItem"));
  here.edit("local.hero/charpipe.json", R"("look_moves": true,)", "");
  REQUIRE(here.say("build local.hero").status == 0);
  CHECK_FALSE(contains(here.script("jab") + here.read("local.hero/scripts/move_list.lua"), "helm"));
}

TEST_CASE("a model's own actions are offered for roles, and a capture can be made bigger or end on the other lead") {
  const WithMod here;
  const Json roles = here.say("import hero.glb --list-actions").json["result"]["roles"];
  CHECK(std::ranges::any_of(roles.items(), [](const Json& each) {
    return each["action"].text() == "Kick" && each["role"].text() == "attack";
  }));
  REQUIRE(here.say("import hero.glb --use-actions --output local.own").status == 0);
  CHECK(contains(started_by(here, "spar local.own --distance 200 --keys 2:Kick"), "kick_1"));
  const auto made = [&](const std::string& name, const std::string& flags) {
    REQUIRE(here.say(fmt::format("retarget take.bvh --strike 2 --output {} {}", name, flags)).status == 0);
    return rig::read_clip_file(here / (name + "/retargeted.bytes")).poses();
  };
  const auto lean = [](const std::vector<rig::Pose>& poses) {
    double most = 0;
    for (const rig::Pose& pose : poses)
      most = std::max(most, length(reject(pose[rig::point::neck] - pose[rig::point::pivot], y_axis)));
    return most;
  };
  const auto lead = [](const rig::Pose& pose) {
    return pose[rig::point::heel[rig::left]].x - pose[rig::point::heel[rig::right]].x;
  };
  const std::vector<rig::Pose> plain = made("plain", "");
  CHECK(lean(made("big", "--exaggerate 2")) > 1.3 * lean(plain));
  CHECK(lead(plain.back()) > 50);
  CHECK(lead(made("other", "--other-lead").back()) < -50);
}

}  // namespace charpipe::test
