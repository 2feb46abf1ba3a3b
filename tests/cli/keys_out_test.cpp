#include "charpipe/motion/keying.hpp"
#include "charpipe/rig/skeleton.hpp"
#include "support/mods.hpp"

namespace charpipe::test {
namespace {

/// The mean distance between the joints of two clips, and the worst, in centimetres.
std::pair<double, double> cm_between(const std::string& first_bytes, const std::string& second_bytes) {
  const rig::Clip first = rig::Clip::decode(first_bytes, ""), second = rig::Clip::decode(second_bytes, "");
  REQUIRE(first.sample_count() == second.sample_count());
  double sum = 0, worst = 0;
  for (int i = 0; i < first.sample_count(); ++i) {
    for (const int point : motion::compared_points()) {
      const double cm = 100 * rig::metres_per_unit * distance(first.at(i, point), second.at(i, point));
      sum += cm;
      worst = std::max(worst, cm);
    }
  }
  return {sum / (first.sample_count() * size_of(motion::compared_points())), worst};
}

/// Writes keys.json, bakes it as a user would, and returns the result of the first command.
Json check_round_trip(const Workspace& here, const std::string& name, Strings arguments) {
  const std::string given = join(arguments, " ");
  INFO(given);
  arguments.insert(arguments.begin(), {"retarget", "--output", name, "--keys-out", "keys.json", "--force"});
  const Outcome made = here.run(arguments), baked = here.run({"bake", "keys.json", "--output", "keys.bytes"});
  REQUIRE(made.status == 0);
  REQUIRE(baked.status == 0);
  CHECK_FALSE(made.has("move.keys-far"));
  const Json &result = made.json["result"], &hits = baked.json["result"]["hits"];
  const auto [mean, worst] = cm_between(here.read(name + "/retargeted.bytes"), here.read("keys.bytes"));
  CHECK(mean < 3);
  CHECK(std::abs(mean - result["keys"]["mean_cm"].number()) < 0.02);
  CHECK(std::abs(worst - result["keys"]["worst_cm"].number()) < 0.02);
  REQUIRE(hits.size() == result["hits"].size());
  for (int i = 0; i < hits.size(); ++i) {
    for (const char* member : {"frame", "limb", "kind"}) CHECK(hits[i][member] == result["hits"][i][member]);
  }
  return result;
}

}  // namespace

TEST_CASE("a captured blow becomes a few round keys that give it back") {
  const Workspace here;
  here.write("take.bvh", sample::to_bvh(sample::make_fighter()));
  check_round_trip(here, "punch", {"take.bvh", "--strike", "1", "--mirror"});
  const Json result = check_round_trip(here, "kick", {"take.bvh", "--strike", "2", "--damage", "0.12"});
  const Json move = Json::parse(here.read("keys.json"), "");
  CHECK(move["keys"].size() * 3 < result["samples"].integer());
  CHECK(move["settings"]["damage"].number() == 0.12);
  CHECK(move["settings"]["key"].text() == "Kick");
  CHECK(std::ranges::count_if(move["keys"].items(), [&](const Json& key) {
          return key["time"] == move["settings"]["hits"][0]["time"] && key.has("right_foot");
        }) == 1);
  const std::string text = here.read("keys.json");
  for (const std::string_view line : lines(text)) CHECK(line.size() <= 120);
  for (const std::string_view piece : split(text, '.')) CHECK(piece.find_first_not_of("0123456789") <= 2);
  const Outcome coarse = here.run({"retarget", "take.bvh", "--strike", "2", "--damage", "0.12", "--keys-out",
                                   "coarse.json", "--keys-tolerance", "20"});
  CHECK(coarse.json["result"]["keys"]["count"].integer() < move["keys"].size());
  CHECK(here.names() == "coarse.json keys.bytes keys.json keys.rig.json kick punch take.bvh");
}

TEST_CASE("keys follow spins, somersaults, weapons and loops") {
  const Workspace here;
  for (const std::string name : {"spinning_backfist", "back_kick", "roll", "sword_spin", "step_forward"})
    check_round_trip(here, name, {"builtin:" + name});
}

TEST_CASE("keys leave out what stays in the guard") {
  const Workspace here;
  here.write("nod.json", R"({"version": 1, "keys": [{"time": 0.3, "head": {"bow": 40}}]})");
  check_round_trip(here, "nod", {"nod.json"});
  const Json keys = Json::parse(here.read("keys.json"), "")["keys"];
  REQUIRE(keys.size() == 1);
  CHECK(join(keys[0].keys(), " ") == "time head");
  CHECK(keys[0]["head"].dump() == R"({"bow":40})");
}

TEST_CASE("keys replace only other keys, and only when told to") {
  const WithMod here;
  const std::string command = "retarget take.bvh --strike 2 --into local.hero --keys-out ";
  const FileSet before = here.files();
  here.write("notes.json", R"({"version": 1, "todo": []})");
  for (const char* other : {"notes.json --force", "local.hero/charpipe.json --force"})
    CHECK(here.say(command + other).has("output.exists"));
  CHECK(here.say(command + "keys.txt").status == 2);
  CHECK(here.files() == before);
  REQUIRE(here.say(command + "keys.json").status == 0);
  CHECK(path_exists(here / "local.hero/scripts/moves/front_kick.lua"));
  here.edit("keys.json", "the blow", "my blow");
  CHECK(here.say(command + "keys.json").has("output.exists"));
  CHECK(here.say("retarget keys.json --keys-out keys.json --force").status == 2);
  CHECK(contains(here.read("keys.json"), "my blow"));
  CHECK(here.say("retarget take.bvh --strike 2 --keys-out keys.json --force").status == 0);
  CHECK_FALSE(contains(here.read("keys.json"), "my blow"));
  CHECK(here.say("bake keys.json --into local.hero --name front_kick --damage 0.1 --strict").status == 0);
}

TEST_CASE("the corpus's kicks and punches come back from their keys") {
  NEEDS_SHARED();
  const Workspace here;
  for (const std::string name : {"boxing_toes", "cmu_135_04", "cmu_135_07", "cmu_135_09"}) {
    const Json result = check_round_trip(
        here, name, {shared_path(fmt::format("corpus/motion/{}.bvh", name)), "--strike", "1", "--damage", "0.1"});
    CHECK(result["keys"]["count"].integer() <= 20);
  }
}

}  // namespace charpipe::test
