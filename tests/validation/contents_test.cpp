#include <filesystem>

#include "charpipe/modfile/ids.hpp"
#include "support/checked.hpp"

namespace charpipe::test {
namespace {

std::vector<ZipEntry> entries_of(const std::string& wrapper) {
  std::vector<ZipEntry> entries;
  for (const auto& [path, bytes] : good_mod()) entries.push_back({wrapper + path, bytes});
  return entries;
}

std::string zip_faults(const std::string& bytes) {
  Diagnostics diagnostics;
  attempt(diagnostics,
          [&] { validation::validate_mod(modfile::zip_tree(bytes, "m.zip", diagnostics), {}, diagnostics); });
  return summary(diagnostics);
}

std::string zip_faults_with(const std::vector<ZipEntry>& extra) {
  std::vector<ZipEntry> entries = entries_of("any/");
  entries.insert(entries.end(), extra.begin(), extra.end());
  return zip_faults(raw_zip(entries));
}

FileSet with_skin_nodes(int count) {
  std::string nodes;
  for (int i = 3; i < count; ++i) nodes += fmt::format("<Extra{} Type=\"Node\"/>", i);
  return with_edit("assets/models/skin1.xml", "</Nodes>", nodes + "</Nodes>");
}

}  // namespace

TEST_CASE("the small mod draws no diagnostic at all") { CHECK(summary(validated(good_mod()), true).empty()); }

TEST_CASE("the manifest is read by the game's grammar") {
  const std::string syntax = "error manifest.syntax", value = "error manifest.value", range = "error manifest.range";
  check_breaks("mod.toml",
               {{"schema = 1\n", "\xEF\xBB\xBF# hello\r\n  schema=1 # one\r", ""},
                {"\"Test\"", R"("忍 # \"x\" \\ \t")", ""},
                {"1.0.0", "1.2.3-rc.1+build.05", ""},
                {">=1.0 <2.0", "1", ""},
                {"\"Test\"", R"("\u00e9")", syntax},
                {"\"Test\"", "'Test'", syntax},
                {"\"Test\"", "\"\"\"Test\"\"\"", syntax},
                {"\"Test\"", "\"T\xE9st\"", "error text.encoding"},
                {"\"Test\"", "\"  \"", value},
                {"[\"Tests\"]", "[\"Tests\",]", syntax},
                {"[\"Tests\"]", "[\n\"Tests\"]", syntax},
                {"[\"Tests\"]", "[]", value},
                {"[\"Tests\"]", R"(["a", " a"])", value},
                {"schema = 1", "schema = 1.0", value},
                {"schema = 1", "schema = 1\napi = \">=0.22\"", "error manifest.key"},
                {"schema = 1", "schema = 1\nschema = 1", "error manifest.key"},
                {"name =", "Name =", "error manifest.key, error manifest.missing-key"},
                {"1.0.0", "1.00.0", "error manifest.version"},
                {"1.0.0", "1.0", "error manifest.version"},
                {"local.test", "local.other", "error mod.folder-name"},
                {"local.test", "Local.Test", "error mod.folder-name, error mod.id"},
                {"scripts/main.lua", "main.lua", "error manifest.entrypoint"},
                {"scripts/main.lua", "scripts/gone.lua", "error manifest.entrypoint"},
                {"entrypoint", "# entrypoint", "warning manifest.no-entrypoint"},
                {"\"content.register\"", "\"content.register\", \"A B\"", value},
                {"\"content.register\"", "", "error lua.capability"},
                {"<2.0\"", "<2.0\"\n[[ dependencies ]]", syntax},
                {"<2.0\"", "<2.0\"\n[[dependencies]]\nid = \"core\"\nversion = \"1\"", "error manifest.dependency"},
                {"version = \">=1.0 <2.0\"", "", "error manifest.dependency"},
                {">=1.0 <2.0", "^1.0", range},
                {">=1.0 <2.0", ">= 1.0", range},
                {">=1.0 <2.0", ">1", "error manifest.core-version"}});
  FileSet bare = good_mod();
  bare.erase("mod.toml");
  CHECK(summary(validated(bare)) == "error mod.no-manifest");
}

TEST_CASE("localization files are read by the game's grammar") {
  check_breaks("localizations/eng.toml", {{"title", "zones/a.b", ""},
                                          {"title", "\xEF\xBB\xBFtitle", "error text.byte-order-mark"},
                                          {"title", "[texts]\ntitle", "error localization.syntax"},
                                          {"title", "\"title\"", "warning localization.quoted-key"},
                                          {"title", "a//b", "error localization.key"},
                                          {"\"Test\"", "\"\"", "error localization.value"},
                                          {"\"Test\"", R"("\x41")", "error localization.value"},
                                          {"title", "TITLE = \"x\"\ntitle", "error localization.duplicate"}});
  CHECK(summary(validated(with_file("localizations/fra.toml", "titre = \"x\""))) == "error localization.fallback");
  CHECK(summary(validated(with_file("localizations/more/fra.toml", ""))) == "error localization.file");
}

TEST_CASE("assets are indexed as the game indexes them") {
  const auto adding = [](const char* path) { return summary(validated(with_file(path, "x"))); };
  CHECK(adding("notes/anything").empty());
  CHECK(adding("assets/animations/kick.frames.json").empty());
  CHECK(adding("assets/animations/kick.html") == "error asset.clash");
  CHECK(adding("assets/animations/kick.PNG") == "error asset.clash, error lua.asset");
  CHECK(adding("assets/animations/kick.json") == "error asset.clash");
  CHECK(adding("assets/LICENSE") == "error asset.name");
  CHECK(adding("assets/models/.gitkeep") == "error asset.name");
  CHECK(adding("assets/theme.OGG") == "error asset.audio-format");
  CHECK(adding("Assets/a.txt") == "error asset.folder-case");
  CHECK(adding("assets/models/unused.xml") == "error xml.syntax");

  const Workspace here;
  write_new_folder(here / "local.test", good_mod());
  NEEDS_POSIX();
  std::filesystem::create_symlink("../mod.toml", here / "local.test/assets/link.toml");
  CHECK(summary(validation::validate_paths({here / "local.test"}, {})[0].diagnostics) == "error asset.link");
}

TEST_CASE("a mod's models and clips are checked against its own fighter") {
  check_breaks("assets/models/skin1.xml", {{"Weight1=\"0.75\"", "Weight1=\"0.7\"", "error skin.weight-sum"},
                                           {"<?xml", "\xEF\xBB\xBF<?xml", "error text.byte-order-mark"}});
  check_breaks("assets/models/body.xml",
               {{"Mass=\"0.77293\"", "Mass=\"0.8\"", "error sidecar.rig"}, {"<Nodes>", "<Nodes>\n", ""}});
  FileSet files = with_file("assets/animations/kick.bytes", rig::Clip(std::vector<rig::Pose>(30, {x_axis})).encode());
  CHECK(summary(validated(files)) == "error clip.node-count, error sidecar.clip");
  files = with_file("assets/models/skin1.modelz", gzip(small_skin()));
  files.erase("assets/models/skin1.xml");
  CHECK(summary(validated(files)).empty());
  CHECK(summary(validated(with_file("assets/models/skin1.modelz", gzip(std::string(17 * mebibyte, ' ')), files))) ==
        "error limit.exceeded");
}

TEST_CASE("one pass finds faults in every part") {
  FileSet files = with_edit("assets/models/skin1.xml", "Weight1=\"0.75\"", "Weight1=\"0.7\"");
  files["scripts/main.lua"] = "local = 1";
  files["mod.toml"] = edited(files["mod.toml"], "1.0.0", "one");
  files["assets/animations/kick.bytes"].pop_back();
  CHECK(summary(validated(files)) ==
        "error clip.truncated, error lua.syntax, error manifest.version, error sidecar.clip, error skin.weight-sum");
}

TEST_CASE("the node budget counts the equipment that Shadow wears") {
  CHECK(summary(validated(with_skin_nodes(2366)), true).empty());
  CHECK(summary(validated(with_skin_nodes(2367)), true) == "note budget.heaviest");
  CHECK(summary(validated(with_skin_nodes(3520)), true) == "warning budget.typical");
  CHECK(summary(validated(with_skin_nodes(4030)), true) == "error model.node-limit");
  CHECK(summary(validated(with_skin_nodes(2000), {.equipment = {2100, 2200, true, {"Extra9"}}})) ==
        "warning budget.name-clash, warning budget.typical");
}

TEST_CASE("a ZIP is held to the installer's rules") {
  CHECK(zip_faults(raw_zip(entries_of(""))).empty());
  CHECK(zip_faults_with({{"any/empty/"}, {"__MACOSX/x"}, {".DS_Store"}}).empty());
  for (const char* name :
       {"any/../x", "/any/x", "any\\x", "any/c:x", "any/aux.txt", "any/x.", "any/a//b", "any/a?", "__MACOSX/../x"}) {
    INFO(name);
    CHECK(zip_faults_with({{name}}) == "error zip.path");
  }
  CHECK(zip_faults_with({{std::string("any/a\0b.txt", 11)}}) == "error zip.path");
  CHECK(zip_faults_with({{"any/a b.txt"}, {"any/c d.txt"}}).empty());
  CHECK(zip_faults_with({{"any/link", "/etc", 0120777}}) == "error zip.link");
  CHECK(zip_faults_with({{"any/a"}, {"any/A"}}) == "error zip.duplicate");
  CHECK(zip_faults_with({{"any/a"}, {"any/a/b"}}) == "error zip.duplicate");
  CHECK(zip_faults_with({{"readme.txt"}}) == "error zip.outside");
  CHECK(zip_faults_with({{"other/mod.toml"}}) == "error zip.manifest");
  CHECK(zip_faults_with({{.name = "any/a", .flags = 1}}) == "error zip.method");
  CHECK(zip_faults_with({{.name = "any/a", .method = 12}}) == "error zip.method");
  CHECK(zip_faults_with({{"any/é.txt"}}) == "warning zip.name-encoding");
  CHECK(zip_faults(raw_zip(entries_of("a/b/"))) == "error zip.manifest");
  CHECK(zip_faults(raw_zip(entries_of("")).substr(0, 900)) == "error zip.damaged");
  CHECK(zip_faults(modfile::write_zip(with_edit("mod.toml", "local.test", "con.test"), "x")) == "error mod.id");
}

TEST_CASE("a decompression bomb is refused without being unpacked") {
  CHECK(zip_faults_with({{.name = "any/big", .stated_size = 300 * mebibyte}}) == "error zip.size");
  CHECK(zip_faults_with({{.name = "any/liar", .bytes = std::string(8 * mebibyte, '\0'), .stated_size = 10}}) ==
        "error zip.damaged");
  std::vector<ZipEntry> many(5, {.stated_size = 250 * mebibyte});
  for (int i = 0; i < 5; ++i) many[i].name = fmt::format("any/{}", i);
  CHECK(zip_faults_with(many) == "error zip.size");
  CHECK(zip_faults_with(std::vector<ZipEntry>(10000, {.name = "any/", .method = 0})) == "error zip.size");
}

TEST_CASE("default ids keep what the game's alphabet allows") {
  CHECK(modfile::default_mod_id("Éowyn (final) v2") == "local.eowyn-final-v2");
  CHECK(modfile::default_mod_id("忍者") == "local.fighter");
}

TEST_CASE("a sound must be 16-bit PCM") {
  const auto wav = [](std::uint16_t bits, std::uint16_t tag = 1, std::uint32_t data_size = 4) {
    std::string bytes = "RIFFsizeWAVEfmt ";
    append(bytes, std::array<std::uint16_t, 10>{16, 0, tag, 1, 8000, 0, 16000, 0, 2, bits});
    bytes += "data";
    append(bytes, std::array<std::uint32_t, 2>{data_size, 0});
    return summary(validated(with_file("assets/hit.wav", bytes)));
  };
  CHECK(wav(16).empty());
  CHECK(wav(24) == "error asset.audio-format");
  CHECK(wav(16, 0xFFFE) == "error asset.audio-format");
  CHECK(wav(16, 1, 400) == "error asset.audio-format");
}

TEST_CASE("a sprite must say what it is, and name a picture") {
  const auto sprite = [](const std::string& text) {
    return summary(validated(with_file("assets/sprites/a.asset", text)));
  };
  CHECK(sprite("texture=textures/a.png\n") == "error asset.sprite");
  CHECK(sprite("type=sprite\r\ntexture=textures/gone.png\r\n") == "error asset.sprite");
}

TEST_CASE("many small packed models cannot stand for gigabytes") {
  const std::string padded = gzip("<Scene>" + std::string(15 * mebibyte, ' ') + "</Scene>");
  FileSet files = good_mod();
  for (int i = 0; i < 30; ++i) files[fmt::format("assets/models/m{}.modelz", i)] = padded;
  CHECK(summary(validated(files)) == "error limit.exceeded");
  std::string tags = "<Scene>";
  while (tags.size() < 8 * mebibyte) tags += "<a/>";
  CHECK(summary(validated(with_file("assets/models/m.xml", tags + "</Scene>"))) == "error limit.exceeded");
}

}  // namespace charpipe::test
