// The program on a modder's own computer: installing, dropped files, patterns, and what Windows does differently.
#include <filesystem>
#include <fstream>

#include "charpipe/base/system.hpp"
#include "support/mods.hpp"

namespace charpipe::test {
namespace {

constexpr const char* installed = "Eclipse/Mods/local.hero";

struct WithGame : WithMod {
  WithGame() {
    write("Eclipse/Eclipse.exe", "");
    write("Eclipse/Eclipse_Data/app.info", "");
  }
  /// The report of a run with other settings in its environment.
  Json run_with(Strings arguments, Strings environment, const std::string& folder = ".") const {
    arguments.insert(arguments.begin(), {binary_path(), "--json"});
    return Json::parse(run_process(arguments, {.folder = *this / folder, .environment = std::move(environment)}).output,
                       "");
  }
};

}  // namespace

TEST_CASE("install puts a valid mod in the game, and later replaces just its own files") {
  const WithGame here;
  REQUIRE(here.say("bake builtin:jab --into local.hero").status == 0);
  REQUIRE(here.say("install local.hero --game Eclipse --strict").status == 0);
  CHECK(here.say("validate Eclipse/Mods --strict").status == 0);
  CHECK_FALSE(here.files(installed).contains("charpipe.json"));
  CHECK(here.say("install local.hero --game Eclipse/Eclipse.exe").json["result"]["changed"].size() == 0);

  here.write(join_path(installed, "notes.txt"), "mine");
  REQUIRE(here.say("build local.hero --remove jab").status == 0);
  REQUIRE(here.say("package local.hero").status == 0);
  REQUIRE(here.say("install local.hero.zip --game Eclipse/Mods").status == 0);
  const FileSet files = here.files(installed);
  CHECK(files.at("notes.txt") == "mine");
  CHECK_FALSE(files.contains("scripts/moves/jab.lua"));
  CHECK(here.say("install Eclipse/Mods/local.hero --game Eclipse --force").status == 0);

  here.write("local.hero/scripts/custom.lua", "error('broken')");
  CHECK(here.say("install local.hero --game Eclipse").status == 1);
  CHECK((here.files(installed) == files));
}

TEST_CASE("install never deletes what it did not put there") {
  const WithGame here;
  here.write(join_path(installed, "mod.toml"), "someone else's");
  CHECK(here.say("install local.hero --game Eclipse").has("install.foreign"));
  CHECK(here.say("install local.hero --game Eclipse --force").status == 0);
  CHECK(here.read("Eclipse/Mods/.charpipe-replaced/local.hero-1/mod.toml") == "someone else's");

  here.write(join_path(installed, "scripts/character.lua"), "-- tuned in place");
  CHECK(here.say("install local.hero --game Eclipse").has("install.foreign"));
  CHECK(here.say("install local.hero --game Eclipse --force").status == 0);
  CHECK(here.read("Eclipse/Mods/.charpipe-replaced/local.hero-2/scripts/character.lua") == "-- tuned in place");
  CHECK(here.say("validate Eclipse/Mods --strict").status == 0);

  here.write(join_path(installed, "extra.txt"), "added");
  CHECK(here.say("install local.hero --game Eclipse").diagnostic("install.foreign")["severity"].text() == "note");
  CHECK(here.say("install local.hero --game Eclipse --force").status == 0);
  CHECK(here.read("Eclipse/Mods/.charpipe-replaced/local.hero-3/extra.txt") == "added");
}

TEST_CASE("a file whose name has changed only in case stays installed") {
  const WithGame here;
  here.write("local.hero/Notes.txt", "first");
  REQUIRE(here.say("install local.hero --game Eclipse").status == 0);
  move_path(here / "local.hero/Notes.txt", here / "Notes.txt");
  for (const char* text : {"first", "second"}) {
    here.write("local.hero/notes.txt", text);
    CHECK_FALSE(here.say("install local.hero --game Eclipse").has("install.foreign"));
    CHECK(here.read(join_path(installed, "notes.txt")) == text);
  }
}

TEST_CASE("the Mods folder is beside a launcher, whichever part of the game is named") {
  const WithMod here;
  for (const char* path : {"EclipseLauncher.exe", "Mods/README.txt", "game/Eclipse.exe", "game/Eclipse_Data/app.info"})
    here.write(join_path("Eclipse", path), "");
  for (const char* game : {"Eclipse", "Eclipse/game/Eclipse.exe", "Eclipse/game/Eclipse_Data", installed})
    CHECK(absolute_path(path_from(
              here.path(), here.run({"install", "local.hero", "--game", game}).json["result"]["output"].text())) ==
          absolute_path(here / installed));
  CHECK(here.say("install local.hero --game hero.glb").has("install.no-game"));
}

TEST_CASE("install finds the game, or says that it has not") {
  const WithGame here;
  const auto install_at_home = [&](const std::string& home, const std::string& game = {},
                                   const std::string& from = ".") {
    return here.run_with({"install", here / "local.hero"},
                         {"HOME=" + here / home, "USERPROFILE=" + here / home, "CHARPIPE_GAME=" + game}, from);
  };
  here.write("ann/eclipse/eclipse.exe", "the IDE");
  CHECK(install_at_home("ann")["diagnostics"][0]["code"].text() == "install.no-game");
  CHECK(install_at_home("ann", "\"" + here / "Eclipse" + "\"")["ok"].boolean());
  CHECK(install_at_home("ann", "", "Eclipse/Mods")["ok"].boolean());

  here.write("ann/Downloads/ProjectEclipse-1.0/game/ProjectEclipse_Data/app.info", "");
  CHECK(install_at_home("ann")["ok"].boolean());
  CHECK(path_exists(here / "ann/Downloads/ProjectEclipse-1.0/game/Mods/local.hero/mod.toml"));
  here.write("ann/Games/Eclipse/Eclipse_Data/app.info", "");
  CHECK(contains(install_at_home("ann")["diagnostics"][0]["message"].text(), "several"));
  CHECK(here.say("install local.hero --game absent").status == 2);
  CHECK(here.say("install local.hero --game ann --strict").has("install.no-mods"));
  CHECK_FALSE(path_exists(here / "ann/Mods"));
}

TEST_CASE("a preview can be opened, and a missing viewer is only a warning") {
  NEEDS_POSIX();
  const WithGame here;
  for (const char* name : {"bin/xdg-open", "bin/open"}) {
    here.write(name, "#!/bin/sh\nprintf %s \"$1\" > opened\nexit $STATUS\n");
    std::filesystem::permissions(here / name, std::filesystem::perms::owner_all);
  }
  const Strings command{"preview", "local.hero", "--output", "a $b.png", "--open"};
  CHECK_FALSE(contains(here.run_with(command, {"PATH=" + here / "bin", "STATUS=0"}).dump(), "preview.not-opened"));
  CHECK(here.read("opened") == absolute_path(here / "a $b.png"));
  const Json failed = here.run_with(command, {"PATH=" + here / "bin", "STATUS=3"});
  CHECK((failed["ok"].boolean() && contains(failed.dump(), "preview.not-opened")));
}

TEST_CASE("a dropped model becomes a mod beside it, and a dropped mod is checked and shown") {
  const WithMod here;
  here.write("My Models/Zoë.GLB", here.read("hero.glb"));
  const Outcome dropped = here.run_plain({here / "My Models/Zoë.GLB", "local.hero", "take.bvh"});
  CHECK(dropped.status == 0);
  CHECK(join(list_names(here / "My Models")) == "Zoë.GLB, local.zoe, local.zoe.html");
  CHECK(path_exists(here / "local.hero.html"));
  CHECK(contains(dropped.output, "right foot"));
  CHECK(contains(here.run_plain({"My Models/Zo?.glb"}).output, "local.zoe is up to date"));
  here.write("My Models/zoe.vrm", here.read("hero.glb"));
  here.write("My Models/local.zoe-2.html", "mine");
  CHECK(here.run_plain({"My Models/zoe.vrm"}).status == 0);
  CHECK(join(list_names(here / "My Models")) ==
        "Zoë.GLB, local.zoe, local.zoe-2, local.zoe-2-2.html, local.zoe-2.html, local.zoe.html, zoe.vrm");
  CHECK(here.run_plain({"absent.glb"}).status == 2);
}

TEST_CASE("patterns are expanded in paths, and in nothing else") {
  const WithMod here;
  for (const char* name : {"in/a.glb", "in/B.GLB"}) here.write(name, here.read("hero.glb"));
  here.write("Sword.txt", "");
  CHECK(here.say("import in/*.glb --output-dir Mods --exclude Sword*").json["result"]["succeeded"].integer() == 2);
  CHECK(contains(here.read("Mods/local.a/charpipe.json"), "\"Sword*\""));
  CHECK(here.say("validate M?ds/local.*").json["result"]["mods"].size() == 2);
  CHECK(here.say("inspect in/a*").status == 0);
  CHECK(here.say("inspect in/*").has("usage"));
  CHECK(here.say("inspect in/*.fbx").has("file.missing"));
}

TEST_CASE("a path may be long, and in any script") {
  const WithMod here;
  const std::string deep = "Zoë 忍者 🥋/" + std::string(120, 'a') + "/" + std::string(120, 'b') + "/Модели",
                    mod = deep + "/local.a";
  here.write(deep + "/a.glb", here.read("hero.glb"));
  for (const Strings& command : {Strings{"import", deep + "/a.glb", "--output", here / mod},
                                 {"bake", "builtin:jab", "--into", mod},
                                 {"build", mod, "--check"},
                                 {"package", mod, "--output", mod + ".zip"},
                                 {"validate", deep}})
    CHECK(here.run(command).status == 0);
  CHECK(contains(here.read(mod + "/charpipe.json"), "\"../a.glb\""));
}

TEST_CASE("a name that Windows forbids is refused there") {
  const WithMod here;
  for (const char* name : {"con.png", "NUL.png", "ab:c.png", "what?.png", "dot./a.png"}) {
    INFO(name);
    const Outcome outcome = here.run({"preview", "local.hero", "--steps", "1", "--output", name});
    CHECK(outcome.has("file.name") == on_windows);
    CHECK(outcome.status == (on_windows ? 2 : 0));
  }
}

TEST_CASE("a file that the game holds open is replaced, or else nothing is") {
  const WithMod here;
  const FileSet before = here.files();
  {
    const std::string path = here / "local.hero/scripts/move_list.lua";
    const std::ifstream held(std::filesystem::path(std::u8string(path.begin(), path.end())));
    const Outcome outcome = here.say("bake builtin:jab --into local.hero");
    CHECK(outcome.has("file.in-use") == on_windows);
    CHECK((here.files() == before) == on_windows);
  }
  CHECK(here.say("bake builtin:jab --into local.hero").status == 0);
}

TEST_CASE("a source whose line ends a checkout has changed is not stale") {
  const WithMod here;
  REQUIRE(here.say("retarget take.bvh --strike 1 --into local.hero").status == 0);
  here.write("take.bvh", replace_all(here.read("take.bvh"), "\n", "\r\n"));
  CHECK(here.say("build local.hero").json["result"]["remade"].size() == 0);
}

}  // namespace charpipe::test
