#include <filesystem>

#include "charpipe/motion/attack.hpp"
#include "support/mods.hpp"

namespace charpipe::test {
namespace {

struct WithMoves : WithMod {
  WithMoves() {
    REQUIRE(say("moves --copy uppercut --output dragon.json").status == 0);
    REQUIRE(say("retarget take.bvh --strike 2 --into local.hero --name boot --damage 0.1").status == 0);
    REQUIRE(say("bake dragon.json --into local.hero --key Up+Punch --damage 0.15 --hit-move knockdown").status == 0);
  }
  std::string remade(const std::string& options = {}) const {
    return join(say("build local.hero " + options).json["result"]["remade"].texts(), " ");
  }
};

}  // namespace

TEST_CASE("build redoes only what changed, and gives the same bytes as adding the moves did") {
  const WithMoves here;
  const FileSet added = here.files();
  CHECK(here.remade().empty());
  CHECK(here.say("build local.hero --check").status == 0);
  for (const char* folder : {"assets", "scripts"})
    std::filesystem::remove_all(here / ("local.hero/" + std::string(folder)));
  CHECK(here.remade("--jobs 1") == "character moves/boot moves/knockdown moves/dragon");
  CHECK((here.files() == added));

  here.edit("dragon.json", "0.44, 0]", "0.5, 0]");
  CHECK(here.say("build local.hero --check").diagnostic("build.outdated")["severity"].text() == "error");
  CHECK((here.files() == added));
  CHECK(here.remade() == "moves/dragon");
  here.edit("local.hero/charpipe.json", "\"damage\": 0.1,", "\"damage\": 0.25,");
  CHECK(here.remade() == "moves/boot");
  CHECK(contains(here.script("boot"), "damage = 0.25"));
  // A keyed move may be fitted to the skin; a capture is not.
  here.edit("local.hero/charpipe.json", "\"stature\": 1", "\"stature\": 1.1");
  CHECK(here.remade() == "character moves/knockdown moves/dragon");
  CHECK(here.say("validate local.hero --strict --motion").status == 0);
}

TEST_CASE("a mod that moves with its sources is still up to date, and a missing source is named") {
  const WithMoves here;
  for (const char* name : {"local.hero", "hero.glb", "take.bvh", "dragon.json"})
    move_path(here / name, here / join_path("déjà vu", name));
  CHECK(here.run({"build", "déjà vu/local.hero", "--check"}).status == 0);
  move_path(here / "déjà vu/take.bvh", here / "gone.bvh");
  const Outcome missing = here.run({"build", "déjà vu/local.hero"});
  CHECK(missing.status == 2);
  CHECK(missing.diagnostic("file.missing")["location"].text() == "/moves/boot/source");
}

TEST_CASE("moves are replaced and removed, and an edited script is never lost") {
  const WithMoves here;
  here.edit("local.hero/scripts/moves/boot.lua", "priority = 111", "priority = 112");
  const FileSet edited_files = here.files();
  CHECK(here.say("retarget take.bvh --strike 2 --into local.hero --name boot --damage 0.2").has("build.edited"));
  CHECK(here.say("build local.hero --remove boot").status == 1);
  CHECK(here.say("build local.hero --remove boto").diagnostic("move.name")["hint"].text() == "did you mean 'boot'?");
  CHECK((here.files() == edited_files));
  CHECK(here.say("bake builtin:jab --into local.hero").status == 0);
  CHECK(here.say("build local.hero --remove dragon").status == 0);
  CHECK(join(list_names(here / "local.hero/scripts/moves")) == "boot.lua, jab.lua");
  CHECK(contains(here.script("boot"), "priority = 112"));
  CHECK(
      here.say("retarget take.bvh --strike 2 --into local.hero --name boot --damage 0.2 --force").has("move.replaced"));
  CHECK(contains(here.script("boot"), "damage = 0.2"));
  here.write("local.hero/scripts/moves/hook.lua", "-- mine");
  CHECK(here.say("bake builtin:hook --into local.hero --key Up").has("build.edited"));
  CHECK(here.script("hook") == "-- mine");
}

TEST_CASE("several fighters share a move list, each with its own changes") {
  const WithMod here;
  here.write("lists/karate.json", R"({"version": 1, "moves": {
      "boot": {"source": "../take.bvh", "strike": 2, "key": "Kick", "damage": 0.1},
      "jab": {"source": "builtin:jab", "key": "Punch", "damage": 0.05}}})");
  here.edit("local.hero/charpipe.json", "\"move_lists\": []", R"("move_lists": ["../lists/karate.json"])");
  here.edit("local.hero/charpipe.json", "\"moves\": {}", R"("moves": {"boot": {"damage": 0.3}, "jab": false})");
  REQUIRE(here.say("build local.hero").status == 0);
  REQUIRE(here.say("import hero.glb --output local.other --moves lists/karate.json").status == 0);
  CHECK(list_names(here / "local.hero/scripts/moves") == Strings{"boot.lua"});
  CHECK(contains(here.script("boot"), "damage = 0.3"));
  CHECK(contains(here.read("local.other/scripts/moves/boot.lua"), "damage = 0.1"));
  here.edit("lists/karate.json", "0.05", "0.06");
  CHECK(here.say("build local.hero --check").status == 0);
  CHECK(here.say("build local.other --check").status == 1);
  CHECK(here.say("build local.other --remove jab").status == 0);
  CHECK(contains(here.read("local.other/charpipe.json"), "\"jab\": false"));
  here.edit("lists/karate.json", "\"strike\"", "\"strke\"");
  CHECK(here.say("build local.hero").diagnostic("json.key")["location"].text() == "/moves/boot/strke");
}

TEST_CASE("validate holds a move to its contract, and sounds follow the timing") {
  const WithMod here;
  REQUIRE(here.say("retarget take.bvh --strike 2 --into local.hero --name boot --damage 0.1 --windup 0.7 --contact 0.1 "
                   "--recovery 0.5 "
                   "--cancel 1.1 --no-sounds --sound 1.26 snd_mine")
              .status == 0);
  for (const char* text :
       {"from = 14, to = 15", "end_frame = 26", "from = 5, to = 21", "[14] = { sound = \"snd_mine\""})
    CHECK(contains(here.script("boot"), text));
  CHECK(here.say("validate local.hero --strict").status == 0);
  here.edit("local.hero/scripts/moves/boot.lua", "from = 14, to = 15", "from = 13, to = 14");
  CHECK(contains(here.say("validate local.hero").diagnostic("move.contract")["message"].text(), "windup is 0.7 s"));
  here.edit("local.hero/assets/animations/boot.rig.json", "\"recovery\": 0.5", "\"recovery\": 0.4");
  CHECK(here.say("validate local.hero/assets/animations/boot.bytes").has("move.contract"));
}

TEST_CASE("a paired preview stands the opponent at the blow, and they react from that frame") {
  using namespace rig;
  const WithMoves here;
  for (const auto& [options, reaction] :
       {std::pair{"--clip dragon --paired", "knockdown"},
        {"--clip boot --versus local.hero --reaction chest_push --power 0.5", "chest_push"}}) {
    const Json pair = here.say(fmt::format("preview local.hero {} --output pair.json", options)).json["result"]["pair"];
    CHECK(pair["reaction"].text() == reaction);
    const Json played = Json::parse(here.read("pair.json"), "");
    const int contact = pair["contact_frame"].integer(), opponent = played["names"].size() / 2;
    const auto at = [&](int frame, int node) {
      const Json& point = played["frames"][frame][node];
      return Vec3{point[0].number(), point[1].number(), 0};
    };
    const Pair tip = reaction[0] == 'k' ? point::knuckles : point::toe;
    double gap = HUGE_VAL;
    for (const auto& [from, to] :
         {std::pair{point::pivot, point::neck}, {point::neck, point::top}, {point::hip[left], point::knee[left]}})
      gap = std::min(gap, distance(at(contact, tip[right]),
                                   nearest_on_segment(at(contact, tip[right]), at(contact, opponent + from),
                                                      at(contact, opponent + to))));
    CHECK(gap < 24);
    CHECK(distance(at(contact, opponent + point::top), at(0, opponent + point::top)) < 0.01);
    CHECK(at(contact + 9, opponent + point::neck).x > at(0, opponent + point::neck).x + 8);
  }
  CHECK(here.say("preview local.hero --clip boot --paired --output pair.gif").has("preview.stand-in"));
  CHECK(here.say("preview local.hero --clip knockdown --paired").has("preview.no-attack"));
}

TEST_CASE("the tutorial's commands run as written") {
  const Workspace here;
  for (const char* name : {"ronin.glb", "karate.bvh"})
    here.write(name, read_file(project_path("data/sample/" + std::string(name))));
  here.write("Eclipse/Eclipse_Data/app.info", "");
  const std::string tutorial = read_file(project_path("docs/tutorial.md"));
  for (const std::string_view line : lines(tutorial)) {
    if (!line.starts_with("charpipe ")) continue;  // The indented ones need a video.
    const auto pieces = words(line.substr(9));
    INFO(line);
    CHECK(here.run_plain({pieces.begin(), pieces.end()}).status == 0);
  }
  CHECK(here.run({"validate", "Eclipse/Mods/local.master", "--strict"}).status == 0);
  CHECK(here.run({"validate", "local.master.zip", "--strict", "--motion"}).status == 0);
  const Json combo =
      here.run({"spar", "local.master", "--distance", "200", "--unguarded", "--keys", "2:Punch,32:Punch,62:Kick"})
          .json["result"];
  Strings landed;
  for (const Json& hit : combo["hits"].items()) landed.push_back(hit["move"].text());
  CHECK(join(landed) == "slash, backslash, finisher");
}

}  // namespace charpipe::test
