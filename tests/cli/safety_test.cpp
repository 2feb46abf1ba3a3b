// What a command must leave alone. interruption_test.py kills and races a build.
#include <filesystem>

#include "charpipe/base/system.hpp"
#include "charpipe/project/build.hpp"
#include "support/mods.hpp"

namespace charpipe::test {
namespace {

namespace fs = std::filesystem;

constexpr const char* recipe_file = "local.hero/charpipe.json";

struct WithJab : WithMod {
  WithJab() { REQUIRE(say("bake builtin:jab --into local.hero --key Punch --damage 0.1").status == 0); }
  void add_comment(const std::string& script) const {
    write(script_path(script), read(script_path(script)) + "-- mine\n");
  }
  bool has_comment(const std::string& script) const { return contains(read(script_path(script)), "-- mine"); }
  static std::string script_path(const std::string& script) { return "local.hero/scripts/" + script + ".lua"; }
};

/// Each diagnostic with this code, as its severity and its file's name.
std::string blamed(const Outcome& outcome, std::string_view code) {
  Strings rows;
  for (const Json& entry : outcome.json["diagnostics"].items()) {
    if (entry["code"].text() == code) rows.push_back(entry["severity"].text() + " " + file_name(entry["file"].text()));
  }
  return join(rows);
}

}  // namespace

TEST_CASE("a recipe can list only generated files") {
  const WithMod here;
  here.write("local.hero/notes/t.txt", "x");
  here.edit(recipe_file, "\"files\": {", fmt::format(R"("files": {{"notes/t.txt": "{}",)", sha256("x")));
  CHECK(here.say("build local.hero --force").diagnostic("json.value")["location"].text() == "/files/notes/t.txt");
  CHECK(here.read("local.hero/notes/t.txt") == "x");
}

TEST_CASE("nothing is written or removed through a link") {
  NEEDS_POSIX();
  const WithJab here;
  fs::rename(here / "local.hero/localizations", here / "texts");
  fs::create_directory_symlink(here / "texts", here / "local.hero/localizations");
  const FileSet outside = here.files("texts");
  here.edit(recipe_file, "\"title\": \"", "\"title\": \"New ");
  CHECK(here.say("build local.hero --force").status == 1);
  CHECK(failure_of([&] { update_folder(here / "local.hero", {}, {"localizations/eng.toml"}); }).code == "build.link");

  // A journal that came with a download is no way out either.
  for (const char* path : {"localizations/eng.toml", "../texts/eng.toml"}) {
    here.write("local.hero/.charpipe-update/0", "planted");
    here.write("local.hero/.charpipe-update/journal.json",
               Json::array({Json::object({{"path", path}, {"after", sha256(outside.at("eng.toml"))}})}).dump());
    here.say("validate local.hero");
    CHECK((here.files("texts") == outside));
  }
}

TEST_CASE("a build keeps the mod's folder, and the recipe as its user wrote it") {
  NEEDS_POSIX();
  const WithMod here;
  fs::create_symlink("hero.glb", here / "latest.glb");
  here.edit(recipe_file, "\"version\"", R"("$schema": "recipe.schema.json", "version")");
  here.edit(recipe_file, "\"source\": \"../hero.glb\"", "\"source\": \"../latest.glb\"");
  here.edit(recipe_file, "\"title\": \"", "\"title\": \"New ");
  constexpr fs::perms private_file = fs::perms::owner_read | fs::perms::owner_write;
  fs::permissions(here / recipe_file, private_file);
  fs::create_directory(here / "local.hero/empty");
  const auto made_at = fs::last_write_time(here / "local.hero/empty");
  CHECK(here.say("build local.hero").json["result"]["sources"].texts() == Strings{"latest.glb"});
  const Json written = Json::parse(here.read(recipe_file), "");
  CHECK(written["$schema"].text() == "recipe.schema.json");
  CHECK(written["character"]["source"].text() == "../latest.glb");
  CHECK(fs::status(here / recipe_file).permissions() == private_file);
  CHECK((fs::last_write_time(here / "local.hero/empty") == made_at));
  CHECK(here.say("build local.hero --check").status == 0);
}

TEST_CASE("a linked source follows its link, and a linked recipe is not replaced") {
  NEEDS_POSIX();
  const WithMod here;
  fs::create_symlink("hero.glb", here / "latest.glb");
  REQUIRE(here.say("import latest.glb").status == 0);
  here.write("next.glb", here.read("hero.glb") + "    ");
  fs::remove(here / "latest.glb");
  fs::create_symlink("next.glb", here / "latest.glb");
  CHECK(here.say("build local.latest --check").has("build.outdated"));

  fs::rename(here / recipe_file, here / "recipe.json");
  fs::create_symlink("../recipe.json", here / recipe_file);
  CHECK(here.say("bake builtin:jab --into local.hero").has("build.link"));
  CHECK(fs::is_symlink(here / recipe_file));
}

TEST_CASE("adding a move leaves the character alone, whatever the recipe now says of it") {
  const WithMod here;
  here.edit(recipe_file, "\"modelz\": false", "\"modelz\": true");
  fs::remove(here / "hero.glb");
  CHECK(here.say("bake builtin:knockdown --into local.hero").status == 0);
  CHECK(here.say("build local.hero --remove knockdown").status == 0);
}

TEST_CASE("a recipe or a source that is saved during a build is not lost") {
  const WithMod here;
  here.edit(recipe_file, "\"stature\": 1", "\"stature\": 1.1");
  const auto build_while = [&](const std::function<void()>& editor) {
    Diagnostics found;
    const source::LoadOptions load{.on_read = [&](const std::string&, std::string_view) { editor(); }};
    return failure_of([&] { project::rebuild(here / "local.hero", {}, load, found); }).code;
  };
  CHECK(build_while([&] { here.edit(recipe_file, "\"Male\"", "\"Female\""); }) == "build.changed");
  CHECK(contains(here.read(recipe_file), "\"Female\""));
  CHECK(build_while([&] { here.write("hero.glb", here.read("hero.glb") + "    "); }).empty());
  CHECK(here.say("build local.hero").json["result"]["remade"].texts() == Strings{"character"});
}

TEST_CASE("what a killed build of the first release left in a mod is cleared") {
  const WithMod here;
  here.write("local.hero/assets/models/.charpipe-0123456789abcdef/file", "half");
  CHECK(here.say("build local.hero").status == 0);
  CHECK(here.say("validate local.hero").status == 0);
}

TEST_CASE("forcing overwrites nothing that the refusal did not warn of") {
  const WithJab here;
  here.add_comment("moves/jab");
  here.add_comment("character");
  const std::string again = "bake builtin:jab --into local.hero --key Punch --damage 0.2";
  CHECK(blamed(here.say(again), "build.edited") == "error jab.lua, note character.lua");
  CHECK(blamed(here.say(again + " --force"), "build.forced") == "note jab.lua");
  CHECK(here.has_comment("character"));

  here.add_comment("moves/jab");
  here.edit(recipe_file, "\"damage\": 0.2", "\"damage\": 0.3");
  CHECK(blamed(here.say("build local.hero"), "build.edited") == "error jab.lua, warning character.lua");
  CHECK(blamed(here.say("build local.hero --force"), "build.forced") == "note character.lua, note jab.lua");
  CHECK_FALSE(here.has_comment("character"));
}

TEST_CASE("a flag's value is obeyed") {
  const WithJab here;
  here.add_comment("character");
  for (const char* flags : {"--force=false", "--force=0", "--force --force=No"})
    CHECK(here.say(fmt::format("build local.hero {}", flags)).status == 0);
  for (const char* flags : {"--force=perhaps", "--force="})
    CHECK(here.say(fmt::format("build local.hero {}", flags)).has("usage"));
  CHECK(here.has_comment("character"));
  CHECK(here.run_plain({"--json=true", "build", "local.hero", "--force=true"}).output.starts_with("{"));
  CHECK_FALSE(here.has_comment("character"));
  CHECK(here.run_plain({"build", "local.hero", "--json=false"}).output == "local.hero is up to date\n");
}

TEST_CASE("an export replaces only what charpipe wrote") {
  const WithMod here;
  for (const auto& [command, own_file] : {std::pair{"export local.hero --output f.glb", "hero.glb"},
                                          {"export --animation builtin:jab --output scene.glb", "hero.glb"},
                                          {"export --animation builtin:jab --output f.bvh", "take.bvh"},
                                          {"export --output f.xml", "local.hero/assets/models/skin1.xml"},
                                          {"moves --schema --output f.json", recipe_file}}) {
    INFO(command);
    const std::string output(words(command).back());
    here.write(output, here.read(own_file));
    CHECK(here.say(command).has("output.exists"));
    CHECK(here.read(output) == here.read(own_file));
    CHECK(here.say(std::string(command) + " --force").status == 0);
    CHECK(here.say(command).status == 0);
  }
  CHECK(here.say("bake builtin:jab --output f.bytes").has("output.exists"));
  here.write("atlas.json", R"({"frames": {"a": 1}})");
  CHECK(here.say("export --animation builtin:jab --output atlas.json").has("output.exists"));
}

TEST_CASE("a recipe in a code page is warned of, and keeps its bytes") {
  const WithMod here;
  const std::string in_cp1251 = "\xD0\xEE\xED\xE8\xED";
  here.edit(recipe_file, "\"title\": \"", "\"title\": \"" + in_cp1251);
  CHECK(blamed(here.say("build local.hero"), "text.encoding") == "warning charpipe.json");
  here.write("忍.bvh", here.read("take.bvh"));
  REQUIRE(here.say("retarget 忍.bvh --strike 1 --into local.hero").status == 0);
  CHECK(contains(here.read(recipe_file), in_cp1251));
  CHECK(here.say("build local.hero --check").status == 0);
}

TEST_CASE("package compares fingerprints, and opens no source") {
  const WithMod here;
  CHECK_FALSE(here.say("package local.hero").has("build.outdated"));
  // Any attempt to import this would fail, and then nothing would be said.
  here.write("local.hero/trap.blend", "BLENDER-v304");
  here.edit(recipe_file, "\"source\": \"../hero.glb\"", "\"source\": \"trap.blend\"");
  CHECK(here.say("package local.hero").diagnostic("build.outdated")["message"].text() ==
        "a build would change character");
  fs::remove(here / "local.hero/trap.blend");
  CHECK_FALSE(here.say("package local.hero").has("build.outdated"));
}

TEST_CASE("a ZIP leaves out hidden files, backups and sampled points") {
  const WithJab here;
  for (const char* path : {"src/.git/config", "src/.env", "charpipe.json.bak", "src/notes.txt"})
    here.write(join_path("local.hero", path), "x");
  const Outcome packed = here.say("package local.hero");
  const std::string files = join(packed.json["result"]["files"].texts());
  CHECK(contains(files, "src/notes.txt"));
  for (const char* part : {".git", ".env", ".bak", "frames.json"}) CHECK_FALSE(contains(files, part));
  CHECK(blamed(packed, "package.backup") == "note charpipe.json.bak");
  CHECK(path_exists(here / "local.hero/assets/animations/jab.frames.json"));
}

TEST_CASE("a .blend that links to a file outside its folder is refused") {
  NEEDS_PROGRAM("blender");
  const WithMod here;
  here.run_blender(R"(
os.mkdir("private"); os.mkdir("download")
bpy.ops.import_scene.gltf(filepath="hero.glb")
bpy.ops.wm.save_as_mainfile(filepath=os.path.abspath("private/own.blend"))
bpy.ops.wm.read_factory_settings(use_empty=True)
with bpy.data.libraries.load(os.path.abspath("private/own.blend"), link=True) as (theirs, ours): ours.objects = theirs.objects
for item in ours.objects: bpy.context.scene.collection.objects.link(item)
bpy.ops.wm.save_as_mainfile(filepath=os.path.abspath("download/a.blend"))
)");
  CHECK(contains(here.say("import download/a.blend").diagnostic("source.outside")["message"].text(),
                 "../private/own.blend"));
  REQUIRE(here.say("import download/a.blend --allow-outside-files").status == 0);
  CHECK(contains(here.read("local.a/charpipe.json"), "../private/own.blend"));
}

TEST_CASE("a fault in a move's script is blamed on that script") {
  const WithJab here;
  here.edit(WithJab::script_path("moves/jab"), "priority = ", "priority = \"high\" or ");
  const Json fault = here.say("validate local.hero").diagnostic("lua.field");
  CHECK(file_name(fault["file"].text()) == "jab.lua");
  CHECK(fault["line"].integer() > 1);
}

TEST_CASE("a script sees the same order, names and random numbers in every run") {
  const WithMod here;
  here.write("local.hero/scripts/custom.lua", R"(
local first, second, keys = {}, function() end, {}
local all = {jab = 1, kick = 2, sweep = 3, [second] = 4, [first] = 5, [true] = 6, 7, 8, [-0.5] = 9}
for key, value in pairs(all) do
  for _ in pairs(all) do end
  keys[#keys + 1] = value
  all[key], all.kick = nil, nil
end
assert(table.concat(keys) == "97813654" and next(all) == nil, table.concat(keys))
assert(next({jab = 1, kick = 2, sweep = 3}) == "jab" and math.random(3, 3) == 3)
error(tostring(first) .. tostring(second) .. math.random() .. math.random(1000000)))");
  const Outcome first = here.say("validate local.hero");
  CHECK(first.diagnostic("lua.error")["message"].text().starts_with("table: "));
  for (int run = 0; run < 3; ++run) CHECK(here.say("validate local.hero").output == first.output);
}

TEST_CASE("a script is not charged for the fixed order, and a slow one is named") {
  const WithMod here;
  here.write("local.hero/scripts/custom.lua",
             "local t = {} for i = 1, 6000 do t['k' .. i] = i end while next(t) do t[next(t)] = nil end");
  CHECK(here.say("validate local.hero").status == 0);
  here.write("local.hero/scripts/custom.lua", "local _ = ('a'):rep(5000):find('.*.*.*.*.*b')");
  CHECK(blamed(here.say("validate local.hero"), "lua.time") == "error custom.lua");
}

TEST_CASE("a workflow's older command syntax is broken up too") {
  const WithMod here;
  here.edit("local.hero/mod.toml", "name = \"", "name = \"##[error]forged ");
  here.write("pack/##[error]x/mod.toml", "");
  for (const Strings& command : {Strings{"inspect", "local.hero"}, {"validate", "pack"}}) {
    const std::string output = here.run_plain({command[0], command[1], "--format", "github"}).output;
    CHECK(contains(output, "[error]"));
    CHECK_FALSE(contains(output, "##["));
  }
}

TEST_CASE("a clip that is retargeted again has the blows that its sidecar lists") {
  const Workspace here;
  for (const auto& [name, blows] : {std::pair{"uppercut", 1}, {"knockdown", 0}, {"back_handspring", 0}}) {
    INFO(name);
    REQUIRE(here.run({"bake", fmt::format("builtin:{}", name), "--output", "clip.bytes"}).status == 0);
    REQUIRE(here.run({"retarget", "clip.bytes", "--output", name}).status == 0);
    const Json sidecar = Json::parse(here.read(join_path(name, "retargeted.rig.json")), "");
    CHECK(sidecar["attacks"].size() == blows);
  }
}

TEST_CASE("the mod that the first release made still validates, builds and packages") {
  NEEDS_PROGRAM("tar");
  NEEDS_SHARED();
  const Workspace here;
  REQUIRE(run_process({find_program("tar"), "xzf", shared_path("released/1eebe92.tar.gz")}, {.folder = here.path()})
              .succeeded());
  for (const char* source : {"models/riggedfigure.glb", "motion/cmu_135_07.bvh"})
    here.write(file_name(source), read_file(shared_path(join_path("corpus", source))));
  const Json stored = Json::parse(here.read("local.kept/charpipe.json"), "");
  for (const char* command : {"validate", "package", "build", "validate", "package"}) {
    INFO(command);
    CHECK(here.run({command, "local.kept"}).status == 0);
  }
  const Json built = Json::parse(here.read("local.kept/charpipe.json"), "");
  for (const char* key : {"title", "character", "credits", "move_lists", "moves"}) CHECK(built[key] == stored[key]);
  CHECK(here.run({"build", "local.kept", "--check"}).status == 0);
}

}  // namespace charpipe::test
