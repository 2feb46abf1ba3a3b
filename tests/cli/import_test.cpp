#include "support/fixtures.hpp"

namespace charpipe::test {
namespace {

struct WithModel : Workspace {
  explicit WithModel(const std::string& name = "hero.glb", const sample::Options& options = {}) {
    write(name, sample::to_glb(sample::make_fighter(options)));
  }

  FileSet files(const std::string& folder) const {
    FileSet found;
    for (const FileEntry& entry : list_files(*this / folder)) found[entry.path] = read(folder + "/" + entry.path);
    return found;
  }
};

}  // namespace

TEST_CASE("help and version succeed and wrong usage names the fix") {
  const Workspace here;
  CHECK(here.run_plain({"--version"}).output.starts_with("charpipe 0."));
  for (const char* command :
       {"import", "retarget", "build", "bake", "validate", "preview", "package", "inspect", "export"}) {
    const Outcome help = here.run_plain({command, "--help"});
    CHECK(help.status == 0);
    CHECK(contains(help.output, fmt::format("Examples:\n  charpipe {} ", command)));
    CHECK(here.run({command}).status == 2);
  }
  CHECK(here.run({"improt"}).diagnostic("usage")["hint"].text() == "did you mean 'import'?");
  CHECK(here.run({"import", "a.glb", "--titel", "x"}).diagnostic("usage")["hint"].text() == "did you mean '--title'?");
  CHECK(here.run({"import", "a.glb", "--max-vertices", "3501"}).has("usage"));
  CHECK(here.run({"validate", ".", "--ignore", "no.such"}).has("usage"));
  const Outcome missing = here.run_plain({"import", "gone.glb"});
  CHECK(missing.status == 2);
  CHECK(missing.output.empty());
  CHECK(missing.errors.starts_with("gone.glb: error: no such file"));
  CHECK(here.names().empty());
}

TEST_CASE("import writes a complete mod that passes strictly") {
  const WithModel here("Héro Final.GLB");
  REQUIRE(
      here.run({"import", "Héro Final.GLB", "--strict", "--voice", "female", "--credit", "Someone", "--licence", "CC0"})
          .status == 0);
  const FileSet files = here.files("local.hero-final");
  Strings names;
  for (const auto& [path, bytes] : files) {
    names.push_back(path);
    CHECK_FALSE(contains(bytes, here.path()));
  }
  CHECK(join(names, " ") ==
        "CREDITS.md README.md assets/models/body.xml assets/models/empty.xml assets/models/skin1.xml charpipe.json "
        "import.json "
        "localizations/eng.toml mod.toml preview.png scripts/character.lua scripts/main.lua scripts/move_list.lua");
  CHECK(here.run({"validate", "local.hero-final"}).json["diagnostics"].size() == 0);
  const Json report = Json::parse(files.at("import.json"), "");
  CHECK(report["warrior"].text() == "local.hero-final:warriors/authored_character");
  CHECK(report["mapping"]["left_forearm"].text() == "forearm.L");
  CHECK(report["source_sha256"].text() == sha256(here.read("Héro Final.GLB")));
  CHECK(contains(files.at("scripts/character.lua"), "voice = \"Female\""));
  for (const char* credit : {"Someone", "CC0", "The charpipe authors"}) CHECK(contains(files.at("CREDITS.md"), credit));
  const Json recipe = Json::parse(files.at("charpipe.json"), "");
  CHECK(recipe["character"]["source"].text() == "../Héro Final.GLB");
  CHECK(recipe["files"]["mod.toml"].text() == sha256(files.at("mod.toml")));
}

TEST_CASE("the same input gives the same bytes in any folder and with any threads") {
  const WithModel first, second;
  first.run({"import", "hero.glb", "--max-vertices", "600", "--jobs", "1", "--modelz"});
  second.run({"import", "--source", second / "hero.glb", "--max-vertices", "600", "--jobs", "7", "--modelz", "--output",
              "local.hero/"});
  CHECK((first.files("local.hero") == second.files("local.hero")));
  CHECK(first.files("local.hero").contains("assets/models/skin1.modelz"));
}

TEST_CASE("an import ends with a verdict and its reasons, and a title is never an exporter's placeholder") {
  const WithModel here;
  CHECK(contains(here.run_plain({"import", "hero.glb"}).output, "verdict   good"));
  source::Scene scene = sample::make_fighter();
  remove_bone(scene, "hand.L");
  scene.credit.title = "undefined";
  here.write("one_hand.glb", sample::to_glb(scene));
  const Outcome outcome = here.run({"import", "one_hand.glb"});
  CHECK(outcome.status == 0);
  CHECK(outcome.json["result"]["verdict"].text() == "doubtful");
  CHECK(outcome.json["result"]["reasons"].texts() ==
        Strings{outcome.diagnostic("roles.synthesised")["message"].text()});
  CHECK(contains(here.read("local.one_hand/mod.toml"), "name = \"one hand\""));
}

TEST_CASE("a refused import says why and what next and leaves nothing") {
  const WithModel here;
  source::Scene scene = sample::make_fighter();
  for (const auto& [bone, twin] : {std::pair{"coat1.L", "thigh.L"}, {"coat2.L", "shin.L"}, {"coat3.L", "foot.L"}})
    scene.nodes[sample::node_named(scene, bone)].name = twin;
  here.write("two.glb", sample::to_glb(scene));
  here.write("cut.glb", here.read("hero.glb").substr(0, 30000));
  here.write("local.taken/mine.txt", "mine");
  const std::string before = here.names();
  const std::vector<std::pair<Strings, std::string>> cases{
      {{"cut.glb"}, "source.truncated"},
      {{"two.glb"}, "roles.ambiguous"},
      {{"hero.glb", "--output", "local.taken"}, "output.exists"},
      {{"hero.glb", "--mod-id", "My Fighter"}, "mod.id"},
      {{"hero.glb", "--output", "Mods/core"}, "mod.id"},
      {{"hero.glb", "--output", "a", "--mod-id", "b"}, "mod.folder-name"},
      {{"hero.glb", "--armature", "Other"}, "armature.unknown"}};
  for (auto [arguments, code] : cases) {
    arguments.insert(arguments.begin(), "import");
    const Outcome outcome = here.run(arguments);
    CHECK(outcome.status == 1);
    CHECK(outcome.diagnostic(code)["hint"].text().size() > 10);
    CHECK(here.names() == before);
  }
  const Json refused = here.run({"import", "two.glb"}).json["result"];
  CHECK(refused["verdict"].text() == "refused");
  CHECK(contains(refused["reasons"][0].text(), "ambiguous"));
  CHECK(here.files("local.taken") == FileSet{{"mine.txt", "mine"}});
}

TEST_CASE("any title gives a valid mod or a clear refusal") {
  const WithModel here;
  int count = 0;
  for (const std::string title :
       {"Say \"hi\" # now", "C:\\new\\", "]] os.exit() --[[", "</script><b>&amp;", "忍者 くノ一", "${moves}"}) {
    const std::string folder = fmt::format("local.t{}", ++count);
    REQUIRE(here.run({"import", "hero.glb", "--output", folder, "--title", title, "--strict"}).status == 0);
    CHECK(here.run({"inspect", folder}).json["result"]["name"].text() == title);
  }
  for (const std::string& title : Strings{"a\nb", "bell\a", "  ", std::string(81, 'x')})
    CHECK(here.run({"import", "hero.glb", "--title", title}).has("mod.title"));
  // Windows' command line is Unicode, and cannot hold a stray byte.
  if (!on_windows) CHECK(here.run({"import", "hero.glb", "--title", "\xFF"}).has("mod.title"));
}

TEST_CASE("a mapping file works however it was saved") {
  const WithModel here;
  here.write("map.json", "\xEF\xBB\xBF{\r\n\"head\": \"neck\"\r\n}\r\n");
  CHECK(here.run({"import", "hero.glb", "--mapping", "map.json"}).json["result"]["import"]["mapping"]["head"].text() ==
        "neck");
}

TEST_CASE("inspect describes a character even if import would refuse it") {
  const WithModel here("hero.glb", {.units_per_metre = 100, .z_up = true});
  const Json result = here.run({"inspect", "hero.glb"}).json["result"];
  CHECK(result["up"].text() + result["facing"].text() == "+Z-Y");
  CHECK(std::abs(result["height"].number() - 184) < 3);
  CHECK(result["mapping_reasons"]["chest"].text() == "where the arms branch");
  CHECK(result["meshes"][2]["class"].text() == "hair");
  CHECK(result["clips"][1]["name"].text() == "Kick");
  CHECK(result["licence"]["licence"].text() == "MIT");
  here.write("stubby.glb", sample::to_glb(sample::make_fighter({.arm_scale = 0.2})));
  const Outcome refused = here.run({"inspect", "stubby.glb"});
  CHECK(refused.has("body.not-humanoid"));
  CHECK_FALSE(refused.json["result"]["importable"].boolean(true));
  CHECK(refused.json["result"]["bones"].size() > 50);
}

TEST_CASE("build applies the recipe and loses nothing of the user's") {
  const WithModel here;
  here.run({"import", "hero.glb"});
  CHECK(here.run({"build", "local.hero"}).json["result"]["changed"].size() == 0);
  const auto edit = [&](const std::string& path, const char* old_text, const char* new_text) {
    here.write("local.hero/" + path, edited(here.read("local.hero/" + path), old_text, new_text));
  };
  here.write("local.hero/scripts/custom.lua", "error('mine')");
  CHECK(here.run({"validate", "local.hero"}).diagnostic("lua.error")["message"].text() == "mine");
  here.write("local.hero/scripts/custom.lua", "local mine = 1");
  edit("scripts/character.lua", "level = 1", "level = 9");
  edit("charpipe.json", "\"springs\": {}", R"("springs": {"hair*": false})");
  CHECK(here.run({"build", "local.hero"}).json["result"]["import"]["springs"].size() == 6);
  CHECK(contains(here.read("local.hero/scripts/character.lua"), "level = 9"));

  edit("charpipe.json", "Male", "Female");
  const FileSet before = here.files("local.hero");
  CHECK(here.run({"build", "local.hero"}).diagnostic("build.edited")["severity"].text() == "error");
  CHECK((here.files("local.hero") == before));
  CHECK(here.run({"build", "local.hero", "--force"}).status == 0);
  CHECK(contains(here.read("local.hero/scripts/character.lua"), "Female"));
  CHECK(here.read("local.hero/scripts/custom.lua") == "local mine = 1");

  edit("charpipe.json", "hero.glb", "moved.glb");
  CHECK(here.run({"build", "local.hero"}).has("file.missing"));
  edit("charpipe.json", "\"twist\"", "\"twsit\"");
  CHECK(here.run({"build", "local.hero"}).diagnostic("json.key")["location"].text() == "/character/twsit");
}

}  // namespace charpipe::test
