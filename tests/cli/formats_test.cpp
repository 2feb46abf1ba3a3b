// validate, bake, package, export, inspect and preview on the game's own kinds of file.
#include "charpipe/rig/bake.hpp"
#include "charpipe/rig/skeleton.hpp"
#include "support/fixtures.hpp"

namespace charpipe::test {
namespace {

struct WithSmallMod : Workspace {
  WithSmallMod() {
    write_new_folder(*this / "local.test", small_mod());
    write("skin.xml", small_skin());
    write("kick.bytes", kick_clip().encode());
  }
  void edit(const std::string& name, const char* old_text, const char* new_text) const {
    write(name, edited(read(name), old_text, new_text));
  }
};

}  // namespace

TEST_CASE("strict and ignore decide what a warning costs") {
  const WithSmallMod here;
  here.edit("local.test/scripts/main.lua", "EFoot_2", "EFoot,2");
  CHECK(here.run({"validate", "local.test"}).status == 0);
  CHECK(here.run({"validate", "local.test", "--strict"}).status == 1);
  CHECK(here.run({"validate", "local.test", "--strict", "--ignore", "move.edge-unknown"})
            .json["result"]["mods"][0]["ok"]
            .boolean());
  CHECK(here.run({"package", "local.test", "--strict"}).status == 1);
  CHECK_FALSE(path_exists(here / "local.test.zip"));
  CHECK(
      here.run_plain({"validate", "local.test", "--format", "github"})
          .output.starts_with("::warning file=local.test/scripts/main.lua,line=20,title=move.edge-unknown::move kick: "
                              "intervals[2].attack.edges: the fighter has no edge 'EFoot,2', so it never hits%0A"));
}

TEST_CASE("a folder of mods gets a verdict for each") {
  const Workspace here;
  for (const char* name : {"Mods/local.test", "Mods/local.twin"}) write_new_folder(here / name, small_mod());
  here.write("Mods/broken.ZIP", "PK");
  here.write("Mods/notes/a.txt", "");
  const Outcome outcome = here.run({"validate", "Mods"});
  CHECK(outcome.status == 1);
  Strings verdicts;
  for (const Json& mod : outcome.json["result"]["mods"].items())
    verdicts.push_back(mod["path"].text() + " " + mod["ok"].dump());
  CHECK(join(verdicts) == "Mods/broken.ZIP false, Mods/local.test true, Mods/local.twin false");
  CHECK((outcome.has("mod.duplicate-id") && outcome.has("mod.no-manifest")));
  CHECK(here.run({"validate", "Mods/local.test", "gone.zip"}).status == 2);
}

TEST_CASE("a package is reproducible and installable and has credits but no recipe") {
  const WithSmallMod here, elsewhere;
  here.write("local.test/charpipe.json", "{}");
  here.write("local.test/assets/.DS_Store", "");
  here.write("local.test/.git/config", "");
  here.write("local.test/backup/charpipe.json", "{}");
  const Strings files = here.run({"package", "local.test"}).json["result"]["files"].texts();
  CHECK(files.size() == small_mod().size() + 1);
  CHECK(files[0] == "CREDITS.md");
  elsewhere.run({"package", elsewhere / "local.test/", "--output", "out/é.zip"});
  CHECK((here.read("local.test.zip") == elsewhere.read("out/é.zip")));
  CHECK(here.run({"validate", "local.test.zip", "--strict"}).status == 0);
  CHECK(here.run({"inspect", "local.test.zip"}).json["result"]["moves"][0]["keys"].text() == "Kick");
  if (on_windows) return;  // No file can have this name there.
  here.write("local.test/aux.txt", "");
  CHECK(here.run({"package", "local.test"}).has("zip.path"));
  CHECK((here.read("local.test.zip") == elsewhere.read("out/é.zip")));
}

TEST_CASE("loose files become a preview mod") {
  const WithSmallMod here;
  here.write("skin.xml", "\xEF\xBB\xBF" + small_skin());
  const auto package = [&](Strings more) {
    more.insert(more.begin(),
                {"package", "--skin", "skin.xml", "--animation", "kick.bytes", "--output", "local.loose"});
    return here.run(more);
  };
  CHECK(package({"--clip", "aux", "Kick", "0", "kick.bytes"}).has("package.clip"));
  CHECK(package({"--clip", "two", "Punch", "0", "kick.bytes"}).has("package.clip"));
  CHECK(package({"--clip", "two", "Kick", "9", "kick.bytes"}).has("usage"));
  REQUIRE(package({"--clip", "slow", "Kick", "2", "kick.bytes", "--clip", "end", "Up", "0", "kick.bytes", "--playable",
                   "--modelz"})
              .status == 0);
  // The clips are played at the rate that was asked for, and two of them snap in.
  CHECK(here.run({"validate", "local.loose"}).has("move.pops"));
  CHECK(here.run({"validate", "local.loose", "--strict", "--ignore", "move.pops"}).status == 0);
  CHECK(here.run({"inspect", "local.loose"}).json["result"]["moves"].size() == 3);
  CHECK(here.run({"inspect", "local.loose/assets/animations/slow.bytes"}).json["result"]["seconds"].number() == 1.5);
  CHECK(contains(here.read("local.loose/scripts/main.lua"), "player_character"));
  CHECK((path_exists(here / "local.loose/preview.html") && path_exists(here / "local.loose/preview-slow.html")));

  rig::Pose lost = rig::guard_pose();
  lost[rig::point::top] = {};
  here.write("lost.bytes", rig::Clip({lost, lost}).encode());
  CHECK(here.run({"package", "--animation", "lost.bytes"}).diagnostic("clip.point-at-origin")["severity"].text() ==
        "error");
}

TEST_CASE("a baked clip validates and its sidecar notices a change") {
  const WithSmallMod here;
  here.write("my kick.frames.json", rig::write_frames_json(rig::standard_skeleton().body_node_names(),
                                                           {kick_clip().pose(0), kick_clip().pose(1)}, 20));
  CHECK(here.run({"bake", "my kick.frames.json"}).json["result"]["frames"].integer() == 4);
  CHECK(here.run({"validate", "--skin", "skin.xml", "--animation", "my kick.bytes", "--strict"}).status == 0);
  here.write("my kick.bytes", kick_clip().encode());
  CHECK(here.run({"validate", "my kick.bytes"}).has("sidecar.clip"));
}

TEST_CASE("the game's archive or folder serves as a rig and can be extracted") {
  const WithSmallMod here;
  std::string armor = "<Scene><Nodes>";
  for (int i = 0; i < 4030; ++i) armor += fmt::format("<Plate{} Type=\"Node\"/>", i);
  armor += "</Nodes><Figures/></Scene>";
  here.write("Game/Data/MODELS.tar.lz4",
             tar_lz4({{"models/mdl_armor_x.xml", armor},
                      {"models/mdl_skeleton.xml", "\xEF\xBB\xBF" + rig::standard_skeleton_xml()}}));
  CHECK(here.run({"validate", "local.test", "--rig", "Game"}).has("budget.typical"));
  CHECK(here.run({"inspect", "Game/Data/MODELS.tar.lz4"}).json["result"]["equipment_nodes"]["heaviest"].integer() ==
        4030);
  REQUIRE(here.run({"export", "Game", "--output", "core"}).status == 0);
  CHECK((here.read("core/models/mdl_armor_x.xml") == armor));
  REQUIRE(here.run({"export", "Game", "--output", "body.modelz"}).status == 0);
  CHECK(here.run({"inspect", "body.modelz"}).json["result"]["standard_points"].boolean());
  CHECK(here.run({"export", "Game", "--model", "mdl_armor_y", "--output", "x.xml"}).has("archive.model"));
  here.run({"export", "skin.xml", "--output", "skin.modelz"});
  CHECK(here.run({"validate", "--rig", "body.modelz", "--skin", "skin.modelz", "--animation",
                  "local.test/assets/animations/kick.bytes"})
            .status == 0);
  CHECK(here.run({"inspect", "skin.modelz"}).json["result"]["skinned_nodes"].integer() == 3);
}

TEST_CASE("preview plays a mod's own move or any clip") {
  const WithSmallMod here;
  const auto frames = [&](Strings arguments) {
    arguments.insert(arguments.begin(), {"preview", "--output", "out.json"});
    REQUIRE(here.run(arguments).status == 0);
    return Json::parse(here.read("out.json"), "")["frames"];
  };
  here.run({"package", "local.test"});
  const Json own = frames({"local.test.zip", "--clip", "Kick"});
  CHECK(own.size() == 60);
  CHECK(own[0].size() == 70);
  CHECK((frames({"--skin", "skin.xml", "--animation", "kick.bytes", "--mid-frames", "1"}) == own));
  CHECK(frames({"local.test", "--facing", "left"})[30][69][0].number() == -own[30][69][0].number());
  CHECK(frames({"local.test", "--animation", "kick.bytes", "--stills"}).size() == 30);
  here.write(
      "sword.xml",
      R"(<Scene><Nodes><Tip Type="MacroNode" NodesCount="1" ChildNode1="NTop" LCC1="1"/></Nodes><Figures/></Scene>)");
  const Json armed = frames({"local.test", "--equipment", "sword.xml"});
  CHECK(armed[9][70] == armed[9][0]);
  CHECK(here.run({"preview", "local.test", "--clip", "kik"}).diagnostic("preview.clip")["hint"].text() ==
        "did you mean 'kick'?");
  CHECK(here.run({"preview", "local.test"}).json["result"]["clips"].texts() == Strings{"kick", "built-in moves"});
  CHECK(path_exists(here / "local.test.html"));
  CHECK(here.run({"preview", "local.test", "local.test.zip", "--classes"}).json["result"]["output"].text() ==
        "roster.png");
  CHECK(here.run({"preview", "local.test", "--output", "a.jpg"}).status == 2);
  here.edit("local.test/assets/models/skin1.xml", "NStomach", "NBelly");
  CHECK(here.run({"preview", "local.test"}).has("model.node-unknown"));
}

}  // namespace charpipe::test
