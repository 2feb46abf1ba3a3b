#include "charpipe/motion/footfalls.hpp"
#include "charpipe/moves/game_rate.hpp"
#include "charpipe/moves/presentation.hpp"
#include "charpipe/moves/reports.hpp"
#include "charpipe/rig/skeleton.hpp"
#include "support/mods.hpp"

namespace charpipe::test {
namespace {

using Happening = moves::PresentationEvent::Kind;

moves::MadeMove move_from(const std::string& settings) {
  const Json json = Json::parse(settings, "");
  moves::check_move_settings(json, "", "");
  moves::Sources sources({});
  Diagnostics diagnostics;
  moves::MadeMove move =
      moves::make_move("move", moves::parse_move_settings(json), rig::standard_rig(), sources, diagnostics);
  INFO(settings);
  CHECK(summary(diagnostics).empty());
  CHECK(std::ranges::all_of(move.measures, &motion::Measure::passes));
  return move;
}

std::string striking_limbs(const moves::MadeMove& move) {
  Strings limbs;
  for (const motion::Blow& blow : move.blows) limbs.push_back(to_string(blow.strike.limb));
  return join(limbs, " ");
}

double farthest_apart(const rig::Clip& a, const rig::Clip& b, int point) {
  REQUIRE(a.sample_count() == b.sample_count());
  double farthest = 0;
  for (int i = 0; i < a.sample_count(); ++i) farthest = std::max(farthest, distance(a.at(i, point), b.at(i, point)));
  return farthest;
}

std::vector<moves::PresentationEvent> only(std::vector<moves::PresentationEvent> events, Happening kind) {
  std::erase_if(events, [&](const moves::PresentationEvent& event) { return event.kind != kind; });
  return events;
}

}  // namespace

TEST_CASE("a step's legs carry a jab, which lands as the foot does") {
  const auto step = move_from(R"({"source": "builtin:step_forward"})");
  const auto jab = move_from(R"({"source": "builtin:jab", "damage": 0.1})");
  const auto both = move_from(R"({"source": "builtin:step_forward", "upper_body": "builtin:jab", "damage": 0.1})");
  REQUIRE(striking_limbs(both) == "left_hand");
  CHECK(both.script.controls == Strings{"Punch"});
  CHECK(!both.script.loops);
  CHECK(std::abs(both.report["travel"].number() - step.report["travel"].number()) < 1);
  CHECK(std::abs(both.blows[0].frame - motion::find_footfalls(both.clip.poses()).at(0).frame) <= 2);
  const auto standing = move_from(R"({"source": "builtin:idle", "upper_body": "builtin:jab", "damage": 0.1})");
  CHECK(both.script.reach.value_or(0) > standing.script.reach.value_or(0) + 20);
  const auto arm_of = [](const moves::MadeMove& move) {
    const rig::Pose pose = move.clip.pose(move.blows[0].frame);
    return pose[rig::point::wrist[0]] - pose[rig::point::shoulder[0]];
  };
  CHECK(distance(arm_of(both), arm_of(jab)) < 3);
}

TEST_CASE("kicks come from the legs and other blows from the upper body") {
  const auto limbs_of = [](std::string_view legs, std::string_view upper) {
    return striking_limbs(
        move_from(fmt::format(R"({{"source": "builtin:{}", "upper_body": "builtin:{}"}})", legs, upper)));
  };
  const std::string kick = striking_limbs(move_from(R"({"source": "builtin:front_kick"})"));
  CHECK(limbs_of("front_kick", "block") == kick);
  CHECK(limbs_of("front_kick", "jab") == kick + " left_hand");
  CHECK(limbs_of("roll", "cross").empty());
  CHECK(striking_limbs(move_from(R"({"source": "builtin:roll", "upper_body": "builtin:cross", "damage": 0.1})")) ==
        "right_hand");
  CHECK(limbs_of("jab", "cross") == "right_hand");
  CHECK(limbs_of("jab", "front_kick").empty());
  CHECK(limbs_of("step_forward", "jab").empty());
}

TEST_CASE("a joined move follows its own timing, mirroring and weapon") {
  const std::string start = R"({"source": "builtin:step_forward", "damage": 0.1, "upper_body": )";
  CHECK(move_from(start + R"("builtin:jab", "windup": 0.3})").blows.at(0).frame == 18);
  CHECK(std::abs(move_from(start + R"("builtin:jab", "upper_at": 0.4})").blows.at(0).strike.seconds - 0.4) < 0.01);
  CHECK(striking_limbs(move_from(start + R"("builtin:cross", "mirror": true})")) == "left_hand");
  CHECK(move_from(start + R"("builtin:sword_thrust"})").script.strikes_with_weapon);
  CHECK(failure_of([&] { move_from(start + R"("builtin:jab", "upper_at": 9})"); }).code == "move.cut");
  CHECK(failure_of([] { move_from(R"({"source": "builtin:jab", "upper_at": 0.1})"); }).code == "move.settings");
}

TEST_CASE("an added layer moves the upper body by its weight, from its start, and leaves the legs alone") {
  const std::string start = R"({"source": "builtin:front_kick", "additive": "builtin:head_hit", "additive_at": 0.1)";
  const rig::Clip plain = move_from(R"({"source": "builtin:front_kick"})").clip;
  const rig::Clip whole = move_from(start + "}").clip, half = move_from(start + R"(, "additive_weight": 0.5})").clip;
  const double moved = farthest_apart(plain, whole, rig::point::top);
  CHECK(moved > 20);
  CHECK(std::abs(farthest_apart(plain, half, rig::point::top) / moved - 0.5) < 0.05);
  for (const int point : {rig::point::pivot, rig::point::knee[0], rig::point::toe[0], rig::point::toe[1]})
    CHECK(farthest_apart(plain, whole, point) < 0.05);
  CHECK(distance(plain.at(4, rig::point::top), whole.at(4, rig::point::top)) < 0.001);
  CHECK(move_from(R"({"source": "builtin:step_forward", "additive": "builtin:idle"})").script.loops);
}

TEST_CASE("presentation events surround the blow, and a stored clip gives the same") {
  const auto move = move_from(R"({"source": "builtin:step_forward", "upper_body": "builtin:jab", "damage": 0.1,
      "footsteps": ["snd_step"], "game_effects": [{"time": 0.1, "effect": "glow", "part": "left_hand"}]})");
  const auto events = moves::presentation_of(move);
  const double blow_seconds = move.blows.at(0).frame / rig::ticks_per_second;
  CHECK(only(events, Happening::trail_on).at(0).clip_seconds < blow_seconds);
  CHECK(only(events, Happening::trail_off).at(0).clip_seconds > blow_seconds);
  CHECK(only(events, Happening::camera_shake).at(0).needs_contact);
  const auto steps = only(events, Happening::footstep);
  REQUIRE(steps.size() == 2);
  CHECK(steps[0].part + " " + steps[1].part + " " + steps[1].name == "left_foot right_foot snd_step");

  const moves::MadeMove stored = moves::at_game_rate(move);
  const auto again = moves::presentation_of(stored.clip, moves::sidecar_for(stored), stored.report);
  for (const Happening kind : {Happening::trail_on, Happening::sound, Happening::effect, Happening::footstep}) {
    REQUIRE(only(again, kind).size() == only(events, kind).size());
    CHECK(std::abs(only(again, kind).at(0).clip_seconds - only(events, kind).at(0).clip_seconds) < 0.06);
  }
  CHECK(only(moves::presentation_of(move.clip, {}, {}), Happening::footstep).size() == 2);
  CHECK(moves::presentation_of(move_from(R"({"source": "builtin:idle"})")).empty());
}

TEST_CASE("effects follow the speed and the mirror") {
  const std::string start =
      R"({"source": "builtin:jab", "game_effects": [{"time": 0.15, "effect": "glow", "part": "left_hand"}], )";
  for (const auto& [more, part] : {std::pair{R"("speed": 0.5})", "left_hand"}, {R"("mirror": true})", "right_hand"}}) {
    const auto move = move_from(start + more);
    const auto effect = only(moves::presentation_of(move), Happening::effect).at(0);
    CHECK(effect.part == part);
    CHECK(std::abs(effect.clip_seconds * rig::ticks_per_second - move.blows.at(0).frame) < 1.5);
  }
  CHECK(failure_of([] { move_from(R"({"source": "builtin:jab", "shakes": [{"time": 5}]})"); }).code == "move.cut");
  CHECK(failure_of([] { move_from(R"({"source": "builtin:jab", "shakes": [{"time": "hit"}]})"); }).code ==
        "move.settings");
  const std::string many = join(Strings(32, R"({"time": 0.1})"));
  const std::string effects = replace_all(many, "}", R"(, "effect": "glow", "part": "head"})");
  CHECK(failure_of([&] {
          move_from(fmt::format(R"({{"source": "builtin:jab", "damage": 0.1, "shakes": [{}], "game_effects": [{}]}})",
                                many, effects));
        }).code == "move.timeline-full");
}

TEST_CASE("a layered move with timeline actions is valid, travels in its recipe and is rebuilt when a layer changes") {
  const WithMod here;
  REQUIRE(here.say("moves --copy head_hit --output flinch.json").status == 0);
  REQUIRE(here.say("moves --copy jab --output punch.json").status == 0);
  REQUIRE(here.say("bake builtin:step_forward --upper-body punch.json --additive flinch.json --additive-weight 0.2 "
                   "--into local.hero --name lunge --key Forward+Punch --damage 0.1 --footsteps snd_a,snd_b "
                   "--footstep-effect dust --effect hit spark left_hand --shake hit 0.5 --shake 0.1 1")
              .status == 0);
  CHECK(here.say("validate local.hero --strict").status == 0);
  for (const char* expected : {R"(sound = { "snd_a", "snd_b" })", R"(core_sequence = "dust")", R"(node = "NToe_2")",
                               R"(node = "NKnuckles_1")", "amplitude_y = 5", "effect_time = 18"})
    CHECK(contains(here.script("lunge"), expected));
  CHECK(contains(here.read("local.hero/charpipe.json"), R"("upper_body": "../punch.json")"));
  CHECK(contains(here.read("local.hero/CREDITS.md"), "upper body from punch.json"));

  const std::string clip = "local.hero/assets/animations/lunge.bytes", before = here.read(clip);
  here.edit("flinch.json", "-34", "-60");
  REQUIRE(here.say("build local.hero").status == 0);
  CHECK(here.read(clip) != before);
  CHECK(here.say("bake builtin:jab --shake soon 1").status == 2);
  CHECK(here.say("bake builtin:jab --footsteps snd_a --additive builtin:idle --output a.bytes").status == 0);
  CHECK(here.say("bake builtin:idle --footsteps snd_a --output b.bytes").has("move.no-footstep"));
}

TEST_CASE("a captured punch goes onto keyed legs at the game's pace, and its cues survive as keys") {
  const WithMod here;
  const Json strikes = here.say("inspect take.bvh").json["result"]["strikes"];
  const auto punch =
      std::ranges::find_if(strikes.items(), [](const Json& each) { return contains(each["limb"].text(), "hand"); });
  REQUIRE(punch != strikes.items().end());
  const Outcome made = here.say(fmt::format(
      "retarget builtin:step_forward --upper-body take.bvh --upper-strike {} --damage 0.1 --shake hit 1 --output out "
      "--keys-out keys.json",
      punch - strikes.items().begin() + 1));
  REQUIRE(made.status == 0);
  CHECK(made.json["result"]["pace"].text() == "game");
  CHECK(made.json["result"]["hits"][0]["limb"] == (*punch)["limb"]);
  CHECK(Json::parse(here.read("keys.json"), "")["settings"]["shakes"][0]["time"].text() == "hit");
}

TEST_CASE("a preview fades one clip into the next, and adds a flinch above the legs") {
  const Workspace here;
  const auto frames_of = [&](Strings arguments) {
    arguments.insert(arguments.begin(), {"preview", "--output", "nodes.json", "--animation", "builtin:step_forward"});
    REQUIRE(here.run(arguments).status == 0);
    return Json::parse(here.read("nodes.json"), "")["frames"];
  };
  const auto at = [](const Json& frames, int frame, int point) {
    const Json& node = frames[frame][point];
    return Vec3{node[0].number(), node[1].number(), node[2].number()};
  };
  const Json cut = frames_of({"--then", "jab", "--cross-fade", "0"}), faded = frames_of({"--then", "jab"});
  CHECK(cut.size() - faded.size() == 9);
  CHECK(distance(at(cut, cut.size() - 1, rig::point::pivot), at(faded, faded.size() - 1, rig::point::pivot)) < 0.01);
  const Json flinching = frames_of({"--then", "jab", "--flinch", "head_hit", "--flinch-at", "0.1"});
  double head_moved = 0;
  for (int frame = 0; frame < faded.size(); ++frame) {
    const auto moved = [&](int point) { return distance(at(faded, frame, point), at(flinching, frame, point)); };
    CHECK(moved(rig::point::knee[0]) < 0.02);
    CHECK(std::abs(distance(at(faded, frame, rig::point::elbow[0]), at(faded, frame, rig::point::wrist[0])) - 45) <
          1.5);
    head_moved = std::max(head_moved, moved(rig::point::top));
  }
  CHECK(head_moved > 20);
  CHECK(here.run({"preview", "--animation", "builtin:jab", "--then", "jab", "--cross-fade", "2"})
            .has("preview.short-fade"));
  CHECK(here.run({"preview", "--animation", "builtin:jab", "--flinch", "head_hit", "--flinch-at", "9"}).status == 2);
  CHECK(here.run({"preview", "--animation", "builtin:jab", "--cross-fade", "0.1"}).status == 2);
}

}  // namespace charpipe::test
