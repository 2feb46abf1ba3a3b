#include "charpipe/anatomy/markers.hpp"
#include "charpipe/rig/skeleton.hpp"
#include "support/takes.hpp"

namespace charpipe::test {
namespace {

using namespace rig;

std::vector<Pose> raw(const motion::Take& take) { return motion_of(take, {.raw = true}).poses; }

source::Scene with_markers(const std::vector<source::Marker>& markers) {
  Diagnostics diagnostics;
  return scene_of("a.c3d", to_c3d(markers), diagnostics);
}

source::Scene relabelled(const std::function<std::string(char side, const std::string& code)>& label) {
  std::vector<source::Marker> markers = kick_markers();
  for (source::Marker& marker : markers) marker.label = label(marker.label[0], marker.label.substr(1));
  return with_markers(markers);
}

/// A second of postures, from the guard as `change` leaves it at each moment.
motion::Take from_guard(const std::function<void(motion::Posture&, double seconds)>& change) {
  std::vector<motion::Posture> postures(61, motion::guard_posture());
  for (int i = 0; i < size_of(postures); ++i) change(postures[i], i / 60.0);
  return motion::native_take(std::move(postures), 60, motion::Take::Origin::clip);
}

}  // namespace

TEST_CASE("a raw take stands on the floor, faces the opponent and has its left toward -Z") {
  const std::vector<Pose> poses = raw(sample_take());
  const Pose& first = poses[0];
  CHECK(first[point::chest_front].x > first[point::chest].x + 8);
  CHECK(first[point::hip[left]].z < first[point::hip[right]].z - 15);
  CHECK(first[point::top].y > 230);
  CHECK(std::abs(first[point::toe[left]].y - 1.5) < 1.5);
  for (const Pose& pose : poses) {
    for (const Edge& edge : standard_skeleton().edges)
      REQUIRE((edge.is_muscle || std::abs(distance(pose[edge.end1], pose[edge.end2]) - edge.length) < 1));
    REQUIRE(distance(pose[point::weapon[right] + 1], pose[point::wrist[right]]) < 0.2);
  }
}

TEST_CASE("strikes are found with their limb, kind and time") {
  CHECK(strikes_in(sample_take()) == "straight right_hand, front kick right_foot");
  const auto strikes = motion::find_strikes(sample_take());
  CHECK(std::abs(strikes.at(0).seconds - 0.28) < 0.03);
  CHECK(std::abs(strikes.at(1).seconds - 1.26) < 0.03);
  CHECK(strikes[1].height > 120);
}

TEST_CASE("a hand that snaps back to the guard is no strike, but one that goes on past it is") {
  const Vec3 shoulder = motion::shoulder_of(motion::guard_posture(), left);
  const Vec3 guard = motion::guard_posture().arms[left].end, tucked = lerp(shoulder, guard, 0.3);
  const auto snapped_to = [&](Vec3 end) {
    return from_guard([&](motion::Posture& posture, double seconds) {
      posture.arms[left].end =
          lerp(lerp(guard, tucked, smoothstep(0, 0.5, seconds)), end, smoothstep(0.6, 0.7, seconds));
    });
  };
  motion::Take take = snapped_to(guard);
  CHECK(strikes_in(take).empty());
  for (motion::Posture& posture : take.postures) posture = motion::mirrored(posture);
  CHECK(strikes_in(take).empty());
  CHECK(strikes_in(snapped_to(shoulder + unit(guard - shoulder) * (2 * motion::arm_bone_length))) ==
        "straight left_hand");
}

TEST_CASE("a hand that only falls with the body is no strike, but a punch on the way down is") {
  const auto landing = [](double opening_seconds) {
    return from_guard([&](motion::Posture& posture, double seconds) {
      const double reach = 1 + smoothstep(0.5 - opening_seconds, 0.5, seconds);
      posture.arms[left].end =
          motion::shoulder_of(posture, left) + unit({1, 0, 0.4}) * (reach * motion::arm_bone_length);
      motion::move_by(posture, y_axis * (100 * (1 - smoothstep(0.3, 0.6, seconds))));
    });
  };
  CHECK(strikes_in(landing(0.4)).empty());
  CHECK(strikes_in(landing(0.06)) == "straight left_hand");
}

TEST_CASE("units, axes, heading, names, rest pose and rotation order do not change the motion") {
  const std::vector<Pose> expected = raw(sample_take());
  const source::Scene plain = sample::make_fighter();
  for (const char* order : {"XYZ", "XZY", "YXZ", "YZX", "ZXY", "ZYX"})
    CHECK(difference(raw(take_of_bvh(sample::to_bvh(plain, {.rotation_order = order}))), expected) < 0.5);
  for (const sample::Options& options : {sample::Options{.naming = sample::Naming::mixamo, .units_per_metre = 0.01},
                                         {.naming = sample::Naming::unreal, .z_up = true, .heading_degrees = 130},
                                         {.naming = sample::Naming::biped, .arm_drop_degrees = 0}}) {
    const motion::Take take = take_of_bvh(sample::to_bvh(sample::make_fighter(options)));
    CHECK(difference(raw(take), expected) < (options.arm_drop_degrees == 0 ? 9 : 1));
    CHECK(strikes_in(take) == strikes_in(sample_take()));
  }
}

TEST_CASE("a rest pose that does not stand is replaced by a frame of the take") {
  const motion::Take take = take_of_bvh(sample::to_bvh(sample::make_fighter(), {.folded_rest = true}));
  CHECK(strikes_in(take) == strikes_in(sample_take()));
  const Pose kick = motion_of(take, {.strike = 2}).poses.at(motion_of(take, {.strike = 2}).blows[0].frame);
  CHECK(kick[point::top].y > 215);
  CHECK(kick[point::ankle[right]].x > kick[point::pivot].x + 100);
}

TEST_CASE("a calibration frame is dropped, and times still count from it") {
  Diagnostics diagnostics;
  const motion::Take take = motion::make_take(
      scene_of("a.bvh", sample::to_bvh(sample::make_fighter(), {.calibration_frame = true}), diagnostics), {},
      diagnostics);
  CHECK(diagnostics.has("take.calibration"));
  CHECK_FALSE(sample_take().dropped_calibration_frame);
  CHECK(difference(raw(take), raw(sample_take())) < 0.5);
  CHECK(std::abs(motion::find_strikes(take).at(0).seconds - motion::find_strikes(sample_take())[0].seconds - 1 / 60.0) <
        1e-3);
}

TEST_CASE("the clock keeps both ends, and can be overridden") {
  Diagnostics diagnostics;
  const source::Scene scene =
      scene_of("a.bvh", sample::to_bvh(sample::make_fighter(), {.frames_per_second = 30}), diagnostics);
  CHECK(raw(take_of(scene)).size() == 2 * 56 + 1);
  CHECK(raw(take_of(scene, {.frames_per_second = 60})).size() == 56 + 1);
}

TEST_CASE("root travel is scaled by the legs, whichever node carries it") {
  for (const double leg_scale : {0.6, 1.0}) {
    source::Scene scene = sample::make_fighter({.leg_scale = leg_scale});
    const double leg = distance(position_of(scene, "thigh.L"), position_of(scene, "shin.L")) +
                       distance(position_of(scene, "shin.L"), position_of(scene, "foot.L"));
    scene.animations[0].tracks.push_back({0,
                                          source::Track::Path::translation,
                                          source::Track::Interpolation::linear,
                                          {0, 0.8},
                                          {0, 0, 0, 0, 0, 2 * leg}});
    const Vec3 travel = raw(take_of(scene, {"Punch"})).back()[point::pivot];
    CHECK(std::abs(std::hypot(travel.x, travel.z) - 240) < 1);
  }
}

TEST_CASE("an action is chosen by name, and a missing one lists the others") {
  const source::Scene scene = sample::make_fighter();
  CHECK(strikes_in(take_of(scene, {"kick"})) == "front kick right_foot");
  CHECK(contains(failure_of([&] { take_of(scene); }).message, "Punch, Kick"));
  CHECK(failure_of([&] { take_of(scene, {"Kik"}); }).hint == "did you mean 'Kick'?");
}

TEST_CASE("markers give the same kick as the skeleton under them") {
  const motion::Take take = take_of(with_markers(kick_markers()));
  REQUIRE(strikes_in(take) == "front kick right_foot");
  const motion::Motion kick = motion_of(take, {.strike = 1}), expected = motion_of(sample_take(), {.strike = 2});
  CHECK(failures(kick).empty());
  const auto reach = [](const motion::Motion& of) {
    return of.poses[of.blows[0].frame][point::ankle[right]] - of.poses[of.blows[0].frame][point::pivot];
  };
  CHECK(distance(reach(kick), reach(expected)) < 12);
}

TEST_CASE("marker labels are understood in the usual sets, in plain words, and behind a subject's name") {
  const std::map<std::string, Strings> spellings{{"ASI", {"IAS", "WaistFront", "hip front"}},
                                                 {"PSI", {"IPS", "WaistBack", "hip back"}},
                                                 {"KNE", {"FLE", "KneeOut", "knee"}},
                                                 {"ANK", {"FAL", "AnkleOut", "ankle"}},
                                                 {"HEE", {"FCC", "Heel", "heel"}},
                                                 {"TOE", {"FM2", "ToeTip", "toe"}},
                                                 {"SHO", {"SAE", "ShoulderTop", "shoulder"}},
                                                 {"ELB", {"HLE", "ElbowOut", "elbow"}},
                                                 {"WRA", {"RSP", "WristIn", "wrist thumb"}},
                                                 {"WRB", {"USP", "WristOut", "wrist pinky"}}};
  const std::vector<Pose> expected = raw(take_of(with_markers(kick_markers())));
  for (const auto& [pattern, set] : {std::pair{"Ann Lee:{0}{3}", 0},
                                     {"S01_{0}{3}", 0},
                                     {"{0}_{2}", 0},
                                     {"Skeleton 001_{0}{2}", 1},
                                     {"{1} {2}", 2},
                                     {"{2}.{0}", 2}}) {
    const auto label = [&spellings, format = pattern, which = set](char side, const std::string& code) {
      return fmt::format(fmt::runtime(format), side, side == 'L' ? "left" : "right", spellings.at(code)[which], code);
    };
    INFO(pattern);
    CHECK(difference(raw(take_of(relabelled(label))), expected) < 1e-6);
  }
}

TEST_CASE("unknown marker labels draw a warning, or a refusal with a map to fill in, which then works") {
  const source::Scene scene = relabelled(
      [](char side, const std::string& code) { return code == "KNE" ? fmt::format("M{}", +side) : side + code; });
  Diagnostics diagnostics;
  motion::make_take(scene, {}, diagnostics);
  CHECK(summary(diagnostics) == "warning take.half-body");
  const Diagnostic refusal = failure_of([] {
    take_of(relabelled(
        [](char side, const std::string& code) { return code == "ASI" ? fmt::format("M{}", +side) : side + code; }));
  });
  CHECK(refusal.code == "take.markers");
  CHECK(refusal.hint.ends_with(R"({"left_waist_front":"?","right_waist_front":"?"})"));
  CHECK(strikes_in(take_of(scene, {.mapping = Json::object({{"left_knee", "M76"}, {"right_knee", "M82"}})})) ==
        "front kick right_foot");
  CHECK(failure_of([&] { take_of(scene, {.mapping = Json::object({{"left_knee", "M7"}})}); }).code == "mapping.bone");
}

TEST_CASE("short marker gaps are filled and long ones are named") {
  std::vector<source::Marker> markers = kick_markers();
  const std::vector<Pose> whole = raw(take_of(with_markers(markers)));
  std::fill_n(markers[12].positions.begin() + 20, 5, Vec3{});
  Diagnostics diagnostics;
  CHECK(difference(raw(motion::make_take(with_markers(markers), {}, diagnostics)), whole) < 2);
  CHECK(summary(diagnostics, true) == "note take.gap");
  std::fill_n(markers[7].positions.begin() + 30, 40, Vec3{});
  motion::make_take(with_markers(markers), {}, diagnostics = {});
  CHECK(diagnostics.all().at(0).place.location == "LELB");
  CHECK(contains(diagnostics.all()[0].message, "from 0.30 to 0.69 s"));
}

}  // namespace charpipe::test
