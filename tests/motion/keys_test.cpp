#include "charpipe/motion/keys.hpp"

#include "charpipe/motion/library.hpp"
#include "charpipe/moves/move.hpp"
#include "charpipe/rig/skeleton.hpp"
#include "charpipe/skin/evaluator.hpp"
#include "support/takes.hpp"

namespace charpipe::test {
namespace {

using namespace rig;

motion::KeyedMove keyed(const std::string& members, double power = 1) {
  return {Json::parse(R"({"version": 1, )" + members + "}", "move.json"), "move.json", power};
}

Vec3 metres_moved(const motion::KeyedMove& move, double seconds, int index) {
  return (motion::to_points(move.at(seconds))[index] - guard_pose()[index]) * metres_per_unit;
}

moves::MadeMove built_in(std::string_view name, const Model& fighter) {
  moves::Sources sources({});
  sources.fighter = [&] { return fighter; };
  Diagnostics diagnostics;
  return moves::make_move("", {fmt::format("builtin:{}", name)}, standard_rig(), sources, diagnostics);
}

}  // namespace

TEST_CASE("curves pass through their keys, never overshoot, and start and end in the guard") {
  const motion::KeyedMove move = keyed(R"("end": 1, "keys": [{"time": 0.1, "pelvis": {"offset": [0, -0.2, 0.1]}},
                                                              {"time": 0.6, "pelvis": {"offset": [0, -0.21, 0]}}])");
  CHECK(distance(metres_moved(move, 0.1, point::pivot), {0, -0.2, -0.1}) < 1e-9);
  for (int step = 10; step <= 60; ++step) {
    CHECK(std::abs(metres_moved(move, step / 100.0, point::pivot).y + 0.205) <= 0.005 + 1e-9);
    CHECK(length(metres_moved(move, step / 100.0, point::heel[left])) < 1e-6);
  }
  for (const double end : {0.0, 1.0}) CHECK(motion::pose_distance(motion::to_points(move.at(end)), guard_pose()) < 1);
}

TEST_CASE("a hand rides the chest or goes to a point, and never stretches") {
  const auto posed = [](const std::string& parts) {
    return motion::to_points(keyed(R"("keys": [{"time": 0.2, )" + parts + "}]").at(0.2));
  };
  const Pose near = posed(R"("left_hand": {"at": [0.5, 1.3, 0], "bend": [0, 0, 1]})");
  CHECK(distance(near[point::wrist[left]] * metres_per_unit, {0.5, 1.3, 0}) < 1e-6);
  CHECK(near[point::elbow[left]].z < -30);
  const Pose far = posed(R"("right_hand": {"at": [9, 1, 0]}, "left_foot": {"body": [0, -9, 0]})");
  CHECK(std::abs(distance(far[point::wrist[right]], far[point::shoulder[right]]) - 90) < 0.1);
  CHECK(std::abs(distance(far[point::ankle[left]], far[point::hip[left]]) - 120) < 0.1);
  const Pose turned = posed(R"("chest": {"turn": 90}, "left_hand": {"open": 1})");
  CHECK(turned[point::wrist[left]].z < -70);
  const auto span = [](const Pose& pose) { return distance(pose[point::wrist[left]], pose[point::finger_end[left]]); };
  CHECK(span(turned) > 15);
  CHECK(span(guard_pose()) < 9);
}

TEST_CASE("a response, ramp, bump and step each have their shape") {
  const auto effect = [](const std::string& members, double power = 1) {
    return keyed(R"("power": ["all"], "end": 2, "effects": [{"amount": [0.1, 0, 0], "start": 0.2, )" + members + "}]",
                 power);
  };
  const auto forward = [](const motion::KeyedMove& move, double seconds) {
    return rounded(metres_moved(move, seconds, point::pivot).x, 4);
  };
  const motion::KeyedMove response =
      effect(R"("response": "pelvis.offset", "peak": 0.1, "settle": 0.4, "overshoot": 0.2)");
  CHECK(std::array{forward(response, 0.2), forward(response, 0.3), forward(response, 0.7), forward(response, 0.8),
                   forward(response, 1)} == std::array{0.0, 0.1, 0.0, -0.02, 0.0});
  const motion::KeyedMove ramp = effect(R"("ramp": "pelvis.offset", "end": 0.6)", 0.5),
                          bump = effect(R"("bump": "pelvis.offset", "end": 0.6)");
  CHECK(std::array{forward(ramp, 0.4), forward(ramp, 2), forward(bump, 0.4), forward(bump, 0.6)} ==
        std::array{0.025, 0.05, 0.1, 0.0});
  const motion::KeyedMove step = effect(R"("step": "left_foot", "end": 0.6, "lift": 0.05)");
  CHECK(distance(metres_moved(step, 0.4, point::toe[left]), {0.05, 0.05, 0}) < 1e-6);
  CHECK(distance(metres_moved(step, 1, point::toe[left]), {0.1, 0, 0}) < 1e-6);
}

TEST_CASE("a fault in a keyed move is refused by its path") {
  for (const auto& [members, expected] : std::map<std::string, std::string>{
           {R"("keys": [{"time": 0.1, "pelvis": {"ofset": [0, 0, 0]}}])",
            "/keys/0/pelvis/ofset did you mean 'offset'?"},
           {R"("keys": [{"time": 0.1}, {"time": 0.2, "left_hnad": {}}])",
            "/keys/1/left_hnad did you mean 'left_hand'?"},
           {R"("effects": [{"bump": "head.bwo", "amount": 1, "end": 1}])", "/effects/0/bump did you mean 'head.bow'?"},
           {R"("keys": [{"time": 0.2}, {"time": 0.1}])", "/keys/1/time "},
           {R"("keys": [{"time": 0.2, "head": {"bow": "4"}}])", "/keys/0/head/bow "},
           {R"("keys": [{"time": 0.2, "left_foot": {"at": [1, 2]}}])", "/keys/0/left_foot/at "},
           {R"("keys": [{"time": 0.2, "left_foot": {"at": [1, 1, 0], "body": [0, -1, 0]}}])", "/keys/0/left_foot "},
           {R"("end": 0.1, "keys": [{"time": 0.2}])", "/end "},
           {R"("keys": [])", "/keys "}}) {
    const std::string text = members;
    const Diagnostic refusal = failure_of([&] { keyed(text); });
    CHECK(refusal.place.file == "move.json");
    CHECK((refusal.place.location + " " + refusal.hint).starts_with(expected));
  }
}

TEST_CASE("keys over a capture change only what they name, and only while they last") {
  const motion::Take take =
      keyed(R"("over": "a.bvh", "start": 1, "end": 1.5, "keys": [{"time": 1.25, "left_hand": {"body": [0, 0.66, 0]}}])")
          .lay_over(sample_take(), nullptr);
  const Pose raised = motion::to_points(take.at(1.25)), own = motion::to_points(sample_take().at(1.25));
  CHECK(raised[point::wrist[left]].y > raised[point::shoulder[left]].y + 80);
  for (const int index : {point::top, point::wrist[right], point::knee[right], point::toe_tip[right], point::toe[left]})
    CHECK(distance(raised[index], own[index]) < 0.01);
  for (const double seconds : {0.5, 1.7})
    CHECK(difference({motion::to_points(take.at(seconds))}, {motion::to_points(sample_take().at(seconds))}) < 0.01);
}

TEST_CASE("every built-in move passes the checks, and its blow lands as its contract says") {
  CHECK(list_names(project_path("data/moves")).size() == words(motion::library_names).size());
  for (const std::string_view name : words(motion::library_names)) {
    INFO(name);
    const moves::MadeMove move = built_in(name, standard_skeleton());
    for (const motion::Measure& measure : move.measures) CHECK(measure.passes());
    CHECK(move.report["grip_error_cm"].number() < 1);
    if (move.report["hits"].size() == 0) continue;
    CHECK(std::abs(move.report["hits"][0]["frame"].number() - 60 * move.contract.windup.value_or(0)) <= 0.5);
    CHECK(move.script.reach.value_or(0) > 140);
  }
}

TEST_CASE("the kicks lean the trunk as far as the game's do") {
  for (const auto& [name, least_degrees] : {std::pair{"front_kick", 35}, {"high_kick", 60}, {"back_kick", 75}}) {
    double most = 0;
    for (const Pose& pose : built_in(name, standard_skeleton()).clip.poses())
      most = std::max(most, degrees(std::acos(unit(pose[point::neck] - pose[point::pivot]).y)));
    INFO(name);
    CHECK(most > least_degrees);
  }
}

TEST_CASE("the uppercut crouches, then leaves the floor with its fist overhead") {
  const Clip clip = built_in("uppercut", standard_skeleton()).clip;
  CHECK(clip.at(10, point::pivot).y < 80);
  CHECK(clip.at(38, point::wrist[right]).y > clip.at(38, point::top).y + 30);
  CHECK(std::min(clip.at(38, point::toe_tip[left]).y, clip.at(38, point::toe_tip[right]).y) > 40);
}

TEST_CASE("the uppercut's landing and the knockdown's flight are not taken for strikes") {
  const auto found_in = [](std::string_view name) {
    const Clip clip = built_in(name, standard_skeleton()).clip;
    std::vector<motion::Posture> postures(clip.sample_count());
    for (int i = 0; i < size_of(postures); ++i) postures[i] = motion::to_posture(clip.pose(i));
    return strikes_in(motion::native_take(std::move(postures), ticks_per_second, motion::Take::Origin::clip));
  };
  CHECK(found_in("uppercut") == "uppercut right_hand");
  CHECK(found_in("knockdown").empty());
}

TEST_CASE("a lying body rests on the floor by its own skin, whatever its build") {
  std::vector<double> pelvis_heights;
  for (const sample::Options& build :
       {sample::Options{}, {.leg_scale = 0.55, .head_scale = 2.2}, {.leg_scale = 1.3, .arm_scale = 1.2}}) {
    Diagnostics diagnostics;
    const Model fighter = fighter_of(fit::make_character(sample::make_fighter(build), {}, diagnostics));
    const moves::MadeMove move = built_in("knockdown", fighter);
    for (const motion::Measure& measure : move.measures) CHECK(measure.passes());
    skin::Evaluator evaluator(fighter);
    for (const int sample : {58, 70, 80}) {
      const Pose& nodes = evaluator.still(move.clip.pose(sample));
      double lowest = HUGE_VAL;
      for (int i = point::count; i < size_of(nodes); ++i) {
        const bool swings = std::any_of(fighter.nodes[i].influences.begin(), fighter.nodes[i].influences.end(),
                                        [](const Influence& each) { return each.spring >= 0; });
        if (!swings && is_one_of(fighter.nodes[i].name.substr(0, 6), "CpBody CpClot"))
          lowest = std::min(lowest, nodes[i].y);
      }
      CHECK(std::abs(lowest) < 2);
    }
    pelvis_heights.push_back(move.clip.at(70, point::pivot).y);
  }
  CHECK(pelvis_heights[1] > pelvis_heights[0] + 3);
}

TEST_CASE("stock poses keep native lengths and stay above the floor") {
  for (const motion::NamedPose& stock : motion::stock_poses()) {
    INFO(stock.name);
    for (const Edge& edge : standard_skeleton().edges)
      REQUIRE(
          (edge.is_muscle || std::abs(distance(stock.points[edge.end1], stock.points[edge.end2]) - edge.length) < 1));
    for (const Segment& each : segments) CHECK(stock.points[each.end].y > -2);
  }
}

}  // namespace charpipe::test
