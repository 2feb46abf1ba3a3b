// MikuMikuDance's files, XPS, SMD, Acclaim's, and downloads.
#include "charpipe/source/load.hpp"
#include "support/formats.hpp"
#include "support/takes.hpp"

namespace charpipe::test {
namespace {

source::Scene from_file(const std::string& name, const std::string& bytes) {
  Diagnostics diagnostics;
  return scene_of(name, bytes, diagnostics);
}

Vec3 place_at(const source::Scene& scene, const std::string& name, double seconds) {
  return source::animated_pose(scene, scene.animations.at(0), seconds)[sample::node_named(scene, name)].origin;
}

}  // namespace

TEST_CASE("PMX, PMD, XPS and SMD give the same fighter as glTF") {
  const source::Scene scene = sample::make_fighter();
  const std::map<std::string, std::string> files{{"a.PMX", to_pmx(sample::make_fighter({sample::Naming::mmd}))},
                                                 {"a.pmd", to_pmd(scene)},
                                                 {"a.mesh.ascii", "\xEF\xBB\xBF" + to_xps(scene, false)},
                                                 {"a.xps", to_xps(scene, true)},
                                                 {"a.smd", to_smd(scene)}};
  for (const auto& file : files) {
    INFO(file.first);
    CHECK(overlap_with_sample(from_file(file.first, file.second)) > 0.97);
    const Diagnostic refusal =
        failure_of([&] { from_file(file.first, file.second.substr(0, file.second.size() / 2)); });
    CHECK(is_one_of(refusal.code, "source.truncated source.invalid"));
  }
  CHECK(from_file("a.pmx", to_pmx(scene)).credit.title == "浪人");
}

TEST_CASE("a count that the file is too small for is refused before anything is allocated") {
  std::string pmd = to_pmd(sample::make_fighter()), vmd = kicking_vmd();
  CHECK(failure_of([&] { from_file("a.pmd", pmd.replace(283, 4, "\xFF\xFF\xFF\x7F")); }).code == "source.truncated");
  CHECK(failure_of([&] { from_file("a.vmd", vmd.replace(69, 4, "\xFF\xFF\xFF\x7F")); }).code == "limit.exceeded");
  CHECK(failure_of([] { from_file("a.mesh.ascii", "20001\n" + std::string(50000, '\n')); }).code == "limit.exceeded");
}

TEST_CASE("an SMD take is the kick that it was made from") {
  const source::Scene scene = sample::make_fighter();
  const motion::Take take = take_of(from_file("a.smd", to_smd(scene, &scene.animations[1])));
  REQUIRE(strikes_in(take) == "front kick right_foot");
  CHECK(std::abs(motion::find_strikes(take)[0].seconds - 0.46) < 0.04);
}

TEST_CASE("a VMD's leg follows its IK bone, with the knee forward") {
  const source::Scene scene = from_file("a.vmd", kicking_vmd());
  CHECK(distance(place_at(scene, "右足首", 1 / 3.0), place_at(scene, "右足首", 0) + Vec3{0, 8, 7}) < 0.02);
  CHECK(distance(place_at(scene, "左足首", 1 / 3.0), place_at(scene, "左足首", 0)) < 1e-6);
  const auto at = [&](const char* name) { return place_at(scene, name, 1 / 6.0); };
  CHECK(at("右ひざ").z > midpoint(at("右足"), at("右足首")).z + 1);
  std::string of_a_camera = kicking_vmd();
  CHECK(failure_of([&] { from_file("a.vmd", of_a_camera.replace(50, 4, 4, '\0')); }).code == "take.no-motion");
}

TEST_CASE("an AMC is played on the ASF beside it, about each bone's own axes") {
  const Workspace here;
  Diagnostics diagnostics;
  here.write("02_01.amc", two_bone_amc());
  const auto read = [&](const source::LoadOptions& options) {
    return source::load_scene(here / "02_01.amc", options, diagnostics);
  };
  CHECK(failure_of([&] { read({}); }).code == "take.skeleton");
  here.write("01.asf", edited(two_bone_asf(), "length 2", "length 5"));
  here.write("02.ASF", two_bone_asf());
  CHECK(distance(place_at(read({}), "End Site", 0), {0, -4, 0}) < 1e-9);
  CHECK(distance(place_at(read({}), "End Site", 1 / 120.0), {-2, -1, 0}) < 1e-9);
  CHECK(distance(place_at(read({.skeleton = here / "01.asf"}), "End Site", 0), {0, -7, 0}) < 1e-9);
  here.write("02.ASF", replace_all(two_bone_asf(), "lower", "shin"));
  CHECK(failure_of([&] { read({}); }).code == "take.skeleton");
}

TEST_CASE("a ZIP is read as it was downloaded, and a path can go on into it") {
  const Workspace here;
  const source::Scene scene = sample::make_fighter();
  const std::string inner = raw_zip({{"Ronin/Ronin.fbx", to_fbx(scene, {.binary = true})}, {"Ronin/Ronin.obj", "v"}});
  here.write("a.ZIP", raw_zip({{"source/Ronin.zip", inner}, {"__MACOSX/._Ronin.glb", "?"}, {"licence.txt", "CC0"}}));
  const Outcome one = here.run({"import", "a.ZIP"});
  CHECK(one.json["result"]["verdict"].text() == "good");
  CHECK(contains(one.diagnostic("source.in-zip")["message"].text(), "source/Ronin/Ronin.fbx"));
  CHECK(here.run({"build", "local.a"}).status == 0);

  here.write("pack.zip", raw_zip({{"Tall.glb", sample::to_glb(sample::make_fighter({.detail = 2}))},
                                  {"é/Short.glb", sample::to_glb(scene)}}));
  CHECK(contains(here.run({"import", "pack.zip"}).diagnostic("source.several")["hint"].text(), "pack.zip/é/Short.glb"));
  CHECK(here.run({"import", "pack.zip/é/Short.glb", "--strict"}).status == 0);
  CHECK(is_folder(here / "local.short"));
  CHECK(here.run({"import", "pack.zip/Tal.glb"}).diagnostic("file.missing")["hint"].text() ==
        "did you mean 'Tall.glb'?");
}

TEST_CASE("a ZIP that is empty, too large or reaches outside itself is refused") {
  const auto code_for = [](const ZipEntry& entry) {
    return failure_of([&] { from_file("a.zip", raw_zip({entry})); }).code;
  };
  CHECK(code_for({"readme.txt", "hello"}) == "source.format");
  CHECK(code_for({.name = "a.glb", .bytes = "glTF", .stated_size = 2'000'000'000}) == "limit.exceeded");
  CHECK(code_for({"../a.glb", "glTF"}) == "source.outside");
}

}  // namespace charpipe::test
