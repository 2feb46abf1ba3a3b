// What needs no tracker. tests/video has the rest.
#include "charpipe/base/system.hpp"
#include "support/footage.hpp"
#include "support/mods.hpp"

namespace charpipe::test {

TEST_CASE("landmarks are a take for inspect, retarget and a recipe, as people save them") {
  const WithMod here;
  const std::string text = tracking::landmarks_text(landmarks_json(filmed({.jitter_pixels = 2})), "gone.mp4");
  here.write("Coup é.LANDMARKS.JSON", std::string(byte_order_mark) + replace_all(text, "\n", "\r\n"));
  const Json inspected = here.run({"inspect", "Coup é.LANDMARKS.JSON"}).json["result"];
  CHECK(inspected["format"].text() == "landmarks");
  CHECK(inspected["strikes"][1]["limb"].text() == "right_foot");

  here.write("other.json", replace_all(replace_all(text, "left_", "L"), "right_toe", "RBigToe"));
  REQUIRE(here.say("retarget other.json --strike 2 --into local.hero --name boot --damage 0.1").status == 0);
  CHECK(contains(here.script("boot"), "ECalf_2"));
  CHECK(here.say("validate local.hero --strict --motion").status == 0);
  CHECK(here.say("build local.hero").json["result"]["changed"].size() == 0);
  CHECK(here.say("inspect other.json --slow-motion 2").json["result"]["seconds"].number() == 1);
  CHECK(here.say("retarget other.json --hit 1.26 --limb left_foot --output wrong").has("move.other-limb"));
  CHECK_FALSE(here.say("retarget other.json --hit 1.26 --limb right_foot --output right").has("move.other-limb"));
  CHECK(contains(here.say("inspect otter.json").diagnostic("file.missing")["hint"].text(), "'other.json'"));
  CHECK(here.say("export hero.glb --clip other.json --strike 2 --output out.glb").status == 0);
  CHECK(here.say("preview local.hero --animation other.json --output out.png").status == 0);
  for (const char* flags : {"--person 2", "--fps 60", "--action a"})
    CHECK(here.say(fmt::format("inspect other.json {}", flags)).has("move.settings"));
  CHECK(here.say("inspect take.bvh --slow-motion 2").has("move.settings"));
}

TEST_CASE("a fault in a landmarks file is refused by its place") {
  const Workspace here;
  const std::string text = landmarks_json(filmed({.seconds = 0.5})).dump();
  for (const auto& [old_text, new_text, place] :
       std::vector<std::array<const char*, 3>>{{"\"version\":1", "\"version\":2", "/version"},
                                               {"\"width\":1280", "\"width\":-3", "/width"},
                                               {"left_knee", "left_kneecap", "/names"},
                                               {"\"seconds\":0.1,", "\"seconds\":0,", "/frames/3/seconds"},
                                               {"\"points\":[[", "\"points\":[null,[", "/frames/0/points"},
                                               {",1],", ",7],", "/frames/0/points/0"},
                                               {",1],", "],", "/frames/0/points/0"}}) {
    here.write("a.landmarks.json", edited(text, old_text, new_text));
    const Outcome outcome = here.run({"inspect", "a.landmarks.json"});
    CHECK(outcome.status == 1);
    CHECK(outcome.diagnostic("landmarks.value")["location"].text() == place);
  }
}

TEST_CASE("without the tracker a video gets the command that sets it up, and nothing is replaced") {
  const Workspace here;
  here.write("kick.MOV", "any");
  const auto run = [&](Strings words) {
    words.insert(words.begin(), binary_path());
    return run_process(words, {.folder = here.path(), .environment = {"CHARPIPE_TRACKER=" + here / "none"}});
  };
  for (const char* command : {"track", "inspect", "retarget"}) {
    const ProcessResult result = run({command, "kick.MOV"});
    CHECK(result.status == 2);
    CHECK(contains(result.errors, "charpipe track --setup"));
  }
  here.write("mine.json", "{}");
  CHECK(contains(run({"track", "kick.MOV", "--output", "mine.json"}).errors, "--force"));
  CHECK(here.names() == "kick.MOV mine.json");
}

}  // namespace charpipe::test
