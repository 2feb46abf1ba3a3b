// Slips that are easy to make while working on moves.
#include "charpipe/rig/skeleton.hpp"
#include "support/mods.hpp"

namespace charpipe::test {

TEST_CASE("a preview never replaces a keyed move or a recipe") {
  const WithMod here;
  here.say("moves --copy jab --output jab.json");
  const FileSet before = here.files(".");
  CHECK(here.say("preview local.hero --animation jab.json --output jab.json").status == 2);
  CHECK(here.say("preview local.hero --output local.hero/charpipe.json").has("output.exists"));
  CHECK((here.files(".") == before));
  for (int run = 0; run < 2; ++run)
    CHECK(here.say("preview local.hero --animation jab.json --output points.json").status == 0);
}

TEST_CASE("a mod that is stale, broken or checked out with CRLF is told apart") {
  const WithMod here;
  here.say("bake builtin:jab --into local.hero --damage 0.1 --hit-move knockdown");
  for (const auto& [path, bytes] : here.files()) {
    if (is_one_of(file_extension(path), ".lua .toml .md .json"))
      here.write("local.hero/" + path, replace_all(bytes, "\n", "\r\n"));
  }
  const Outcome again = here.say("bake builtin:knockdown --into local.hero --power 0.6");
  CHECK(again.has("move.replaced"));
  CHECK_FALSE(again.has("build.edited"));
  CHECK(here.say("build local.hero --remove knockdown").has("move.name"));
  CHECK_FALSE(here.say("package local.hero").has("build.outdated"));
  here.edit("local.hero/charpipe.json", "\"damage\": 0.1", "\"damage\": 0.3");
  CHECK(here.say("package local.hero").has("build.outdated"));
  here.say("build local.hero");
  here.write("local.hero/assets/animations/jab.bytes", "");
  CHECK(here.say("build local.hero --check").status == 1);
}

TEST_CASE("settings and keys that cannot be meant are not passed over") {
  const WithMod here;
  CHECK(here.say("bake builtin:jab --damage 12").has("move.unusual"));
  CHECK(here.say("bake builtin:jab --damage 0.1 --cancel 0.05").has("move.unusual"));
  CHECK(here.say("bake builtin:jab --key Forward+Back").has("move.key"));
  here.write("late.json",
             R"({"version":1,"over":"take.bvh","settings":{"strike":2},"keys":[{"time":0.3,"head":{"bow":9}}]})");
  CHECK(here.say("bake late.json").has("move.cut"));
  here.write("twice.json", R"({"version":1,"keys":[{"time":0.3,"head":{"bow":9},"head":{"turn":9}}]})");
  CHECK(here.say("bake twice.json").diagnostic("json.key")["location"].text() == "/keys/0/head");
  CHECK(here.say("retarget take.bvh --no-strikes --output calm").json["result"]["hits"].size() == 0);
}

TEST_CASE("the manual's keyed move bakes, and a mirrored jab reaches no further") {
  const Workspace here;
  const std::string page = read_file(project_path("docs/keys.md"));
  const std::size_t start = page.find("```json\n") + 8;
  here.write("palm.json", page.substr(start, page.find("```", start) - start));
  CHECK(here.run({"bake", "palm.json", "--strict"}).status == 0);
  const auto reach = [&](const Strings& words) { return here.run(words).json["result"]["reach"].number(); };
  CHECK(std::abs(reach({"bake", "builtin:jab", "--mirror"}) - reach({"bake", "builtin:jab"})) < 10);
}

TEST_CASE("a dodge keeps its travel") {
  std::vector<motion::Posture> postures(25, motion::guard_posture());
  for (int i = 0; i < size_of(postures); ++i) move_by(postures[i], x_axis * (-200 * smoothstep(0, 24, i)));
  const motion::Motion dodge = motion_of(motion::native_take(postures, 60, motion::Take::Origin::clip), {});
  CHECK(dodge.poses.back()[rig::point::pivot].x < -130);
  CHECK(failures(dodge).empty());
}

}  // namespace charpipe::test
