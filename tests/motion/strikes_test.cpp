// Blows and their look-alikes, keyed over the guard.
#include "charpipe/motion/keys.hpp"
#include "charpipe/motion/library.hpp"
#include "support/takes.hpp"

namespace charpipe::test {
namespace {

motion::Take keyed_take(const std::string& keys) {
  return motion::KeyedMove(Json::parse(R"({"version": 1, "keys": [)" + keys + "]}", "a.json"), "a.json")
      .perform(nullptr);
}

constexpr const char* elbow_keys = R"(
  {"time": 0.3, "pelvis": {"turn": 0}, "chest": {"turn": -10}, "right_hand": {"body": [0.16, 0, 0.12], "bend": [-1, -0.3, -0.5]}},
  {"time": 0.48, "pelvis": {"offset": [0.2, 0, 0], "turn": 85}, "chest": {"turn": 45}, "right_foot": {"heel": 30},
   "right_hand": {"body": [0.12, 0, 0.24], "bend": [1, 0.1, -0.2]}},
  {"time": 0.6, "pelvis": {"offset": [0.2, 0, 0], "turn": 85}, "chest": {"turn": 45}, "right_hand": {"body": [0.12, 0, 0.24], "bend": [1, 0.1, 0]}},
  {"time": 1.2, "pelvis": {"turn": 0}})";
constexpr const char* knee_keys = R"(
  {"time": 0.3, "pelvis": {"offset": [0.1, 0, 0], "turn": 20}, "right_foot": {"offset": [0, 0, 0]}},
  {"time": 0.55, "pelvis": {"offset": [0.3, 0.1, 0], "turn": 80, "bow": -15}, "right_foot": {"at": [0.5, 0.68, -0.08], "bend": [1, 1, 0]}},
  {"time": 0.95, "pelvis": {"offset": [0.05, 0, 0], "turn": 10}, "right_foot": {"offset": [0, 0, 0]}})";
constexpr const char* head_butt_keys = R"(
  {"time": 0.3, "pelvis": {"turn": 60}},
  {"time": 0.7, "pelvis": {"turn": 70, "bow": -10}, "chest": {"bow": -18}, "head": {"bow": -12}},
  {"time": 0.86, "pelvis": {"offset": [0.12, 0, 0], "turn": 70, "bow": 14}, "chest": {"bow": 20}, "head": {"bow": 14}},
  {"time": 1.4, "pelvis": {"turn": 40, "bow": 0}, "chest": {"bow": 0}})";

}  // namespace

TEST_CASE("an elbow, a knee and a head butt are found as such, on either side") {
  motion::Take elbow = keyed_take(elbow_keys), knee = keyed_take(knee_keys);
  CHECK(strikes_in(elbow) == "elbow right_elbow");
  CHECK(strikes_in(knee) == "knee right_knee");
  CHECK(strikes_in(keyed_take(head_butt_keys)) == "headbutt head");
  for (motion::Take* take : {&elbow, &knee}) {
    for (motion::Posture& posture : take->postures) posture = motion::mirrored(posture);
  }
  CHECK(strikes_in(elbow) + ", " + strikes_in(knee) == "elbow left_elbow, knee left_knee");
}

TEST_CASE("each of them becomes a move that hits with that part") {
  const Workspace here;
  here.write("hero.glb", sample::to_glb(sample::make_fighter()));
  REQUIRE(here.run({"import", "hero.glb"}).status == 0);
  for (const auto& [name, keys, key, edge] :
       {std::tuple<std::string, const char*, const char*, const char*>{"elbow", elbow_keys, "Up+Punch", "EForearm_"},
        {"knee", knee_keys, "Up+Kick", "EThigh_"},
        {"butt", head_butt_keys, "Down+Punch", "EHead"}}) {
    here.write(name + ".json", fmt::format(R"({{"version": 1, "keys": [{}]}})", keys));
    const Outcome outcome = here.run({"bake", name + ".json", "--into", "local.hero", "--key", key, "--damage", "0.1"});
    INFO(name << outcome.output);
    REQUIRE(outcome.status == 0);
    CHECK(contains(here.read("local.hero/scripts/moves/" + name + ".lua"), edge));
  }
}

TEST_CASE("a wave, a bow, a cheer and every reaction have no blow") {
  const Strings harmless{
      R"({"time": 0.4, "right_hand": {"body": [0.1, 0.5, -0.2]}}, {"time": 0.6, "right_hand": {"body": [0.1, 0.5, 0.15]}},
         {"time": 0.8, "right_hand": {"body": [0.1, 0.5, -0.25]}}, {"time": 1.5, "right_hand": {"offset": [0, 0, 0]}})",
      R"({"time": 0.4, "pelvis": {"turn": 70, "bow": 45}, "chest": {"bow": 25}}, {"time": 1.2, "pelvis": {"turn": 70, "bow": 0}})",
      R"({"time": 0.2, "left_hand": {"body": [0.1, 0.64, 0.1]}, "right_hand": {"body": [0.1, 0.64, -0.1]}},
         {"time": 1.2, "left_hand": {"offset": [0, 0, 0]}, "right_hand": {"offset": [0, 0, 0]}})"};
  CHECK(
      strikes_in(
          keyed_take(
              R"({"time": 0.4, "pelvis": {"turn": 70, "bow": 0}}, {"time": 0.52, "pelvis": {"turn": 70, "bow": 50}}, {"time": 1.2, "pelvis": {"bow": 0}})"))
          .empty());
  for (const std::string& keys : harmless) CHECK(strikes_in(keyed_take(keys)).empty());
  for (const std::string_view name : words("head_hit body_fold chest_push leg_buckle knockdown back_handspring")) {
    INFO(name);
    CHECK(strikes_in(motion::KeyedMove(Json::parse(std::string(motion::library_move(name)), "a"), "a").perform(nullptr))
              .empty());
  }
}

TEST_CASE("a slower blow has a lower confidence and says why, and a take's name tips a doubtful one") {
  const source::Scene scene = sample::make_fighter();
  motion::Take take = take_of(scene, {"Kick"});
  take.title.clear();
  REQUIRE(motion::find_strikes(take).at(0).confidence > 0.9);
  while (!motion::find_strikes(take).empty()) take.end_seconds *= 1.05;
  take.title = "Kick_02";
  const std::vector<motion::Strike> named = motion::find_strikes(take);
  REQUIRE(named.size() == 1);
  CHECK(named[0].confidence < 0.5);
  CHECK(named[0].doubt == "it is slow");
  take = take_of(scene, {"Kick"});
  take.title = "HitReaction";
  CHECK(strikes_in(take).empty());
}

}  // namespace charpipe::test
